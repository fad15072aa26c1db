import json

import numpy as np
import pytest

from flockd import CommandError


def unit(vector):
    return vector / np.linalg.norm(vector)


def limit(vector):
    return vector / max(np.linalg.norm(vector), 1)


@pytest.mark.parametrize("dimensions", [2, 3])
def test_the_neural_law_computes_what_the_docs_say(start, dimensions):
    random = np.random.default_rng(dimensions)
    hidden, last = random.uniform(-1, 1, (5, 7)), random.uniform(-0.3, 0.3, (6, 6))
    flock = start({"world": [500] * dimensions, "count": 0, "min_speed": 0, "species": [
        {"name": "prey", "law": "neural", "flees": ["hawk"], "keeps_clear_of": ["prey"],
         "separation_radius": 50, "max_force": 0.5, "network": {"layers": [hidden, last]}},
        {"name": "hawk"}]})
    at, going = random.uniform(240, 260, (4, dimensions)), random.uniform(-1, 1, (4, dimensions))
    for species, position, velocity in zip(["prey"] * 3 + ["hawk"], at, going):
        flock.spawn(species=species, position=position, velocity=velocity)
    flock.step()

    mates, hawk = at[1:3] - at[0], at[3] - at[0]
    forward, approach, course = unit(going[0]), unit(hawk), unit(going[3])
    inputs = [np.linalg.norm(going[0]) / 3, 2 / (2 + 4), 1 - np.linalg.norm(hawk) / 50,
              forward @ approach, -course @ approach, forward @ course]
    sums = hidden @ [*inputs, 1]
    gains = last @ [*sums / (1 + abs(sums)), 1]
    directions = [forward, limit(-sum(map(unit, mates))), unit(going[1] + going[2]),
                  unit(mates.sum(0)), approach, unit(course * (course @ approach) - approach)]
    expected = going[0] + 0.5 * limit(gains @ directions)
    assert flock.snapshot().velocities()[0] == pytest.approx(expected, abs=1e-5)


def test_trained_prey_lose_under_half_as_many_on_new_seeds(start):
    def losses(settings):
        flock, total = start("learned", settings), 0
        for seed in range(1000, 1010):
            flock.reset(seed)
            flock.step(1000)
            total += flock.metrics()["caught"]
        return total

    assert losses({}) < losses({"species.prey.network": None}) / 2


def test_training_is_repeatable_and_writes_the_weights_that_it_scored(flocklab, tmp_path):
    words = ["train", "learned", "--steps", 150, "--minimize", "caught", "--evaluations", 60,
             "--seeds", 1, "--fresh-seeds", 3, "--hidden", 2]
    report = flocklab(*words, "--out", "one.json", "--threads", 1)
    flocklab(*words, "--out", "two.json", "--threads", 2)
    assert (tmp_path / "one.json").read_text() == (tmp_path / "two.json").read_text()
    assert report["fresh_seeds"]["tuned"]["mean"] < report["fresh_seeds"]["start"]["mean"]
    run = flocklab("run", "learned", "--steps", 150, "--set", "species.prey.network=one.json")
    assert run["metrics"]["caught"] == report["best"]["value"]


def test_training_needs_a_neural_species(flocklab):
    assert "no species has the law neural" in flocklab(
        "train", "classic", "--steps", 1, "--minimize", "caught", "--out", "weights.json")


@pytest.mark.parametrize("layers, words", [
    ([], "1 to 4 layers"),
    ([[[0] * 7] * 5], "6 units, not 5"),
    ([[[0] * 7] * 2, [[0] * 7] * 6], "layers[1][0]' must be a list of 3 numbers"),
    ([[["1"] * 7] * 6], "must be a number"),
])
def test_bad_weights_are_refused(flocklab, tmp_path, layers, words):
    (tmp_path / "bad.json").write_text(json.dumps({"layers": layers}))
    message = flocklab("run", "classic", "--steps", 0, "--set", "network=bad.json")
    assert "bad.json" in message and words in message


def test_no_command_reads_a_weights_file(start):
    with pytest.raises(CommandError, match="a command must give the object"):
        start("learned").set({"species.prey.network": "evade.json"})
