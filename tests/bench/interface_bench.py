#!/usr/bin/python3
"""Times every scene through each interface, and each command, at more than one size.

usage: tests/bench/interface_bench.py [standard|commands|SCENE]...

A cell is the time of a tick through that interface, over the time of a step in the library.

  c       a step through the C API, and the positions and velocities in the caller's buffers
  world   a step of a World in Python's process, and the positions as an array in id order
  lab     all of `flocklab run`, with its start and its last metrics, divided by its steps
  socket  a `step` command, and that tick's snapshot from the stream
  python  as world, with a daemon
  env     a step of FlockEnv, with its actions and observations
  viewer  the processor time of the viewer's frame
"""
import contextlib
import json
import random
import statistics
import sys
import tempfile
from pathlib import Path

from interfaces import BUILD, Trial, in_library, seconds_of
from scenes import SCENES
from speed import standard

from daemon_driver import Daemon, Site
from viewer_driver import Screen

INTERFACES = ["library", "c", "world", "lab", "socket", "python", "env", "viewer"]
SMALL, LARGE = 10_000, 100_000
TURNS = 3


def print_row(label, cells, width=13):
    print(f"{label:32}" + "".join(f"{cell:>{width}}" for cell in cells), flush=True)


def print_growth(timings, names):
    print(f"\nFrom {SMALL:,} to {LARGE:,}: growth of an agent's time, and peak bytes an agent "
          "(of the daemon, for its clients)")
    print_row("", INTERFACES)
    for name in names:
        print_row(name, [
            f"{large.seconds / LARGE / (small.seconds / SMALL):.2f} "
            f"{(large.peak_bytes - small.peak_bytes) / (LARGE - SMALL):4.0f} B"
            for small, large in zip(timings[name, SMALL], timings[name, LARGE])])


def print_summary(timings, names):
    print(f"\nOver the scenes with {LARGE:,} agents: the median ratio, and the highest")
    for column, interface in enumerate(INTERFACES[1:], 1):
        ratios = {name: timings[name, LARGE][column].seconds / timings[name, LARGE][0].seconds
                  for name in names}
        worst = max(ratios, key=ratios.get)
        print(f"{interface:8} {statistics.median(ratios.values()):5.1f} {ratios[worst]:5.1f}  "
              f"{worst}")
    if row := timings.get(("standard", 1000)):
        rate = 1000 / row[INTERFACES.index("env")].seconds / 1e6
        print(f"\nFlockEnv with 1,000 agents: {rate:.2f} million agent-steps a second")


def time_scenes(site, names):
    scenes, timings = {**SCENES, "standard": standard}, {}
    print("An agent-step in the library; then a tick through each interface, in library steps")
    print_row("", INTERFACES)
    with contextlib.closing(Screen(site)) as screen:
        for name in names:
            for agents in [200, 1000] * (name == "standard") + [SMALL, LARGE]:
                trial = Trial(site, scenes[name], agents)
                library, *others = timings[name, agents] = [
                    trial.library(), trial.c(), trial.world(), trial.lab(), trial.socket(),
                    trial.python(), trial.env(), trial.viewer(screen)]
                print_row(f"{name}, {agents:,}", [
                    f"{1e9 * library.seconds / agents:.1f} ns",
                    *(f"{other.seconds / library.seconds:.1f}" for other in others)])
    print_growth(timings, names)
    print_summary(timings, names)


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
    of_library += [
        {"cmd": "add_wall", "points": [[300, 300], [400, 300 + turn]], "thickness": 5},
        {"cmd": "cut_walls", "from": [290, 290], "to": [410, 310]},
        {"cmd": "batch", "commands": [{"cmd": "spawn"}, {"cmd": "spawn"}]}]
    of_daemon = [{"cmd": "set", "values": {"max_speed": 3 + turn}}, {"cmd": "undo"},
                 {"cmd": "redo"}, {"cmd": "rewind", "tick": 0},
                 {"cmd": "status"}, {"cmd": "describe"}, {"cmd": "pause"},
                 {"cmd": "snapshot"}, {"cmd": "save", "name": "new", "overwrite": True},
                 {"cmd": "load", "name": "new"}]
    return ([(command, True) for command in of_library + [{"cmd": "reset"}]]
            + [(command, False) for command in of_daemon])


def cluttered(obstacles):
    scenario, chance = standard(), random.Random(1)
    return {**scenario, "obstacles": [
        {"shape": "circle", "center": [chance.uniform(0, side) for side in scenario["world"]],
         "radius": 10} for _ in range(obstacles)]}


def command_column(site, scenario):
    """Gives the cell of each command."""
    script = [entry for turn in range(TURNS) for entry in commands_of_turn(turn)]
    file = site.folder / "scene.json"
    file.write_text(json.dumps(scenario))
    library = iter(in_library(site, file, [command for command, has in script if has])[0])
    daemon, times = Daemon(site, file, "--paused"), {}
    for command, library_has_it in script:
        reply = []
        seconds = seconds_of(lambda: (daemon.socket.send_json(command),
                                      reply.extend(daemon.socket.recv_multipart())))
        assert json.loads(reply[0])["ok"], reply[0]
        times.setdefault(command["cmd"], []).append((seconds, library_has_it and next(library)))
    daemon.stop()
    return {name: "/".join(f"{1000 * statistics.median(side):.2f}" for side in zip(*turns)
                           if any(side)) for name, turns in times.items()}


def time_commands(site):
    worlds = {"1,000 agents": standard(1000), "100,000": standard(), "1,000,000": standard(10**6),
              "1,000 obstacles": cluttered(1000), "10,000": cluttered(10_000)}
    columns = [command_column(site, scenario) for scenario in worlds.values()]
    print("Milliseconds of a command on the socket/in the library")
    print_row("", worlds, 17)
    for name in columns[0]:
        print_row(name, [column[name] for column in columns], 17)
    print()


def main():
    parts = sys.argv[1:] or ["commands", "standard", *SCENES]
    with (tempfile.TemporaryDirectory() as folder,
          contextlib.closing(Site(BUILD / "bin", Path(folder))) as site):
        if "commands" in parts:
            time_commands(site)
        if names := [part for part in parts if part != "commands"]:
            time_scenes(site, names)


if __name__ == "__main__":
    main()
