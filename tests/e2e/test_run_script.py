"""deploy/run.sh with the real programs. Only its installing and building are stood in for."""
import json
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
                                        stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
        process.communicate(timeout=PATIENCE)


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
