import json
import re

import pytest


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S)
    assert found
    return found


@pytest.mark.parametrize("page", ["python.md", "learning.md"])
def test_the_python_in_the_docs_runs(start, root, page):
    for block in blocks(root / "docs" / page, "python"):
        exec(block, {})


def test_the_scenarios_in_the_docs_run(start, root):
    for block in blocks(root / "docs/drones.md", "json"):
        scenario = json.loads(block.replace("data/", f"{root}/deploy/scenarios/data/"))
        assert start(scenario).step(10) == 10
