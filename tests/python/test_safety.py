import os

import numpy as np
import pytest
from flights import STILL, assert_safe, ball, box, closest_approach, contains, fly, place

from flockd import CommandError

SEEDS = int(os.environ.get("FLOCKD_SAFETY_SEEDS", 8))  # for each pilot; 50 gives 200 worlds
APART = {**STILL, "world": [1000, 700], "safety": {"min_distance": 5}}


def random_scenario(random, has_body):
    world = random.uniform(150, 300, random.choice([2, 3]))
    flat = len(world) == 2

    def shape(center, size):
        kind = random.integers(3 if flat else 2)
        if kind < 2:
            return [ball(center, size), box(center - size, center + size)][kind]
        turns = np.exp(2j * np.pi * np.arange(9) / 9) * size * random.uniform(0.5, 1, 9)
        return {"shape": "polygon", "points": (center + np.c_[turns.real, turns.imag]).tolist()}

    safety = {"min_distance": random.uniform(1, 7),
              "no_fly": [shape(world * random.uniform(0.2, 0.8, len(world)), 12) for _ in "ab"]}
    if random.random() < 0.7:
        safety["geofence"] = shape(world / 2, 90)
    imperfect = {"position_error": 3, "delay_ticks": 4, "loss": 0.3, "smoothing": 2}
    sensing = imperfect if random.random() < 0.5 else {}
    dt, max_speed = random.choice([0.1, 1, 2]), random.choice([1, 5, 40])
    if has_body:  # it takes from half a tick to 60 to stop
        sensing["max_acceleration"] = max_speed / dt / 10 ** random.uniform(-0.3, 1.8)
    if has_body and not flat:
        safety["max_climb_rate"] = max_speed * random.uniform(0.1, 1)
    return {
        "world": world.tolist(), "seed": int(random.integers(1000)), "safety": safety,
        "boundary_mode": random.choice(["wrapping", "bounce", "clamp", "soft"]),
        "dt": dt, "max_speed": max_speed, "max_force": 1, "sensing": sensing,
        "weights": {"separation": 0, "cohesion": 100}, "obstacles": [shape(world / 2, 8)],
        "species": [{"name": "near", "count": 25},
                    {"name": "far", "count": 15, "perception_radius": 200,
                     "law": random.choice(["reynolds", "linear", "vicsek", "couzin"])}],
    }


def hostile(random, world):
    """Each rams the nearest other, or darts anywhere."""
    def velocities(at):
        offsets = at[None] - at[:, None]
        nearest = np.argsort(np.linalg.norm(offsets, axis=-1))[:, 1]
        darts = random.normal(size=at.shape) * 10.0 ** random.integers(-9, 8, (len(at), 1))
        return np.where(random.random((len(at), 1)) < 0.5, offsets[range(len(at)), nearest], darts)
    return velocities


def to_one_point(random, world):
    point = random.uniform(0, world)
    return lambda at: point - at


def into_the_walls(random, world):
    heading = random.normal(size=len(world)) * 1e3
    return lambda at: np.tile(heading, (len(at), 1))


PILOTS = {"cohesion": lambda *_: None, "one_point": to_one_point, "hostile": hostile,
          "walls": into_the_walls}


@pytest.mark.parametrize("has_body", [False, True], ids=["ideal", "with_a_body"])
@pytest.mark.parametrize("pilot", PILOTS)
def test_the_promise_holds_in_random_worlds(start, pilot, has_body):
    flock, corrections = start(threads=1), 0
    for seed in range(SEEDS):
        random = np.random.default_rng([seed, list(PILOTS).index(pilot)])
        scenario = random_scenario(random, has_body)
        flock.load_scenario(scenario)
        flock.spawn(5, position=flock.snapshot().positions()[0])
        assert_safe(fly(flock, 120, PILOTS[pilot](random, scenario["world"])), scenario)
        assert flock.metrics()["safety_overloads"] == 0
        corrections += flock.metrics()["safety_corrections"]
    assert corrections > 500 * SEEDS


