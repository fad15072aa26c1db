#!/usr/bin/python3
"""Times every scene through each interface, and each command, at more than one size.

usage: tests/bench/interface_bench.py [standard|commands|SCENE]...

A cell "3.0/2.0" says that a step takes 3 times as long as in the library, and that the interface's
own work explains 2 times. The gap is the first over the second. Beside the step, that work is:

  lab     launching the program, and in the library, starting the world and measuring it
  socket  two bare ZeroMQ round trips, one of them with a snapshot's bytes
  python  those, and the library's copy of the agents in id order
  env     the library's `act`, with its observations, and one bare round trip with their bytes
  viewer  the frame of a standard flock of as many agents, in processor time
"""
import contextlib
import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

from interfaces import BUILD, Trial, Wire, in_library, seconds_of
from scenes import SCENES
from speed import standard

from daemon_driver import Daemon, Site
from viewer_driver import Screen

INTERFACES = ["library", "lab", "socket", "python", "env", "viewer"]
SMALL, LARGE = 10_000, 100_000
TURNS = 3


def print_row(label, cells, width=13):
    print(f"{label:32}" + "".join(f"{cell:>{width}}" for cell in cells), flush=True)


class SceneBench:
    def __init__(self, site, wire, screen):
        self.site, self.wire, self.screen = site, wire, screen
        self.plain_frames = {}
        self.timings = {}

    def plain_frame(self, agents):
        if agents not in self.plain_frames:
            trial = Trial(self.site, self.wire, standard, agents)
            self.plain_frames[agents] = trial.viewer(self.screen).seconds - trial.step
        return self.plain_frames[agents]

    def measure(self, name, scene, agents):
        plain_frame = self.plain_frame(agents)
        trial = Trial(self.site, self.wire, scene, agents)
        timings = self.timings[name, agents] = [
            trial.library(), trial.lab(), trial.socket(), trial.python(), trial.env(),
            trial.viewer(self.screen, plain_frame)]
        print_row(f"{name}, {agents:,}", [f"{1e9 * trial.step / agents:.1f} ns"] + [
            f"{timing.seconds / trial.step:.1f}/{timing.explained / trial.step:.1f}"
            for timing in timings[1:]])

    def print_growth(self, names):
        print(f"\nFrom {SMALL:,} to {LARGE:,}: growth of an agent's time, and peak bytes an agent "
              "(of the daemon, for its clients)")
        print_row("", INTERFACES)
        for name in names:
            print_row(name, [
                f"{large.seconds / LARGE / (small.seconds / SMALL):.2f} "
                f"{(large.peak_bytes - small.peak_bytes) / (LARGE - SMALL):4.0f} B"
                for small, large in zip(self.timings[name, SMALL], self.timings[name, LARGE])])

    def print_worst(self):
        print("\nThe worst gaps")
        for column, interface in enumerate(INTERFACES[1:], 1):
            gap, name, agents = max((row[column].seconds / row[column].explained, *key)
                                    for key, row in self.timings.items())
            print(f"{interface:8} {gap:.1f}  {name}, {agents:,}")
        if row := self.timings.get(("standard", 1000)):
            rate = 1000 / row[INTERFACES.index("env")].seconds / 1e6
            print(f"\nFlockEnv with 1,000 agents: {rate:.2f} million agent-steps a second")


def time_scenes(site, wire, names):
    scenes = {**SCENES, "standard": standard}
    with contextlib.closing(Screen(site)) as screen:
        bench = SceneBench(site, wire, screen)
        print("An agent-step in the library; then through each interface, measured/explained")
        print_row("", INTERFACES)
        for name in names:
            for agents in [200, 1000] * (name == "standard") + [SMALL, LARGE]:
                bench.measure(name, scenes[name], agents)
    bench.print_growth(names)
    bench.print_worst()


def commands_of_turn(turn):
    """Gives (command, whether the library has it). Together they leave the world much as it was."""
    def circle(**more):
        return {"shape": "circle", "center": [100, 100], "radius": 20, "name": "new", **more}

    of_library = [
        {"cmd": "step"}, {"cmd": "inspect", "agent_id": 50}, {"cmd": "observe", "ids": [50]},
        {"cmd": "metrics"}, {"cmd": "get"},
        {"cmd": "set", "values": {"weights.cohesion": 1 + turn / 100}},
        {"cmd": "adjust", "key": "max_force", "times": 1.01},
        {"cmd": "spawn", "count": 1}, {"cmd": "remove", "ids": [turn]},
        {"cmd": "add_species", "species": {"name": "new", "count": 1}},
        {"cmd": "remove_species", "name": "new"}]
    spot = {"name": "new", "position": [100, 100]}
    for kind, thing in {"obstacle": circle(), "goal": circle(), "source": circle(),
                        "attractor": spot, "food": spot}.items():
        of_library += [{"cmd": f"add_{kind}", kind: thing},
                       {"cmd": f"move_{kind}", "name": "new", "position": [200, 200]},
                       {"cmd": f"remove_{kind}", "name": "new"}]
    of_daemon = [{"cmd": "status"}, {"cmd": "describe"}, {"cmd": "pause"},
                 {"cmd": "snapshot"}, {"cmd": "save", "name": "new", "overwrite": True},
                 {"cmd": "load", "name": "new"}]
    return ([(command, True) for command in of_library + [{"cmd": "reset"}]]
            + [(command, False) for command in of_daemon])


def cluttered(obstacles):
    scenario, chance = standard(), random.Random(1)
    return {**scenario, "obstacles": [
        {"shape": "circle", "center": [chance.uniform(0, side) for side in scenario["world"]],
         "radius": 10} for _ in range(obstacles)]}


def command_column(site, wire, scenario):
    """Gives the cell of each command."""
    script = [entry for turn in range(TURNS) for entry in commands_of_turn(turn)]
    file = site.folder / "scene.json"
    file.write_text(json.dumps(scenario))
    library = iter(in_library(site, file, [command for command, has in script if has])[1])
    daemon, times = Daemon(site, file, "--paused"), {}
    for command, library_has_it in script:
        reply = []
        seconds = seconds_of(lambda: (daemon.socket.send_json(command),
                                      reply.extend(daemon.socket.recv_multipart())))
        assert json.loads(reply[0])["ok"], reply[0]
        explained = library_has_it and next(library) + wire.seconds(0, sum(map(len, reply)))
        times.setdefault(command["cmd"], []).append((seconds, explained))
    daemon.stop()
    return {name: "/".join(f"{1000 * statistics.median(side):.2f}" for side in zip(*turns)
                           if any(side)) for name, turns in times.items()}


def time_commands(site, wire):
    worlds = {"1,000 agents": standard(1000), "100,000": standard(), "1,000,000": standard(10**6),
              "1,000 obstacles": cluttered(1000), "10,000": cluttered(10_000)}
    columns = [command_column(site, wire, scenario) for scenario in worlds.values()]
    print("Milliseconds of a command on the socket/in the library, with a bare round trip added")
    print_row("", worlds, 17)
    for name in columns[0]:
        print_row(name, [column[name] for column in columns], 17)
    print()


def main():
    parts = sys.argv[1:] or ["commands", "standard", *SCENES]
    with (tempfile.TemporaryDirectory() as folder,
          contextlib.closing(Site(BUILD / "bin", Path(folder))) as site):
        wire = Wire(site)
        if "commands" in parts:
            time_commands(site, wire)
        if names := [part for part in parts if part != "commands"]:
            time_scenes(site, wire, names)


if __name__ == "__main__":
    main()
