import json
import re

import numpy as np
import pytest
from flights import assert_safe, ball, box, fly
from PIL import Image, ImageDraw

from flockd import CommandError


def show(count=40, figures=({"name": "word", "text": "HI"},), **keys):
    sequence = [{"figure": figure["name"], "hold": 1} for figure in figures]
    return {"count": count, "dt": 0.25, "figures": list(figures), **keys,
            "show": {"sequence": sequence, **keys.get("show", {})}}


def lights(snapshot):
    order = np.argsort(snapshot.id)
    return np.c_[tuple(snapshot.named["state." + name][order] for name in ("red", "green", "blue"))]


def fly_to_the_end(flock, ticks=400, rounding=0):
    path, scenario = fly(flock, ticks), flock.get()
    assert_safe(path, scenario, rounding)
    assert path[..., 2].min() >= 0
    landed = np.linalg.norm(path[-1][:, None] - path[0], axis=-1)
    assert landed.min(axis=0).max() < 1e-5, "each pad has a drone again"
    return path


def first_figure(start, scenario, folder):
    """The drones and their lights, as they hold it."""
    scenario["show"] = {"takeoff_time": 5, "sequence": [{"figure": "it", "time": 90}]}
    (folder / "show.json").write_text(json.dumps(scenario))
    flock = start(folder / "show.json")
    flock.step(4 * 96)
    return flock.snapshot().positions(), lights(flock.snapshot())


def test_the_shipped_show_is_short_and_on_time(start, root):
    assert len((root / "deploy/scenarios/light-show.json").read_text().splitlines()) < 25
    flock = start("light-show")
    script, pads, clock = flock.get()["show"], flock.snapshot().positions(), 0
    assert len(pads) == 500 and not pads[:, 2].any()
    flock.step(round(script["takeoff_time"] * 20))
    for cue, colors in zip(script["sequence"], [1, 3]):
        flock.step(round(cue["time"] * 20) - 20)
        assert flock.metrics()["mean_speed"] > 0.01
        flock.step(20)
        there = flock.snapshot()
        clock = flock.step(round(cue["hold"] * 20))
        assert (flock.snapshot().positions() == there.positions()).all()
        assert np.ptp(there.y) < 1e-5 and np.ptp(there.x) > 100 and there.z.min() > 10
        assert (np.unique(lights(there), axis=0, return_counts=True)[1] > 30).sum() == colors
    flock.step(3600 - clock)
    assert sorted(flock.snapshot().positions().tolist()) == sorted(pads.tolist())
    assert flock.metrics()["safety_overloads"] == 0


def test_a_show_keeps_skybrushs_limits_by_default(start):
    flock = start(show(figures=[{"name": "a", "text": "A"},
                                {"name": "b", "text": "B", "turn": 60}]))
    scenario = flock.get()
    assert (scenario["safety"]["min_distance"], scenario["max_speed"]) == (3, 8)
    assert (scenario["safety"]["max_climb_rate"], scenario["sensing"]["max_acceleration"]) == (3, 4)
    path = fly_to_the_end(flock)
    assert abs(np.diff(path[..., 2], axis=0)).max() * 4 > 2.9, "it is no slower than it must be"


def test_figures_and_pads_at_exactly_the_least_distance_are_flown(start):
    wall = (np.mgrid[:7, :7].reshape(2, -1).T * 3).tolist()
    figures = [{"name": "wall", "points": wall, "turn": 0},
               {"name": "turned", "points": wall, "turn": 90}]
    fly_to_the_end(start(show(49, figures, show={"grid_spacing": 3})), rounding=2e-6)


@pytest.mark.parametrize("zone", [box([-40, 25, 0], [40, 35, 60]), ball([0, 30, 20], 15)])
def test_the_fleet_arcs_round_a_no_fly_zone(start, zone):
    figures = [{"name": "word", "text": "HI", "center": [0, 80, 40]}]
    safety = {"no_fly": [zone], "geofence": box([-120, -120, 0], [120, 120, 150])}
    fly_to_the_end(start(show(figures=figures, safety=safety)), 1200)


def test_spare_drones_wait_in_the_dark(start, tmp_path):
    (tmp_path / "three.csv").write_text("x,y,z,Red,Green,Blue\n0,0,6,255,0,0\n9,0,30,0,9,0\n")
    scenario = show(figures=[{"name": "it", "file": "three.csv"}])
    points, colors = first_figure(start, scenario, tmp_path)
    lit = np.c_[points, colors][colors.any(axis=1)]
    assert lit[np.argsort(lit[:, 2])].ravel() == pytest.approx(
        [0, 0, 6, 255, 0, 0, 9, 0, 30, 0, 9, 0], abs=1e-5)
    fly_to_the_end(start(tmp_path / "show.json"), 600)


FLAG = """<svg xmlns="http://www.w3.org/2000/svg" width="30cm" height="30cm" viewBox="0 0 300 300">
<style>.top {fill: #f00}</style><rect class="top" x="50" y="50" width="200" height="40"/>
<g transform="translate(50 110)"><rect width="100" height="40"/></g></svg>"""