def test_a_free_move_is_left_alone(start):
    guarded, free = (start({"count": 20, "weights": {"separation": 5}, "safety": safety})
                     for safety in ({"min_distance": 0.01}, {}))
    guarded.step(20), free.step(20)
    assert guarded.state_hash() == free.state_hash()
    assert guarded.metrics()["safety_corrections"] == 0


def test_a_wall_takes_only_what_goes_into_it_and_mirrors_nothing(start):
    flock = start({**APART, "min_speed": 2})
    ids = place(flock, [[999, 300]])
    state = flock.act(ids, velocities=[[2, 0.5]]).rows[0, 0]
    assert state[:4] == pytest.approx([1000, 300.5, 1, 0.5], abs=1e-3)
    assert flock.metrics()["safety_corrections"] == 1


@pytest.mark.parametrize("limit", [None, 0.5])
@pytest.mark.parametrize("way", [[1, 0], [0.6, 0.8], [1, 0, 0], [0, 0, 1]])
def test_two_head_on_swap_places(start, way, limit):
    ends = 300 + np.outer([-100, 100], way)
    species = [{"name": name, "waypoints": [end]} for name, end in zip("ab", ends[::-1])]
    flock = start({**APART, "world": [600] * len(way), "species": species, "waypoint_radius": 1,
                   "weights": {"separation": 0}, "sensing": {"max_acceleration": limit}})
    place(flock, ends[:1], species="a"), place(flock, ends[1:], species="b")
    assert closest_approach(fly(flock, 150)) >= 5
    assert flock.metrics()["arrived"] == 2


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("from_outside, limit", [(False, None), (True, None), (False, 0.5)])
def test_fifty_on_a_circle_reach_the_far_side(start, dimensions, from_outside, limit):
    turns = np.exp(2j * np.pi * np.arange(50) / 50) * 150
    starts = 300 + np.c_[turns.real, turns.imag, np.zeros(50)][:, :dimensions]
    goals = 600 - starts
    species = [{"name": str(i), "waypoints": [goal]} for i, goal in enumerate(goals)]
    flock = start({**APART, "world": [600] * dimensions, "species": species, "waypoint_radius": 1,
                   "weights": {"separation": 0}, "sensing": {"max_acceleration": limit}})
    for i, at in enumerate(starts):
        place(flock, [at], species=str(i))
    path = fly(flock, 400, (lambda at: goals - at) if from_outside else None)
    assert closest_approach(path) >= 5
    assert flock.metrics()["arrived"] == 50


def test_a_grid_at_exactly_the_least_distance_takes_off(start, flocklab, tmp_path):
    rows = [f"{100 + 5 * (i % 6)},{100 + 5 * (i // 6)},0,0,0,1" for i in range(36)]
    (tmp_path / "pad.csv").write_text("\n".join(["x,y,z,vx,vy,vz", *rows]))
    report = flocklab("run", "classic", "--steps", 10, "--init", "pad.csv", "--set", "max_force=0",
                      "--set", "world=[300,300,300]", "--set", "boundary_mode=clamp",
                      "--set", "safety.min_distance=5")
    assert report["metrics"]["centroid"][2] == pytest.approx(15)


@pytest.mark.parametrize("change, words", [
    (lambda flock: flock.add_thing("obstacle", **ball([100, 100], 20)), "agents 0, 1 would be in"),
    (lambda flock: flock.set({"safety.no_fly": [ball([500, 100], 9)]}), "agent 2 would be inside"),
    (lambda flock: flock.set({"safety.geofence": ball([99, 99], 50)}), "agent 2 would be outside"),
    (lambda flock: flock.set({"safety.min_distance": 11}), r"0 and 1 \(10 apart\)"),
    (lambda flock: flock.set({"safety.min_distance": 11}, count=4), r"0 and 1 \(10 apart\)"),
    (lambda flock: flock.spawn(50, position=[300, 300], radius=10), "no free room"),
])
def test_what_would_break_the_promise_is_refused(start, change, words):
    flock = start(APART)
    place(flock, [[100, 100], [110, 100], [500, 100]])
    before = flock.state_hash(), flock.get()
    with pytest.raises(CommandError, match=words):
        change(flock)
    assert (flock.state_hash(), flock.get()) == before


