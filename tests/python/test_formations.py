import json

import numpy as np
import pytest
from flights import closest_approach, fly

from flockd import CommandError


def gaps(points, slots):
    return np.linalg.norm(np.asarray(points)[:, None] - slots, axis=-1)


def test_the_light_show_draws_each_figure(start):
    flock = start("light-show")
    for figure, ticks in zip(flock.get()["figures"], [399, 300, 300]):
        path = fly(flock, ticks)
        assert closest_approach(path) >= 5
        assert gaps(figure["points"], path[-1]).min(axis=1).max() < 0.01, figure["name"]


@pytest.mark.parametrize("count", [5, 1200, 1210])
def test_each_agent_has_a_slot_of_its_own_while_they_last(start, count):
    slots = np.mgrid[100:900:20, 50:650:20].reshape(2, -1).T
    flock = start({"count": count, "formation": "grid",
                   "figures": [{"name": "grid", "points": slots}]})
    flock.step(300)
    apart = gaps(flock.snapshot().positions()[:1200], slots)
    assert apart.min(axis=1).max() < 0.01
    assert len(set(apart.argmin(axis=1))) == min(count, 1200)


def test_a_newcomer_takes_the_slot_that_was_left(start):
    flock = start("light-show", {"timeline": []})
    flock.step(400)
    left = flock.snapshot().positions()[7]
    flock.remove([7])
    flock.spawn(position=[500, 300])
    flock.step(300)
    assert flock.snapshot().positions()[-1] == pytest.approx(left, abs=0.01)


@pytest.mark.parametrize("text, outcome", [
    ("My figure\n\nY;X;colour\n20,5;10;red\n", [[10, 20.5]]),
    ("x,y\n10,twenty\n", "figure.csv, row 2"),
    ("x,y\n", "from 1 to 100000 points"),
    ("x,y\n10,7000\n", "outside the world"),
    ("x,y,z\n1,2,3\n", "2 numbers in a 2-D world"),
])
def test_a_figure_is_read_from_beside_the_scenario(flocklab, tmp_path, text, outcome):
    (tmp_path / "show").mkdir()
    (tmp_path / "show/figure.csv").write_text(text)
    (tmp_path / "show/show.json").write_text(
        json.dumps({"figures": [{"name": "dot", "file": "figure.csv"}]}))
    report = flocklab("run", "show/show.json", "--steps", 0)
    if isinstance(outcome, str):
        assert outcome in report
    else:
        assert report["settings"]["figures"] == [{"name": "dot", "points": outcome}]


@pytest.mark.parametrize("values, words", [
    ({"figures": [{"name": "heart", "file": "heart.csv"}]}, "only in a scenario file"),
    ({"formation": "hart"}, "did you mean 'heart'"),
    ({"waypoints": [[1, 1]]}, "no goal or waypoints"),
])
def test_a_bad_formation_is_refused(start, values, words):
    with pytest.raises(CommandError, match=words):
        start("light-show").set(values)
