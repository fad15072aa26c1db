"""Reads the exports back as their own programs would, and checks them with code of its own."""
import io
import json
import zipfile

import numpy as np
import pytest
from flights import ball, box, closest_approach, contains, fly
from numpy.polynomial import polynomial

ROOM = {"world": [8, 8, 3], "origin": [-4, -4, 0], "boundary_mode": "bounce", "count": 10,
        "dt": 0.05, "max_speed": 1, "sensing": {"max_acceleration": 1},
        "safety": {"min_distance": 0.4, "max_climb_rate": 0.5,
                   "geofence": box([-3, -3, 0], [3, 3, 2.8])}}
RING = [[np.cos(turn), np.sin(turn)] for turn in np.arange(10) * np.pi / 5]
FIGURES = [{"name": "ring", "points": RING, "center": [0, 0, 1.6], "height": 2},
           {"name": "line", "points": [[x / 1.6, 2, 1] for x in np.arange(10) - 4.5]},
           {"name": "flat", "points": RING, "center": [0, -0.5, 2], "width": 4, "tilt": 90}]
FLIGHTS = {
    "show": {**ROOM, "figures": FIGURES, "show": {"sequence": [
        {"figure": name, "time": 10, "hold": 3} for name in ("ring", "line", "flat")]}},
    "formations": {**ROOM, "figures": FIGURES, "formation": "ring", "start_speed": 0,
                   "timeline": [{"tick": 300 * i + 300, "cmd": "set", "values": {"formation": name}}
                                for i, name in enumerate(["line", "flat", "ring"])]},
    "circuit": {**ROOM, "min_speed": 0, "max_speed": 0.7, "perception_radius": 1.5,
                "max_force": 0.2, "steering_force": 0.5, "loop_waypoints": True,
                "waypoints": [[-2, -2, 1], [2, -2, 2], [2, 2, 1], [-2, 2, 2]],
                "safety": {**ROOM["safety"], "no_fly": [ball([0, -2, 1.5], 0.5)]}},
}


@pytest.fixture
def export(flocklab, tmp_path):
    def run(scenario, to, out, *words):
        (tmp_path / "flight.json").write_text(json.dumps(scenario))
        return flocklab("export", "flight.json", "--to", to, "--out", out, *words)
    return run


def read_skybrush(path):
    """Rows by time and drone."""
    with zipfile.ZipFile(path) as archive:
        texts = [archive.read(name).decode("ascii") for name in sorted(archive.namelist())]
        assert all(name.endswith(".csv") and "/" not in name for name in archive.namelist())
    assert all(text.startswith("Time [msec],x [m],y [m],z [m],Red,Green,Blue\n") for text in texts)
    return np.stack([np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1) for text in texts], 1)


def read_crazyswarm(path, times):
    """The position, velocity and acceleration at each time."""
    rows = np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)
    assert rows.shape[1] == 33 and len(rows) <= 31 and not rows[:, 25:].any()
    assert rows[:, 0].sum() == pytest.approx(times[-1])
    starts = np.cumsum(rows[:, 0]) - rows[:, 0]
    pieces = np.searchsorted(starts, times, side="right") - 1
    terms = rows[pieces, 1:25].reshape(-1, 3, 8).transpose(2, 0, 1)
    since = (times - starts[pieces])[:, None]
    return [polynomial.polyval(since, polynomial.polyder(terms, order), tensor=False)
            for order in range(3)]


