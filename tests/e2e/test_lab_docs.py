import json
import os
import re
import subprocess
import sys

import pytest


@pytest.mark.parametrize("page", ["tutorial.md", "lab.md", "optimizer.md", "drones.md",
                                  "crowds.md", "rules.md", "tracks.md", "traffic.md", "shows.md"])
def test_the_pages_commands_run_and_draw_its_plots(page, root, bin_dir, tmp_path):
    text = (root / "docs" / page).read_text()
    environment = {**os.environ, "PATH": f"{bin_dir}:{os.environ['PATH']}"}
    blocks = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    assert blocks
    for block in blocks:
        done = subprocess.run(["bash", "-ec", block], cwd=tmp_path, env=environment,
                              capture_output=True, text=True, timeout=300)
        assert (done.returncode, done.stderr) == (0, ""), block
        assert all("version" in json.loads(line) for line in done.stdout.splitlines())
    for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        subprocess.run([sys.executable, "-c", block], cwd=tmp_path, check=True)
    for plot in re.findall(r"\]\(plots/(.*?)\)", text):
        assert (tmp_path / plot).exists() and (root / "docs/plots" / plot).exists()


def test_the_page_on_crowds_shows_the_shipped_scenario(root):
    scenario = json.loads((root / "deploy/scenarios/school.json").read_text())
    del scenario["view"]
    shown, = re.findall(r"```json\n(.*?)```", (root / "docs/crowds.md").read_text(), re.DOTALL)
    assert json.loads(shown) == scenario and len(shown.splitlines()) < 20
