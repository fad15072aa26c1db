"""Watches a running daemon from a process of its own, and pauses it when a limit is broken.

    python3 watchdog.py ENDPOINT --distance 3 --speed 8 --climb 3 --acceleration 4

It trusts only the positions in the stream, and the limits that it is given.
"""
import argparse
import sys

import numpy as np
from numpy.typing import NDArray

import flockd


def least_distance(points: NDArray[np.float64]) -> float:
    """In order of x, each is compared with ever later ones, until all those are too far."""
    points, least = points[np.argsort(points[:, 0])], np.inf
    for later in range(1, len(points)):
        offsets = points[later:] - points[:-later]
        if offsets[:, 0].min() >= least:
            break
        least = min(least, float(np.linalg.norm(offsets, axis=1).min()))
    return least


parser = argparse.ArgumentParser(description="Pauses a daemon when a limit is broken.")
parser.add_argument("endpoint", nargs="?")
for name, default in ("distance", 3), ("speed", 8), ("climb", 3), ("acceleration", 4):
    parser.add_argument("--" + name, type=float, default=default)
limits = parser.parse_args()

with flockd.attach(limits.endpoint) as flock:
    dt = flock.get()["dt"]
    frames: list[flockd.Snapshot] = []
    for frame in flock.snapshots():
        if not frames:
            print("watching", flush=True)
        elif frame.tick < frames[-1].tick or set(frame.id) != set(frames[-1].id):
            frames = []  # a reset, or other drones
        frames = [*frames[-2:], frame]
        times = np.array([one.tick for one in frames])[:, None, None] * dt  # frames may be missed
        path = np.array([one.positions() for one in frames])
        velocities = np.diff(path, axis=0) / np.diff(times, axis=0)
        accelerations = np.diff(velocities, axis=0) / ((times[2:] - times[:-2]) / 2)
        worst = {"speed": np.linalg.norm(velocities, axis=2).max(initial=0),
                 "climb": abs(velocities[..., 2:]).max(initial=0),
                 "acceleration": np.linalg.norm(accelerations, axis=2).max(initial=0)}
        faults = [f"{name} {value:.3f}" for name, value in worst.items()
                  if value > getattr(limits, name)]
        if (distance := least_distance(path[-1])) < limits.distance - 1e-5:
            faults.append(f"distance {distance:.3f}")
        if faults:
            flock.pause()
            sys.exit(f"paused the run: at tick {frame.tick}, {' and '.join(faults)}")
