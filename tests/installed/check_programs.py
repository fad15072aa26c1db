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
FIRST_RELEASE = "08237f2"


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


def build_against(prefix, source, build):
    output_of("cmake", "-G", "Ninja", "-S", source, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    output_of("cmake", "--build", build)


def test_a_c_program_builds_with_cmake_and_with_pkg_config(prefix, root, user, tmp_path):
    build_against(prefix, root / "examples/embed-c", tmp_path)
    libraries = next(prefix.glob("lib*/**/libflockd.so")).parent
    user["env"].update(PKG_CONFIG_PATH=libraries / "pkgconfig", LD_LIBRARY_PATH=libraries)
    printed = output_of("sh", "-c", "cc -x c - $(pkg-config --cflags --libs flockd) && ./a.out",
                        input=(root / "examples/embed-c/game.c").read_text(), **user)
    assert printed.startswith("the first boid is at") and printed == output_of(tmp_path / "game")


@pytest.mark.parametrize("package, notice", [
    ("flockd", "Boost Software License"), ("flockview", "Omar Cornut"),
    ("libflockd0", "Bitstream"), ("libflockd-dev", "Sean Barrett")])
def test_each_package_has_its_notices(installed, package, notice, tmp_path):
    output_of("dpkg-deb", "--extract", *installed.glob(f"debs/{package}_*.deb"), tmp_path)
    assert notice in (tmp_path / "usr/share/doc" / package / "copyright").read_text()


@pytest.mark.parametrize("revision", [FIRST_RELEASE, "HEAD"])
def test_a_program_outside_the_tree_embeds_the_engine(prefix, root, tmp_path, revision):
    for name in ("CMakeLists.txt", "embed.cpp"):
        (tmp_path / name).write_text(
            output_of("git", "show", f"{revision}:examples/embed/{name}", cwd=root))
    build_against(prefix, tmp_path, tmp_path / "build")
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
