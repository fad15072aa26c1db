"""The shipped scenarios of cars, bicycles and ships show what their descriptions say."""
import csv
import subprocess

import numpy as np
import pytest


def frames(film):
    return np.split(film.rows, np.flatnonzero(np.diff(film.rows["tick"])) + 1)


def overlaps(film, rows, half_sizes):
    """The pairs of boxes, with these half lengths along x and y, that overlap."""
    places = film.positions(rows)
    halves = np.broadcast_to(half_sizes, places.shape)
    touching = (abs(places[:, None] - places) < halves[:, None] + halves).all(2)
    return np.triu(touching, 1).sum()


@pytest.mark.parametrize("road, ramp, jams", [(900, 480, False), (1500, 900, True)])
def test_merge_lets_cars_join_with_no_collision(studio, road, ramp, jams):
    film = studio.film("merge", 8000, 4,
                       keys={"variables.road_flow": road, "variables.ramp_flow": ramp})
    assert sum(overlaps(film, rows, [2.25, 0.9]) for rows in frames(film)) == 0
    from_ramp = set(film.rows["id"][film.rows["y"] < 10])
    through = set(film.rows["id"][film.rows["x"] > 380])
    assert len(through & from_ramp) > 40 and len(through - from_ramp) > 40
    assert (np.linalg.norm(film.velocities(), axis=1).min() < 5) == jams
    before, after = film.moves()
    in_view = before["x"] > 6
    assert ((before["vx"] - after["vx"])[in_view] / 0.2).max() < (8.1 if jams else 3)


def test_bicycles_take_turns_at_the_crossing_and_never_touch(studio):
    film = studio.film("bicycles", 6000, 4)
    northbound = film.rows["id"][film.rows["y"] < -10]
    for rows in frames(film):
        north = np.isin(rows["id"], northbound)
        assert overlaps(film, rows, np.where(north[:, None], [0.3, 0.9], [0.9, 0.3])) == 0
        assert len(set(north[(abs(film.positions(rows)) < 2).all(1)])) <= 1
    assert (np.linalg.norm(film.velocities(), axis=1) < 0.1).mean() > 0.05
    assert film.metrics["goals.east.arrived"] > 100 and film.metrics["goals.north.arrived"] > 100


def test_a_sweep_of_the_signal_period_gives_delay_and_flow(bin_dir, tmp_path):
    flow = "(gauges.east.flow + gauges.north.flow)"
    command = [bin_dir / "flocklab", *"sweep bicycles --steps 14400 --average 9600".split(),
               "--vary=variables.period=12,30,120", "--out=signals.csv"]
    subprocess.run([*command, f"--derive=flow=3600 * {flow}",
                    f"--derive=delay=count / {flow} - 77.5 / 4.5"],
                   cwd=tmp_path, check=True, capture_output=True)
    short, middle, long = ({key: float(row[key]) for key in ("delay", "flow")} for row in
                           csv.DictReader((tmp_path / "signals.csv").read_text().splitlines()))
    assert short["flow"] < 2400 and middle["flow"] == pytest.approx(3000, rel=0.03)
    assert 5 < middle["delay"] < min(short["delay"], long["delay"]) - 5
    for text, cause in ("count=1", "is taken"), ("late=cuont", "did you mean 'count'"):
        refused = subprocess.run([*command, "--derive", text], cwd=tmp_path, capture_output=True)
        assert refused.returncode == 2 and cause in refused.stderr.decode()


def test_fleet_keeps_its_slow_ships_inside_a_screen_of_escorts(studio):
    film = studio.film("fleet", 3500, 20)
    for tick in range(200, 3501, 20):
        slow, escorts = (film.positions(film.at(tick, name)) @ [1, 1j]
                         for name in ("freighter", "escort"))
        bearings = np.sort(np.angle(escorts - slow[:, None]), axis=1)
        widest_opening = np.diff(bearings, append=bearings[:, :1] + 2 * np.pi).max()
        assert widest_opening < np.pi, tick
