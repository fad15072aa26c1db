"""Floor plans in WKT, and worlds whose lowest corner is not 0."""
import json
import math

import numpy as np
import pytest

# An L-shaped room with a pillar, far from 0.
OUTLINE = [(-4, 2), (16, 2), (16, 12), (7, 12), (7, 8), (-4, 8)]
PILLAR = [(1, 4), (3, 4), (3, 6), (1, 6)]


def ring(points, shift=(0, 0)):
    return "(" + ", ".join(f"{x + shift[0]} {y + shift[1]}" for x, y in [*points, points[0]]) + ")"


def rectangle(x0, y0, x1, y1):
    return ring([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])


ROOM = f"POLYGON ({ring(OUTLINE)}, {ring(PILLAR)})"


def people_in(wkt, shift=(0, 0)):
    exit = {"name": "out", "on_arrival": "leave", "shape": "box",
            "min": [15 + shift[0], 11 + shift[1]], "max": [16 + shift[0], 12 + shift[1]]}
    return {"law": "pedestrian", "dt": 0.05, "count": 40, "floor_plan": {"wkt": wkt},
            "goal": "out", "goals": [exit]}


def inside(rows, x0, y0, x1, y1):
    return (rows["x"] > x0) & (rows["x"] < x1) & (rows["y"] > y0) & (rows["y"] < y1)


def test_people_stay_in_the_walkable_area_and_leave(studio):
    film = studio.film(people_in(ROOM), 1200, 2)
    assert film.metrics["arrived"] == 40 and film.warnings == ""
    assert inside(film.rows, -4, 2, 16, 12).all() and film.rows["x"].min() < -2
    assert not inside(film.rows, 1, 4, 3, 6).any() and not inside(film.rows, -4, 8, 7, 12).any()


def test_a_plan_in_survey_coordinates_gives_the_same_run(studio):
    shift = (374_000, 5_680_000)
    far = f"POLYGON ({ring(OUTLINE, shift)}, {ring(PILLAR, shift)})"
    here, there = studio.film(people_in(ROOM), 50, 50), studio.film(people_in(far, shift), 50, 50)
    assert here.report["state_hash"] == there.report["state_hash"]
    assert there.positions() - shift == pytest.approx(here.positions(), abs=1e-7)
    assert np.subtract(there.metrics["centroid"], shift) == pytest.approx(here.metrics["centroid"])


def test_parts_that_touch_or_overlap_are_one_area_and_an_island_is_free(studio):
    parts = [f"POLYGON ({rectangle(0, 0, 20, 20)}, {rectangle(4, 4, 16, 16)})",
             f"POLYGON ({rectangle(8, 8, 12, 12)})", f"POLYGON ({rectangle(20, 0, 25, 5)})",
             f"POLYGON ({rectangle(22, 3, 30, 8)})"]
    rows = studio.state({"floor_plan": {"wkt": "\n".join(parts)}, "count": 3000}, 0)
    assert inside(rows, 8, 8, 12, 12).sum() == inside(rows, 4, 4, 16, 16).sum() > 0
    assert inside(rows, 25, 5, 30, 8).any() and not inside(rows, 20, 8, 30, 20).any()


def test_many_islands_are_all_free_and_the_rest_is_wall(studio):
    def side(column, row):
        return 0.5 + (7 * column + 3 * row) % 10 / 8
    islands = [f"({rectangle(2 * i, 2 * j, 2 * i + side(i, j), 2 * j + side(i, j))})"
               for i in range(30) for j in range(30)]
    plan = {"wkt": f"MULTIPOLYGON ({', '.join(islands)})"}
    rows = studio.state({"floor_plan": plan, "count": 60_000}, 0)
    columns, lines = rows["x"] // 2, rows["y"] // 2
    assert (np.maximum(rows["x"] % 2, rows["y"] % 2) < side(columns, lines) + 1e-4).all()
    assert len(set(zip(columns, lines))) == len(islands)


def test_a_round_wall_of_many_points_is_whole(studio):
    def circle(radius):
        return ring([(round(radius * math.cos(i * math.tau / 900), 6),
                      round(radius * math.sin(i * math.tau / 900), 6)) for i in range(900)])
    plan = {"floor_plan": {"wkt": f"POLYGON ({circle(300)}, {circle(150)})"}, "count": 300}
    radii = np.linalg.norm(studio.film(plan, 100).positions(), axis=1)
    assert 149.99 < radii.min() < 160 and 290 < radii.max() < 300.01


@pytest.mark.parametrize("text", [
    "\ufeff" + ROOM.replace(", ", ",\r\n") + "\r\n", ROOM.lower(), f'"{ROOM}"',
    "SRID=25832;" + ROOM, f"GEOMETRYCOLLECTION ({ROOM})",
    f"MULTIPOLYGON (({ring(OUTLINE[::-1])}, {ring(PILLAR)}))",
    "POLYGON Z " + ROOM[8:].replace(",", " 3,").replace(") 3,", "),").replace(")", " 3)", 2)])
