import os
from pathlib import Path

import numpy as np
import pytest

from shapes import agent, assert_clear, ball, box, polygon

MAPS = ["room-32-32-4", "Berlin_1_256"]


def movingai(name):
    """A map of Sturtevant's benchmarks, and its (start, goal, optimum) in cells of 10."""
    folder = Path(os.environ.get("FLOCKD_MAPS", "."))
    if not (folder / f"{name}.map").exists():
        pytest.skip("set FLOCKD_MAPS to a folder with the MovingAI maps and their .scen files")
    table = np.loadtxt(folder / f"{name}-random-1.scen", skiprows=1, usecols=range(4, 9)) * 10
    routes = [(row[:2] + 5, row[2:4] + 5, row[4]) for row in table]
    return {"file": str(folder.resolve() / f"{name}.map"), "cell_size": 10}, routes


def leaving_at(shape):
    return {"goal": "exit", "goals": [{**shape, "name": "exit", "on_arrival": "leave"}]}


def path_length(film):
    return np.linalg.norm(np.diff(film.positions(), axis=0), axis=1).sum()


@pytest.mark.parametrize("name", MAPS)
def test_a_lone_agent_takes_a_nearly_shortest_path(studio, name):
    floor, routes = movingai(name)
    for start, goal, optimum in routes[::len(routes) // 100]:
        film = studio.film({"map": floor, **leaving_at(ball(goal, 5))}, int(optimum) + 50,
                           agents=[agent(*start)])
        assert film.metrics["arrived"] == 1, start
        assert path_length(film) + 3 <= 1.25 * optimum + 20, start


@pytest.mark.parametrize("name", MAPS)
def test_five_hundred_at_once_all_arrive(studio, name):
    floor, routes = movingai(name)
    metrics = studio.metrics({"map": floor, **leaving_at(ball(routes[0][1], 5))}, 3000)
    assert (metrics["arrived"], metrics["count"]) == (500, 0)


def test_everyone_finds_the_way_out_of_a_trap_of_thin_walls(studio):
    trap = polygon([(300, 100), (601, 180), (640, 600), (300, 560), (639, 599), (600, 181)])
    film = studio.film({"boundary_mode": "bounce", "count": 200, "obstacles": [trap],
                        "start": ball((520, 350), 60), **leaving_at(ball((900, 350), 10))}, 600)
    assert film.metrics["arrived"] == 200
    assert_clear(film, [trap])


def test_a_path_goes_through_a_hole_in_3d_and_across_a_seam(studio):
    walls = [box((100, -1, -1), (102, 201, 150)), box((100, -1, 170), (102, 201, 201))]
    scenario = {"world": [600, 200, 200], "count": 50, "start": ball((30, 100, 20), 15),
                "obstacles": walls}
    through = {**scenario, **leaving_at(ball((170, 100, 20), 8)), "boundary_mode": "bounce"}
    assert studio.metrics(through, 250)["arrived"] == 50
    assert studio.metrics({**scenario, **leaving_at(ball((550, 100, 20), 8))}, 70)["arrived"] == 50


def test_the_nearest_goal_by_path_wins_until_the_wall_goes(studio):
    scenario = {"boundary_mode": "bounce", "goal": "well",
                "obstacles": [box((540, 20), (545, 700), name="wall")],
                "goals": [ball((600, 400), 10, name="well"), ball((200, 400), 10, name="well")]}
    assert studio.film(scenario, 200, agents=[agent(500, 400)]).at(200)["x"] < 230
    scenario["timeline"] = [{"tick": 5, "cmd": "remove_obstacle", "name": "wall"}]
    film = studio.film(scenario, 200, agents=[agent(500, 400)])
    assert film.at(200)["x"] > 570
    assert film.metrics["arrived"] == 1


def test_a_goal_that_cannot_be_reached_is_named(studio):
    film = studio.film({"boundary_mode": "bounce", "obstacles": [box((500, 0), (501, 700))],
                        "start": ball((100, 100), 50), **leaving_at(ball((900, 350), 10))}, 1)
    assert "the goal 'exit' cannot be reached by 500" in film.warnings


def test_an_unknown_goal_is_refused(studio):
    assert "did you mean 'exit'" in studio.refusal({**leaving_at(ball((9, 9), 5)), "goal": "exti"})


def test_a_fast_agent_is_counted_once_by_a_thin_exit(studio):
    for on_arrival, count in (("leave", 0), ("stay", 1)):
        line = box((500, 0), (500.1, 700), name="line", on_arrival=on_arrival)
        metrics = studio.metrics({"max_speed": 30, "goal": "line", "goals": [line]}, 100,
                                 agents=[agent(100, 300, 30)])
        assert (metrics["arrived"], metrics["count"]) == (1, count)


def test_waypoints_are_passed_in_order(studio):
    points = [[400, 100], [100, 400], [400, 400]]
    film = studio.film({"waypoints": points, "min_speed": 0}, 500, agents=[agent(100, 100)])
    near = [np.linalg.norm(film.positions() - point, axis=1) < 29 for point in points]
    assert 0 < near[0].argmax() < near[1].argmax() < near[2].argmax()
    assert near[2][-1] and film.metrics["mean_speed"] == 0 and film.metrics["arrived"] == 1


def test_a_source_releases_at_its_rate_until_it_is_spent(studio):
    source = ball((100, 100), 20, rate=0.3, remaining=40)
    counts = studio.series({"count": 0, "sources": [source]}, 200, 50)["count"]
    assert list(counts) == [0, 15, 30, 40, 40]
