"""The page in headless Chromium, with the real daemon and gateway."""
import numpy as np
import pytest
from selenium.webdriver.support.select import Select

import viewer_driver
from daemon_driver import wait_for
from viewer_driver import WORLD
from web_driver import DESKTOP, PHONE, Gateway, Page, count_of, start_chromium

FOOD, ATTRACTOR, SOLID, GROUND = "#f0e442", "#56b4e9", "#2b3650", "#0d1322"
RED = "#ff0000"
SIZES = pytest.mark.parametrize("size", [DESKTOP, PHONE], ids=["desktop", "phone"])


@pytest.fixture(scope="module")
def chromium():
    browser = start_chromium()
    yield browser
    browser.quit()


@pytest.fixture
def open_page(chromium):
    """Fails the test if a page has had an error in its script, or broken its own policy."""
    pages = []

    def open_one(url, size=DESKTOP, **options):
        pages.append(Page(chromium, url, size, **options))
        return pages[-1].ready()

    yield open_one
    errors = [entry for entry in chromium.get_log("browser") if entry["source"] != "network"]
    for page in pages:
        page.close()
    assert not errors


def dot_at(place, **more):
    """A scenario with one red disc that stands still."""
    return {"count": 1, "color": RED, "max_speed": 0, **more,
            "start": {"shape": "circle" if len(place) == 2 else "sphere", "center": place,
                      "radius": 0.01},
            "view": {"shape": "disc", "size": 30, "color_by": "species"}}


def red_dot(page):
    """Its middle in the window, and its area."""
    def find():
        picture = page.stage_picture()
        rows, columns = np.nonzero(picture[..., 0] > 60 + 2 * picture[..., 1])
        return len(rows) and (np.add(page.stage()[:2], (columns.mean(), rows.mean())), len(rows))

    return wait_for(find, "the dot")


def await_dot_at(page, pixel):
    wait_for(lambda: np.allclose(red_dot(page)[0], pixel, atol=3), f"the dot at {pixel}")


def things(daemon, kind):
    return daemon("get")["scenario"][kind]


@SIZES
def test_the_aquarium_is_drawn_and_moves(site, start_daemon, open_page, size):
    daemon = start_daemon("aquarium", "--paused")
    page = open_page(Gateway(site).url, size)
    page.await_text("#status", "5,000 agents")

    def fish():
        return page.stage_picture().max(axis=2) > 130

    wait_for(lambda: 0.01 < fish().mean() < 0.6, "fish on a dark ground")
    before = fish()
    daemon("step", n=30)
    wait_for(lambda: (fish() != before).mean() > 0.005, "the fish to move")
    page.await_text("#plots", "polarization0.")
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


@SIZES
def test_a_slider_a_tap_and_a_hold_show_in_a_second_page_and_in_flockview(
        site, start_daemon, open_page, screen, size):
    view = {"color_by": "species", "ranges": {"count": [0, 8]}}
    daemon = start_daemon({"count": 0, "color": RED, "view": view}, "--paused")
    gateway = Gateway(site)
    watcher, page = open_page(gateway.watch_url), open_page(gateway.url, size)
    screen.open()

    def both_show(place, color):
        wait_for(lambda: count_of(watcher.around(watcher.pixel_of(place, WORLD), 30), color) > 4)
        wait_for(lambda: count_of(screen.around(viewer_driver.pixel_of(place), 30), color) > 4)

    page.tap(page.pixel_of((300, 200), WORLD))
    food, = wait_for(lambda: things(daemon, "food"), "food")
    assert food["position"] == pytest.approx([300, 200], abs=4)
    both_show((300, 200), FOOD)

    page.press(page.pixel_of((700, 500), WORLD))
    wait_for(lambda: things(daemon, "attractors"), "an attractor")
    page.move(page.pixel_of((600, 400), WORLD))
    both_show((600, 400), ATTRACTOR)
    page.release(page.pixel_of((600, 400), WORLD))
    wait_for(lambda: not things(daemon, "attractors"), "the attractor to go")
    assert len(things(daemon, "food")) == 1

    page.slide("count", 0.5)
    wait_for(lambda: daemon("status")["count"] == 4, "four agents")
    watcher.await_text("[data-key='count'] output", "4")
    wait_for(lambda: count_of(watcher.stage_picture(), RED) > 20, "agents in the second page")
    screen.await_title("4 agents")