@pytest.mark.parametrize("name", ["flag.svg", "flag.PNG", "clear.png", "flag.jpg", "flag.gif"])
def test_a_picture_gives_its_shape_and_colours_at_a_place_and_size(start, tmp_path, name):
    picture = Image.new("RGBA", (300, 300), (0, 0, 0, 0) if name == "clear.png" else "white")
    ImageDraw.Draw(picture).rectangle([50, 50, 249, 89], "red")
    ImageDraw.Draw(picture).rectangle([50, 110, 149, 149], "black")
    if name == "flag.svg":
        (tmp_path / name).write_text(FLAG)
    else:
        picture.convert("RGBA" if name == "clear.png" else "RGB").save(tmp_path / name)
    figure = {"name": "it", "file": name, "center": [10, 20, 60], "width": 100}
    points, colors = first_figure(start, show(120, [figure]), tmp_path)
    assert points.min(axis=0) == pytest.approx([-40, 20, 35], abs=0.6)
    assert points.max(axis=0) == pytest.approx([60, 20, 85], abs=0.6)
    is_top = points[:, 2] > 60
    assert is_top.mean() == pytest.approx(2 / 3, abs=0.05) and points[~is_top, 0].max() < 11
    assert abs(colors[is_top] - [255, 0, 0]).max() < 60 and colors[~is_top].min() == 255


@pytest.mark.parametrize("name, content, words", [
    ("logo.png", "no picture", "logo.png: it is not a whole PNG"),
    ("logo.svg", "<svg", "logo.svg: it is not an SVG"),
    ("logo.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', "nothing in it"),
])
def test_a_bad_picture_is_named(flocklab, tmp_path, name, content, words):
    (tmp_path / name).write_text(content)
    (tmp_path / "show.json").write_text(json.dumps(show(figures=[{"name": "it", "file": name}])))
    assert words in flocklab("run", "show.json", "--steps", 0)


def test_a_hasty_show_says_which_change_needs_how_long(start):
    def with_time(time, **keys):
        return show(show={"sequence": [{"figure": "word", "time": time}], **keys})

    flock = start()
    with pytest.raises(CommandError) as refusal:
        flock.load_scenario(with_time(2, landing_time=1))
    assert "the landing needs 3.2 s, and 'show.landing_time' is 1" in str(refusal.value)
    needed = float(re.search(r"the change to 'word' needs ([\d.]+) s", str(refusal.value))[1])
    with pytest.raises(CommandError, match="cannot be flown in its times"):
        flock.load_scenario(with_time(needed - 0.1))
    flock.load_scenario(with_time(needed))
    exact = fly_to_the_end(flock)
    flock.load_scenario(with_time(2, stretch=True))
    assert (fly(flock, 400) == exact).all()


@pytest.mark.parametrize("keys, words", [
    ({"world": [500, 500]}, "needs a 3-D"),
    ({"show": {"sequence": [{"figure": "ward"}]}}, "did you mean 'word'"),
    ({"show": {"grid_spacing": 2}}, "'show.grid_spacing' of at least"),
    ({"max_turn_rate": 5}, "no 'max_turn_rate'"),
    ({"obstacles": [{**ball([500, 500, 50], 5), "lifetime": 9}]}, "no obstacle can have a"),
    ({"species": [{"name": "a"}, {"name": "b"}]}, "only one species"),
    ({"safety": {"no_fly": [ball([0, 0, 0], 5)]}}, "the pad of drone"),
    ({"figures": [{"name": "word", "text": "HI", "center": [0, 80, 40]}],
      "safety": {"no_fly": [box([-1e3, 40, 0], [1e3, 50, 1e3])]}},
     "the change to 'word' would take"),
])
def test_a_show_that_cannot_be_flown_is_refused(start, keys, words):
    with pytest.raises(CommandError, match=words):
        start().load_scenario(show(**keys))


def test_nothing_comes_between_the_drones_and_their_plan(start):
    flock = start(show())
    flock.step(30)
    for meddle in lambda: flock.act([0], velocities=[[8, 0, 0]]), lambda: flock.spawn():
        with pytest.raises(CommandError, match="plan"):
            meddle()
    flock.set({"weights.cohesion": 9, "color": "#ff0000"}), flock.remove([3])
    assert flock.step() == 31
    flock.set(count=50)
    assert flock.status()["tick"] == 0 and len(flock.snapshot()) == 50


def test_a_show_goes_on_exactly_from_a_save_on_any_processor(flocklab):
    whole = flocklab("run", "light-show", "--steps", 400, "--set", "count=700",
                     "--set", "show.stretch=true")
    flocklab("run", "light-show", "--steps", 250, "--save", "half.save", "--simd", "portable",
             "--set", "count=700", "--set", "show.stretch=true", "--threads", 1)
    resumed = flocklab("run", "--load", "half.save", "--steps", 150)
    assert resumed["state_hash"] == whole["state_hash"]


def test_viewers_see_a_show_in_its_colours_from_the_audiences_side(start):
    view = start("light-show").get()["view"]
    assert (view["camera"], view["color_by"], view["yaw"]) == ("flock", "light", 0)


def test_an_edit_that_restarted_a_show_can_be_undone(start):
    flock = start(show())
    flock.set(count=50), flock.step(40), flock.undo()
    assert len(flock.snapshot()) == 40
