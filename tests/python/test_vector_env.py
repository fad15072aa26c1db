import subprocess
import sys

import numpy as np
import pytest

import flockd


def actions_for(env, steps):
    return np.random.default_rng(0).uniform(-1.2, 1.2, (steps, *env.action_shape))


@pytest.mark.parametrize("control", ["acceleration", "added_acceleration", "velocity"])
@pytest.mark.parametrize("task", flockd.TASKS)
def test_a_world_has_the_same_bits_in_a_batch_alone_and_in_the_daemon(start, task, control):
    batches = [flockd.VectorEnv(task, 100, control=control, threads=count) for count in (1, 5)]
    singles = [flockd.FlockEnv(flock, control=control, task=True)
               for flock in (flockd.World(task), start(task))]
    first = [env.reset(seed=10)[0][77] for env in batches] + [env.reset(87)[0] for env in singles]
    assert all((seen == first[0]).all() for seen in first)
    for actions in actions_for(batches[0], 40):
        one, other = (env.step(actions) for env in batches)
        assert all((one[part] == other[part]).all() for part in range(4))
        for env in singles:
            seen, rewards, *_ = env.step(actions[77])
            assert (seen == one[0][77]).all() and (rewards == one[4]["rewards"][77]).all()
    hashes = [env.world(77).state_hash() for env in batches]
    assert len({*hashes, *(env.flock.state_hash() for env in singles)}) == 1


def test_an_episode_that_has_ended_starts_again_in_the_next_step_with_a_seed_of_its_own():
    env = flockd.VectorEnv("search", 3, {"episode_ticks": 4})
    env.reset(seed=[5, 5, 6])
    steps = [env.step(actions) for actions in actions_for(env, 6)]
    assert [step[3].all() for step in steps] == [False, False, False, True, False, False]
    seen, rewards, terminated, _, info = steps[4]
    assert not rewards.any() and not terminated.any() and not info["tick"].any()
    assert info["seed"][0] == info["seed"][1] != info["seed"][2]
    assert (flockd.GymEnv("search").reset(seed=int(info["seed"][2]))[0] == seen[2]).all()
    assert all(step[0] in env.observation_space for step in steps)


def test_a_timeline_runs_in_each_world_and_new_species_leave_the_shape_alone():
    scenario = {"count": 6, "timeline": [
        {"tick": 2, "cmd": "add_species", "species": {"name": "hawk", "count": 2}}]}
    env, alone = flockd.VectorEnv(scenario, 2), flockd.FlockEnv(flockd.World(scenario), task=True)
    env.reset(seed=1)
    alone.reset(seed=1)
    for actions in actions_for(env, 5):
        assert (env.step(actions)[0][0] == alone.step(actions[0])[0]).all()
    assert env.world().status()["count"] == 8


def test_a_users_reward_replaces_the_scenarios():
    def to_the_right(step):
        x = step.teams["agent"].features["position"].start
        return step.observations[..., x] - step.previous_observations[..., x]

    env = flockd.VectorEnv("search", 4, {"episode_ticks": 10}, reward=to_the_right)
    first = env.reset(seed=1)[0]
    steps = [env.step(actions) for actions in actions_for(env, 11)]
    assert sum(step[1] for step in steps) == pytest.approx(
        (steps[9][0] - first)[..., 0].sum(1), abs=1e-5)
    for wrong, words in (lambda _: [1], "shape"), (lambda step: step.rewards * np.nan, "NaN"):
        env = flockd.VectorEnv("search", 4, reward=wrong)
        env.reset()
        with pytest.raises(flockd.CommandError, match=words):
            env.step(np.zeros(env.action_shape))


def test_options_last_until_the_next_reset(start):
    env, slow = flockd.VectorEnv("search", 2), {"species.agent.max_speed": 0.1}
    for options, speed in (slow, 0.1), (None, 0.5):
        env.reset(options=options)
        assert env.world().get()["species"][0]["max_speed"] == speed
    with pytest.raises(flockd.CommandError, match="must not change the agents"):
        env.reset(options={"species.agent.count": 9})
    old = flockd.FlockEnv(start("predator"))
    before = old.flock.call("get")["given"]
    old.reset(1, {"noise": 1, "species.fish.max_force": 1})
    old.reset(1, {"species.fish.max_force": 2})
    assert old.flock.get()["noise"] == 0
    old.reset(1)
    assert old.flock.call("get")["given"] == {**before, "seed": 1}


