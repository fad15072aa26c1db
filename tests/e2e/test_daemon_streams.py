"""What subscribers get, and what they cannot do to the daemon."""
import importlib
import json
import subprocess

import pytest

from daemon_driver import wait_for


@pytest.fixture
def read_snapshot(root, tmp_path, monkeypatch):
    """The reader that a user generates from the schema."""
    subprocess.run(["flatc", "--python", "--gen-onefile", "-o", tmp_path,
                    root / "protocol/snapshot.fbs"], check=True)
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module("snapshot_generated").Snapshot.GetRootAs


def test_one_who_joins_a_paused_run_gets_its_state(start_daemon, read_snapshot):
    daemon = start_daemon({"count": 3, "world": [30, 20, 10]}, "--paused")
    added, = daemon("spawn", count=1, position=[7, 8, 9])["ids"]
    for _ in range(2):
        topic, payload = daemon.subscribe("state").recv_multipart()
        state = read_snapshot(payload)
        assert (topic, state.Tick(), sorted(state.IdAsNumpy())) == (b"state", 0, [0, 1, 2, 3])
        row = list(state.IdAsNumpy()).index(added)
        assert [state.X(row), state.Y(row), state.Z(row)] == pytest.approx([7, 8, 9])
        assert state.SpeciesNames(state.Species(row)) == b"boids" and state.VzLength() == 4


def test_each_step_is_published(daemon, read_snapshot):
    stream = daemon.subscribe("state")
    stream.recv_multipart()
    for tick in range(1, 20):
        daemon("step")
        while (seen := read_snapshot(stream.recv_multipart()[1]).Tick()) < tick:
            pass
        assert seen == tick


def test_subscribers_leave_the_hash_as_it_is(daemon):
    daemon("step", n=50)
    unwatched = daemon.hash()
    daemon("reset")
    for topic in ("state", "view;", "view 0 0 0 256 256 0;"):
        assert daemon.subscribe(topic).recv_multipart()[0] == topic.encode()
    daemon.subscribe("view nonsense;")
    daemon("step", n=50)
    assert daemon.hash() == unwatched


def test_a_frozen_subscriber_neither_stops_the_run_nor_grows_the_daemon(start_daemon):
    daemon = start_daemon({"count": 2000, "perception_radius": 2}, "--paused")
    frame_bytes = len(daemon.subscribe("state", rcvhwm=1).recv_multipart()[1])
    daemon("step", n=50)
    before = daemon("status")["memory_bytes"]
    for _ in range(250):
        daemon("step")
    assert daemon("status")["memory_bytes"] - before < 100 * frame_bytes


def listen(daemon, topic):
    """A subscription takes a moment to arrive, so this goes on until one is seen to work."""
    events = daemon.subscribe(topic, "events")
    events.subscribe("command")
    wait_for(lambda: daemon("pause") and events.poll(20))
    daemon("rate", hz=61)
    while b"61" not in events.recv_multipart()[1]:
        pass
    return events


def test_applied_commands_are_events_and_refused_ones_are_not(daemon):
    events = listen(daemon, "command")
    daemon("step", n=3)
    daemon.refusal("spawn", count=-1)
    daemon("spawn", count=2, id="private")
    assert [json.loads(events.recv_multipart()[1]) for _ in range(2)] == [
        {"event": "command", "tick": 3, "command": {"cmd": "step", "n": 3}},
        {"event": "command", "tick": 3, "command": {"cmd": "spawn", "count": 2}}]


@pytest.mark.parametrize("kind, scenario", [
    ("caught", {"world": [100, 100], "species": [
        {"name": "fish", "count": 50},
        {"name": "shark", "count": 1, "chases": ["fish"], "catch_radius": 20}]}),
    ("arrived", {"world": [100, 100], "species": [{"name": "bees", "count": 20, "goal": "hive"}],
                 "goals": [{"name": "hive", "shape": "circle", "center": [50, 50], "radius": 30,
                            "on_arrival": "leave"}]}),
])
def test_what_happens_in_the_world_is_an_event(start_daemon, kind, scenario):
    daemon = start_daemon(scenario, "--paused")
    events = listen(daemon, kind)
    daemon("step", n=30)
    topic, payload = events.recv_multipart()
    assert topic.decode() == json.loads(payload)["event"] == kind
