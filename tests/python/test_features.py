"""What a task's agents observe and earn, against plain numpy."""
import numpy as np
import pytest

import flockd

ROOM = {"world": [100, 100], "boundary_mode": "bounce", "count": 1, "min_speed": 0, "max_speed": 2}


def at(x, y):
    return {"shape": "circle", "center": [x, y], "radius": 0}


def first_features(scenario, species="boids"):
    env = flockd.GymEnv(scenario)
    row = env.reset(seed=1)[0][0]
    return {name: row[part] for name, part in env.teams[species].features.items()}


@pytest.mark.parametrize("world", [[400, 300], [150, 200, 100]])
def test_the_nearest_of_each_species_are_observed_however_crowded_the_others(world):
    env = flockd.GymEnv({"world": world, "observes": {"nearest": 6}, "species": [
        {"name": "fish", "count": 700}, {"name": "ray", "count": 60, "max_speed": 5},
        {"name": "shark", "count": 4, "chases": ["fish"]}]})
    observations, state = env.reset(seed=1)[0], env.world().snapshot()
    positions, velocities = state.positions(), state.velocities()
    for name, rows, top_speed in ("fish", slice(0, 700), 3), ("ray", slice(700, 760), 5), (
            "shark", slice(760, 764), 3):
        offsets = positions[None, rows] - positions[:700, None]
        offsets -= np.round(offsets / world) * world
        lengths = np.linalg.norm(offsets, axis=-1)
        order = np.argsort(np.where(lengths > 0, lengths, np.inf))[:, :6]
        distances = np.take_along_axis(lengths, order, 1)[..., None]
        seen = distances < 50
        slots = np.concatenate([np.take_along_axis(offsets, order[..., None], 1) / distances,
                                velocities[rows][order] / top_speed, 1 - distances / 50], -1) * seen
        got = observations[:, env.teams["fish"].features[f"nearest.{name}"]].reshape(700, 6, -1)
        np.testing.assert_allclose(got[:, :order.shape[1]], slots, atol=1e-5)
        assert seen.any() and not got[:, order.shape[1]:].any()


def test_rays_meet_walls_and_obstacles_and_food_is_seen():
    seen = first_features({**ROOM, "start": at(10, 50), "look_ahead": 40, "observes": {"rays": 4},
                           "obstacles": [{"shape": "circle", "center": [40, 50], "radius": 10}],
                           "food": [{"position": [10, 75]}, {"position": [90, 90]}]})
    assert seen["rays"] == pytest.approx([0.5, 0, 0.75, 0], abs=1e-4)
    assert seen["food"] == pytest.approx([0, 1, 0.75], abs=1e-6)
    assert seen["position"] == pytest.approx([-0.8, 0], abs=1e-6)


def test_the_way_to_a_goal_leads_round_a_wall():
    seen = first_features({
        **ROOM, "start": at(40, 20), "goal": "exit",
        "goals": [{"name": "exit", "shape": "circle", "center": [60, 20], "radius": 2}],
        "obstacles": [{"shape": "box", "min": [49, 0], "max": [51, 80]}]})
    right, up, distance = seen["goal"]
    assert up > 0.9 and right > 0 and distance * np.hypot(100, 100) == pytest.approx(122, rel=0.1)


def test_the_field_is_seen_in_rows_from_below_and_is_empty_beyond_a_wall():
    env = flockd.GymEnv({**ROOM, "start": at(5, 55), "start_speed": 0, "observes": {"field": 1},
                         "field": {"cell_size": 10}})
    env.reset(seed=1)
    cells = env.step([[0, 0]])[0][0, env.teams["boids"].features["field"]]
    assert cells.tolist() == [0, 1, 1, 0, 0, 1, 0, 1, 1]


