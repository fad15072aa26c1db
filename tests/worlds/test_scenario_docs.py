import json
import re

import pytest


@pytest.mark.parametrize("page", ["scenarios.md", "rules.md", "drones.md", "shows.md"])
def test_the_pages_examples_run(page, studio, root):
    examples = re.findall(r"```json\n(.*?)```", (root / "docs" / page).read_text(), re.DOTALL)
    assert examples
    for example in examples:
        assert studio.succeed(json.loads(example), 100).stderr == "", example


def test_the_page_lists_each_shipped_scenario_with_its_description(root):
    page = (root / "docs/scenarios.md").read_text()
    for path in (root / "deploy/scenarios").glob("*.json"):
        description = re.search(r'"description": "(.*?)",', path.read_text()).group(1)
        assert f"| `{path.stem}` | {description} |" in page
