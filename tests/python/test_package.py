import os
import re
import socket
import subprocess
import sys
import threading

import numpy as np
import pytest
from flights import ball

import flockd


def test_every_command_has_a_method(start):
    for command in start().describe()["commands"]:
        name = re.sub("(add|move|remove)_(obstacle|goal|source|attractor|food)$", r"\1_thing",
                      command["name"])
        assert hasattr(flockd.Flock, name)


def test_a_room_is_drawn_and_left(start):
    def box(left, right):
        return {"shape": "box", "min": [left, 1], "max": [right, 5]}

    flock = start({"law": "pedestrian", "world": [20, 6], "boundary_mode": "bounce", "count": 0})
    assert len(flock.add_wall(np.array([[10, 0], [10, 6]]), 0.2)) == 1
    flock.cut_walls([9, 2], [11, 4])
    flock.add_group(box(1, 4), 5)
    flock.set_goal(box(5, 6))
    assert flock.add_exit(box(18, 19)) > 0
    flock.add_zone(**box(6, 8), speed_factor=0.5)
    gauge = flock.add_gauge(line=[[12, 0], [12, 6]])
    flock.step(800)
    assert (flock.metrics()["count"], flock.metrics()["arrived"]) == (0, 5)
    flock.remove_zone(0), flock.remove_gauge(gauge), flock.release_predator([2, 2])
    assert not flock.get().get("zones") and not flock.get().get("gauges")
    assert flock.status()["count"] == 1


def test_commands_change_the_world(start):
    flock = start({"count": 10}, {"weights.cohesion": np.float32(0.5)})
    assert flock.adjust("weights.cohesion", times=4, max=1.5) == 1.5
    flock.remove(flock.spawn(3, position=np.array([5, 5]))[:2])
    rock = flock.add_thing("obstacle", **ball([100, 100], 5))
    flock.add_thing("attractor", position=[1, 1], name="lamp")
    flock.move_thing("obstacle", rock, [200, 200])
    flock.remove_thing("attractor", "lamp")
    flock.rate(0)
    assert flock.step(3) == 3 and flock.metrics("boids")["count"] == 11
    assert flock.get()["obstacles"][0]["center"] == [200, 200] and not flock.get()["attractors"]


def test_a_snapshot_is_a_view_of_its_message(start, root):
    flock = start("drones")
    flock.step(5)
    state, agent = flock.snapshot(), flock.inspect(42)
    assert (state.tick, len(state), state.species_names) == (5, 100, ["boids"])
    assert state.positions()[42].tolist() == agent["position"]
    assert state.velocities()[42].tolist() == agent["velocity"]
    assert not state.x.flags.owndata and state.x.base is not None
    schema = (root / "protocol/snapshot.fbs").read_text().partition("table Snapshot")[2]
    assert tuple(re.findall(r"^  (\w+):", schema, re.M)) == flockd.snapshot.FIELDS


def test_a_snapshot_has_each_agents_own_values(start):
    flock = start({"count": 10})
    assert flock.snapshot().named == {}
    flock.set(noise={"min": 0, "max": 1})
    flock.step(5)
    state = flock.snapshot()
    assert state.named["noise"].tolist() == [flock.inspect(i)["own"]["noise"] for i in state.id]


@pytest.mark.parametrize("kept", [[], [97, 98], list(range(0, 100, 3))])
def test_positions_are_in_id_order_whatever_gaps_the_ids_have(start, kept):
    flock = start({"count": 100})
    flock.remove(sorted(set(range(100)) - set(kept)))
    flock.step(5)
    assert flock.snapshot().positions().tolist() == [flock.inspect(i)["position"] for i in kept]


def test_snapshots_follow_the_ticks(start):
    flock = start({"count": 10})
    states = flock.snapshots()
    assert next(states).tick == 0
    flock.step()
    assert next(states).positions().tolist() == flock.snapshot().positions().tolist()


def test_an_attached_client_hears_events_and_leaves_the_daemon_running(start):
    flock = start("predator")
    with flockd.attach(flock.endpoint) as guest:
        guest.rate(0)
        guest.resume()
        assert next(guest.events("caught"))["species"] == "fish"
    assert not flock.status()["paused"]