def test_a_file_as_programs_save_it_gives_the_same_run(studio, text):
    (studio.folder / "room.wkt").write_bytes(text.encode())
    saved = studio.film({**people_in(ROOM), "floor_plan": {"file": "room.wkt"}}, 20, 20)
    assert saved.report["state_hash"] == studio.film(people_in(ROOM), 20, 20).report["state_hash"]


@pytest.mark.parametrize("text, words", [
    ("", "is empty"), ("POLYGON EMPTY\n" + ROOM, "is empty"), (ROOM[:-1], "last bracket"),
    (ROOM + "\nroom 2", "line 2, at 'room 2'"), ("LINESTRING (0 0, 1 1)", "polygons alone"),
    ("POLYGON ((0 0, 4 0, 4 4, 0 4))", "closed"), ("POLYGON ((0 0, 4 x, 4 4, 0 0))", "'x'"),
    ("POLYGON ((0 0, 4 0 4 4, 0 4, 0 0))", "at '4 0 4 4"),
    ("POLYGON ((0,5 0, 4 0, 4 4, 0,5 0))", "a point in decimals"),
    ("POLYGON ((0 0, 4 4, 4 0, 0 4, 0 0))", "at [2, 2]: its edges cross"),
    (f"POLYGON ({rectangle(0, 0, 4, 4)}, {rectangle(5, 5, 6, 6)})", "Hole lies outside"),
    ("POLYGON ((0 0, 1e300 0, 4 4, 0 0))", "out of range"),
    ("POLYGON ((0 0, nan 0, 4 4, 0 0))", "out of range"),
    ("GEOMETRYCOLLECTION (" * 100_000, "nested too deeply"),
    ("POLYGON ((" + "1 2, " * 100_001 + "1 2))", "at most 100000 points"),
    ("".join(f"POLYGON ({rectangle(0, i, 400, i + 0.5)}) POLYGON ({rectangle(i, 0, i + 0.5, 400)})"
             for i in range(400)), "edges cross at over"),
    ("\0".join(ROOM), "UTF-8")], ids=lambda value: repr(value[:24]))
def test_a_bad_plan_is_refused_with_its_file_and_the_cause(studio, text, words):
    (studio.folder / "room.wkt").write_text(text)
    message = studio.refusal({"floor_plan": {"file": "room.wkt"}})
    assert "room.wkt: " in message and words in message


@pytest.mark.parametrize("keys, words", [
    ({"world": [5, 5]}, "makes the world [20.0,10.0]"), ({"origin": [0, 0]}, "[-4.0,2.0]"),
    ({"map": {"rows": ["."]}}, "not both"), ({"home": [17, 5]}, "from [-4.0,2.0] to [16.0,12.0]")])
def test_keys_that_disagree_with_the_plan_are_refused(studio, keys, words):
    assert words in studio.refusal({**people_in(ROOM), **keys})


def test_an_origin_moves_every_position_and_no_direction(studio):
    def scenario(x, y, z):
        def ball(radius):
            return {"shape": "sphere", "center": [x + 100, y + 90, z + 80], "radius": radius}
        return {"world": [300, 200, 160], "origin": [x, y, z], "count": 30, "start": ball(60),
                "home": [x + 9, y + 8, z + 7], "waypoints": [[x + 150, y + 60, z + 60]],
                "direction": [1, 0, 0], "obstacles": [ball(10)], "safety": {"geofence": ball(75)},
                "attractors": [{"position": [x + 50, y + 50, z + 50]}],
                "timeline": [{"tick": 3, "cmd": "add_food", "food": {}},
                             {"tick": 4, "cmd": "spawn", "position": [x + 60, y + 90, z + 80]}]}
    plain, moved = studio.film(scenario(0, 0, 0), 30, 30), studio.film(scenario(-64, 32, 8), 30, 30)
    assert moved.report["state_hash"] == plain.report["state_hash"] and moved.warnings == ""
    assert moved.positions() == pytest.approx(plain.positions() + [-64, 32, 8], abs=1e-6)


@pytest.mark.parametrize("origin", [[-0.1, 1 / 3], [374_123.45, 5_680_987.65]])
def test_states_and_saves_go_on_exactly_from_any_origin(studio, origin):
    def report(steps, *words):
        return json.loads(studio.succeed(scenario, steps, *words).stdout)
    scenario = {"world": [70.7, 50.3], "origin": origin, "count": 200, "boundary_mode": "bounce",
                "obstacles": [{"shape": "circle", "radius": 9.1,
                               "center": [origin[0] + 30.3, origin[1] + 20.7]}]}
    report(20, "--out", "half.csv", "--save", "half.save")
    whole = report(40)["state_hash"]
    assert report(20, "--init", "half.csv", "--start-tick", 20)["state_hash"] == whole
    assert report(20, "--load", "half.save")["state_hash"] == whole
    outside = [{"x": origin[0] - 1, "y": origin[1], "vx": 0, "vy": 0}]
    assert f"must be from {origin[0]} to" in studio.refusal(scenario, agents=outside)
