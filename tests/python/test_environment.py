import numpy as np
import pytest
from flights import STILL, place

import flockd


def episode(env, seed, steps=40):
    random = np.random.default_rng(0)
    first = env.reset(seed=seed)[0]
    return np.array([first] + [env.step(random.normal(size=env.action_shape))[0]
                               for _ in range(steps)])


def test_a_seed_and_actions_decide_the_observations(start):
    one, two = (flockd.FlockEnv(start("drones", threads=threads)) for threads in (1, 3))
    first, following = episode(one, 5), episode(one, None)
    assert first.shape[1:] == one.observation_shape == (100, 5, 7)
    assert (episode(two, 5) == first).all() and (episode(two, None) == following).all()
    assert (following != first).any()


def test_a_controlled_run_replays(start, flocklab, tmp_path):
    with flockd.FlockEnv(start("drones", run_dir=tmp_path / "run")) as env:
        episode(env, 5)
        midway = env.flock.state_hash()
        env.flock.step(7)
        with pytest.raises(flockd.CommandError):
            env.step(np.full(env.action_shape, np.nan))
        env.step(np.ones(env.action_shape))
        last = env.flock.state_hash()
    assert flocklab("replay", "run")["state_hash"] == last
    assert flocklab("replay", "run", "--until", 40)["state_hash"] == midway


@pytest.mark.parametrize("actions", [
    np.zeros((9, 2)), np.zeros((10, 3)), np.zeros((2, 10)), np.zeros(20), None,
    np.full((10, 2), np.nan), np.full((10, 2), -np.inf), np.full((10, 2), 1e30)])
def test_bad_actions_are_refused_and_change_nothing(start, actions):
    env = flockd.FlockEnv(start({"count": 10}))
    env.reset(seed=1)
    before = env.flock.state_hash()
    with pytest.raises(flockd.CommandError):
        env.step(actions)
    assert (env.flock.state_hash(), env.flock.status()["tick"]) == (before, 0)


@pytest.mark.parametrize("ids, words", [([1, 1], "1 twice"), ([1, 10], "no agent has had the id"),
                                        ([1, -1], "agent ids"), ([1, 0.5], "agent ids")])
def test_bad_ids_are_refused(start, ids, words):
    with pytest.raises(flockd.CommandError, match=words):
        start({"count": 10}).act(ids, velocities=np.zeros((2, 2)))


def test_an_acceleration_replaces_the_flocking_or_adds_to_it(start):
    flock = start({"count": 300, "start_speed": 2, "dt": 0.5})
    ids, push = [200, 3, 77], np.array([[0.2, 0], [0, 0.2], [-0.2, 0]])
    before = flock.snapshot().velocities()
    flock.step()
    flocking = flock.snapshot().velocities()
    for add, base in (False, before), (True, flocking):
        flock.reset()
        flock.act(ids, accelerations=push, add=add)
        expected = flocking.copy()
        expected[ids] = base[ids] + push * 0.5
        assert flock.snapshot().velocities() == pytest.approx(expected, abs=1e-6)


def test_neighbours_at_equal_distances_are_each_listed_once(start):
    flock = start(STILL)
    place(flock, [[100, 100]] + [[110, 100]] * 9)
    assert flock.observe([0], neighbors=10).neighbor_ids.tolist() == [
        [*range(1, 10), flockd.NOBODY]]


@pytest.mark.parametrize("world", [[400, 300], [150, 200, 100]])
def test_observations_hold_the_nearest_of_every_species(start, world):
    flock = start({"world": world, "species": [
        {"name": "a", "count": 700, "perception_radius": 20},
        {"name": "b", "count": 100, "law": "vicsek"}]})
    state, seen = flock.snapshot(), flock.observe("a", neighbors=6)
    offsets = state.positions()[None] - state.positions()[:700, None]
    offsets -= np.round(offsets / world) * world
    nearest = np.argsort(np.linalg.norm(offsets, axis=-1))[:, 1:7]
    offsets = np.take_along_axis(offsets, nearest[..., None], 1)
    near = np.linalg.norm(offsets, axis=-1) < 20
    assert near.any() and not near.all()
    assert (seen.neighbor_ids == np.where(near, nearest, flockd.NOBODY)).all()
    rows = np.concatenate([offsets, state.velocities()[nearest], nearest[..., None] >= 700], -1)
    empty = [0] * 2 * len(world) + [-1]
    np.testing.assert_allclose(seen.rows[:, 1:], np.where(near[..., None], rows, empty), atol=1e-4)


@pytest.mark.parametrize("ids", [range(100, 4000), range(0, 5000, 512), [4999, 0],
                                 np.random.default_rng(1).permutation(5000)[:3000]])
def test_any_choice_of_ids_is_steered_and_observed_in_its_own_order(start, ids):
    flock, ids = start({"count": 5000}, threads=4), np.array(ids)
    velocities = np.random.default_rng(2).uniform(-1, 1, (5000, 2))
    seen, everyone = flock.act(ids, velocities=velocities[ids]), flock.observe(np.arange(5000))
    assert (seen.rows == everyone.rows[ids]).all()
    assert (seen.neighbor_ids == everyone.neighbor_ids[ids]).all()
    flock.reset()
    assert (flock.act(np.arange(5000), velocities=velocities).rows[ids, 0] == seen.rows[:, 0]).all()
    with pytest.raises(flockd.CommandError, match=f"{ids[1]} twice"):
        flock.observe([*ids, ids[1]])


def test_one_that_is_caught_is_terminated_and_keeps_its_row(start):
    env = flockd.FlockEnv(start("learned"), "prey", max_steps=200)
    env.reset(seed=1)
    total = np.zeros(100)
    for step in range(1, 201):
        _, rewards, terminated, truncated, _ = env.step(np.zeros(env.action_shape))
        total += rewards
        assert truncated.all() == (step == 200)
    assert (total == -1.0 * terminated).all()
    assert terminated.sum() == env.flock.metrics()["caught"] > 0


def test_plain_lists_work_too_and_the_run_is_left_paused(start):
    flock = start(STILL)
    place(flock, [[10, 10]])
    flock.resume()
    flock.call("act", ids=[0], velocities=[[1, 2]])
    assert flock.status()["paused"] and flock.inspect(0)["velocity"] == [1, 2]


def test_a_timeline_cannot_act(start):
    with pytest.raises(flockd.CommandError, match="monitor cannot issue it"):
        start({"timeline": [{"tick": 1, "cmd": "act", "ids": [], "velocities": []}]})
