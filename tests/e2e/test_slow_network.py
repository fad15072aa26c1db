"""Clients tell a slow or stalled network from a daemon that is gone."""
import contextlib
import json
import signal
import subprocess
import sys
import time

import pytest

import flockd
from daemon_driver import PATIENCE, wait_for
from relay import Relay

SPARSE = {"count": 20_000, "world": [20_000, 20_000]}


@pytest.fixture
def behind_relay(start_daemon):
    """Gives a daemon, which is reached directly, and a relay to it."""
    with contextlib.ExitStack() as relays:
        def start(*words):
            daemon = start_daemon(*words, "--no-run-dir", "--control", "tcp://127.0.0.1:*")
            return daemon, relays.enter_context(contextlib.closing(Relay(daemon)))

        yield start


def slow_down(relay, size):
    """So that `size` bytes take three times the timeout of 1 s that these tests give."""
    relay.bytes_per_second = size / 3


def start_recorder(site, endpoint, *words):
    recorder = site.spawn("flockctl", "--control", endpoint, "record", "run.rec", *words,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    wait_for((site.folder / "run.rec").exists)
    return recorder


def outcome_of(recorder):
    report, complaint = recorder.communicate(timeout=PATIENCE)
    return recorder.returncode, json.loads(report), complaint


def test_a_reply_may_take_longer_than_the_timeout(site, behind_relay):
    daemon, relay = behind_relay(SPARSE, "--paused")
    daemon.socket.send_json({"cmd": "snapshot"})
    slow_down(relay, len(daemon.socket.recv_multipart()[1]))
    fetcher = site.spawn("flockctl", "--control", relay.endpoint, "--timeout", 1, "state",
                         "--out", "all.csv")
    with flockd.attach(relay.endpoint, timeout=1) as flock:
        assert len(flock.snapshot()) == 20_000
    assert fetcher.wait(PATIENCE) == 0
    assert len((site.folder / "all.csv").read_text().splitlines()) == 20_001


def test_a_command_may_take_longer_than_the_timeout_to_send(site, behind_relay):
    daemon, relay = behind_relay(SPARSE, "--paused")
    size = len(json.dumps(list(range(20_000))))
    slow_down(relay, size)
    (site.folder / "script").write_text('{"cmd": "step"' + " " * size + "}")
    with open(site.folder / "script") as script:
        sender = site.spawn("flockctl", "--control", relay.endpoint, "--timeout", 1, "-",
                            stdin=script)
    with flockd.attach(relay.endpoint, timeout=1) as flock:
        flock.remove(range(20_000))
    assert sender.wait(PATIENCE) == 0
    assert (daemon("status")["tick"], daemon("status")["count"]) == (1, 0)


def test_a_recording_and_a_viewer_carry_on_after_a_stall(site, behind_relay, screen):
    _, relay = behind_relay({"count": 50})
    screen.open("--control", relay.endpoint, "--size", "320x200", "--fps", 10)
    recorder = start_recorder(site, relay.endpoint, "--seconds", 4)
    relay.stall()
    resume_at = time.monotonic() + 5
    screen.await_title("no answer")
    while time.monotonic() < resume_at:
        assert "no answer" in screen.title()
        time.sleep(0.2)
    relay.resume()
    screen.await_title("running")
    status, report, _ = outcome_of(recorder)
    assert (status, report["ok"]) == (0, True) and report["seconds"] >= 4


def test_a_recording_of_a_paused_run_has_its_seconds(daemon):
    assert 0.7 <= daemon.ctl("record", "run.rec", "--seconds", 0.7)["seconds"]


def test_a_recording_goes_on_over_a_new_connection(site, behind_relay):
    _, relay = behind_relay({"count": 50})
    recorder = start_recorder(site, relay.endpoint, "--frames", 90)
    relay.stall()
    time.sleep(0.4)  # by now the recorder has asked whether the daemon is there
    relay.break_connections()
    relay.resume()
    status, report, _ = outcome_of(recorder)
    assert (status, report["frames"]) == (0, 90)


@pytest.mark.parametrize("limit, number", [(["--seconds", 1000], signal.SIGKILL),
                                           (["--frames", 10**6], signal.SIGTERM),
                                           ([], signal.SIGSTOP)])
def test_a_recording_that_is_cut_short_is_not_ok(site, start_daemon, limit, number):
    daemon = start_daemon({"count": 50})
    recorder = start_recorder(site, daemon.endpoint, "--timeout", 1, *limit)
    wait_for(lambda: (site.folder / "run.rec").stat().st_size > 5000)
    daemon.process.send_signal(number)
    status, report, complaint = outcome_of(recorder)
    assert (status, report["ok"]) == (1, False) and "cut short" in complaint
    assert report["frames"] > 0


def test_a_recording_with_no_limit_ends_well_with_its_daemon(site, start_daemon):
    daemon = start_daemon({"count": 50})
    recorder = start_recorder(site, daemon.endpoint, "--timeout", 1)
    wait_for(lambda: (site.folder / "run.rec").stat().st_size > 5000)
    daemon.stop()
    status, report, _ = outcome_of(recorder)
    assert (status, report["ok"]) == (0, True)


def test_a_network_that_stays_silent_is_noticed(site, behind_relay):
    daemon, relay = behind_relay({"count": 50}, "--paused")
    with open(site.folder / "events", "w") as out:
        watcher = site.spawn("flockctl", "--control", relay.endpoint, "--timeout", 1, "watch",
                             stdout=out, stderr=subprocess.PIPE)
    wait_for(lambda: daemon("spawn", count=1) and (site.folder / "events").read_text())
    with flockd.attach(relay.endpoint, timeout=0.5) as flock:
        states = flock.snapshots()
        next(states)
        relay.stall()
        with pytest.raises(flockd.DaemonError, match="stopped answering"):
            next(states)
    assert "stopped answering" in watcher.communicate(timeout=PATIENCE)[1]
    assert watcher.returncode == 1


SLEEPY_READER = """
import sys, time, flockd
flock = flockd.attach(sys.argv[1], timeout=0.5)
ticks = []
for state in flock.snapshots():
    if len(ticks) < 2:
        time.sleep(1.5)
        present = flock.status()["tick"]
    ticks.append(state.tick)
    if state.tick > present:
        break
print(ticks[-1] - ticks[0] + 1 - len(ticks))
"""


def test_a_python_reader_that_sleeps_only_misses_frames(start_daemon, root):
    daemon = start_daemon(SPARSE, "--no-run-dir")
    missed = subprocess.check_output([sys.executable, "-c", SLEEPY_READER, daemon.endpoint],
                                     cwd=root / "protocol/python", timeout=PATIENCE)
    assert int(missed) > 0