def test_actions_are_clipped_and_scaled():
    for control, expected in ("acceleration", [0.5, -0.25]), ("velocity", [2 * 0.6, -2 * 0.3]):
        env = flockd.GymEnv({**ROOM, "start": at(50, 50), "start_speed": 0, "steering_force": 0.5},
                            control=control)
        env.reset(seed=1)
        env.step([[1e30, -0.5]] if control == "acceleration" else [[0.6, -0.3]])
        assert env.world().snapshot().velocities()[0] == pytest.approx(expected)


def test_navigation_pays_the_way_and_the_arrival_and_ends_when_all_are_there():
    env = flockd.GymEnv("navigation", {"species.agent.count": 1})
    goal = env.teams["agent"].features["goal"]
    seen, total, terminated = env.reset(seed=4)[0], 0, False
    start = seen[0, goal][2]
    while not terminated:
        seen, reward, terminated, truncated, _ = env.step(seen[:, goal][:, :2])
        total += reward
        assert not truncated
    assert total == pytest.approx(1 + (start - seen[0, goal][2]) * 8**0.5, abs=1e-3)


def test_going_to_and_fro_or_against_a_wall_earns_nothing():
    env = flockd.VectorEnv({**ROOM, "count": 20, "own_goal": at(50, 50), "waypoint_radius": 0,
                            "rewards": {"progress": 1}}, 4, control="velocity")
    distance = env.teams["boids"].features["goal"].stop - 1
    random, first = np.random.default_rng(1), env.reset(seed=1)[0]
    total, drift = 0, random.uniform(-1, 1, env.action_shape)
    for _ in range(500):
        last, *_, info = env.step(drift + random.uniform(-1, 1, env.action_shape))
        total += info["rewards"]
    assert (total <= (first - last)[..., distance] * np.hypot(100, 100) + 1e-2).all()


def test_a_collision_costs_1():
    env = flockd.FlockEnv(flockd.World("navigation", {
        "species.agent.rewards.progress": 0, "species.agent.rewards.arrival": 0}), task=True)
    seen, collisions = env.reset(seed=1)[0], 0
    for _ in range(100):
        seen, rewards, *_, info = env.step(-seen[:, :2] * 5)
        hit = [event["agent_id"] for event in info["events"] if event["event"] == "collided"]
        assert rewards.tolist() == [-(agent in hit) for agent in range(4)]
        collisions += len(hit)
    assert collisions > 20


def test_those_who_push_are_paid_for_the_way_of_the_load():
    env = flockd.GymEnv("transport", {
        "species.load.start": at(0, 0), "species.load.own_goal": at(0.6, 0),
        "species.agent.count": 1, "species.agent.start": at(-0.3, 0), "episode_ticks": 1000})
    env.reset(seed=1)
    total, terminated = 0, False
    while not terminated:
        _, reward, terminated, truncated, _ = env.step([[1, 0]])
        total += reward
        assert not truncated
    assert total == pytest.approx(1 + 0.45, abs=0.01)


def test_bites_are_paid():
    env = flockd.GymEnv({**ROOM, "start": at(50, 50), "start_speed": 0,
                         "food": [{"position": [51, 50], "amount": 3}]})
    env.reset(seed=1)
    assert [env.step([[0, 0]])[1] for _ in range(5)] == [1, 1, 1, 0, 0]


def test_two_teams_have_their_own_rows_features_and_rewards():
    env = flockd.VectorEnv("pursuit", 64, {"species.prey.learns": True,
                                           "species.prey.observes.rays": 0})
    hunters, prey = env.teams["hunter"], env.teams["prey"]
    assert env.action_shape == (64, 5, 2) and prey.width == hunters.width - 8
    env.reset(seed=1)
    total = 0
    for _ in range(100):
        seen, rewards, *_, info = env.step(env.action_space.sample())
        assert not seen[:, prey.agents, prey.width:].any()
        assert rewards == pytest.approx(info["rewards"].sum(1))
        total += info["rewards"]
    caught = np.array([env.world(i).metrics()["caught"] for i in range(64)])
    assert caught.sum() > 0 and (total[:, prey.agents].sum(1) == -caught).all()
    assert (total[:, hunters.agents] == caught[:, None]).all()
