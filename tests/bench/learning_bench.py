#!/usr/bin/env python3
"""Times the learning environments and a World, through Python, with random actions."""
import statistics
import time

import numpy as np
from interfaces import flockd

ROUNDS, SECONDS = 5, 0.5


def calls_a_second(call, at_once):
    rates = []
    for _ in range(ROUNDS):
        start, calls = time.perf_counter(), 0
        while time.perf_counter() < start + SECONDS:
            for number in range(at_once):
                call(number)
            calls += at_once
        rates.append(calls / (time.perf_counter() - start))
    return statistics.median(rates)


def time_batch(task, worlds, settings=None):
    """Whole episodes, so that their resets count."""
    env = flockd.VectorEnv(task, worlds, settings, threads=2)
    env.reset(seed=1)
    actions = np.random.default_rng(1).uniform(-1, 1, (16, *env.action_shape)).astype(np.float32)
    ticks = env.world().get()["episode_ticks"] + 1
    rate = worlds * calls_a_second(lambda number: env.step(actions[number % 16]), ticks)
    agents = env.action_shape[1]
    print(f"| `{task}` | {worlds:,} | {agents} | {round(rate, -3):,.0f} | "
          f"{1e9 / rate / agents:.0f} |")


def main():
    print("| Task | Worlds | Agents | World-steps a second | ns an agent-step |")
    print("|---|---|---|---|---|")
    for worlds in 32, 256, 1024, 4096, 16384:
        time_batch("search", worlds)
    time_batch("search", 256, {"species.agent.count": 100})
    for task in flockd.TASKS:
        if task != "search":
            time_batch(task, 256)

    world = flockd.World({"count": 10})
    ids, still = np.arange(10, dtype="u4"), np.zeros((10, 2), "f4")
    env = flockd.GymEnv("search", {"species.agent.count": 10, "episode_ticks": 10**9})
    env.reset()
    print("\n| One world of 10 agents | Steps a second |\n|---|---|")
    for name, call in {"`World.step()`": lambda _: world.step(),
                       "`World.act()`": lambda _: world.act(ids, accelerations=still),
                       "`GymEnv.step()`": lambda _: env.step(still)}.items():
        print(f"| {name} | {round(calls_a_second(call, 1000), -3):,.0f} |")


if __name__ == "__main__":
    main()