def worst_of(points, velocities, accelerations):
    parts = np.array_split(np.arange(len(points) - 1),
                           len(points) * points.shape[1] ** 2 // 10**6 + 1)
    return {"distance": min(closest_approach(points[part[0]:part[-1] + 2]) for part in parts),
            "speed": np.linalg.norm(velocities, axis=-1).max(),
            "climb_rate": abs(velocities[..., 2]).max(),
            "acceleration": np.linalg.norm(accelerations, axis=-1).max()}


def worst_of_rows(rows):
    period, points = rows[1, 0, 0] / 1000, rows[..., 1:4]
    return worst_of(points, np.diff(points, axis=0) / period, np.diff(points, 2, 0) / period**2)


def assert_keeps(worst, report, distance, **most):
    assert worst["distance"] >= distance
    assert all(worst[name] <= limit for name, limit in most.items()), worst
    assert {name: report["worst"][name]["value"] for name in worst} == pytest.approx(worst, 1e-2)


def assert_keeps_to_the_room(worst, report, points, scenario):
    assert_keeps(worst, report, 0.4, speed=scenario["max_speed"], climb_rate=0.5, acceleration=1)
    assert contains(ROOM["safety"]["geofence"], points.round(5)).all()
    assert not any(contains(zone, points).any() for zone in scenario["safety"].get("no_fly", []))


def test_the_light_show_is_within_skybrushs_limits(flocklab, start, tmp_path):
    report = flocklab("export", "light-show", "--to", "skybrush", "--out", "show.zip",
                      "--set", "count=100")
    rows = read_skybrush(tmp_path / "show.zip")
    assert (rows[:, :, 0].T == np.arange(len(rows)) * 250).all() and rows.shape[1] == 100
    assert_keeps(worst_of_rows(rows), report, 3, speed=8, climb_rate=3, acceleration=4)
    assert report["within_default_limits"] and not rows[[0, -1], :, 3].any()
    word = report["show"][1]
    holding = rows[round(4 * (word["start"] + word["time"]))]
    assert (holding[:, 4:] == [0xf0, 0xe4, 0x42]).all()
    flock = start("light-show", {"count": 100})
    flock.step(400)
    assert rows[80, :, 1:4] == pytest.approx(flock.snapshot().positions(), abs=2e-6)


@pytest.mark.parametrize("dt", [0.05, 0.1, 0.5])
@pytest.mark.parametrize("flight", FLIGHTS)
def test_any_safe_flight_goes_to_skybrush(export, tmp_path, flight, dt):
    report = export({**FLIGHTS[flight], "dt": dt}, "skybrush", "a.zip", "--steps", round(60 / dt))
    rows = read_skybrush(tmp_path / "a.zip")
    assert rows[-1, 0, 0] == 60_000 and not report["within_default_limits"]
    between = (rows[1:, :, 1:4] + rows[:-1, :, 1:4]) / 2
    assert_keeps_to_the_room(worst_of_rows(rows), report, between, FLIGHTS[flight])


@pytest.mark.parametrize("flight", FLIGHTS)
def test_a_minute_of_ten_drones_fits_a_crazyflie(export, start, tmp_path, flight):
    report = export(FLIGHTS[flight], "crazyswarm", "curves", "--steps", 1200)
    assert isinstance(report, dict), report
    files = sorted((tmp_path / "curves").iterdir())
    motion = np.stack([read_crazyswarm(file, np.linspace(0, 60, 18001)) for file in files], 2)
    assert_keeps_to_the_room(worst_of(*motion), report, motion[0], FLIGHTS[flight])
    flown = fly(start(FLIGHTS[flight]), 1200)
    assert len(files) == 10 and np.linalg.norm(motion[0, ::15] - flown, axis=-1).max() <= 0.05


@pytest.mark.parametrize("to, scenario, words, message", [
    ("skybrush", {**FLIGHTS["circuit"], "safety": {}}, [], r"limit 3       BROKEN"),
    ("crazyswarm", FLIGHTS["circuit"], ["--pieces", 2], "limit 0.05    BROKEN"),
    ("skybrush", {**FLIGHTS["show"], "safety": {"min_distance": 0.7}}, [], "cannot have points"),
    ("crazyswarm", {**ROOM, "timeline": [{"tick": 9, "cmd": "spawn"}]}, [], "added or removed"),
    ("skybrush", {**ROOM, "timeline": [{"tick": 9, "cmd": "set", "values": {"safety.no_fly": [
        ball([0, 0, 2.95], 0.04)]}}]}, [], "the 'safety' keys change"),
    ("skybrush", {"count": 2}, [], "give the drones an --altitude"),
    ("skybrush", FLIGHTS["show"], ["--rate", 3], "whole number of milliseconds"),
])
def test_nothing_is_written_of_a_flight_that_cannot_be_flown(export, tmp_path, to, scenario, words,
                                                             message):
    assert message in export(scenario, to, "out.zip", "--steps", 600, *words)
    assert [file.name for file in tmp_path.iterdir()] == ["flight.json"]


def test_a_flat_flock_flies_at_an_altitude_in_the_colour_of_its_species(export, tmp_path):
    export({"count": 5, "boundary_mode": "bounce", "color": "#102030",
            "safety": {"min_distance": 4}, "sensing": {"max_acceleration": 1}},
           "skybrush", "a.zip", "--steps", 9, "--altitude", 30)
    assert (read_skybrush(tmp_path / "a.zip")[..., 3:] == [30, 16, 32, 48]).all()


def test_only_an_earlier_export_is_replaced(export, tmp_path):
    assert export({**FLIGHTS["show"], "count": 12}, "crazyswarm", "curves")["drones"] == 12
    export(FLIGHTS["show"], "crazyswarm", "curves")
    assert len(list((tmp_path / "curves").iterdir())) == 10
    (tmp_path / "curves/notes.txt").write_text("mine")
    assert "must be a new folder" in export(FLIGHTS["show"], "crazyswarm", "curves")
