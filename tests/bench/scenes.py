#!/usr/bin/python3
"""Times scenes that the step was not tuned on, each at one size and at ten times that.

usage: tests/bench/scenes.py [SCENE]...

An agent's step should cost a fixed part, and a part for each neighbour; the two are fitted to the
standard flock and to a thin one. "Gap" is the cost over that, and "growth" is the cost of an agent
in the large scene over that in the small one.
"""
import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import FLOCKLAB, standard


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
    "attractors": lambda agents: strewn(agents, "attractors", 100,
                                        lambda at: {"position": at, "radius": 100}),
    "parties": lambda agents: flat(agents, 20, party_size=3),
    "people": people,
    "people from many doors": doors,
    "safety": lambda agents: flat(agents, 20, safety={"min_distance": 5}),
    "poor senses": lambda agents: flat(
        agents, 20, sensing={"position_error": 0.5, "delay_ticks": 3, "loss": 0.05}),
}


def measure(scenario, folder):
    """Nanoseconds an agent-step, neighbours, and peak bytes."""
    path = Path(folder) / "scenario.json"
    path.write_text(json.dumps(scenario))
    report = json.loads(subprocess.check_output(
        [FLOCKLAB, "bench", path, "--threads", "2", "--warmup", "5", "--steps", "11"]))
    return (1e6 * report["step_ms"]["median"] / report["count"], report["mean_neighbors"],
            report["peak_memory_bytes"])


def main():
    with tempfile.TemporaryDirectory() as folder:
        thin, thick = (measure({**standard(), **flat(200_000, near)}, folder) for near in (2, 50))
        slope = (thick[0] - thin[0]) / (thick[1] - thin[1])
        print(f"{'scene':22} {'ns':>6} {'near':>6} {'gap':>5} {'growth':>6} {'bytes':>6}")
        for name in sys.argv[1:] or SCENES:
            small, large = (measure(SCENES[name](agents), folder) for agents in (20_000, 200_000))
            gap = large[0] / (thin[0] + slope * (large[1] - thin[1]))
            print(f"{name:22} {large[0]:6.1f} {large[1]:6.1f} {gap:5.2f} "
                  f"{large[0] / small[0]:6.2f} {(large[2] - small[2]) / 180_000:6.0f}", flush=True)


if __name__ == "__main__":
    main()
