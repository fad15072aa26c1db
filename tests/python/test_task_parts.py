"""Bodies, joint catches, own goals and the field, each against plain numpy."""
import numpy as np
import pytest

import flockd

INERT = {"world": [100, 100], "boundary_mode": "clamp", "count": 0, "min_speed": 0, "max_force": 0,
         "max_speed": 10}
EVERYWHERE = {"shape": "box", "min": [0, 0], "max": [100, 100]}


def put(world, species, position, velocity=(0, 0)):
    return world.spawn(species=species, position=position, velocity=velocity)[0]


def events_of_a_step(world):
    events = world.events()
    world.step()
    return list(events)


def distances(a, b):
    return np.linalg.norm(a[:, None] - b[None], axis=-1)


def test_a_collision_keeps_momentum_and_is_an_event_for_both():
    world = flockd.World({**INERT, "body_radius": 2, "species": [
        {"name": "light", "mass": 1}, {"name": "heavy", "mass": 9}, {"name": "ghost"}]})
    light, heavy = put(world, "light", [40, 50], [1, 0]), put(world, "heavy", [50, 50])
    put(world, "ghost", [45, 50])
    events = world.events("collided")
    world.step(20)
    assert {(one["agent_id"], one["with"]) for one in events} == {(light, heavy), (heavy, light)}
    (of_light, of_heavy, of_ghost), _ = world.snapshot().velocities().T
    assert of_light + 9 * of_heavy == pytest.approx(1) and of_light <= of_heavy and of_ghost == 0


@pytest.mark.parametrize("wall, scenery", [
    (100, {}), (70, {"obstacles": [{"shape": "box", "min": [70, 0], "max": [80, 100]}]})])
def test_a_wall_stops_the_body_and_not_just_its_centre(wall, scenery):
    world = flockd.World({**INERT, **scenery, "body_radius": 5, "mass": 1, "look_ahead": 0})
    put(world, "boids", [50, 50], [0.5, 0])
    events = world.events("collided")
    farthest = max(world.step() and world.snapshot().x[0] for _ in range(120))
    assert wall - 5.001 < farthest < wall - 4.499
    assert "with" not in next(events)


def test_bodies_on_one_point_part():
    world = flockd.World({**INERT, "mass": 1, "body_radius": 1e-9})
    world.spawn(6, position=[50, 50], velocity=[0, 0])
    world.set(body_radius=2, friction=0.5)
    world.step(200)
    assert world.metrics()["min_distance"] > 3.99


def test_friction_takes_its_share_of_the_velocity():
    world = flockd.World({**INERT, "friction": 0.5, "dt": 0.2})
    put(world, "boids", [50, 50], [2, 0])
    world.step(3)
    assert world.snapshot().vx[0] == pytest.approx(2 * 0.9**3)


@pytest.mark.parametrize("catchers", [2, 3])
def test_a_target_is_found_exactly_when_enough_are_near_and_then_moves(catchers):
    world = flockd.World("search", {"species.agent.count": 12, "species.target.catchers": catchers,
                                    "species.agent.weights.chase": 9})
    total = 0
    for _ in range(150):
        before = world.snapshot().positions()
        due = 12 + np.flatnonzero((distances(before[12:], before[:12]) < 0.25).sum(1) >= catchers)
        assert sorted(event["agent_id"] for event in events_of_a_step(world)) == due.tolist()
        moved = (world.snapshot().positions() != before).any(1)
        assert np.flatnonzero(moved[12:]).tolist() == (due - 12).tolist()
        total += len(due)
    assert world.metrics()["caught"] == total > 10


def test_each_agent_gets_a_goal_clear_of_obstacles_and_arrives_once():
    disc = {"shape": "circle", "center": [50, 50], "radius": 30}
    world = flockd.World({**INERT, "count": 50, "own_goal": EVERYWHERE, "max_speed": 1,
                          "waypoint_radius": 1, "obstacles": [disc]})
    goals = np.stack([world.snapshot().named[name] for name in ("goal_x", "goal_y")], 1)
    assert np.linalg.norm(goals - 50, axis=1).min() > 30 and len(np.unique(goals, axis=0)) == 50
    world.remove_thing("obstacle", 1)
    world.step(400)
    end = world.snapshot()
    assert world.metrics()["arrived"] == 50 and end.named["goal_reached"].all()
    assert np.hypot(end.x - end.named["goal_x"], end.y - end.named["goal_y"]).max() < 1.5


def test_a_state_file_gives_the_goals(flocklab, tmp_path):
    (tmp_path / "swap.csv").write_text(
        "x,y,vx,vy,goal_x,goal_y\n-.5,0,0,0,.5,.3\n.5,0,0,0,-.5,-.3\n")
    flocklab("run", "navigation", "--set", "species.agent.weights.goal=5", "--set", "max_force=0",
             "--init", "swap.csv", "--steps", 300, "--out", "end.csv")
    end = np.genfromtxt(tmp_path / "end.csv", delimiter=",", names=True)
    assert end["x"] == pytest.approx([0.5, -0.5], abs=0.15) and end["goal_reached"].all()


def test_each_cell_pays_once():
    env = flockd.GymEnv("coverage", {"field.peaks": 0})
    env.reset(seed=3)
    visited, total, random = set(), 0, np.random.default_rng(1)
    for _ in range(100):
        total += env.step(random.uniform(-0.5, 1, env.action_shape))[1]
        cells = np.minimum((env.world().snapshot().positions() + 1) // 0.05, 39)
        visited |= set(map(tuple, cells))
    assert total == len(visited) < 300
    assert env.world().metrics()["field.covered"] == pytest.approx(total / 1600)


@pytest.mark.parametrize("keys, words", [
    ({"mass": 1}, "needs a 'body_radius'"),
    ({"own_goal": EVERYWHERE, "waypoints": [[1, 1]]}, "only one of"),
    ({"delivers": "boids"}, "must name a species that has"),
    ({"delivers": "crate"}, "no species 'crate'"),
    ({"observes": {"species": ["hawk"]}}, "no species 'hawk'"),
    ({"field": {"cell_size": 0.001}}, "the limit is 1048576")])
def test_keys_that_do_not_fit_are_refused(keys, words):
    with pytest.raises(flockd.CommandError, match=words):
        flockd.World({**INERT, **keys})


def test_own_goals_lie_inside_the_geofence():
    world = flockd.World({**INERT, "count": 50, "own_goal": EVERYWHERE,
                          "safety": {"geofence": {**EVERYWHERE, "max": [40, 100]}}})
    assert world.snapshot().named["goal_x"].max() <= 40
