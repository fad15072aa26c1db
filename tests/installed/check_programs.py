"""The installed programs and the packages, once their source and build trees are gone."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

NOBODY = 65534


def output_of(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, timeout=600,
                          **options).stdout


@pytest.fixture(scope="module", params=["cmake --install", "packages"])
def prefix(request, installed):
    if request.param == "cmake --install":
        return installed / "prefix"
    for package in installed.glob("debs/*.deb"):
        output_of("dpkg-deb", "--extract", package, installed / "unpacked")
    return installed / "unpacked/usr"


@pytest.fixture
def user():
    """Options for subprocess: someone who is not root, in an empty folder."""
    with tempfile.TemporaryDirectory() as home:
        options = {"cwd": home, "env": {"PATH": os.defpath, "HOME": home, "XDG_RUNTIME_DIR": home}}
        if os.geteuid() == 0:
            shutil.chown(home, NOBODY, NOBODY)
            options.update(user=NOBODY, group=NOBODY, extra_groups=[])
        yield options


@pytest.fixture
def daemon(prefix, user):
    with subprocess.Popen([prefix / "bin/flockd", "murmuration", "--paused"], **user) as process:
        try:
            while subprocess.run([prefix / "bin/flockctl", "status"], **user).returncode != 0:
                assert process.poll() is None
            yield
        finally:
            process.terminate()


def test_the_daemon_and_the_lab_find_a_shipped_scenario(prefix, user, daemon):
    output_of(prefix / "bin/flockctl", "step", "5", **user)
    served = json.loads(output_of(prefix / "bin/flockctl", "metrics", **user))
    for scenario in ("murmuration", prefix / "share/flockd/scenarios/murmuration.json"):
        alone = output_of(prefix / "bin/flocklab", "run", scenario, "--steps", "5", **user)
        assert json.loads(alone)["state_hash"] == served["state_hash"]


def test_the_viewer_opens_and_takes_a_screenshot(prefix, user, daemon):
    script = ('"$0" & xdotool search --sync --onlyvisible --name flock; xdotool mousemove 300 300;'
              'while kill -0 $! && ! ls ./*.png; do xdotool key p; sleep 1; done; kill $!')
    output_of("xvfb-run", "--auto-servernum", "sh", "-c", script, prefix / "bin/flockview", **user)
    assert list(Path(user["cwd"]).glob("*.png"))


def test_the_gateway_serves_its_page_with_no_other_program(prefix, user):
    user["env"]["PATH"] = ""
    with subprocess.Popen([prefix / "bin/flockweb", "--port", "0"], stdout=subprocess.PIPE,
                          **user) as process:
        try:
            url = json.loads(process.stdout.readline())["watch_url"]
            assert b"webgl2" in build_opener(ProxyHandler({})).open(url + "page.js").read()
        finally:
            process.terminate()


def test_a_program_outside_the_tree_embeds_the_engine(prefix, root, tmp_path):
    shutil.copytree(root / "examples/embed", tmp_path / "game")
    output_of("cmake", "-G", "Ninja", "-S", tmp_path / "game", "-B", tmp_path / "build",
              f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", tmp_path / "build")
    (tmp_path / "same.json").write_text(
        '{"count": 200, "world": [800, 600], "weights": {"cohesion": 0.8}}')
    alone = output_of(prefix / "bin/flocklab", "run", tmp_path / "same.json", "--steps", "100")
    assert json.loads(alone)["state_hash"] in output_of(tmp_path / "build/embed")


def test_only_the_viewer_depends_on_graphics(installed):
    def depends(name):
        return output_of("dpkg-deb", "--field", *installed.glob(f"debs/{name}_*.deb"), "Depends")

    assert "libsfml" in depends("flockview") and "fonts-dejavu-core" in depends("flockview")
    assert "libzmq" in depends("flockd")
    assert not any(word in depends("flockd") for word in ("sfml", "libgl", "x11", "node"))
