"""Each key, tool and control of the real window, seen from the daemon."""
import json

import numpy as np
import pytest

from daemon_driver import wait_for
from viewer_driver import STAGE_BOTTOM, TOOLS, ZOOM, button_of, pixel_of

HERE, THERE = [300, 200], [700, 500]

# In the side panel, for a scenario with one species and no description.
SCENARIO_LIST, FIRST_SLIDER_Y, ROW_HEIGHT = (1090, 56), 105, 25
SLIDER_LEFT, SLIDER_MIDDLE, SLIDER_RIGHT = 1128, 1195, 1261


def near(place):
    return pytest.approx(place, abs=2)


def use(screen, tool):
    screen.press(TOOLS.index(tool) + 1)


def scenario(daemon):
    return daemon("get")["scenario"]


def the_only(daemon, things):
    thing, = wait_for(lambda: scenario(daemon).get(things), things)
    return thing


def find_slider(daemon, screen, name):
    """Waits until a main key's slider is shown, and gives the key and the slider's height."""
    keys = [key for key in daemon("describe")["keys"] if key["main"] and key["per_species"]
            and "reynolds" in (key.get("laws") or ["reynolds"])]
    row = [key["name"] for key in keys].index(name)
    wait_for(lambda: screen.around((SLIDER_MIDDLE, FIRST_SLIDER_Y), 10).max() > 150, "sliders")
    return keys[row], FIRST_SLIDER_Y + row * ROW_HEIGHT


@pytest.fixture
def empty(start_daemon):
    return start_daemon({"count": 0}, "--paused")


def test_keys_pause_step_and_restart(daemon, screen):
    screen.open().press("period")
    screen.await_title("tick 1")
    screen.press("space")
    screen.await_title("running")
    screen.press("space")
    screen.await_title("paused")
    screen.press("shift+r")
    screen.await_title("tick 0")
    assert scenario(daemon)["seed"] == 1
    screen.press("r")
    wait_for(lambda: scenario(daemon)["seed"] != 1)


def test_a_slider_sets_its_key_and_shows_what_a_script_sets(daemon, screen):
    key, y = find_slider(daemon, screen.open(), "weights.cohesion")
    middle = (SLIDER_MIDDLE, y)

    def cohesion():
        return scenario(daemon)["species"][0]["weights"]["cohesion"]

    screen.drag((SLIDER_LEFT, y), middle)
    wait_for(lambda: cohesion() == pytest.approx(np.mean(key["slider"]), rel=0.03))
    screen.click(middle, button=3)
    wait_for(lambda: cohesion() == 1, "the default")

    def knob_is_at_the_end():
        return screen.around((SLIDER_RIGHT, y + 9), 0)[0, 0, 2] > 140

    assert not knob_is_at_the_end()
    daemon("set", values={"weights.cohesion": key["slider"][1]})
    wait_for(knob_is_at_the_end)


def test_a_scenario_is_picked_from_the_list_and_saved(site, daemon, screen):
    first = daemon("describe")["scenarios"][0]
    find_slider(daemon, screen.open(), "count")
    screen.click(SCENARIO_LIST)
    screen.click((SCENARIO_LIST[0], SCENARIO_LIST[1] + 27))
    wait_for(lambda: scenario(daemon).get("description") == first["description"])
    count = daemon("status")["count"]
    screen.await_title(f"{count:,} agents")

    screen.press("s")
    wait_for(lambda: "saved flock-001.json" in screen.log())
    assert json.loads((site.folder / "flock-001.json").read_text()) == daemon("get")["given"]
    assert site.run("flocklab", "run", "flock-001.json", "--steps", 0)["count"] == count


def test_an_obstacle_is_added_dragged_and_erased(empty, screen):
    screen.open()
    ground = screen.around(pixel_of(HERE), 0)
    screen.click(pixel_of(HERE), button=3)
    assert the_only(empty, "obstacles")["center"] == near(HERE)
    wait_for(lambda: (screen.around(pixel_of(HERE), 0) > ground + 20).all(), "it to be drawn")

    screen.click(button_of("obstacle"))
    screen.drag(pixel_of(HERE), pixel_of(THERE))
    wait_for(lambda: the_only(empty, "obstacles")["center"] == near(THERE))
    wait_for(lambda: (screen.around(pixel_of(THERE), 0) > ground + 20).all(), "it to be drawn")
    use(screen, "erase")
    screen.click(pixel_of(THERE))
    wait_for(lambda: not scenario(empty).get("obstacles"))

    use(screen, "obstacle")
    screen.do("keydown", "shift")
    screen.drag(pixel_of(HERE), pixel_of((HERE[0] + 90, HERE[1])))
    assert the_only(empty, "obstacles")["radius"] == near(90)


def test_the_eraser_takes_only_the_agents_under_it(empty, screen):
    empty("spawn", count=1, position=HERE)
    kept, = empty("spawn", count=1, position=THERE)["ids"]
    use(screen.open(), "erase")
    screen.click(pixel_of(HERE))
    screen.await_title("1 agent")
    assert empty("inspect", agent_id=kept)["position"] == near(THERE)


