"""The commands behind the viewer's drawing tools, and opening a scenario file."""
import json

import pytest

FLOOR = {"world": [12, 8], "boundary_mode": "bounce", "law": "pedestrian", "count": 0}


def box(x, y, width, height):
    return {"shape": "box", "min": [x, y], "max": [x + width, y + height]}


def cut(daemon, start, end):
    return daemon("cut_walls", **{"from": start, "to": end})


def area_of(shape):
    if shape["shape"] == "box":
        return (shape["max"][0] - shape["min"][0]) * (shape["max"][1] - shape["min"][1])
    points = shape["points"]
    return abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(points, points[1:] + points[:1]))) / 2


def test_people_leave_a_drawn_room_only_once_it_has_a_door(site, start_daemon):
    daemon = start_daemon(FLOOR, "--paused")
    daemon("add_wall", points=[[1, 1], [7, 1], [8, 4], [7, 7], [1, 7], [1, 1]], thickness=0.2)
    daemon("add_group", region=box(2, 2, 4, 2), count=8)
    daemon("add_group", region=box(2, 4, 4, 2), count=5)
    assert "cannot be reached by 13" in daemon("add_exit", region=box(11, 0, 1, 8))["warnings"][0]
    assert "warnings" not in cut(daemon, [7, 3.4], [9, 4.6])
    gauge = daemon("add_gauge", gauge={"line": [[10, 0], [10, 8]]})["name"]
    daemon("step", n=600)
    assert daemon("metrics")["metrics"][f"gauges.{gauge}.crossed"] == 13
    report = site.run("flocklab", "run", daemon("get")["given"], "--steps", 600)
    assert (report["count"], report["metrics"]["arrived"]) == (0, 13)


@pytest.mark.parametrize("obstacle, start, end, pieces, area", [
    (box(1, 1, 8, 0.2), [3, 0], [4, 2], 2, 1.4),
    (box(1, 1, 4, 4), [2, 2], [3, 3], 4, 15),
    (box(1, 1, 1, 1), [0, 0], [3, 3], 0, 0),
    ({"shape": "polygon", "points": [[1, 1], [7, 1], [1, 7]]}, [2, 2], [3, 3], 2, 17),
    ({"shape": "polygon",
      "points": [[1, 1], [5, 1], [5, 5], [4, 5], [4, 2], [2, 2], [2, 5], [1, 5]]},
     [0, 3], [6, 4], 3, 8),
    ({"shape": "circle", "center": [4, 4], "radius": 2}, [4, 0], [8, 8], 1, 6.28)])
def test_a_cut_takes_only_its_box(start_daemon, obstacle, start, end, pieces, area):
    daemon = start_daemon({**FLOOR, "obstacles": [obstacle]}, "--paused")
    cut(daemon, start, end)
    left = daemon("get")["given"].get("obstacles", [])
    assert (len(left), sum(map(area_of, left))) == (pieces, pytest.approx(area, rel=0.003))
    assert daemon.refusal("cut_walls", **{"from": start, "to": end})["code"] == "no_wall"


@pytest.mark.parametrize("walls", [
    {"map": {"cell_size": 1, "rows": ["..@..", "..@..", "..@.."]}},
    {"floor_plan": {
        "wkt": "MULTIPOLYGON (((0 0, 2 0, 2 3, 0 3, 0 0)), ((3 0, 5 0, 5 3, 3 3, 3 0)))"}}])
def test_a_map_or_floor_plan_is_cut_without_a_restart(start_daemon, walls):
    daemon = start_daemon({**walls, "law": "pedestrian", "count": 3, "start": box(0, 0, 2, 3)},
                          "--paused", "--run-dir", "run")
    daemon("add_exit", region=box(4, 0, 1, 3))
    closed = daemon("get")["given"]
    daemon("step", n=5)
    assert cut(daemon, [2, -1], [3, 2])["tick"] == 5
    daemon.stop()
    daemon = start_daemon("--resume", "--run-dir", "run")
    daemon("step", n=300)
    assert daemon("status")["count"] == 0
    daemon("undo")
    assert daemon("get")["given"] == closed


def test_flockctl_loads_a_scenario_file_with_the_files_that_it_names(site, daemon):
    (site.folder / "plans").mkdir()
    (site.folder / "plans/hall.wkt").write_text(
        "\ufeffPOLYGON ((0 0, 30 0, 30 20, 0 20, 0 0))", encoding="utf-8")
    (site.folder / "plans/hall.json").write_text(
        "// a hall\n" + json.dumps({"count": 7, "floor_plan": {"file": "hall.wkt"}}))
    daemon.ctl("load_scenario", "plans/hall.json")
    assert (daemon("status")["count"], daemon("get")["scenario"]["world"]) == (7, [30, 20])
    (site.folder / "plans/hall.wkt").unlink()
    refused = site.attempt("flockctl", "load_scenario", "plans/hall.json")
    assert refused.returncode == 2 and "hall.wkt" in refused.stderr
    daemon.ctl("load_scenario", "vicsek")


def test_the_view_changes_no_result_and_get_gives_each_species_its_own(start_daemon):
    daemon = start_daemon({"species": [{"name": "a"}, {"name": "b"}], "count": 9}, "--paused")
    daemon("step", n=5)
    plain = daemon.hash()
    daemon("set", values={"view.shape": "fish", "species.b.view.shape": "boat", "view.zoom": 2})
    daemon("reset")
    daemon("step", n=5)
    scenario = daemon("get")["scenario"]
    assert [species["view"]["shape"] for species in scenario["species"]] == ["fish", "boat"]
    assert (daemon.hash(), scenario["view"]["zoom"]) == (plain, 2)
    for key, value, hint in [("view.sliders", ["nois"], "noise"),
                             ("view.plots", ["mill"], "metric"),
                             ("view.ranges", {"noise": [2, 1]}, "higher")]:
        assert hint in daemon.refusal("set", values={key: value})["message"]


def test_each_shipped_and_blank_view_names_what_its_scenario_has(daemon):
    description = daemon("describe")
    loads = [{"name": entry["name"]} for entry in description["scenarios"]]
    for load in loads + [{"scenario": blank["scenario"]} for blank in description["blank_worlds"]]:
        daemon("load_scenario", **load)
        scenario = daemon("get")["scenario"]
        view = scenario["view"]
        scenario["species"] = {species["name"]: species for species in scenario["species"]}
        for key in [*(view["sliders"] or []), *(view["ranges"] or [])]:
            owner = scenario
            for part in key.split("."):
                owner = owner[part]
        if any("." in plot for plot in view["plots"] or []):
            assert set(view["plots"]) <= set(daemon("metrics")["metrics"]), load
