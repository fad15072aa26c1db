"""Drawing, undoing, rewinding and files, in the real window."""
import json

import pytest

from daemon_driver import wait_for
from viewer_driver import HEIGHT, STAGE_BOTTOM, STAGE_LEFT, STAGE_RIGHT, WIDTH, button_of, pixel_of

FLOOR = (24, 16)
NEW, OPEN, SAVE, UNDO, REDO, PLAY, FLAT_OUT = ((x, 19) for x in (34, 88, 143, 209, 264, 324, 548))
FIRST_BLANK_WORLD, DIALOG_NAME, DIALOG_ACCEPT = (80, 48), (500, 504), (606, 504)
TIME_LINE_Y = STAGE_BOTTOM + 18


def given(daemon):
    return daemon("get")["given"]


def draw(screen, tool, *places, world=FLOOR):
    """Two places are a drag. Any other number are clicks."""
    screen.click(button_of(tool))
    pixels = [pixel_of(place, world) for place in places]
    if len(pixels) == 2:
        return screen.drag(*pixels)
    for pixel in pixels:
        screen.click(pixel)


def await_dialog(screen):
    wait_for(lambda: screen.around(NEW, 10).max() < 150, "the dialog to dim the window")


def test_with_the_mouse_alone_a_room_is_drawn_emptied_and_saved_for_the_lab(site, daemon, screen):
    screen.open()
    wait_for(lambda: screen.around((1193, 105), 10).max() > 150, "the daemon's description")
    screen.click(NEW)
    screen.click(FIRST_BLANK_WORLD)
    screen.await_title(" 0 agents")
    wait_for(lambda: screen.around((1120, 98), 6).max() > 200, "the note of the blank world")
    draw(screen, "room", (2, 2), (10, 8))
    draw(screen, "door", (10, 5))
    draw(screen, "group", (3, 3), (8, 7))
    draw(screen, "exit", (14, 3), (15, 7))
    screen.await_title("20 agents")
    room = wait_for(lambda: "goals" in given(daemon) and given(daemon))
    assert len(room["obstacles"]) == 5 and room["start"] == {
        "shape": "box", "min": [3, 3], "max": [8, 7]}

    draw(screen, "box", (4, 10), (6, 12))
    screen.click(FLAT_OUT)
    screen.click(PLAY)
    screen.await_title("running, 0 agents")
    assert daemon("metrics")["metrics"]["arrived"] == 20 and given(daemon) != room
    screen.click(UNDO)
    wait_for(lambda: given(daemon) == room)
    wait_for(lambda: screen.around(pixel_of((4.5, 10.5), FLOOR), 0).max() < 60, "the box to go")

    screen.click(SAVE)
    await_dialog(screen)
    screen.click(DIALOG_ACCEPT)
    wait_for(lambda: "saved" in screen.log())
    assert json.loads((site.folder / "flock-001.json").read_text()) == room
    report = site.run("flocklab", "run", "flock-001.json", "--steps", 2000,
                      "--stop-when", "count == 0")
    assert report["stopped"] and report["metrics"]["arrived"] == 20


GESTURES = [
    ("add", (20, 3)), ("obstacle", (20, 6)), ("obstacle", (15, 14), (22, 14)),
    ("obstacle", (12.5, 8), (18, 9)), ("erase", (12.5, 8)), ("erase", (3.5, 3), (3, 3)),
    ("erase", (3, 13)), ("erase", (7, 13)), ("food", (16, 2), (22, 2)), ("predator", (20, 3)),
    ("goal", (20, 12)), ("wall", (1, 8), (9, 9)), ("room", (15, 2), (20, 6)),
    ("box", (15, 2), (20, 6)), ("polygon", (15, 2), (20, 3), (18, 7), (15, 2)),
    ("door", (12.4, 8)), ("door", (11, 6), (14, 7)), ("group", (15, 2), (20, 6)),
    ("exit", (22, 2), (24, 6)), ("source", (15, 2), (16, 3)), ("zone", (15, 2), (20, 6)),
    ("gauge", (15, 2), (15, 6))]


def test_each_tool_is_one_step_to_undo_and_redo(start_daemon, screen):
    daemon = start_daemon({
        "world": FLOOR, "law": "pedestrian", "count": 1,
        "start": {"shape": "circle", "center": [3, 3], "radius": 0.01},
        "obstacles": [{"shape": "box", "min": [12, 4], "max": [12.8, 12]}],
        "zones": [{"shape": "box", "min": [2, 12], "max": [4, 14], "speed_factor": 0.5}],
        "gauges": [{"name": "line", "line": [[7, 12], [7, 14]]}]}, "--paused")

    def state():
        return daemon("get"), daemon.hash()

    def shows_start():
        return (screen.around(pixel_of((12.5, 8), FLOOR), 0).max() > 60
                and screen.around(pixel_of((3, 3), FLOOR), 3).max() > 100)

    before = state()
    screen.open()
    for gesture in GESTURES:
        wait_for(shows_start)
        draw(screen, *gesture)
        wait_for(lambda: state() != before, gesture)
        screen.click(UNDO)
        wait_for(lambda: "redo" in daemon("status"))
        assert state() == before and "undo" not in daemon("status"), gesture
    screen.press("ctrl+y")
    wait_for(lambda: len(given(daemon)["gauges"]) == 2)
    screen.press("ctrl+z")
    wait_for(lambda: state() == before)
    assert screen.log() == ""


