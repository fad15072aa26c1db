#!/usr/bin/python3
"""Times the light show with 5,000 drones on one thread: its step, and its plan with each export."""
import json
import statistics
import subprocess
import tempfile
import time

from speed import FLOCKLAB

SHOW = "light-show --set count=5000 --set show.stretch=true"
FLOCKS = {"the show": f"{SHOW} --warmup 0 --steps 7000",
          "the standard flock": "--count 5000 --steps 2000",
          "a flock in 3-D": "classic --set count=5000 --set world=[760,760,760] --steps 2000",
          "the standard flock with safety": "--count 5000 --steps 1000 --set safety.min_distance=5 "
                                            "--set sensing.max_acceleration=0.5"}


def lab(words):
    return json.loads(subprocess.check_output([FLOCKLAB, *words.split(), "--threads", "1"]))


rounds = [{name: 5000e6 / lab(f"bench {words}")["agent_steps_per_second"]
           for name, words in FLOCKS.items()} for _ in range(3)]
for name in FLOCKS:
    print(f"a step of {name}: {statistics.median(one[name] for one in rounds):.0f} µs")

with tempfile.TemporaryDirectory() as folder:
    for to, out in ("skybrush", "show.zip"), ("crazyswarm", "curves"):
        start = time.monotonic()
        report = lab(f"export {SHOW} --to {to} --out {folder}/{out}")
        print(f"planning {report['duration']:.0f} s of flight and exporting it to {to}: "
              f"{time.monotonic() - start:.1f} s")
