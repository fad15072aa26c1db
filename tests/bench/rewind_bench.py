#!/usr/bin/python3
"""Times `rewind` all over a ten-minute run of 5,000 agents, before and after a kill.

usage: tests/bench/rewind_bench.py [TICKS]
"""
import contextlib
import os
import random
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/e2e"))

from daemon_driver import Daemon, Site  # noqa: E402

FLOCK = {"count": 5000, "world": [3000, 2200]}
REWINDS = 60


def time_rewinds(when: str, daemon: Daemon, hashes: dict[int, str]) -> None:
    seconds = []
    for tick in random.Random(1).sample(sorted(hashes), len(hashes)):
        start = time.monotonic()
        daemon("rewind", tick=tick)
        seconds.append(time.monotonic() - start)
        assert daemon.hash() == hashes[tick]
    print(f"| {when} | {sorted(seconds)[len(seconds) // 2]:.3f} | {max(seconds):.3f} "
          f"| {daemon('status')['memory_bytes'] / 1e6:.0f} |", flush=True)


def main() -> None:
    ticks = int(sys.argv[1]) if sys.argv[1:] else 36_000
    bin_dir = Path(os.environ.get("FLOCKD_BUILD", ROOT / "build")).resolve() / "bin"
    print("| | Median, s | Longest, s | The daemon's memory, MB |\n" + "|---" * 4 + "|")
    with (tempfile.TemporaryDirectory() as folder,
          contextlib.closing(Site(bin_dir, Path(folder))) as site):
        daemon, hashes = Daemon(site, FLOCK, "--paused", "--run-dir", "run"), {}
        for tick in [*sorted(random.Random(0).sample(range(ticks), REWINDS)), ticks]:
            daemon("step", n=tick - daemon("status")["tick"])
            hashes[tick] = daemon.hash()
        time_rewinds("Live", daemon, hashes)
        daemon.kill()
        time_rewinds("After a kill", Daemon(site, "--resume", "--run-dir", "run"), hashes)


if __name__ == "__main__":
    main()
