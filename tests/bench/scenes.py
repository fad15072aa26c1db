#!/usr/bin/python3
"""Times scenes that the step was not tuned on, each at one size and at ten times that.

usage: tests/bench/scenes.py [SCENE]...

A plain 2-D flock costs a fixed part for each agent and a part for each neighbour; the two are
fitted to a thin and a thick one, which run by turns with the scene. "Ratio" is the scene's cost
over that. "Work" is the ratio that its work explains: half a step more for each further search or
sort of all agents, since the plain search is half of a step, and half as much again for a third
axis. "Gap" is the ratio over the work. "Growth" is the cost of an agent in the large scene over
that in the small one. "Metrics" is the cost of all the metrics, in steps of the scene.
"""
import json
import math
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import FLOCKLAB


def flat(agents, neighbours, aspect=1, **keys):
    side = 50 * math.sqrt(math.pi * agents / neighbours)
    return {"count": agents, "world": [side * aspect**0.5, side / aspect**0.5], **keys}


def solid(agents, neighbours, **keys):
    return {"count": agents, "world": [50 * (4.19 * agents / neighbours) ** (1 / 3)] * 3, **keys}


def everywhere(scenario):
    return {"shape": "box", "min": [0, 0], "max": scenario["world"]}


def species(agents):
    return flat(agents, 20, species=[{"name": str(number), "count": agents // 20,
                                      "perception_radius": 50 - number} for number in range(20)])


def churn(agents):
    scenario = flat(agents, 20, species=[
        {"name": "prey", "flees": ["hunter"]},
        {"name": "hunter", "count": agents // 50, "chases": ["prey"], "catch_radius": 15}])
    return {**scenario, "sources": [{**everywhere(scenario), "rate": agents / 100}]}


def floor(agents):
    side, chance = round(math.sqrt(agents) * 2), random.Random(1)
    rows = ["".join(chance.choices(".@", [19, 1], k=side)) for _ in range(side)]
    return {"count": agents, "map": {"rows": rows}, "goal": "far",
            "goals": [{"name": "far", "shape": "circle", "center": [0, 0], "radius": 50}]}


def people(agents):
    return {"count": agents, "world": [math.sqrt(agents / 1.5)] * 2, "law": "pedestrian",
            "dt": 0.05, "direction": [1, 0]}


def places(scenario, count):
    chance = random.Random(1)
    return [[chance.uniform(0, side) for side in scenario["world"]] for _ in range(count)]


def strewn(agents, kind, one_for, thing, **keys):
    """A flock among things of a kind, of which there is one for so many agents."""
    scenario = flat(agents, 20, **keys)
    return {**scenario, kind: [thing(place) for place in places(scenario, agents // one_for)]}


def circle(place, **keys):
    return {"shape": "circle", "center": place, "radius": 25, **keys}


def doors(agents):
    scenario = people(agents)
    return {**scenario, "sources": [circle(place, radius=1, rate=2)
                                    for place in places(scenario, agents // 1000)]}


SCENES = {
    "dense": lambda agents: flat(agents, 400),
    "sparse": lambda agents: flat(agents, 0.01),
    "long and thin": lambda agents: flat(agents, 20, aspect=agents / 5),
    "tall and thin": lambda agents: flat(agents, 20, aspect=5 / agents),
    "fast": lambda agents: flat(agents, 20, max_speed=200),
    "3-D": lambda agents: solid(agents, 20),
    "3-D, sparse": lambda agents: solid(agents, 0.1),
    "narrow view": lambda agents: flat(agents, 20, fov=40),
    "couzin": lambda agents: flat(agents, 20, law="couzin", noise=0.1, max_turn_rate=10),
    "20 species": species,
    "spawning and catching": churn,
    "large map": floor,
    "obstacles": lambda agents: strewn(agents, "obstacles", 100, circle),
    "food": lambda agents: strewn(agents, "food", 100, lambda at: {"position": at, "amount": 500},
                                  energy_use=0.001),
    "attractors": lambda agents: strewn(agents, "attractors", 200,
                                        lambda at: {"position": at, "radius": 100}),
    "parties": lambda agents: flat(agents, 20, party_size=3),
    "people": people,
    "people from many doors": doors,
    "safety": lambda agents: flat(agents, 20, safety={"min_distance": 5}),
    "poor senses": lambda agents: flat(
        agents, 20, sensing={"position_error": 0.5, "delay_ticks": 3, "loss": 0.05}),
}


# The further searches and sorts of all agents that a scene needs.
PASSES = {
    "fast": ["a sort from scratch"],
    "spawning and catching": ["a search for predators"],
    "large map": ["a search for walls", "looking up the path"],
    "obstacles": ["a search for obstacles"],
    "food": ["a search for food"],
    "attractors": ["a search for attractors"],
    "parties": ["a search for companions"],
    "people": ["a search for the gap ahead"],
    "people from many doors": ["a search for the gap ahead"],
    "safety": ["a search for collisions"],
    "poor senses": ["a sort of the reports"],
}
SMALL, LARGE, ROUNDS = 20_000, 200_000, 3


def measure(scenario, folder):
    path = Path(folder) / "scenario.json"
    path.write_text(json.dumps(scenario))
    report = json.loads(subprocess.check_output(
        [FLOCKLAB, "bench", path, "--threads", "2", "--warmup", "5", "--steps", "20"]))
    return {"ns": 1e9 / report["agent_steps_per_second"], "near": report["mean_neighbors"],
            "bytes": report["peak_memory_bytes"], "metrics": report["metrics_ms"] * 1e6 / LARGE}


def one_round(small_scene, large_scene, folder):
    thin, thick = (measure(flat(LARGE, near), folder) for near in (2, 50))
    large, small = measure(large_scene, folder), measure(small_scene, folder)
    slope = (thick["ns"] - thin["ns"]) / (thick["near"] - thin["near"])
    return (large["ns"], large["near"],
            large["ns"] / (thin["ns"] + slope * (large["near"] - thin["near"])),
            large["ns"] / small["ns"], (large["bytes"] - small["bytes"]) / (LARGE - SMALL),
            large["metrics"] / large["ns"])


def main():
    print("| Scene | ns an agent-step | Neighbours | Ratio | Work | Gap | Growth | Bytes an agent "
          "| Metrics |\n" + "|---" * 9 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or SCENES:
            small, large = SCENES[name](SMALL), SCENES[name](LARGE)
            rounds = [one_round(small, large, folder) for _ in range(ROUNDS)]
            ns, near, ratio, growth, memory, metrics = map(statistics.median, zip(*rounds))
            work = (1 + len(PASSES.get(name, [])) / 2) * (1.5 if "3-D" in name else 1)
            print(f"| {name} | {ns:.0f} | {near:.0f} | {ratio:.1f} | {work:g} | {ratio / work:.1f} "
                  f"| {growth:.1f} | {memory:.0f} | {metrics:.1f} |", flush=True)


if __name__ == "__main__":
    main()
