"""Agent-steps a second through the Python environment: python_bench.py [AGENTS [NEIGHBORS]]."""
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "protocol/python"))
import flockd  # noqa: E402

count, neighbors = map(int, (sys.argv[1:] + ["1000", "4"][len(sys.argv) - 1:]))
side = round(50 * (np.pi * count / 6) ** 0.5)  # the standard flock's density
flock = flockd.start({"count": count, "world": [side, side]}, program=ROOT / "build/bin/flockd")
with flockd.FlockEnv(flock, control="added_acceleration", neighbors=neighbors) as env:
    env.reset(seed=1)
    actions = np.random.default_rng(1).normal(0, 0.02, (20, *env.action_shape)).astype(np.float32)
    steps = max(10, 1_000_000 // count)
    rates = []
    for _ in range(7):
        began = time.perf_counter()
        for step in range(steps):
            env.step(actions[step % len(actions)])
        rates.append(round(count * steps / (time.perf_counter() - began)))
print(json.dumps({"agents": count, "neighbors": neighbors, "least": min(rates),
                  "agent_steps_per_second": statistics.median(rates), "most": max(rates)}))
