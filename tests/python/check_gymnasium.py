"""The environments under Gymnasium's own checks and wrappers. `.ci/full gymnasium` runs this."""
import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers import vector

import flockd

pytestmark = [pytest.mark.parametrize("task", flockd.TASKS), pytest.mark.filterwarnings("error")]


def test_check_env_passes(task):
    env = gymnasium.make(f"flockd/{task}-v0").unwrapped
    assert isinstance(env, flockd.GymEnv)
    check_env(env)


def test_the_wrappers_count_and_scale_the_rewards(task):
    plain = gymnasium.make_vec(f"flockd/{task}-v0", 16, settings={"episode_ticks": 30})
    assert isinstance(plain, flockd.VectorEnv) and isinstance(plain, gymnasium.vector.VectorEnv)
    assert plain.action_space == gymnasium.vector.utils.batch_space(plain.single_action_space, 16)
    env = vector.NormalizeReward(vector.RecordEpisodeStatistics(plain))
    env.reset(seed=1)
    env.action_space.seed(1)
    totals, episodes, is_scaled = np.zeros(16), 0, False
    for _ in range(100):
        observations, scaled, terminated, truncated, info = env.step(env.action_space.sample())
        assert observations in env.observation_space and np.isfinite(scaled).all()
        rewards, ended = info["rewards"].sum(1), terminated | truncated
        is_scaled |= not np.allclose(scaled, rewards)
        totals += rewards
        if ended.any():
            assert info["episode"]["r"][ended] == pytest.approx(totals[ended], abs=1e-4)
            assert (info["episode"]["l"][ended] == info["tick"][ended]).all()
        totals[ended] = 0
        episodes += ended.sum()
    assert episodes >= 48 and is_scaled
    env.close()


def test_info_splits_into_one_for_each_world(task):
    env = vector.DictInfoToList(flockd.VectorEnv(task, 3))
    assert [info["seed"] for info in env.reset(seed=5)[1]] == [5, 6, 7]


def test_the_parallel_env_has_real_spaces(task):
    assert isinstance(flockd.ParallelEnv(task).action_spaces.popitem()[1], gymnasium.spaces.Box)
