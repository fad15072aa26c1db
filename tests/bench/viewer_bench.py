#!/usr/bin/python3
"""Times flockview under Xvfb, beside a flockd on the standard flock.

usage: tests/bench/viewer_bench.py [AGENTS]...
"""
import contextlib
import math
import os
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tests/e2e"))

from daemon_driver import Daemon, Site  # noqa: E402
from viewer_driver import Screen  # noqa: E402

SECONDS = 3


def tick_rate(daemon: Daemon) -> float:
    first, start = daemon("status")["tick"], time.monotonic()
    time.sleep(SECONDS)
    return (daemon("status")["tick"] - first) / (time.monotonic() - start)


def measure(site: Site, screen: Screen, count: int) -> None:
    side = round(50 * math.sqrt(math.pi * count / 6))
    daemon = Daemon(site, {"world": [side, side], "count": count, "separation_radius": 25},
                    "--no-run-dir")
    daemon("step", n=200)
    daemon("resume")

    # The flock grows denser, and its steps slower, so the rate alone is taken before and after.
    before = tick_rate(daemon)
    screen.open(until="running")
    time.sleep(1)
    watched = tick_rate(daemon)
    screen.process.terminate()
    screen.process.wait()
    alone = (before + tick_rate(daemon)) / 2

    whole = screen.report("--frames", 40 * SECONDS)
    near = screen.report("--frames", 30, "--zoom", 11.5)  # a hundredth of the world
    slow = screen.report("--frames", 10, "--fps", 4)
    print(f"| {count:,} | {whole['frame_rate']} | {alone:.1f} | {watched:.1f} "
          f"| {whole['frame_bytes']:,} | {near['frame_bytes']:,} | {slow['oldest_frame_ms']} |",
          flush=True)
    daemon.stop()


def main() -> None:
    print("| Agents | Frames a second | Ticks a second, alone | watched | Bytes a frame "
          "| zoomed in | Oldest frame of a slow viewer, ms |\n" + "|---" * 7 + "|")
    bin_dir = Path(os.environ.get("FLOCKD_BUILD", ROOT / "build")).resolve() / "bin"
    with (tempfile.TemporaryDirectory() as folder,
          contextlib.closing(Site(bin_dir, Path(folder))) as site,
          contextlib.closing(Screen(site)) as screen):
        for count in sys.argv[1:] or [5_000, 100_000, 1_000_000]:
            measure(site, screen, int(count))


if __name__ == "__main__":
    main()
