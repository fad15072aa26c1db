"""Times one scenario through each interface."""
import contextlib
import json
import os
import re
import select
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("FLOCKD_BUILD", ROOT / "build")).resolve()
sys.path += [str(ROOT / "tests/e2e"), str(BUILD / "python"), str(ROOT / "protocol/python")]

import c_api  # noqa: E402
import flockd  # noqa: E402
from daemon_driver import Daemon  # noqa: E402

FRAMES = 12


class Timing(NamedTuple):
    seconds: float  # of a step
    peak_bytes: int  # 0 for what runs in this process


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
    """Gives the seconds of each task, and the peak bytes."""
    tasks_file = site.folder / "tasks.json"
    tasks_file.write_text(json.dumps(tasks))
    output, _, peak = run_to_end(BUILD / "tests/library_bench", scenario_file, tasks_file)
    return json.loads(output), peak


def step_and_read(flock):
    flock.step()
    return flock.snapshot().positions()


class Trial:
    """Each interface starts the scenario afresh and takes the same ticks, so the same steps."""

    def __init__(self, site, scene, agents):
        self.site = site
        self.steps = 20 if agents > 1000 else 500
        self.file = site.folder / "scene.json"
        self.file.write_text(json.dumps(scene(agents)))

    def library(self):
        seconds, peak = in_library(self.site, self.file, [{"cmd": "step"}] * self.steps)
        return Timing(statistics.median(seconds), peak)

    def c(self):
        """A step through the C API, then the positions and velocities into the caller's buffers."""
        api = c_api.load(BUILD / "lib/libflockd.so")
        world = api.flockd_create(bytes(self.file), 0)
        capacity = 2 * api.flockd_count(world)
        vectors = np.ones((2, capacity, 3), np.float32)
        buffers = [vectors[0].ctypes.data, vectors[1].ctypes.data, None, None]

        def step():
            assert api.flockd_step(world) == 0 < api.flockd_read(world, capacity, *buffers)

        seconds = median_seconds(step, self.steps)
        api.flockd_destroy(world)
        return Timing(seconds, 0)

    def world(self):
        """As python(), with a World in this process."""
        with flockd.World(self.file) as world:
            return Timing(median_seconds(lambda: step_and_read(world), self.steps), 0)

    def lab(self):
        """The whole process, which also starts the world and measures it at the end."""
        _, seconds, peak = run_to_end(BUILD / "bin/flocklab", "run", self.file,
                                      "--steps", self.steps)
        return Timing(seconds / self.steps, peak)

    def socket(self):
        """A plain client sends `step` and takes that tick's snapshot from the stream."""
        with self.daemon() as daemon, daemon.subscribe("state") as states:
            def step():
                tick = daemon("step")["tick"]
                while flockd.Snapshot(states.recv_multipart(copy=False)[1].buffer).tick < tick:
                    pass

            states.recv_multipart()
            return Timing(median_seconds(step, self.steps), peak_bytes(daemon.process.pid))

    def python(self):
        """A step, then the positions as one array in id order."""
        with self.flock() as flock:
            seconds = median_seconds(lambda: step_and_read(flock), self.steps)
            return Timing(seconds, peak_bytes(flock.status()["pid"]))

    def env(self):
        """FlockEnv steers the first species, and each of those observes four neighbours."""
        with flockd.FlockEnv(self.flock()) as env:
            env.reset(seed=1)
            actions = np.zeros(env.action_shape, np.float32)
            seconds = median_seconds(lambda: env.step(actions), self.steps)
            return Timing(seconds, peak_bytes(env.flock.status()["pid"]))

    def viewer(self, screen):
        """The processor time of the viewer's frame for one tick."""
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
        return Timing(statistics.median(frames), peak)

    @contextlib.contextmanager
    def daemon(self):
        daemon = Daemon(self.site, self.file, "--paused")
        yield daemon
        daemon.stop()

    def flock(self):
        return flockd.start(self.file, program=BUILD / "bin/flockd")