def test_the_eraser_clears_a_maps_squares_and_only_bites_a_winding_wall(daemon, screen):
    daemon("load_scenario", scenario={"count": 0, "map": {"cell_size": 100, "rows": [
        "." * 10, *["..@@@@@@.."] * 2, *["." * 10] * 4]}})
    screen.open()
    draw(screen, "erase", (350, 150), (650, 150), world=(1000, 700))
    wait_for(lambda: given(daemon)["map"]["rows"][1:3] == ["..@....@..", "..@@@@@@.."])

    daemon("load_scenario", name="traffic")
    screen.await_title("44 agents")
    wait_for(lambda: screen.around(pixel_of((18, 18), (20, 20)), 0).max() > 60, "the track")
    before = given(daemon)
    draw(screen, "erase", (18, 18), world=(20, 20))
    wait_for(lambda: given(daemon) != before)
    wait_for(lambda: screen.around(pixel_of((18, 18), (20, 20)), 0)[0, 0, 2] < 60, "the hole")
    assert screen.around(pixel_of((2, 18), (20, 20)), 0).max() > 60


def test_the_time_line_goes_back_and_forth_and_the_run_goes_on_from_there(daemon, screen):
    hashes = [daemon.hash()] + [daemon("step") and daemon.hash() for _ in range(100)]
    screen.open(until="tick 100")
    screen.hold(((STAGE_LEFT + STAGE_RIGHT) // 2, TIME_LINE_Y))
    screen.await_title("tick 50")
    screen.do("mousemove", STAGE_LEFT, TIME_LINE_Y)
    screen.await_title("tick 0")
    screen.do("mousemove", 742, TIME_LINE_Y)
    screen.await_title("tick 75")
    screen.do("mouseup", 1)
    assert daemon.hash() == hashes[75]
    screen.click(UNDO)
    screen.await_title("tick 100")
    screen.click(REDO)
    screen.await_title("tick 75")
    screen.press("period")
    screen.await_title("tick 76")
    assert (daemon.hash(), daemon("status")["latest_tick"]) == (hashes[76], 76)


def test_a_file_is_opened_and_is_replaced_only_when_asked_twice(site, daemon, screen):
    path = site.folder / "mine.json"
    path.write_text('{"count": 7}')
    screen.open().click(OPEN)
    await_dialog(screen)
    screen.click(DIALOG_NAME)
    screen.do("type", "mine.json\r")
    screen.await_title(" 7 agents")
    daemon("set", values={"count": 8})
    screen.await_title(" 8 agents")
    screen.click(SAVE)
    await_dialog(screen)
    screen.click(DIALOG_ACCEPT)
    wait_for(lambda: screen.shows_warning(510, 540))
    assert path.read_text() == '{"count": 7}'
    screen.click(DIALOG_ACCEPT)
    wait_for(lambda: json.loads(path.read_text()) == {"count": 8})


def test_a_formula_is_typed_and_its_error_shows_below_it(daemon, screen):
    daemon("set", values={"count": 0})
    formula_button, acceleration = (1120, 400), (700, 139)
    screen.open()
    wait_for(lambda: screen.around(formula_button, 10).max() > 150)
    screen.click(formula_button)
    wait_for(lambda: screen.around((400, 139), 8).max() > 150, "the first formulas")
    screen.click(acceleration)
    screen.do("type", " + wnd\r")
    wait_for(lambda: screen.shows_warning(150, 175))
    assert given(daemon) == {"count": 0}
    screen.click(acceleration)
    screen.press(*["BackSpace"] * 3)
    screen.do("type", "v\r")
    wait_for(lambda: given(daemon).get("law") == "formula")
    assert given(daemon)["formula"]["acceleration"].endswith("steer(centre) + v")
    wait_for(lambda: not screen.shows_warning(150, 175))


def test_escape_closes_a_list_before_it_quits(daemon, screen):
    screen.open()
    wait_for(lambda: screen.around((1193, 105), 10).max() > 150, "the daemon's description")
    before = screen.picture()[200:400, STAGE_RIGHT:]
    screen.click((1090, 56))
    wait_for(lambda: (screen.picture()[200:400, STAGE_RIGHT:] != before).any(), "the list")
    screen.press("Escape", "period")
    screen.await_title("tick 1")
    screen.press("Escape")
    assert screen.process.wait(60) == 0


def test_a_right_click_gives_a_named_slider_its_scenarios_value(start_daemon, screen):
    daemon = start_daemon({"count": 9, "perception_radius": 1, "view": {
        "sliders": ["perception_radius"], "ranges": {"perception_radius": [2, 4]}}}, "--paused")
    screen.open()
    wait_for(lambda: screen.around((1193, 105), 10).max() > 150, "the slider")
    screen.click((1195, 105))
    wait_for(lambda: given(daemon)["perception_radius"] == pytest.approx(3, abs=0.1))
    screen.click((1195, 105), button=3)
    wait_for(lambda: given(daemon)["perception_radius"] == 1)


@pytest.mark.parametrize("width, height", [(WIDTH, HEIGHT), (640, 480)])
def test_with_no_window_manager_the_window_and_its_help_are_on_the_screen(daemon, screen,
                                                                          width, height):
    screen.open("--size", f"{width}x{height}")
    lines = screen.do("search", "--name", "^flockview:", "getwindowgeometry", "--shell").split()
    place = {name: int(value) for name, value in (line.split("=") for line in lines)}
    assert 0 <= place["X"] <= WIDTH - width and 0 <= place["Y"] <= HEIGHT - height
    screen.do("mousemove", place["X"] + 200, place["Y"] + 5)

    def first_keys():
        """Their names are blue, and stand in the upper left of the help."""
        part = screen.picture()[place["Y"]:, place["X"]:][:height // 2, 3:width // 3]
        return ((part[..., 2] > 180) & (part[..., 0] < 100)).sum()

    daemon("set", values={"count": 0})
    screen.await_title(" 0 agents")
    screen.press("h")
    wait_for(lambda: first_keys() > 100)