def test_food_is_dropped(empty, screen):
    use(screen.open(), "food")
    screen.click(pixel_of(HERE))
    assert the_only(empty, "food")["position"] == near(HERE)


@pytest.mark.parametrize("tool, sign", [("add", 1), ("attract", 1), ("repel", -1)])
def test_holding_the_button_attracts_or_repels_until_it_is_let_go(empty, screen, tool, sign):
    use(screen.open(), tool)
    screen.hold(pixel_of(HERE))
    assert np.sign(the_only(empty, "attractors")["strength"]) == sign
    screen.do("mousemove", *pixel_of(THERE))
    wait_for(lambda: the_only(empty, "attractors")["position"] == near(THERE))
    screen.do("mouseup", 1)
    wait_for(lambda: not scenario(empty).get("attractors"))
    assert empty("status")["count"] == 0


def test_an_attractor_goes_with_its_viewer(start_daemon, screen):
    daemon = start_daemon({"count": 10})
    use(screen.open(), "attract")
    screen.hold(pixel_of(HERE))
    the_only(daemon, "attractors")
    screen.process.kill()
    wait_for(lambda: not scenario(daemon).get("attractors"))


def test_predators_are_released_and_feared(daemon, screen):
    use(screen.open(), "predator")
    screen.do("mousemove", *pixel_of(HERE), "click", "--repeat", 2, "--delay", 0, 1)
    screen.await_title("102 agents")
    assert screen.log() == ""
    prey, predator = scenario(daemon)["species"]
    assert (prey["flees"], predator["chases"]) == (["predator"], ["boids"])
    agent = daemon("inspect", agent_id=100)
    assert (agent["species"], agent["position"]) == ("predator", near(HERE))


def test_a_goal_is_set_and_moved(daemon, screen):
    use(screen.open(), "goal")
    screen.click(pixel_of(HERE))
    goal = the_only(daemon, "goals")
    assert goal["center"] == near(HERE)
    wait_for(lambda: scenario(daemon)["species"][0].get("goal") == goal["name"])
    screen.click(pixel_of(THERE))
    wait_for(lambda: [goal["center"] for goal in scenario(daemon)["goals"]] == [near(THERE)])


def test_the_inspector_follows_the_agent_that_was_clicked(daemon, screen):
    places = np.array([daemon("inspect", agent_id=agent)["position"] for agent in range(100)])
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + 1e9 * np.eye(100)
    loner = int(gaps.min(axis=1).argmax())
    use(screen.open(), "inspect")
    screen.click(pixel_of(places[loner] + 3))
    screen.await_title(f"inspecting agent {loner}")
    middle = pixel_of((500, 350))
    wait_for(lambda: screen.shows_agent_at(middle), "the camera to reach it")

    daemon("remove", ids=[loner])
    wait_for(lambda: "inspecting" not in screen.title())
    assert f"agent {loner} has left" in screen.log()


def test_zoom_and_pan_change_where_a_click_lands(empty, screen):
    x, y = pixel_of(HERE)
    screen.open().do("mousemove", x, y, "click", "--repeat", 4, "--delay", 0, 4)
    screen.drag((x, y), (x + 100, y), button=2)
    screen.click((x + 200, y))
    screen.await_title("1 agent")
    aside = 100 / (ZOOM * 1.2**4)
    assert empty("inspect", agent_id=0)["position"] == near([HERE[0] + aside, HERE[1]])


def test_an_error_from_the_daemon_shows_on_screen(start_daemon, screen):
    daemon = start_daemon({"count": 0, "min_speed": 2}, "--paused")

    def shows_warning():
        return screen.shows_warning(STAGE_BOTTOM - 70, STAGE_BOTTOM - 10)

    _, y = find_slider(daemon, screen.open(), "max_speed")
    assert not shows_warning()
    screen.click((SLIDER_LEFT + 5, y))
    wait_for(shows_warning)
    assert "min_speed" in screen.log()


def test_a_floor_plan_has_y_upwards_the_users_coordinates_and_a_slider(start_daemon, screen):
    wkt = "POLYGON ((-300 50, 700 50, 700 400, 200 400, 200 750, -300 750, -300 50))"
    daemon = start_daemon({"floor_plan": {"wkt": wkt}, "count": 0, "variables": {"gap": 3}},
                          "--paused")
    screen.open()
    wall, floor = pixel_of([750, 150]), pixel_of([750, 550])
    wait_for(lambda: screen.around(wall).min() > screen.around(floor).max(), "the wall")
    use(screen, "add")
    screen.click(floor)
    screen.await_title("1 agent")
    assert daemon("inspect", agent_id=0)["position"] == near([450, 200])
    wait_for(lambda: screen.shows_agent_at(floor), "the agent")
    screen.click((SLIDER_RIGHT, FIRST_SLIDER_Y))
    wait_for(lambda: scenario(daemon)["variables"]["gap"] > 5, "the slider")
