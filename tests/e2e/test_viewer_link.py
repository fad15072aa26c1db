"""Viewers and daemons that come, go, freeze and disagree."""
import json
import signal
import struct

import pytest
import zmq

from daemon_driver import PATIENCE, wait_for
from viewer_driver import pixel_of


def test_a_click_in_one_viewer_adds_an_agent_that_the_other_shows(start_daemon, new_screen):
    daemon = start_daemon({"count": 0}, "--paused")
    one, other = new_screen().open(), new_screen().open()
    spot = pixel_of((300, 200))
    assert not other.shows_agent_at(spot)
    one.click(spot)
    wait_for(lambda: other.shows_agent_at(spot))
    assert daemon("status")["count"] == 1
    assert daemon("inspect", agent_id=0)["position"] == pytest.approx([300, 200], abs=2)

    one.press("Escape")
    assert one.process.wait(PATIENCE) == 0
    daemon("spawn", count=4)
    other.await_title("5 agents")


def test_a_viewer_waits_for_a_daemon_and_outlives_it(start_daemon, screen):
    screen.open(until="waiting for a daemon")
    first = start_daemon({"count": 70})
    screen.await_title("running, 70 agents")
    first.kill()
    screen.await_title("daemon lost")

    second = start_daemon({"count": 1}, "--paused")
    screen.await_title("paused, 1 agent")
    place = second("inspect", agent_id=0)["position"]
    wait_for(lambda: screen.shows_agent_at(pixel_of(place)))


def test_a_frozen_viewer_holds_up_nothing_and_wakes_to_the_present(start_daemon, screen):
    daemon = start_daemon({"count": 30000, "world": [6000, 6000]}, "--no-run-dir", "--rate", 120)
    screen.open()
    screen.process.send_signal(signal.SIGSTOP)

    def memory_after(ticks):
        end = daemon("status")["tick"] + ticks
        return wait_for(lambda: (now := daemon("status"))["tick"] >= end and now)["memory_bytes"]

    before = memory_after(150)
    assert memory_after(250) - before < 25e6, "kept frames would take 75 MB"
    tick = daemon("pause")["tick"]
    screen.process.send_signal(signal.SIGCONT)
    screen.await_title(f"tick {tick}")
    screen.process.kill()
    assert daemon("step", n=5)["tick"] == tick + 5


def test_a_watch_only_key_inspects_where_another_would_add(site, start_daemon, screen):
    site.run("flockctl", "keys", "keys", "--control-key", "teacher", "--watch-key", "pupil")
    daemon = start_daemon({"count": 1}, "--paused", "--control", "tcp://127.0.0.1:*",
                          "--keys", "keys", key=site.folder / "keys/teacher.key")
    screen.open("--control", daemon.endpoint, "--key", "keys/pupil.key")
    screen.click(pixel_of(daemon("inspect", agent_id=0)["position"]))
    screen.await_title("inspecting agent 0")
    assert (daemon("status")["count"], screen.log()) == (1, "")


def with_newer_format(frame):
    table, = struct.unpack_from("<I", frame)
    fields = table - struct.unpack_from("<i", frame, table)[0]
    first_field = table + struct.unpack_from("<H", frame, fields + 4)[0]
    return frame[:first_field] + struct.pack("<I", 99) + frame[first_field + 4:]


@pytest.mark.parametrize("spoil, message", [(lambda frame: frame[:len(frame) // 2], "corrupt"),
                                            (with_newer_format, "format 99")])
def test_a_bad_snapshot_is_refused_with_a_message(site, daemon, screen, spoil, message):
    good = daemon.subscribe("view;").recv_multipart()[1]
    control, stream = site.context.socket(zmq.ROUTER), site.context.socket(zmq.PUB)
    control.bind(f"ipc://{site.folder}/relay")
    stream.bind(f"ipc://{site.folder}/relay-stream")

    def relay(frame, until):
        """The real daemon's replies, with a stream of the test's own."""
        stream.send_multipart([b"view;", frame])
        while control.poll(10):
            *envelope, command = control.recv_multipart()
            daemon.socket.send(command)
            reply = {**daemon.socket.recv_json(), "stream": stream.last_endpoint.decode()}
            control.send_multipart([*envelope, json.dumps(reply).encode()])
        return until in screen.title()

    screen.open("--control", control.last_endpoint.decode(), until="waiting")
    wait_for(lambda: relay(spoil(good), until="snapshot refused"))
    assert message in screen.log()
    wait_for(lambda: relay(good, until="paused, 100 agents"))


def test_with_no_display_it_says_so(site):
    site.env.pop("DISPLAY", None)
    done = site.attempt("flockview")
    assert done.returncode == 1
    assert "no display" in done.stderr
