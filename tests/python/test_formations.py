import json

import numpy as np
import pytest
from flights import assert_safe, ball, box, fly

from flockd import CommandError


def gaps(points, slots):
    return np.linalg.norm(np.asarray(points)[:, None] - slots, axis=-1)


def lattice(columns, rows, spacing, staggered=False):
    x, y = np.mgrid[:columns, :rows].reshape(2, -1)
    cells = np.c_[x + y % 2 / 2, y * 0.75 ** 0.5] if staggered else np.c_[x, y]
    return cells * spacing + [700, 300]


def formation(points, limit=None, **safety):
    return {"world": [1000, 700], "boundary_mode": "bounce", "count": len(points),
            "start": box([50, 250], [250, 450]), "formation": "it",
            "figures": [{"name": "it", "points": points.tolist()}],
            "safety": {"min_distance": 5, **safety}, "sensing": {"max_acceleration": limit}}


def assert_fills(flock, scenario, ticks):
    path = fly(flock, ticks)
    for part in np.array_split(path, 10):
        assert_safe(part, scenario)
    assert gaps(scenario["figures"][0]["points"], path[-1]).min(axis=1).max() < 0.05


@pytest.mark.parametrize("limit", [None, 0.3])
@pytest.mark.parametrize("staggered", [False, True])
@pytest.mark.parametrize("spacing", [5.05, 9])
def test_a_solid_figure_fills(start, spacing, staggered, limit):
    scenario = {**formation(lattice(9, 9, spacing, staggered), limit),
                "start": box([550, 250], [680, 450])}
    assert_fills(start(scenario), scenario, 600)


POCKET = {"shape": "polygon", "points": [[400, 150], [560, 150], [560, 550], [400, 550], [400, 520],
                                         [530, 520], [530, 180], [400, 180]]}
NOTCHED = {"shape": "polygon", "points": [[20, 20], [980, 20], [980, 680], [560, 680], [560, 120],
                                          [400, 120], [400, 680], [20, 680]]}


@pytest.mark.parametrize("limit", [None, 0.3])
@pytest.mark.parametrize("safety", [{"no_fly": [POCKET]}, {"geofence": NOTCHED},
                                    {"no_fly": [box([725, 100], [735, 600])]}],
                         ids=["pocket", "concave_fence", "wall_through_the_figure"])
def test_a_formation_finds_its_way_round(start, safety, limit):
    scenario = formation(lattice(4, 5, 20), limit, **safety)
    assert_fills(start(scenario), scenario, 700)


def test_points_that_are_not_safe_stay_empty_and_are_named(start):
    points = np.array([[700, 300], [720, 300], [703, 300], [740, 300], [800, 300]])
    flock = start()
    reply = flock.call("load_scenario", scenario={
        **formation(points, no_fly=[ball([800, 300], 9)]), "count": 3})
    assert "point 3: closer" in reply["warnings"][0] and "1 and 3 are 3 " in reply["warnings"][0]
    assert "point 5: outside" in reply["warnings"][1]
    flock.step(400)
    assert sorted(flock.snapshot().x) == pytest.approx([700, 720, 740], abs=0.01)


def test_a_command_can_spell_a_word(start):
    flock = start({"count": 90, "safety": {"min_distance": 5}})
    flock.set(formation="l", figures=[{"name": "l", "text": "L", "center": [400, 300],
                                       "height": 200}])
    flock.step(500)
    x, y = flock.snapshot().positions().T
    assert [y.min(), y.max(), (x.min() + x.max()) / 2] == pytest.approx([200, 400, 400], abs=0.1)
    assert y[x > 420].min() > 340  # its foot, since y runs down the screen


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
    flock = start(formation(lattice(4, 5, 20)))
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
    ({"formation": "its"}, "did you mean 'it'"),
    ({"figures": [{"name": "it"}]}, "exactly one of"),
    ({"figures": [{"name": "it", "text": "\u6f22"}]}, r"no character U\+6F22"),
    ({"figures": [{"name": "it", "text": " "}]}, "nothing to draw"),
    ({"figures": [{"name": "it", "text": "A", "width": 5000}]}, "outside the world"),
    ({"figures": [{"name": "it", "text": "A", "color": "red"}]}, "must be like #56b4e9"),
    ({"figures": [{"name": "it", "rows": ["99999999999"]}]}, "at most 1048576 pixels"),
    ({"waypoints": [[1, 1]]}, "no goal or waypoints"),
])
def test_a_bad_formation_is_refused(start, values, words):
    with pytest.raises(CommandError, match=words):
        start(formation(lattice(2, 2, 20))).set(values)
