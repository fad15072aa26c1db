#!/usr/bin/python3
"""Times the step beside baseline.cpp, and each feature beside the plain step.

usage: tests/bench/speed.py [--rounds N] [--simd LEVEL] [PART]...

The two sides of a ratio run by turns, and the median of the rounds is printed.
"""
import argparse
import json
import math
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLOCKLAB = Path(os.environ.get("FLOCKD_BUILD", HERE.parents[1] / "build")) / "bin/flocklab"


def standard(agents=100_000, **keys):
    side = round(50 * math.sqrt(math.pi * agents / 6))
    return {"world": [side, side], "count": agents, "separation_radius": 25, **keys}


def features():
    side = standard()["world"][0]
    chance = random.Random(1)
    names = [f"kind {number}" for number in range(20)]
    return {
        "ten predators": standard(species=[
            {"name": "prey", "flees": ["hawk"]},
            {"name": "hawk", "count": 10, "chases": ["prey"], "perception_radius": 200}]),
        "1,000 obstacles": standard(obstacles=[
            {"shape": "circle", "center": [chance.uniform(0, side), chance.uniform(0, side)],
             "radius": chance.uniform(10, 40)} for _ in range(1000)]),
        "a goal": standard(goal="middle", goals=[
            {"name": "middle", "shape": "circle", "center": [side / 2] * 2, "radius": 100}]),
        "linear": standard(law="linear", separation_radius=None),
        "linear, collapsing at a separation radius of 25": standard(law="linear"),
        "vicsek": standard(law="vicsek"),
        "20 mixed species": standard(species=[
            {"name": name, "count": 5000, "max_speed": 3 - number / 100, "flocks_with": names[
                number // 10 * 10:][:10]} for number, name in enumerate(names)]),
        "a corner of a world a million wide": standard(
            world=[1e6, 1e6], start={"shape": "box", "min": [0, 0], "max": [side, side]}),
    }


def output_of(*command):
    return json.loads(subprocess.check_output([str(word) for word in command]))


class Bench:
    def __init__(self, options, folder):
        self.options, self.folder = options, Path(folder)

    def flockd(self, scenario, threads=2, warmup=200, steps=100):
        path = self.folder / "scenario.json"
        path.write_text(json.dumps(scenario))
        return output_of(FLOCKLAB, "bench", path, "--threads", threads, "--warmup", warmup,
                         "--steps", steps, "--simd", self.options.simd)

    def baseline(self, agents, threads=2, steps=100):
        program = self.folder / "baseline"
        if not program.exists():
            subprocess.run(["g++", "-std=c++20", "-O3", "-ffast-math", "-march=native",
                            HERE / "baseline.cpp", "-ltbb", "-o", program], check=True)
        return output_of(program, agents, 6, 200, steps, threads)

    def compare(self, label, first, second, most_rounds=math.inf):
        """Prints how many times as fast the first is as the second."""
        rounds = [(first(), second()) for _ in range(min(self.options.rounds, most_rounds))]
        rates = [[run["agent_steps_per_second"] / 1e6 for run in pair] for pair in rounds]
        ratio = statistics.median(a / b for a, b in rates)
        sides = " against ".join(
            f"{statistics.median(rate):.1f} million a second ({run['mean_neighbors']:.1f} near)"
            for rate, run in zip(zip(*rates), rounds[0]))
        print(f"{ratio:5.2f}  {label}: {sides}", flush=True)
        return rounds[0]

    def flock(self):
        self.compare("100,000 over the baseline", lambda: self.flockd(standard()),
                     lambda: self.baseline(100_000))

    def small(self):
        self.compare("200 on one thread over the baseline",
                     lambda: self.flockd(standard(200), 1, steps=5000),
                     lambda: self.baseline(200, 1, steps=5000))

    def million(self):
        self.compare("a million over the baseline", lambda: self.flockd(standard(10**6)),
                     lambda: self.baseline(10**6), 3)

    def large(self):
        _, large = self.compare("a million over ten million",
                                lambda: self.flockd(standard(10**6), warmup=20, steps=20),
                                lambda: self.flockd(standard(10**7), warmup=20, steps=20), 3)
        print(f"{large['peak_memory_bytes'] / 1e7:5.0f}  bytes an agent at ten million")

    def features(self):
        for name, scenario in features().items():
            self.compare(f"plain over {name}", lambda: self.flockd(standard()),
                         lambda: self.flockd(scenario))


def main():
    parts = ["flock", "small", "million", "large", "features"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--simd", default="avx512")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(options, folder)
        for part in options.parts or parts:
            getattr(bench, part)()


if __name__ == "__main__":
    main()
