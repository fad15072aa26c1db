#!/usr/bin/python3
"""Times each feature of flocklab and each kind of file, at one size and at ten times that.

usage: tests/bench/lab_bench.py [JOB]...

Times are processor seconds on one thread, and memory is the peak. Both leave out the start of the
program, and for a file, the same run without it. "Growth" is the cost of an item in the large job
over that in the small one. The job "ratios" needs two idle cores.
"""
import json
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from speed import FLOCKLAB, standard

BIN = FLOCKLAB.resolve().parent
IDLE = "flocklab run classic --set count=0 --steps 0"


class Job(NamedTuple):
    command: str
    without: str = IDLE
    requests: str = os.devnull  # a file of commands for a flockd, which is then shut down


def spend(command, requests=os.devnull):
    """Processor seconds and peak megabytes of one program."""
    program, *words = command.split()
    process = subprocess.Popen([BIN / program, *words, "--threads", "1"],
                               stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if program == "flockd":
        next(line for line in process.stderr if "ready at" in line)
        flockctl = [BIN / "flockctl", "--control", f"ipc://{os.getcwd()}/control"]
        with open(requests) as lines:
            sent = subprocess.run([*flockctl, "-"], stdin=lines, stdout=subprocess.DEVNULL)
        subprocess.run([*flockctl, "shutdown"], stdout=subprocess.DEVNULL, check=True)
        sent.check_returncode()
    complaints = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, complaints
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def saved(**scenario):
    Path("scenario.json").write_text(json.dumps(scenario))
    return "scenario.json"


def run(steps=0, **scenario):
    return f"flocklab run {saved(**scenario)} --steps {steps}"


def run_of(agent_steps):
    return run(agent_steps // 10_000 - 1, **standard(10_000))


def daemon(options):
    return f"flockd --paused --control ipc://{os.getcwd()}/control {options}"


def sending(requests):
    """A daemon with a journal and a small flock, which is given these commands one by one."""
    Path("requests").write_text("".join(json.dumps(request) + "\n" for request in requests))
    return Job(daemon("--set count=10 --run-dir run"), requests="requests")


def adding(options, command):
    return Job(f"{command} {options}", without=command)


def places(count):
    chance = random.Random(1)
    return [[chance.uniform(0, 1000), chance.uniform(0, 700)] for _ in range(count)]


def circles(count, **keys):
    return [{"shape": "circle", "center": place, "radius": 0.2, **keys} for place in places(count)]


def write_table(name, header, rows):
    Path(name).write_text(header + "\n" + "".join(f"{x},{y}\n" for x, y in rows))


def state_read(agents):
    command = run(**standard(agents))
    spend(f"{command} --out state.csv")
    return adding("--init state.csv", command)


def trajectory_read(rows):
    spend(f"{run_of(rows)} --trajectory path.csv")
    return adding("--init path.csv", run(**standard(10_000)))


def tracks_measured(rows, name):
    """Of a hundred agents, with no velocities."""
    spend(f"{run(rows // 100 - 1, count=100, boundary_mode='bounce')} --trajectory path.csv")
    with open("path.csv") as path, open(name, "w") as tracks:
        separator = "," if name.endswith(".csv") else " "
        for tick, agent, _, x, y, *_ in (line.split(",") for line in path):
            tracks.write(separator.join([agent, tick, x, y]) + "\n")
    return Job(f"flocklab measure {name} --fps 25 --unit m")


def map_file(squares):
    side, chance = round(math.sqrt(squares)), random.Random(1)
    rows = ("".join(chance.choices(".@", [19, 1], k=side)) for _ in range(side))
    Path("floor.map").write_text("\n".join(rows))
    return Job(run(map={"file": "floor.map"}))


def figure_file(points):
    write_table("figure.csv", "x,y", places(points))
    return Job(run(figures=[{"name": "cloud", "file": "figure.csv"}]))


def speed_change(number):
    return {"cmd": "set", "values": {"max_speed": 3 + number % 2}}


def timeline(entries):
    changes = [{"tick": tick, **speed_change(tick)} for tick in range(entries)]
    return Job(run(entries, count=10, timeline=changes))


def changes_beside(**scenario):
    """A hundred commands that leave the rest of the scenario as it is."""
    name = saved(count=10, timeline=[{"every": 1, **speed_change(1)}], **scenario)
    return Job(f"flocklab run {name} --steps 100", without=f"flocklab run {name} --steps 0")


def obstacles_added(count):
    return sending({"cmd": "add_obstacle", "obstacle": shape} for shape in circles(count))


def monitor(ticks):
    change = {"cmd": "adjust", "key": "max_speed", "by": 1e-6}
    return Job(run(ticks, count=10, monitors=[{"when": "count > 0", "then": change}]))


def checkpoint_written(agents):
    name = saved(**standard(agents))
    return Job(daemon(f"{name} --run-dir run"), without=daemon(f"{name} --no-run-dir"))


def checkpoint_read(agents):
    spend(checkpoint_written(agents).command)
    return Job(daemon("--run-dir run --resume"))


def journal_written(commands):
    return sending({"cmd": "step", "n": 1} if number % 2 else speed_change(number // 2)
                   for number in range(commands))


def replay(commands):
    job = journal_written(commands)
    spend(job.command, job.requests)
    return Job("flocklab replay run")


def sweep(options):
    return Job(f"flocklab sweep {saved(count=10)} --steps 1 --out sweep.csv {options}")


def sweep_resumed(runs):
    job = sweep(f"--seeds {runs}")
    spend(job.command)
    return job


def diverge(agents, steps):
    return Job(f"flocklab diverge {saved(**standard(agents))} --steps {steps} --every 1")


def fit(rows):
    write_table("data.csv", "t,y", places(rows))
    return Job("flocklab optimize --fit data.csv --expr a*t+b --var a=0:1 --var b=0:9 "
               "--evaluations 40")


def tour(towns):
    spots = places(towns)
    Path("km.csv").write_text("".join(
        ",".join(f"{math.dist(one, other):.1f}" for other in spots) + "\n" for one in spots))
    return Job(f"flocklab optimize --table km=km.csv --order route={towns} --expr tour(km,route) "
               "--evaluations 100000")


def show(drones, options):
    return Job(f"flocklab {options} light-show --set count={drones} --set show.stretch=true")


def outside_program(evaluations):
    return Job(f"flocklab optimize --program cat --var x=0:1 --evaluations {evaluations}")


def search(subcommand, settings, options="", **scenario):
    return Job(f"flocklab {subcommand} {saved(count=10, **scenario)} --steps 1 --seeds 1 "
               f"--minimize polarization --evaluations {settings} --out best.json {options}")


# For each job: what is counted, how many the large one has, and how it is made.
JOBS = {
    "state-out": ("agents", 10**6, lambda n: adding("--out state.csv", run(**standard(n)))),
    "state-in": ("agents", 10**6, state_read),
    "trajectory-csv": ("rows", 2 * 10**6, lambda n: adding("--trajectory path.csv", run_of(n))),
    "trajectory-xyz": ("rows", 2 * 10**6, lambda n: adding("--trajectory path.xyz", run_of(n))),
    "trajectory-vtp": ("rows", 2 * 10**6, lambda n: adding("--trajectory path.vtp", run_of(n))),
    "trajectory-ply": ("rows", 2 * 10**6, lambda n: adding("--trajectory path.ply", run_of(n))),
    "trajectory-in": ("rows", 2 * 10**6, trajectory_read),
    "measure-csv": ("rows", 2 * 10**6, lambda n: tracks_measured(n, "tracks.csv")),
    "measure-text": ("rows", 2 * 10**6, lambda n: tracks_measured(n, "tracks.txt")),
    "metrics-csv": ("rows", 50_000, lambda n: adding("--metrics m.csv", run(n, count=10))),
    "plot": ("ticks", 50_000, lambda n: adding("--plot run.svg", run(n, count=10))),
    "obstacles": ("obstacles", 100_000, lambda n: Job(run(obstacles=circles(n)))),
    "food": ("places", 100_000, lambda n: Job(run(food=[{"position": p} for p in places(n)]))),
    "sources": ("sources", 1000, lambda n: Job(run(sources=circles(n)))),
    "species": ("species", 250, lambda n: Job(run(
        count=10, species=[{"name": str(number)} for number in range(n)]))),
    "map": ("squares", 4000**2, map_file),
    "figure": ("points", 100_000, figure_file),
    "timeline": ("entries", 10_000, timeline),
    "monitor": ("alarms", 10_000, monitor),
    "add-obstacle": ("commands", 100_000, obstacles_added),
    "set-beside-obstacles": ("obstacles", 100_000, lambda n: changes_beside(obstacles=circles(n))),
    "set-beside-figure": ("points", 100_000, lambda n: changes_beside(
        figures=[{"name": "cloud", "points": places(n)}])),
    "checkpoint-out": ("agents", 10**6, checkpoint_written),
    "checkpoint-in": ("agents", 10**6, checkpoint_read),
    "journal": ("commands", 20_000, journal_written),
    "replay": ("commands", 20_000, replay),
    "sweep-seeds": ("runs", 10_000, lambda n: sweep(f"--seeds {n}")),
    "sweep-settings": ("runs", 10_000, lambda n: sweep(
        f"--vary max_speed=1:{n}:1 --summary summary.csv")),
    "sweep-resumed": ("runs", 10_000, sweep_resumed),
    "diverge-agents": ("agents", 200_000, lambda n: diverge(n, 10)),
    "diverge-ticks": ("ticks", 20_000, lambda n: diverge(10, n)),
    "optimize": ("evaluations", 10**6, lambda n: Job(
        f"flocklab optimize --function rastrigin --dim 30 --shift --evaluations {n}")),
    "optimize-variables": ("variables", 10_000, lambda n: Job(
        f"flocklab optimize --function rastrigin --dim {n} --evaluations 4000")),
    "optimize-fit": ("rows", 10**6, fit),
    "optimize-program": ("evaluations", 20_000, outside_program),
    "optimize-tour": ("towns", 500, tour),
    "optimize-integers": ("evaluations", 10**6, lambda n: Job(
        "flocklab optimize --expr sin(a*b)+cos(b*c) --integer a=0:9999 --integer b=0:9999 "
        f"--integer c=0:9999 --evaluations {n}")),
    "show-plan": ("drones", 5000, lambda n: show(n, "run --steps 0")),
    "show-export": ("drones", 2000, lambda n: show(n, "export --to skybrush --out show.zip")),
    "tune": ("settings", 5000, lambda n: search("tune", n, "--vary max_speed=1:5")),
    "train": ("settings", 2000, lambda n: search("train", n, law="neural")),
}


def spend_in(folder, *arguments):
    os.chdir(folder)
    return spend(*arguments)


def measure(make, size, launcher):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        job = make(size)
        whole = launcher.submit(spend_in, folder, job.command, job.requests).result()
        rest = launcher.submit(spend_in, folder, job.without).result()
    return max(whole[0] - rest[0], 1e-3), max(whole[1] - rest[1], 0)


def print_jobs(names):
    # A program's peak counts that of the process which started it, so that one must stay small.
    with ProcessPoolExecutor(1) as launcher:
        launcher.submit(os.getpid).result()
        print(f"{'job':21} {'large':>22} {'seconds':>15} {'us each':>8} {'growth':>6} {'MB':>11}")
        for name in names:
            unit, size, make = JOBS[name]
            small, large = (measure(make, count, launcher) for count in (size // 10, size))
            print(f"{name:21} {size:10,} {unit:11} {small[0]:7.3f} {large[0]:7.3f} "
                  f"{1e6 * large[0] / size:8.2f} {large[0] / small[0] / 10:6.1f} "
                  f"{small[1]:5.0f} {large[1]:5.0f}", flush=True)


def sweep_wall_seconds(threads):
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([BIN / "flocklab", "sweep", "classic", "--set=count=200", "--steps=300",
                        "--seeds=200", f"--threads={threads}", f"--out={folder}/sweep.csv"],
                       stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def print_ratios():
    for options in ["--count 200", "--count 100000", "--count 1000000 --warmup 50 --steps 10"]:
        report = json.loads(subprocess.check_output(
            [BIN / "flocklab", "bench", "--threads=2", *options.split()], cwd=BIN))
        steps = report["metrics_ms"] / report["step_ms"]["median"]
        print(f"all metrics, {options}: {steps:.1f} steps")
    gain = statistics.median(sweep_wall_seconds(1) / sweep_wall_seconds(2) for _ in range(3))
    print(f"200 runs of 200 agents: {gain:.2f} times as fast on two threads")


if __name__ == "__main__":
    asked = sys.argv[1:] or ["ratios", *JOBS]
    if "ratios" in asked:
        print_ratios()
    print_jobs([name for name in asked if name != "ratios"])
