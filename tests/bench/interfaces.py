"""Times one scenario through each interface, beside what that interface's own work explains."""
import contextlib
import functools
import json
import os
import re
import select
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import zmq

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FLOCKD_BUILD", ROOT / "build")).resolve()
sys.path += [str(ROOT / "tests/e2e"), str(ROOT / "protocol/python")]

import flockd  # noqa: E402
from daemon_driver import Daemon  # noqa: E402

FRAMES = 12


class Timing(NamedTuple):
    seconds: float  # of a step
    explained: float
    peak_bytes: int


def seconds_of(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work, times):
    return statistics.median(seconds_of(work) for _ in range(times))


def peak_bytes(pid):
    """0 once the process has ended. wait4() would count the memory of this one too."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return 1024 * int(found[1]) if found else 0


def processor_seconds(pid):
    return time.clock_gettime(~pid << 3 | 2)  # the id that clock_getcpuclockid() gives


def run_to_end(*words):
    """Gives the output, the seconds and the peak bytes."""
    start, peak = time.perf_counter(), 0
    with subprocess.Popen([str(word) for word in words], stdout=subprocess.PIPE) as process:
        while not select.select([process.stdout], [], [], 0.002)[0]:
            peak = max(peak, peak_bytes(process.pid))
        peak = max(peak, peak_bytes(process.pid))
        output = process.stdout.read()
    assert process.returncode == 0, words
    return output, time.perf_counter() - start, peak


def in_library(site, scenario_file, tasks):
    """Gives the seconds of the start, those of each task, and the peak bytes."""
    tasks_file = site.folder / "tasks.json"
    tasks_file.write_text(json.dumps(tasks))
    output, _, peak = run_to_end(BUILD / "tests/library_bench", scenario_file, tasks_file)
    start, *seconds = json.loads(output)
    return start, seconds, peak


class Wire:
    """A ZeroMQ server that does no work: what any round trip with so many bytes costs."""

    def __init__(self, site):
        endpoint = f"ipc://{site.folder}/wire"
        threading.Thread(target=self.serve, args=[endpoint], daemon=True).start()
        self.socket = site.socket(zmq.REQ, endpoint)

    @staticmethod
    def serve(endpoint):
        socket = zmq.Context().socket(zmq.REP)
        socket.bind(endpoint)
        reply_of = functools.lru_cache(1)(bytes)
        while True:
            size = int.from_bytes(socket.recv(copy=False).buffer[:8], "little")
            socket.send(reply_of(size), copy=False)

    def seconds(self, sent, received):
        request = received.to_bytes(8, "little") + bytes(sent)
        return median_seconds(lambda: (self.socket.send(request), self.socket.recv(copy=False)), 21)


class Trial:
    """Each interface starts the scenario afresh and takes the same ticks, so the same steps."""

    def __init__(self, site, wire, scene, agents):
        self.site, self.wire = site, wire
        steps = self.steps = 20 if agents > 1000 else 500
        scenario = scene(agents)
        self.file = site.folder / "scene.json"
        self.file.write_text(json.dumps(scenario))
        dimensions = len(scenario.get("world", "xy"))
        self.state_bytes = agents * (8 + 12 * dimensions)
        tasks = ([{"cmd": "step"}] * steps + [{"cmd": "metrics", "species": False}]
                 + [{"cmd": "copy"}] * 3)
        start, seconds, self.library_peak = in_library(site, self.file, tasks)
        self.step = statistics.median(seconds[:steps])
        self.whole_run = start + sum(seconds[:steps + 1])
        self.copy = statistics.median(seconds[-3:])

    def library(self):
        return Timing(self.step, self.step, self.library_peak)

    def lab(self):
        """The whole process, which also starts the world and measures it at the end."""
        program = BUILD / "bin/flocklab"
        launch = run_to_end(program, "--version")[1]
        _, seconds, peak = run_to_end(program, "run", self.file, "--steps", self.steps)
        return Timing(seconds / self.steps, (launch + self.whole_run) / self.steps, peak)

    def socket(self):
        """A plain client sends `step` and takes that tick's snapshot from the stream."""
        with self.daemon() as daemon, daemon.subscribe("state") as states:
            def step():
                tick = daemon("step")["tick"]
                while flockd.Snapshot(states.recv_multipart(copy=False)[1].buffer).tick < tick:
                    pass

            states.recv_multipart()
            seconds = median_seconds(step, self.steps)
            moving = self.wire.seconds(0, 0) + self.wire.seconds(0, self.state_bytes)
            return Timing(seconds, self.step + moving, peak_bytes(daemon.process.pid))

    def python(self):
        """A step, then the positions as one array in id order."""
        with self.flock() as flock:
            seconds = median_seconds(lambda: (flock.step(), flock.snapshot().positions()),
                                     self.steps)
            moving = self.wire.seconds(0, 0) + self.wire.seconds(0, self.state_bytes)
            return Timing(seconds, self.step + moving + self.copy,
                          peak_bytes(flock.status()["pid"]))

    def env(self):
        """FlockEnv steers the first species, and each of those observes four neighbours."""
        steering = statistics.median(
            in_library(self.site, self.file, [{"cmd": "steer"}] * self.steps)[1])
        with flockd.FlockEnv(self.flock()) as env:
            seen, info = env.reset(seed=1)
            actions = np.zeros(env.action_shape, np.float32)
            seconds = median_seconds(lambda: env.step(actions), self.steps)
            moving = self.wire.seconds(actions.nbytes + info["ids"].nbytes,
                                       seen.nbytes + info["neighbor_ids"].nbytes)
            return Timing(seconds, steering + moving, peak_bytes(env.flock.status()["pid"]))

    def viewer(self, screen, plain_frame=None):
        """A step and the processor time of its frame, against the frame of a plain flock."""
        with self.daemon() as daemon:
            viewer = screen.open(until="tick 0").process
            frames = []
            for _ in range(FRAMES):
                before = processor_seconds(viewer.pid)
                screen.await_title(f"tick {daemon('step')['tick']}")
                frames.append(processor_seconds(viewer.pid) - before)
            peak = peak_bytes(viewer.pid)
            viewer.terminate()
            viewer.wait()
        frame = statistics.median(frames)
        return Timing(self.step + frame, self.step + (plain_frame or frame), peak)

    @contextlib.contextmanager
    def daemon(self):
        daemon = Daemon(self.site, self.file, "--paused")
        yield daemon
        daemon.stop()

    def flock(self):
        return flockd.start(self.file, program=BUILD / "bin/flockd")