def test_the_watch_link_can_change_nothing(site, daemon, open_page):
    page = open_page(Gateway(site).watch_url)
    before = daemon.hash(), daemon("get"), daemon("status")["journal_bytes"]
    assert page.evaluate("[...document.querySelectorAll('.edits')].every((one) => one.disabled)")
    assert not page.find("#share").is_displayed()
    page.tap(page.pixel_of((300, 200), WORLD))
    page.slide("max_speed", 0.9)
    reply = page.browser.execute_async_script("""
        const socket = new WebSocket(location.href.replace("http", "ws") + "socket");
        socket.onopen = () => socket.send('{"cmd": "set", "values": {"count": 1}}');
        socket.onmessage = ({data}) => data.includes('"kind":"reply"') && arguments[0](data);""")
    assert "forbidden" in reply
    assert (daemon.hash(), daemon("get"), daemon("status")["journal_bytes"]) == before


def test_the_buttons_pause_restart_release_a_predator_and_load_a_scenario(site, daemon, open_page):
    gateway = Gateway(site)
    page = open_page(gateway.url)
    assert page.find("#watch-link").get_attribute("href") == gateway.watch_url
    page.find("#pause").click()
    wait_for(lambda: daemon("status")["tick"] > 0)
    page.await_text("#pause", "Pause")
    page.find("#pause").click()
    wait_for(lambda: daemon("status")["paused"])
    page.find("#restart").click()
    wait_for(lambda: daemon("status")["tick"] == 0)
    page.find("#predator").click()
    page.await_text("#legend", "predator")
    assert daemon("status")["count"] == 101
    Select(page.find("#scenarios")).select_by_visible_text("maze")
    page.await_text("title", "maze")


def test_every_shipped_scenario_is_drawn(site, daemon, open_page):
    page = open_page(Gateway(site).url, PHONE)
    for name in sorted({one["name"] for one in daemon("describe")["scenarios"]} - {"million"}):
        daemon("load_scenario", name=name)
        daemon("step", n=2)
        page.await_text("title", f"{name} ·")
        wait_for(lambda: page.stage_picture().max() > 130, f"the agents of {name}")


def test_the_page_outlives_a_restart_of_the_daemon(site, daemon, start_daemon, open_page):
    page = open_page(Gateway(site).url)
    daemon.kill()
    page.await_text("#banner", "daemon is away")
    assert not page.find("#pause").is_enabled()
    daemon = start_daemon(dot_at([200, 100]), "--paused")
    page.await_text("#status", "1 agent")
    await_dot_at(page, page.pixel_of((200, 100), WORLD))
    assert not page.find("#banner").is_displayed()
    page.tap(page.pixel_of((300, 200), WORLD))
    wait_for(lambda: things(daemon, "food"), "food")


def test_the_page_connects_again_and_says_when_its_link_is_out_of_date(site, daemon, open_page):
    gateway = Gateway(site)
    page = open_page(gateway.url, script="""WebSocket = class extends WebSocket {
        constructor(url) { super(url); window.lastSocket = this; } }""")
    page.evaluate("(window.firstSocket = lastSocket).close()")
    daemon("step", n=7)
    page.await_text("#status", "tick 7")
    assert page.evaluate("lastSocket !== firstSocket")
    gateway.process.terminate()
    assert gateway.process.wait() == 0
    page.await_text("#banner", "No connection")
    Gateway(site, "--port", gateway.port)
    page.await_text("#banner", "out of date")


def test_names_and_messages_with_html_stay_text(site, start_daemon, open_page):
    name = "<img src=x onerror=alert(1)><b id=made>"
    daemon = start_daemon({"description": name, "view": {"note": name}, "variables": {"size": 1},
                           "species": [{"name": name, "count": 3}, {"name": "plain", "count": 3}]},
                          "--paused")
    page = open_page(Gateway(site).url, script="""const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (text) {
          send.call(this, text.replace('"reset"', '"<b id=made>"')); }""")
    page.find("#restart").click()
    page.await_text("#notice", "<b id=made>")
    for place in ("#description", "#note", "#legend", "#main-sliders option"):
        assert name in page.text(place)
    assert page.evaluate("document.querySelectorAll('img, #made').length") == 0
    page.slide("variables.size", 0.9)
    wait_for(lambda: things(daemon, "variables")["size"] > 1.5)


