"""deploy/run.sh with the real programs. Only its installing and building are stood in for."""
import json
import os
import signal
import subprocess

import pytest

from daemon_driver import PATIENCE, wait_for
from web_driver import Peer


@pytest.fixture
def script(site, root):
    stand_ins = site.folder / "bin"
    stand_ins.mkdir()
    for name in ("apt-get", "cmake", "sudo"):
        (stand_ins / name).symlink_to("/bin/true")
    site.env.update(PATH=f"{stand_ins}:{site.env['PATH']}", FLOCKD_BUILD=str(site.bin_dir.parent))
    site.env.pop("DISPLAY", None)
    started = []

    def start(*words):
        started.append(subprocess.Popen([root / "deploy/run.sh", *words], cwd=site.folder,
                                        env=site.env, stdout=subprocess.PIPE,
                                        stderr=subprocess.PIPE, text=True, start_new_session=True))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        process.communicate(timeout=PATIENCE)


# It "builds" a named program by linking to the real one. A build of everything waits for a file.
SLOW_CMAKE = """#!/bin/bash
echo "$*" >> asked
[[ $1 == --build ]] || exit 0
for name in "${@:6}"; do ln -sf "$REAL_PROGRAMS/$name" "$2/bin"; done
[[ $5 != --target ]] || exit 0
until [[ -e go-on ]]; do sleep 0.05; done
echo everything is built >> asked
"""


@pytest.fixture
def asked_of_cmake(site, script):
    """Makes it a first run, in an empty build folder."""
    (site.folder / "build/bin").mkdir(parents=True)
    site.env.update(FLOCKD_BUILD=str(site.folder / "build"), REAL_PROGRAMS=str(site.bin_dir))
    cmake = site.folder / "bin/cmake"
    cmake.unlink()
    cmake.write_text(SLOW_CMAKE)
    cmake.chmod(0o755)
    yield lambda: (site.folder / "asked").read_text().splitlines()
    (site.folder / "go-on").touch()


def answers(site, *words):
    return site.attempt("flockctl", *words, "status").returncode == 0


def test_with_no_display_it_offers_a_link_and_says_how_to_attach(site, script):
    (site.folder / "mine.json").write_text('{"count": 17}')
    process = script("mine.json")
    page = Peer(json.loads(process.stdout.readline())["watch_url"])
    assert page.news("scene")["scenario"]["count"] == 17
    assert site.run("flockctl", "status")["count"] == 17
    process.send_signal(signal.SIGINT)
    assert str(site.bin_dir / "flockview") in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 0


def test_with_web_it_starts_both_and_the_daemons_end_stops_the_gateway(site, script):
    site.env["DISPLAY"] = "not used"
    process = script("--web", "aquarium", "--port", "0", "--paused", "--host=localhost",
                     "--control", f"ipc://{site.folder}/other")
    url = json.loads(process.stdout.readline())["url"]
    assert url.startswith("http://localhost:")
    page = Peer(url)
    assert page.news("scene")["scenario"]["species"][0]["name"] == "sardine"
    site.run("flockctl", "--control", f"ipc://{site.folder}/other", "shutdown")
    process.communicate(timeout=PATIENCE)  # the gateway holds these pipes too
    assert process.returncode == 0


def test_a_first_run_shows_the_flock_and_then_builds_the_rest_despite_ctrl_c(site, script,
                                                                             asked_of_cmake):
    process = script()
    assert Peer(json.loads(process.stdout.readline())["watch_url"]).frame()
    wait_for(lambda: len(asked_of_cmake()) == 5, "the build of everything")
    first_setup, first_build, next_build, full_setup, _ = asked_of_cmake()
    assert "-DFLOCKD_POSTPONE=CUDA;MPI;PYTHON;VIEWER" in first_setup
    assert first_build.endswith("--target flockd flockweb")
    assert next_build.endswith("--target flockctl")
    assert "POSTPONE" not in full_setup

    os.killpg(process.pid, signal.SIGINT)  # as a terminal does
    assert any("Waiting for the build" in line for line in process.stderr)
    assert not answers(site) and process.poll() is None
    (site.folder / "go-on").touch()
    assert process.wait(PATIENCE) == 0
    assert asked_of_cmake()[-1] == "everything is built"


def test_a_first_run_builds_everything_before_it_refuses_a_device(site, script, asked_of_cmake):
    (site.folder / "go-on").touch()
    process = script("--device", "absent")
    assert process.wait(PATIENCE) == 2
    assert asked_of_cmake()[-1] == "everything is built"


def test_a_bad_scenario_is_refused_before_anything_starts(script):
    process = script("murmuraton")
    assert "did you mean 'murmuration'" in process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 2


def test_closing_the_viewer_stops_the_daemon(site, script, screen):
    control = ("--control", f"ipc://{site.folder}/other")
    site.env["DISPLAY"] = screen.env["DISPLAY"]
    process = script(*control)
    wait_for(lambda: answers(site, *control))

    def closed():
        screen.press("Escape")
        return process.poll() is not None

    wait_for(closed, "the script to end")
    assert process.returncode == 0
    assert "ready at" in process.communicate(timeout=PATIENCE)[1]  # the daemon held this pipe too
