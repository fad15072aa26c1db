import numpy as np
import pytest

from shapes import agent, ball

HUNT = {"species": [{"name": "fish", "max_speed": 0},
                    {"name": "shark", "chases": ["fish"], "catch_radius": 10}]}


def test_a_predator_goes_for_the_nearest_that_it_sees(studio):
    agents = [agent(500, 350, 3, species="shark"), agent(530, 380, species="fish"),
              agent(490, 335, species="fish")]
    assert studio.film(HUNT, 1, agents=agents).at(1, "shark")["vy"] < 0
    assert studio.film(HUNT, 1, agents=agents, keys={"fov": 180}).at(1, "shark")["vy"] > 0


def test_of_two_predators_the_nearer_gets_the_prey(studio):
    agents = [agent(492, 350, species="shark", energy=0.5), agent(505, 350, species="shark",
              energy=0.5), agent(500, 350, species="fish", energy=1)]
    sharks = studio.state({**HUNT, "energy_use": 1e-6}, 1, agents=agents)
    assert sharks["energy"] == pytest.approx([0.5, 0.75], abs=1e-3)


@pytest.mark.parametrize("world", [[800, 600], [300, 300, 300]])
def test_prey_that_flee_lose_fewer(studio, world):
    def caught(flees):
        return studio.metrics({"world": world, "species": [
            {"name": "fish", "flees": flees},
            {"name": "shark", "count": 3, "chases": ["fish"], "max_speed": 3.3}]}, 600)["caught"]
    assert caught(["shark"]) < 0.7 * caught([])


def test_an_attractor_fades_with_distance_and_can_repel(studio):
    def pulls(strength):
        attractor = {"position": [500, 350], "radius": 300, "strength": strength}
        agents = [agent(x, 350) for x in (425, 275, 100)]
        return studio.state({"attractors": [attractor], "min_speed": 0}, 1, agents=agents)["vx"]
    assert pulls(1) == pytest.approx([0.225, 0.075, 0], abs=1e-5)
    assert pulls(-1) == pytest.approx(-pulls(1))


def test_agents_stay_near_home(studio):
    film = studio.film({"world": [2000, 2000, 2000], "count": 50, "home": [900, 900, 900],
                        "start": ball((900, 900, 900), 50)}, 1000, 100)
    assert np.linalg.norm(film.positions() - 900, axis=1).max() < 500


def test_moving_tires_and_food_restores_until_it_is_eaten(studio):
    scenario = {"world": [9000, 700], "energy_use": 0.002, "food_energy": 0.3, "catch_radius": 20}

    def after(*food):
        return studio.state({**scenario, "food": food}, 280, agents=[agent(100, 350, 3)])[0]
    assert (after()["energy"], after()["vx"]) == (0, 1.5)
    meal = {"position": [620, 350], "amount": 2}
    assert 0 < after(meal)["energy"] < 0.6 < after({**meal, "amount": 9})["energy"]
    assert after({**meal, "lifetime": 9})["energy"] == 0


def test_tired_agents_cohere_less(studio):
    agents = [agent(100, 100, energy=1), agent(140, 100, energy=0)]
    film = studio.film({"energy_use": 1e-9, "min_speed": 0}, 1, agents=agents)
    assert film.at(1)["vx"] == pytest.approx([0.05, -0.025])


def test_a_species_ignores_those_that_it_does_not_mind(studio):
    scenario = {"species": [{"name": "aloof", "keeps_clear_of": []}, {"name": "shy"}]}
    agents = [agent(100, 100, 3, species="aloof"), agent(100, 105, 3, species="shy")]
    aloof, shy = studio.film(scenario, 1, agents=agents).at(1)["vy"]
    assert aloof == 0 < shy


def test_the_timeline_issues_commands_when_they_are_due(studio):
    counts = studio.series({"count": 0, "timeline": [
        {"tick": 0, "cmd": "spawn", "count": 100}, {"every": 2, "until": 4, "cmd": "spawn"},
        {"tick": 6, "cmd": "set", "values": {"count": 7}}]}, 7)["count"]
    assert list(counts) == [100, 100, 101, 101, 102, 102, 7, 7]


@pytest.mark.parametrize("scenario, cause", [
    ({"wieghts": {}}, "did you mean 'weights'"),
    ({"weights": {"cohesoin": 1}}, "did you mean 'weights.cohesion'"),
    ({"count": "many"}, "'count' must be a whole number"),
    ({"count": 2e9}, "not enough memory"),
    ({"perception_radius": -1}, "'perception_radius' must be a number from 0"),
    ({"max_speed": float("nan")}, "broken JSON"),
    ({"min_speed": 4}, "must not be above 'max_speed'"),
    ({"species": [{"name": "a", "chases": ["b"]}]}, "species.a.chases: no species 'b'"),
    ({"species": [{"name": "a"}, {"name": "a"}]}, "two species"),
    ({"species": [{"name": "a", "dt": 2}]}, "top level"),
    ({"law": "pedestrian", "world": [9, 9, 9]}, "2-D"),
    ({"timeline": [{"cmd": "spawn"}]}, "timeline[0]"),
    ({"timeline": [{"tick": 5, "cmd": "get"}]}, "does not change the world"),
    ({"timeline": [{"tick": 0, "cmd": "reset"}]}, "never end"),
])
def test_a_bad_scenario_is_refused_with_its_cause(studio, scenario, cause):
    assert cause in studio.refusal(scenario)
