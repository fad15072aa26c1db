"""Trains one policy for all agents of a task, by augmented random search (ARS V1).

usage: train.py TASK [GENERATIONS]
It prints the scores on fresh seeds, and records an episode for flockview.
"""
import sys
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import flockd

Array = NDArray[np.float32]
PAIRS, EPISODES, SPREAD, RATE = 32, 8, 0.1, 0.02
WORLDS = 2 * PAIRS * EPISODES


def act(weights: Array, observations: Array) -> Array:
    """Each linear policy steers all agents in an equal share of the worlds."""
    rows = observations.reshape(len(weights), -1, observations.shape[2])
    return (rows @ weights).reshape(*observations.shape[:2], -1)


def returns(env: flockd.VectorEnv, policy: Callable[[Array], Array], seeds: list[int]) -> Array:
    """Of one episode in each world."""
    observations, _ = env.reset(seed=seeds)
    total, running = np.zeros(env.num_envs, np.float32), np.ones(env.num_envs, bool)
    while running.any():
        observations, rewards, terminated, truncated, _ = env.step(policy(observations))
        total += rewards * running
        running &= ~(terminated | truncated)
    return total


def train(env: flockd.VectorEnv, generations: int, random: np.random.Generator) -> Array:
    weights = np.zeros((env.observation_shape[2], env.action_shape[2]), np.float32)
    for _ in range(generations):
        noise = random.standard_normal((PAIRS, *weights.shape), np.float32)
        trials = weights + SPREAD * np.concatenate([noise, -noise])
        seeds = 2 * random.integers(10**6, 10**12, PAIRS * EPISODES).tolist()  # alike in a pair
        scores = returns(env, lambda seen: act(trials, seen), seeds).reshape(2, PAIRS, -1).mean(2)
        gains = scores[0] - scores[1]
        weights += RATE * np.tensordot(gains, noise, 1) / (PAIRS**0.5 * gains.std() + 1e-8)
    return weights[None]


def main(task: str, generations: int = 100) -> None:
    random, fresh = np.random.default_rng(1), list(range(WORLDS))
    env = flockd.VectorEnv(task, WORLDS)
    flocking = flockd.VectorEnv(task, WORLDS, control="added_acceleration")
    weights = train(env, generations, random)
    shape = env.action_shape
    for name, scores in {
        "random": returns(env, lambda _: 2 * random.random(shape, np.float32) - 1, fresh),
        "flocking": returns(flocking, lambda _: np.zeros(shape, np.float32), fresh),
        "trained": returns(env, lambda seen: act(weights, seen), fresh),
    }.items():
        print(f"{name:9} {scores.mean():8.2f} +- {scores.std() / WORLDS**0.5:.2f}")
    with env.recording(f"{task}.flockrec"):
        returns(env, lambda seen: act(weights, seen), fresh)


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:3]))
