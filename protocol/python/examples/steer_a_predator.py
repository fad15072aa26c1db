"""Steers each shark for where the nearest fish that it sees is going to be."""
import numpy as np

import flockd

FISH = 0  # its index among the scenario's species

with flockd.FlockEnv(flockd.start("predator"), "shark", control="velocity", max_steps=1000) as env:
    seen, info = env.reset(seed=1)
    catches, over = 0.0, False
    while not over:
        is_fish = seen[:, 1:, 4] == FISH
        prey = seen[np.arange(len(seen)), 1 + is_fish.argmax(axis=1)]
        chase = prey[:, 0:2] + prey[:, 2:4]
        actions = np.where(is_fish.any(axis=1, keepdims=True), chase, seen[:, 0, 2:4])
        seen, rewards, terminated, truncated, info = env.step(actions)
        catches += rewards.sum()
        over = bool((terminated | truncated).all())
    print(f"caught {catches:.0f} fish in {info['tick']} ticks")