def test_an_illegal_start_is_refused(flocklab, tmp_path):
    (tmp_path / "start.csv").write_text("id,x,y,vx,vy\n7,1,10,0,0\n9,1398,10,0,0\n")
    assert "7 and 9 (3 apart)" in flocklab("run", "classic", "--steps", 1, "--init", "start.csv",
                                           "--set", "safety.min_distance=5")


U_SHAPE = {"shape": "polygon", "points": [[50, 50], [250, 50], [250, 450], [650, 450], [650, 50],
                                          [850, 50], [850, 600], [50, 600]]}


@pytest.mark.parametrize("limit", [None, 0.2])
@pytest.mark.parametrize("boundary_mode, safety", [
    ("bounce", {"geofence": U_SHAPE}), ("wrapping", {"geofence": U_SHAPE}),
    ("wrapping", {"geofence": box([20, 20], [980, 680])}),
    ("bounce", {"geofence": box([20, 60], [980, 680]), "no_fly": [box([400, 40], [500, 600])]}),
])
def test_routes_stay_inside_the_fence(start, boundary_mode, safety, limit):
    scenario = {"world": [1000, 700], "boundary_mode": boundary_mode, "count": 12, "goal": "pad",
                "start": box([80, 80], [160, 160]), "safety": {"min_distance": 2, **safety},
                "goals": [{"name": "pad", **ball([780, 120], 40)}],
                "sensing": {"max_acceleration": limit}}
    flock = start(scenario)
    assert_safe(fly(flock, 750), scenario)
    assert flock.metrics()["arrived"] == 12


def test_a_goal_beyond_the_fence_is_warned_of(start):
    reply = start().call("load_scenario", scenario={
        "count": 3, "goal": "pad", "goals": [{"name": "pad", **ball([450, 200], 20)}],
        "safety": {"geofence": U_SHAPE}})
    assert "the goal 'pad' cannot be reached by 3" in reply["warnings"][0]


def test_a_source_releases_only_where_there_is_room(start):
    flock = start({**APART, "max_speed": 0.1, "sources": [{**box([0, 0], [30, 30]), "rate": 20}]})
    flock.step(30)
    assert flock.metrics()["count"] > 20 and flock.metrics()["min_distance"] >= 5


def test_the_drones_fly_their_circuit_safely(start):
    flock = start("drones")
    path = fly(flock, 1600)
    scenario = flock.get()
    for part in np.array_split(path, 16):
        assert_safe(part, scenario)
    assert flock.metrics()["safety_overloads"] == 0
    for waypoint in scenario["waypoints"]:
        assert contains(ball(waypoint, scenario["waypoint_radius"]), path).any(axis=0).all()


@pytest.mark.parametrize("law", ["reynolds", "neural"])
def test_a_large_crush_has_the_same_bits_everywhere(flocklab, root, law):
    keys = ["count=3000", f"law={law}", f"network={root}/deploy/scenarios/data/evade.json",
            "world=[500,400,200]", "start=null", "weights.cohesion=50", "waypoints=null",
            "safety.no_fly=null", "safety.min_distance=12"]
    reports = [flocklab("run", "drones", "--steps", 30, "--simd", simd, "--threads", threads,
                        *(f"--set={key}" for key in keys))
               for threads, simd in enumerate(["avx512", "avx2", "sse4", "portable"], 1)]
    outcomes = {(one["state_hash"], one["metrics"]["safety_corrections"]) for one in reports}
    assert len(outcomes) == 1 and outcomes.pop()[1] > 100
