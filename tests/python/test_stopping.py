"""The safety layer with a limit on acceleration: every drone must always be able to stop."""
import json
import subprocess

import numpy as np
import pytest
from flights import STILL, assert_safe, ball, box, fly

from flockd import CommandError

# From full speed, a drone takes 44 to stop.
SLOW_BRAKES = {**STILL, "world": [1000, 700], "safety": {"min_distance": 5}, "max_force": 0,
               "sensing": {"max_acceleration": 0.1}}


def test_a_dense_swarm_keeps_its_distance_and_its_acceleration(start):
    scenario = {"world": [40, 40, 20], "boundary_mode": "bounce", "count": 200, "dt": 0.1,
                "max_speed": 5, "max_force": 5, "perception_radius": 8, "weights": {"cohesion": 5},
                "safety": {"min_distance": 1.5, "max_climb_rate": 2},
                "sensing": {"max_acceleration": 2}}
    flock = start(scenario)
    path = fly(flock, 120)
    assert_safe(path, scenario)
    metrics = flock.metrics()
    assert metrics["safety_overloads"] == 0 and metrics["safety_corrections"] > 2000
    assert np.linalg.norm(path[-1] - path[0], axis=1).mean() > 5


def test_it_brakes_as_late_as_it_can_and_stops_at_the_wall(start):
    flock = start(SLOW_BRAKES)
    flock.spawn(position=[900, 300], velocity=[3, 0])
    path = fly(flock, 80, lambda at: [[3, 0]])
    assert_safe(path, SLOW_BRAKES)
    assert path[18, 0, 0] == pytest.approx(954, abs=0.01)
    assert path[-1, 0] == pytest.approx([1000, 300], abs=0.01)


def test_placement_slows_only_those_that_could_not_stop(start):
    scenario = {**SLOW_BRAKES, "count": 60, "sources": [{**box([0, 0], [80, 80]), "rate": 0.5}]}
    flock = start(scenario)
    speeds = np.linalg.norm(flock.snapshot().velocities(), axis=1)
    assert speeds.min() < 2.9 and np.median(speeds) == pytest.approx(3)
    flock.step(50)
    flock.spawn(100), flock.set(count=250, sources=[])
    assert_safe(fly(flock, 60), scenario)
    assert flock.metrics()["safety_overloads"] == 0


@pytest.mark.parametrize("change, words", [
    (lambda flock: flock.spawn(position=[970, 300], velocity=[3, 0]), "agent 2 would start too"),
    (lambda flock: flock.spawn(position=[130, 80], velocity=[0, 3]), "agent 2 would start too"),
    (lambda flock: flock.spawn(position=[500, 500], velocity=[4, 0]), "agent 2 would start too"),
    (lambda flock: flock.add_thing("obstacle", **ball([130, 100], 5)), "agent 0 could not stop"),
    (lambda flock: flock.set({"safety.geofence": box([0, 0], [999, 105])}), "agent 1 could not"),
    (lambda flock: flock.set({"sensing.max_acceleration": 0.02}), "agents 0, 1 could not stop"),
    (lambda flock: flock.set({"safety.min_distance": 70}), "agents 0, 1 could not stop"),
    (lambda flock: flock.set(max_speed=1), "agents 0, 1 could not slow down"),
])
def test_a_change_after_which_one_could_not_stop_is_refused(start, change, words):
    flock = start(SLOW_BRAKES)
    flock.spawn(position=[100, 100], velocity=[3, 0])
    flock.spawn(position=[200, 70], velocity=[0, 3])
    before = flock.state_hash(), flock.get()
    with pytest.raises(CommandError, match=words):
        change(flock)
    assert (flock.state_hash(), flock.get()) == before


@pytest.mark.parametrize("gap, is_refused", [(90, True), (95, False)])
def test_a_start_is_refused_only_if_the_two_cannot_stop(flocklab, tmp_path, gap, is_refused):
    (tmp_path / "slow.json").write_text(json.dumps(SLOW_BRAKES))
    (tmp_path / "start.csv").write_text(f"id,x,y,vx,vy\n7,100,9,3,0\n9,{100 + gap},9,-3,0\n")
    report = flocklab("run", "slow.json", "--steps", 60, "--init", "start.csv")
    if is_refused:
        assert "agents 7, 9 could not stop" in report
    else:
        assert report["metrics"]["safety_overloads"] == 0


def test_a_grid_at_exactly_the_least_distance_rises_as_one(flocklab, tmp_path):
    rows = [f"{100 + 5 * (i % 6)},{100 + 5 * (i // 6)},0,0,0,0" for i in range(36)]
    (tmp_path / "pad.csv").write_text("\n".join(["x,y,z,vx,vy,vz", *rows]))
    (tmp_path / "up.json").write_text(json.dumps(
        {**SLOW_BRAKES, "world": [300] * 3, "force": "vec(0, 0, 1)"}))
    report = flocklab("run", "up.json", "--steps", 10, "--init", "pad.csv")
    assert report["metrics"]["centroid"][2] == pytest.approx(5.5, abs=0.01)


def test_a_stored_command_still_applies_and_a_warning_names_the_drones(bin_dir, tmp_path):
    (tmp_path / "start.csv").write_text("id,x,y,vx,vy\n4,100,100,3,0\n")
    (tmp_path / "old.json").write_text(json.dumps({**SLOW_BRAKES, "timeline": [
        {"tick": 1, "cmd": "add_obstacle", "obstacle": box([115, 0], [200, 700])}]}))

    def run(*words):
        return subprocess.run([bin_dir / "flocklab", "run", *words], cwd=tmp_path, text=True,
                              capture_output=True, check=True)

    first = run("old.json", "--init", "start.csv", "--steps", "1", "--save", "unsafe.save")
    second = run("--load", "unsafe.save", "--steps", "30")
    assert "agent 4 could not stop" in first.stderr and "agent 4 could not stop" in second.stderr
    metrics = json.loads(second.stdout)["metrics"]
    assert metrics["safety_overloads"] == 1 and metrics["centroid"][0] < 115


def test_one_that_is_told_to_wait_brakes_within_the_limit(start):
    flock = start(SLOW_BRAKES)
    flock.spawn(position=[100, 100], velocity=[3, 0])
    flock.set(start_delay=100)
    assert_safe(fly(flock, 40), SLOW_BRAKES)