def test_a_client_with_a_key_is_let_in(bin_dir, tmp_path):
    subprocess.run([bin_dir / "flockctl", "keys", tmp_path, "--watch-key", "guest"], check=True)
    with subprocess.Popen([bin_dir / "flockd", "--control", "tcp://127.0.0.1:*", "--no-run-dir",
                           "--keys", tmp_path], stderr=subprocess.PIPE, text=True) as daemon:
        try:
            endpoint = re.search(r"tcp://[\d.]+:\d+", daemon.stderr.readline())[0]
            with flockd.attach(endpoint, key=tmp_path / "guest.key") as guest:
                assert len(guest.snapshot()) == 500
                with pytest.raises(flockd.CommandError, match="may only watch"):
                    guest.act([0], velocities=[[0, 0]])
            with pytest.raises(flockd.DaemonError, match="key"):
                flockd.attach(endpoint)
        finally:
            daemon.terminate()


def has_ipv6_loopback():
    try:
        with socket.create_server(("::1", 0), family=socket.AF_INET6):
            return True
    except OSError:
        return False


@pytest.mark.skipif(not has_ipv6_loopback(), reason="this machine has no ::1")
def test_commands_and_streams_work_over_ipv6(bin_dir):
    with subprocess.Popen([bin_dir / "flockd", "--control", "tcp://[::1]:*", "--no-run-dir",
                           "--paused"], stderr=subprocess.PIPE, text=True) as daemon:
        try:
            endpoint = re.search(r"tcp://\[::1]:\d+", daemon.stderr.readline())[0]
            with flockd.attach(endpoint) as flock:
                flock.step(3)
                assert flock.status()["stream"].startswith("tcp://[::1]:")
                assert next(flock.snapshots()).tick == 3
        finally:
            daemon.terminate()


def test_refusals_are_exceptions(start):
    with pytest.raises(flockd.CommandError, match="did you mean") as refusal:
        start().set(cohesoin=1)
    assert refusal.value.code == "unknown_key"
    with pytest.raises(flockd.CommandError, match="max_speed"):
        start({"max_speed": -1})


def test_a_missing_daemon_is_an_exception(start, tmp_path):
    with pytest.raises(flockd.DaemonError, match="no daemon answers"):
        flockd.attach(f"ipc://{tmp_path}/none", timeout=0.1)
    with pytest.raises(flockd.DaemonError, match="FLOCKD_PROGRAM"):
        start(program=tmp_path / "none")


def test_a_daemon_that_goes_away_ends_the_wait(start):
    flock = start()
    guest = flockd.attach(flock.endpoint)
    closer = threading.Timer(0.2, flock.close)
    closer.start()
    with pytest.raises(flockd.FlockdError):
        guest.step(10**12)
    closer.join()


def test_nothing_is_kept_unless_asked(start, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    with start() as flock:
        flock.step()
    assert not os.listdir(tmp_path) and not os.path.exists(flock.endpoint.removeprefix("ipc://"))


@pytest.mark.parametrize("example, output", [
    ("script_a_run", r"1500: polarization (1|0\.[6-9]).*\n.*3000: polarization 0\.[0-5]"),
    ("plot_a_run", "wrote flock.png"), ("steer_a_predator", r"caught \d\d+ fish")])
def test_the_examples_run(start, root, tmp_path, example, output):
    package = root / "protocol/python"
    done = subprocess.run([sys.executable, package / f"examples/{example}.py"], cwd=tmp_path,
                          env={**os.environ, "PYTHONPATH": str(package)}, text=True,
                          capture_output=True, timeout=300)
    assert re.search(output, done.stdout), done.stdout + done.stderr


def test_snapshots_and_observations_are_in_the_users_coordinates(start):
    flock = start({"origin": [-500, 2000], "count": 0})
    ids = flock.spawn(position=[-250, 2100])
    assert flock.snapshot().origin.tolist() == [-500, 2000]
    assert flock.snapshot().positions()[0] == pytest.approx([-250, 2100])
    assert flock.observe(ids).rows[0, 0, :2] == pytest.approx([-250, 2100])
