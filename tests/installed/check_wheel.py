"""The Python package, installed from its wheel once the source it was built from is gone."""
import subprocess
import sys

SCRIPT = """
import flockd
with flockd.start({"count": 25}) as flock:
    print(flockd.__file__, flock.step(3), len(flock.snapshot().id))
"""


def test_the_wheel_installs_and_drives_a_daemon(installed, bin_dir, tmp_path):
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target",
                    tmp_path / "site", *installed.glob("flockd-*.whl")], check=True)
    printed = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, check=True, text=True,
                             env={"PYTHONPATH": tmp_path / "site", "PATH": bin_dir},
                             stdout=subprocess.PIPE, timeout=300).stdout
    assert printed.split() == [str(tmp_path / "site/flockd/__init__.py"), "3", "25"]
    assert (tmp_path / "site/flockd/py.typed").exists()