@SIZES
def test_a_drag_pans_and_the_wheel_or_a_pinch_zooms(site, start_daemon, open_page, size):
    daemon = start_daemon(dot_at([400, 300]), "--paused")
    page = open_page(Gateway(site).url, size)
    start = page.pixel_of((400, 300), WORLD)
    await_dot_at(page, start)
    area = red_dot(page)[1]
    page.swipe(start, start + (20, 10), start + (40, 30))
    await_dot_at(page, at := start + (40, 30))
    if page.is_phone:
        page.fingers("touchStart", at - (30, 0), at + (30, 0))
        page.fingers("touchMove", at - (60, 0), at + (60, 0))
        page.fingers("touchEnd")
    else:
        page.mouse("mouseWheel", at, deltaX=0, deltaY=-350, button="none")
    wait_for(lambda: red_dot(page)[1] > 3 * area, "a larger dot")
    await_dot_at(page, at)
    page.find("#fit").click()
    await_dot_at(page, start)
    assert not things(daemon, "food")


def test_an_agent_is_drawn_between_the_places_of_two_ticks(site, start_daemon, open_page):
    daemon = start_daemon({**dot_at([0, 0]), "count": 0, "max_speed": 100}, "--paused", "--rate", 2)
    daemon("spawn", position=[50, 350], radius=0, velocity=[100, 0])
    page = open_page(Gateway(site).url, PHONE)
    await_dot_at(page, first := page.pixel_of((50, 350), WORLD))
    stride = page.pixel_of((150, 350), WORLD)[0] - first[0]
    daemon("resume")
    wait_for(lambda: 0.25 < (red_dot(page)[0][0] - first[0]) / stride % 1 < 0.75, "a glide")


def test_a_drag_turns_a_world_in_3d_and_a_tap_feeds_inside_it(site, start_daemon, open_page):
    scenario = dot_at([450, 300, 500], world=[600, 600, 600])
    scenario["view"].update(yaw=0, pitch=0)
    daemon = start_daemon(scenario, "--paused")
    page = open_page(Gateway(site).url)
    middle = page.pixel_of((0.5, 0.5), (1, 1))
    x, y = red_dot(page)[0] - middle
    assert x > 20 and y / x == pytest.approx(-200 / 150, abs=0.05)
    page.swipe(middle - (260, 0), middle + (264, 0))  # half a turn
    await_dot_at(page, middle + (-x, y))
    page.tap(middle + (-x, y))
    food, = wait_for(lambda: things(daemon, "food"), "food")
    assert food["position"] == pytest.approx([450, 300, 500], abs=5)


def test_scenery_and_taps_follow_the_scenarios_origin(site, start_daemon, open_page):
    daemon = start_daemon({"count": 0, "origin": [-500, 100], "obstacles": [
        {"shape": "box", "min": [-400, 200], "max": [-300, 300]},
        {"shape": "circle", "center": [490, 600], "radius": 80}]}, "--paused")
    page = open_page(Gateway(site).url)
    wait_for(lambda: count_of(page.around(page.pixel_of((150, 150), WORLD)), SOLID, 2) == 81)
    assert count_of(page.around(page.pixel_of((250, 150), WORLD)), GROUND, 2) == 81
    assert count_of(page.around(page.pixel_of((30, 500), WORLD)), SOLID, 2) == 81  # it wraps
    page.tap(page.pixel_of((500, 350), WORLD))
    food, = wait_for(lambda: things(daemon, "food"), "food")
    assert food["position"] == pytest.approx([0, 450], abs=3)


def test_a_phone_is_served_over_tls(site, daemon, open_page):
    gateway = Gateway(site, "--listen", "0.0.0.0", "--host", "127.0.0.1")
    assert gateway.watch_url.startswith("https://127.0.0.1:")
    open_page(gateway.watch_url, PHONE).await_text("#status", "100 agents")
