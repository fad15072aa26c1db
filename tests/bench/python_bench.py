"""Agent-steps a second through the Python environment, at the standard flock's density."""
import argparse
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "protocol/python"))
import flockd  # noqa: E402

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--count", type=int, default=1000)
parser.add_argument("--neighbors", type=int, default=4)
parser.add_argument("--control", default="acceleration")
parser.add_argument("--threads", type=int)
options = parser.parse_args()

side = round(50 * (np.pi * options.count / 6) ** 0.5)
flock = flockd.start({"count": options.count, "world": [side, side]}, threads=options.threads,
                     program=ROOT / "build/bin/flockd")
with flockd.FlockEnv(flock, control=options.control, neighbors=options.neighbors) as env:
    env.reset(seed=1)
    actions = np.random.default_rng(1).normal(0, 0.02, (20, *env.action_shape)).astype(np.float32)
    steps = max(10, 500_000 // options.count)
    rates = []
    for _ in range(9):
        began = time.perf_counter()
        for step in range(steps):
            env.step(actions[step % len(actions)])
        rates.append(round(options.count * steps / (time.perf_counter() - began)))
print(json.dumps({**vars(options), "agent_steps_per_second": statistics.median(rates),
                  "least": min(rates), "most": max(rates)}))
