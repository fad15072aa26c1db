#!/usr/bin/python3
"""Times the lab: metrics against steps, state files, and sweeps on one core and on two.

usage: tests/bench/lab_bench.py [metrics|files|sweep]...
"""
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BUILD = Path(os.environ.get("FLOCKD_BUILD", Path(__file__).parent / "../../build")).resolve()
STANDARD = {"world": [11441, 11441], "count": 100000, "separation_radius": 25}
REPEATS = 5


def lab(words):
    """Gives the report, the seconds and the peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([BUILD / "bin/flocklab", *words.split()], stdout=subprocess.PIPE)
    report = json.load(process.stdout)
    usage = os.wait4(process.pid, 0)[2]
    return report, time.perf_counter() - start, usage.ru_maxrss / 1024


def median_of(measure):
    return statistics.median(measure() for _ in range(REPEATS))


def metrics_in_steps(options):
    report = lab(f"bench --threads 2 {options}")[0]
    return report["metrics_ms"] / report["step_ms"]["median"]


def extra_seconds(words, more):
    return lab(f"{words} {more}")[1] - lab(words)[1]


def sweep_seconds(threads):
    Path("sweep.csv").unlink(missing_ok=True)
    return lab(f"sweep small.json --steps 300 --seeds 1000 --threads {threads} --out sweep.csv")[1]


def time_metrics():
    for options in ["--count 200", "--count 100000", "--count 1000000 --warmup 50 --steps 10"]:
        print(f"all metrics, {options}: {median_of(lambda: metrics_in_steps(options)):.1f} steps")


def time_files():
    Path("standard.json").write_text(json.dumps(STANDARD))
    run = "run standard.json --threads 2 --steps"
    for name in ["path.csv", "path.xyz"]:
        seconds = median_of(lambda: extra_seconds(f"{run} 29", f"--trajectory {name}"))
        print(f"writing {name}: {3 / seconds:.1f} million rows a second")
    for frames in [10, 100]:
        megabytes = lab(f"{run} {frames - 1} --trajectory /dev/null")[2]
        print(f"{frames} frames: {megabytes:.0f} MB at the peak")
    lab(f"{run} 0 --set count=1000000 --out state.csv")
    seconds = median_of(lambda: extra_seconds(f"{run} 0 --set count=1000000", "--init state.csv"))
    print(f"reading a state: {1 / seconds:.1f} million rows a second")


def time_sweep():
    Path("small.json").write_text('{"count": 200}')
    gain = median_of(lambda: sweep_seconds(1) / sweep_seconds(2))
    print(f"1,000 runs of 200 agents: {gain:.2f} times as fast on two threads")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        parts = {"metrics": time_metrics, "files": time_files, "sweep": time_sweep}
        for name in sys.argv[1:] or parts:
            parts[name]()