@pytest.mark.parametrize("actions, words", [
    (np.zeros((3, 5, 3)), r"shape \(3, 5, 2\)"), (np.zeros(30), "shape"), (None, "shape"),
    (np.zeros((5, 3, 2)), "shape"), (np.full((3, 5, 2), np.inf), "inf"),
    (np.where(np.arange(30) == 27, np.nan, 0).reshape(3, 5, 2), "agent 3 in world 2 is nan")])
def test_bad_actions_are_refused_and_change_nothing(actions, words):
    env = flockd.VectorEnv("search", 3)
    env.reset(seed=1)
    with pytest.raises(flockd.CommandError, match=words):
        env.step(actions)
    assert env.step(np.zeros(env.action_shape))[4]["tick"].tolist() == [1, 1, 1]


@pytest.mark.parametrize("misuse, words", [
    (lambda env: env.step(np.zeros(env.action_shape)), "call reset"),
    (lambda env: env.close() or env.reset(), "closed"),
    (lambda env: env.reset(seed=-1), "'seed' must be"),
    (lambda env: env.reset(seed=[1, 2]), "each of the 3 worlds"),
    (lambda _: flockd.VectorEnv("maze"), "no agents at tick 0"),
    (lambda _: flockd.FlockEnv(flockd.World("maze")).reset(), "no agents at tick 0"),
    (lambda _: flockd.VectorEnv("serch"), "did you mean 'search'"),
    (lambda _: flockd.VectorEnv("search", 0), "at least one world"),
    (lambda _: flockd.VectorEnv("search", 10**7), "from 1 to 1000000 worlds"),
    (lambda _: flockd.VectorEnv("classic", 10**6), "not enough memory")])
def test_misuse_raises_a_clear_error(misuse, words):
    with pytest.raises(flockd.FlockdError, match=words):
        misuse(flockd.VectorEnv("search", 3))


def test_each_world_is_rendered():
    env = flockd.VectorEnv("transport", 2, render_mode="rgb_array")
    env.reset(seed=1)
    one, other = env.render()
    x, y = (env.world().snapshot().positions()[4] + 1) * 128
    assert one.shape == (256, 256, 3) and (one != other).any()
    assert one[255 - int(y), int(x)].tolist() == [0xE6, 0x9F, 0x00]


def test_the_example_learns_and_records_an_episode(root, bin_dir, tmp_path):
    printed = subprocess.run(
        [sys.executable, root / "protocol/python/examples/train.py", "navigation", "25"],
        env={"PYTHONPATH": bin_dir.parent / "python"}, cwd=tmp_path, text=True, check=True,
        stdout=subprocess.PIPE, timeout=600).stdout
    random, flocking, trained = (float(line.split()[1]) for line in printed.splitlines())
    assert trained > max(random, flocking) + 1
    assert (tmp_path / "navigation.flockrec").stat().st_size > 1000


def test_a_reset_during_a_recording_keeps_it_or_is_refused(tmp_path):
    env, options = flockd.VectorEnv("search", 2), {"noise": 0.1}
    env.reset(options=options)
    sizes = []
    for steps in 0, 20:
        with env.recording(tmp_path / "episode.flockrec"):
            env.reset(options=options)
            for actions in actions_for(env, steps):
                env.step(actions)
            with pytest.raises(flockd.CommandError, match="during a recording"):
                env.reset()
        sizes.append((tmp_path / "episode.flockrec").stat().st_size)
    assert sizes[1] > sizes[0] + 2000


def test_a_task_that_turns_into_3d_is_refused():
    env = flockd.VectorEnv({"count": 4, "timeline": [
        {"tick": 1, "cmd": "load_scenario", "scenario": {"count": 4, "world": [500] * 3}}]}, 2)
    env.reset()
    with pytest.raises(flockd.CommandError, match="between 2-D and 3-D"):
        for actions in actions_for(env, 3):
            env.step(actions)
