"""A reader of events gets every one, or is told how many it missed."""
import json
import re
import resource
import signal
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import flockd
from daemon_driver import PATIENCE, wait_for
from test_client_limits import limited

BURST = 40_000

# Whoever is spawned arrives in the next step.
EXIT = {"count": 0, "world": [9000, 9000], "perception_radius": 2, "separation_radius": 1,
        "goal": "out", "goals": [{"name": "out", "shape": "box", "min": [0, 0],
                                  "max": [9000, 9000], "on_arrival": "leave"}]}


def arrive(daemon, count):
    daemon("spawn", count=count, position=[4500, 4500], radius=4000)
    daemon("step")
    return count


@pytest.fixture
def small(start_daemon):
    """A daemon with 1 GiB of memory, and so with room for some 20,000 events."""
    return start_daemon(EXIT, "--paused", "--threads", 1, "--no-run-dir",
                        **limited(resource.RLIMIT_DATA, 1 << 30))


def await_next_tally(daemon, start_reader):
    """A tally goes out when a reader has joined."""
    tallies = daemon.subscribe("tally", "events")
    tallies.recv_multipart()
    reader = start_reader()
    tallies.recv_multipart()
    tallies.close()
    return reader


def watch(daemon, *words):
    folder = daemon.site.folder
    with open(folder / "out", "w") as out, open(folder / "errors", "w") as errors:
        return await_next_tally(daemon, lambda: daemon.site.spawn(
            "flockctl", "watch", "arrived", *words, stdout=out, stderr=errors))


def test_watch_prints_a_whole_burst_even_if_the_daemon_stops_at_once(start_daemon, site):
    daemon = start_daemon(EXIT, "--paused")
    watcher = watch(daemon, "--count", BURST)
    arrive(daemon, BURST)
    daemon.stop()
    assert watcher.wait(PATIENCE) == 0
    lines = (site.folder / "out").read_text().splitlines()
    assert sorted(json.loads(line)["agent_id"] for line in lines) == list(range(BURST))


@pytest.mark.parametrize("has_company", [False, True])
def test_watch_says_how_many_of_the_last_events_it_missed(small, site, has_company):
    watcher = watch(small)
    watcher.send_signal(signal.SIGSTOP)
    if has_company:  # for whose sake the watcher is disconnected
        healthy = small.subscribe("arrived", "events", rcvhwm=0)
    total = 0
    for _ in range(12):
        total += arrive(small, BURST // 4)
        while has_company and healthy.poll(50):
            last_heard = json.loads(healthy.recv_multipart()[1])
    assert not has_company or last_heard["tick"] == 12
    watcher.send_signal(signal.SIGCONT)

    def missed():
        return sum(map(int, re.findall(r"missed (\d+)", (site.folder / "errors").read_text())))

    wait_for(lambda: (site.folder / "out").read_text().count("\n") + missed() == total)
    watcher.send_signal(signal.SIGINT)
    assert watcher.wait(PATIENCE) == 1 and missed() > 0


def test_python_warns_of_the_events_that_it_missed(small):
    reader = ThreadPoolExecutor(1)
    with flockd.attach(small.endpoint) as flock, warnings.catch_warnings():
        warnings.simplefilter("error", flockd.MissedEvents)
        events = flock.events()
        first = await_next_tally(small, lambda: reader.submit(next, events))
        small("pause")
        assert first.result(PATIENCE)["event"] == "command"
        too_many = small("describe")["limits"]["queued_event_bytes"] // 100
        arrive(small, too_many)
        received = 0
        with pytest.raises(flockd.MissedEvents) as told:
            for event in events:
                assert event["event"] != "tally"
                received += event["event"] == "arrived"
    assert received + told.value.count == too_many
