"""The rules that PettingZoo documents for a parallel environment."""
import numpy as np
import pytest

import flockd

# Two teams, of which one loses agents during an episode.
HUNT = "pursuit", {"species.prey.learns": True, "species.prey.on_catch": "leave",
                   "species.prey.count": 8, "species.prey.observes.rays": 0}


def play(env, seed):
    observations, infos = env.reset(seed=seed, options={"options": 1})
    assert list(observations) == list(infos) == env.agents == env.possible_agents
    for number, agent in enumerate(env.agents):
        env.action_space(agent).seed(number)
    while env.agents:
        live = list(env.agents)
        yield live, env.step({agent: env.action_space(agent).sample() for agent in live})


@pytest.mark.parametrize("arguments", [*zip(flockd.TASKS), HUNT])
def test_each_live_agent_has_an_entry_and_a_finished_one_never_returns(arguments):
    env = flockd.ParallelEnv(*arguments)
    for seed in 0, 1:
        finished = set()
        for live, step in play(env, seed):
            observations, rewards, terminated, truncated, _ = step
            assert all(list(part) == live for part in step) and not finished & set(live)
            assert all(observations[agent] in env.observation_space(agent) for agent in live)
            assert {type(reward) for reward in rewards.values()} == {float}
            finished |= {agent for agent in live if terminated[agent] or truncated[agent]}
            assert set(env.agents) == set(live) - finished and env.num_agents == len(env.agents)
        assert finished == set(env.possible_agents) and env.state() in env.state_space


def test_one_that_is_caught_is_terminated_with_its_reward_while_others_go_on():
    env = flockd.ParallelEnv(*HUNT)
    ends = [(rewards[agent], len(env.agents)) for _, (_, rewards, terminated, _, _) in play(env, 0)
            for agent in terminated if terminated[agent]]
    assert ends and all(reward == -1 and others > 0 for reward, others in ends)


def test_a_space_is_the_same_object_each_time_and_suits_its_team():
    env = flockd.ParallelEnv(*HUNT)
    assert env.unwrapped is env and env.max_num_agents == 11
    for space_of in env.observation_space, env.action_space:
        assert all(space_of(agent) is space_of(agent) for agent in env.possible_agents)
    assert env.observation_space("hunter_2").shape > env.observation_space("prey_0").shape


def test_a_seed_decides_the_episode():
    one, other = (list(play(flockd.ParallelEnv("search"), 7)) for _ in range(2))
    np.testing.assert_equal(one, other)


def test_misuse_raises_a_clear_error():
    env = flockd.ParallelEnv("search", {"episode_ticks": 1})
    env.reset()
    still = {agent: [0, 0] for agent in env.agents}
    for actions, words in ({}, "no action for 'agent_0'"), ({**still, "x": 0}, "name 'x'"), (
            {**still, "agent_1": [0]}, "'agent_1' must have the shape"):
        with pytest.raises(flockd.CommandError, match=words):
            env.step(actions)
    env.step(still)
    with pytest.raises(flockd.CommandError, match="has ended"):
        env.step({})
