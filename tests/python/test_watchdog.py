import os
import subprocess
import sys
from pathlib import Path

import pytest
from flights import STILL

import flockd


@pytest.mark.parametrize("safety, fault", [({}, "distance"), ({"min_distance": 3}, "speed")])
def test_the_watchdog_pauses_a_run_that_breaks_a_limit(start, root, safety, fault):
    flock = start({**STILL, "world": [1000, 700], "max_speed": 20, "max_force": 0,
                   "safety": safety})
    flock.spawn(position=[100, 100], velocity=[0.5, 0])
    flock.spawn(position=[120, 100], velocity=[0, 0])
    with subprocess.Popen([sys.executable, root / "protocol/python/examples/watchdog.py",
                           flock.endpoint],
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
                          env={**os.environ, "PYTHONPATH": str(Path(flockd.__file__).parents[1])}
                          ) as watchdog:
        try:
            assert watchdog.stdout.readline() == "watching\n"
            if safety:
                flock.step(60)
                flock.set(force="vec(0, 0.5)", boundary_mode="bounce")
            flock.rate(60), flock.resume()
            assert fault in watchdog.communicate(timeout=60)[1]
        finally:
            watchdog.kill()
    assert flock.status()["paused"]
