"""The Python package, installed from its wheels once what they were built from is gone."""
import subprocess
import sys

WITH_A_DAEMON = """
import flockd
with flockd.start({"count": 25}) as flock:
    print(flockd.__file__, flock.step(3), len(flock.snapshot().id))
"""
ALONE = """
import flockd
env = flockd.VectorEnv("search", 4)
env.reset(seed=1)
print(flockd.__file__, flockd.World().step(3), len(env.step(env.action_space.sample())[1]))
"""


def printed_by(script, wheel, path, folder):
    subprocess.run([sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target",
                    folder / "site", wheel], check=True)
    assert (folder / "site/flockd/py.typed").exists()
    return subprocess.run([sys.executable, "-c", script], cwd=folder, check=True, text=True,
                          env={"PYTHONPATH": folder / "site", "PATH": path},
                          stdout=subprocess.PIPE, timeout=300).stdout.split()


def test_the_plain_wheel_drives_a_daemon(installed, bin_dir, tmp_path):
    wheel, = installed.glob("flockd-*-any.whl")
    assert printed_by(WITH_A_DAEMON, wheel, bin_dir, tmp_path) == [
        str(tmp_path / "site/flockd/__init__.py"), "3", "25"]


def test_the_native_wheel_needs_no_program(installed, tmp_path):
    wheel, = installed.glob("flockd-*-linux_*.whl")
    assert printed_by(ALONE, wheel, "", tmp_path) == [
        str(tmp_path / "site/flockd/__init__.py"), "3", "4"]
    assert (tmp_path / "site/flockd/_native.pyi").exists()
    notices, = tmp_path.glob("site/flockd-*.dist-info/**/NOTICE")
    assert "pybind11" in notices.read_text()
