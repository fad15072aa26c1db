"""Pictures, videos and recordings."""
import json
import signal
import subprocess

import numpy as np
import pytest

import flockd
from daemon_driver import PATIENCE, wait_for
from viewer_driver import HEIGHT, STAGE_BOTTOM, WIDTH, pixel_of

SMALL = ("--size", "320x200", "--bare")


def probe(path):
    """Width, height and the number of frames that decode."""
    words = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", path]
    stream, = json.loads(subprocess.check_output(words))["streams"]
    return stream["width"], stream["height"], int(stream["nb_read_frames"])


@pytest.mark.parametrize("name", ["flock.mp4", "a flock.GIF"])
def test_a_video_plays_back_with_its_number_of_frames(site, start_daemon, screen, name):
    start_daemon({"count": 100})
    assert screen.report(*SMALL, "--video", name, "--frames", 12)["frames"] == 12
    assert probe(site.folder / name) == (320, 200, 12)


def test_a_file_is_overwritten_only_when_asked(site, daemon, screen):
    picture = site.folder / "flock.png"
    picture.write_text("precious")
    refused = screen.attempt(*SMALL, "--screenshot", picture)
    assert (refused.returncode, picture.read_text()) == (2, "precious")
    assert "--overwrite" in refused.stderr
    assert screen.report(*SMALL, "--screenshot", picture, "--overwrite")["agents_shown"] == 100
    assert probe(picture) == (320, 200, 1)


def test_keys_save_pictures_and_videos_under_new_names(site, daemon, screen):
    (site.folder / "flock-001.png").write_text("precious")
    screen.open().press("p")
    wait_for(lambda: "saved flock-002.png" in screen.log())
    assert probe(site.folder / "flock-002.png") == (1280, 800, 1)
    assert (site.folder / "flock-001.png").read_text() == "precious"

    screen.press("v")
    wait_for((site.folder / "flock-001.mp4").exists)
    screen.press("v")
    wait_for(lambda: "saved flock-001.mp4" in screen.log())
    assert probe(site.folder / "flock-001.mp4")[2] > 0


@pytest.mark.parametrize("words, message", [
    (["--screenshot", "flock.jpg"], ".png"),
    (["--screenshot", "nowhere/flock.png"], "cannot write"),
    (["--video", "flock.avi", "--frames", 5], ".mp4 or .gif"),
    (["--video", "flock.gif", "--frames", 5000], "at most"),
    (["--video", "flock.mp4"], "--frames"),
    (["absent.rec"], "absent.rec")])
def test_bad_usage_is_refused_and_leaves_no_file(site, words, message):
    done = site.attempt("flockview", *words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not list(site.folder.glob("*flock.*"))


def test_every_shipped_scenario_is_drawn(daemon, screen):
    screen.open("--trails", "--arrows", "--grid")
    for entry in daemon("describe")["scenarios"]:
        daemon("load_scenario", name=entry["name"])
        tick = daemon("step", n=2)["tick"]
        count = daemon("status")["count"]
        wait_for(lambda: f" {count:,} agent" in screen.title() and f"tick {tick}" in screen.title())
    assert screen.log() == ""


def test_a_recording_plays_pauses_and_seeks_up_to_a_cut(site, start_daemon, screen):
    daemon = start_daemon({"count": 50})
    daemon.ctl("record", "run.rec", "--frames", 40)
    daemon.stop()
    recording = site.folder / "run.rec"
    recording.write_bytes(recording.read_bytes()[:-10])

    def tick():
        return int(wait_for(lambda: screen.title().partition("tick ")[2]))

    screen.open("run.rec", until="paused, 50 agents")
    assert "cut short" in screen.log()
    last = tick()
    screen.press("r")
    first = wait_for(lambda: (now := tick()) < last and [now])[0]
    assert last - first >= 30
    screen.press("period")
    wait_for(lambda: first < tick() < first + 20)
    screen.click((480, STAGE_BOTTOM + 18))  # the middle of the time line
    wait_for(lambda: first + 5 < tick() < last)
    screen.press("space")
    wait_for(lambda: tick() == last)


@pytest.mark.parametrize("spoil", [
    lambda daemon, path: daemon.ctl("record", path, "--frames", 1),
    lambda daemon, path: path.write_bytes(b"")], ids=["recorded anew", "truncated"])
def test_a_recording_plays_on_when_its_file_changes(site, start_daemon, screen, spoil):
    daemon = start_daemon({"count": 500})
    daemon.ctl("record", "run.rec", "--frames", 30)
    end = screen.open("run.rec", until="paused, 500 agents").title()
    spoil(daemon, site.folder / "run.rec")
    screen.press("r")
    wait_for(lambda: screen.title() != end)
    screen.press("space")
    wait_for(lambda: screen.title() == end)
    assert screen.log() == ""


def test_overwrite_spares_a_save_and_the_recording_that_is_played(site, daemon):
    daemon("save", name="kept")
    daemon.ctl("record", "run.gif", "--frames", 1)
    (site.folder / "save.png").symlink_to(next(site.runs.glob("*/kept.save")))
    for words in ["--screenshot", "save.png"], ["run.gif", "--frames", 1, "--video", "run.gif"]:
        before = (site.folder / words[-1]).read_bytes()
        done = site.attempt("flockview", *words, "--overwrite")
        assert done.returncode == 2 and "another name" in done.stderr
        assert (site.folder / words[-1]).read_bytes() == before


@pytest.mark.parametrize("number, left", [(signal.SIGHUP, ["flock.mp4"]), (signal.SIGUSR1, [])])
def test_a_signal_leaves_no_unfinished_file(site, daemon, screen, number, left):
    folder = site.folder / "out"
    folder.mkdir()
    screen.open(*SMALL, "--frames", 10**6, "--video", "out/flock.mp4", "--screenshot", "out/a.png")
    wait_for(lambda: list(folder.glob(".*.mp4")), "ffmpeg's draft")
    screen.process.send_signal(number)
    assert screen.process.wait(PATIENCE) != 0
    assert [path.name for path in folder.iterdir()] == left
    assert all(probe(folder / name)[2] > 0 for name in left)


@pytest.mark.parametrize("task, share", [("coverage", 0.05), ("navigation", 0.01)])
def test_an_episode_plays_with_its_field_and_own_goals(site, screen, task, share):
    env = flockd.VectorEnv(task, 3, {"view.size": 0.01, "species.agent.body_radius": 0.01})
    env.reset(seed=1)
    with env.recording(site.folder / "episode.flockrec", world=2):
        for _ in range(10):
            env.step(np.ones(env.action_shape))
    screen.open("episode.flockrec", "--bare")
    screen.await_title("tick 10")
    ground = sum(bytes.fromhex("0d1322"))
    wait_for(lambda: (screen.picture().sum(axis=2) > ground + 20).mean() > share)


def test_each_kind_of_thing_is_drawn_where_it_is(start_daemon, screen):
    def circle(x, y):
        return {"shape": "circle", "center": [x, y], "radius": 60}

    start_daemon({"count": 0, "goals": [{**circle(100, 100), "name": "nest"}],
                  "sources": [circle(300, 100)], "food": [{"position": [500, 100], "amount": 50}],
                  "gauges": [{"name": "gate", "line": [[900, 400], [900, 600]]}],
                  "safety": {"no_fly": [circle(700, 100)]},
                  "obstacles": [circle(990, 300),
                                {"shape": "box", "min": [200, 300], "max": [800, 600]}]},
                 "--paused")

    def lit_at(*places):
        light = screen.picture().sum(axis=2).T
        return all(light[pixel_of(place)] > light[pixel_of((100, 600))] + 30 for place in places)

    screen.open()
    wait_for(lambda: lit_at((100, 140), (300, 140), (500, 100), (700, 140)))
    wait_for(lambda: lit_at((210, 310), (500, 450), (960, 300)))
    assert screen.around(pixel_of((900, 550)), 1).max() > 100
    wait_for(lambda: lit_at((20, 300)), "the part that comes in at the other edge")


def test_many_attractors_are_dots_that_leave_the_world_in_sight(start_daemon, screen):
    places = [[50 + 100 * x, 50 + 100 * y] for x in range(10) for y in range(7)]
    start_daemon({"count": 0, "attractors": [{"position": at} for at in places]}, "--paused")
    screen.open()
    wait_for(lambda: screen.around(pixel_of((450, 350)), 1)[..., 2].min() > 150)
    assert screen.around(pixel_of((459, 350)), 2).max() < 60


def test_zones_and_each_persons_own_size_are_drawn(start_daemon, screen):
    zone = {"shape": "box", "min": [600, 100], "max": [900, 300], "speed_factor": 0.5}
    daemon = start_daemon({"count": 0, "law": "pedestrian", "body_radius": {"min": 10, "max": 60},
                           "max_speed": {"mean": 1, "sd": 0.1}, "start_speed": 0, "zones": [zone],
                           "view": {"shape": "disc"}},
                          "--paused")
    places = [(100 + 150 * i, 500) for i in range(4)]
    for place in places:
        daemon("spawn", position=place)
    screen.open()
    wait_for(lambda: screen.shows_agent_at(pixel_of(places[-1])))
    for agent_id, (x, y) in enumerate(places):
        radius = daemon("inspect", agent_id=agent_id)["own"]["body_radius"]
        assert screen.around(pixel_of((x + 0.8 * radius - 2, y)), 1).max() > 150
        assert screen.around(pixel_of((x + radius + 4, y)), 1).max() < 60
    red, _, blue = screen.around(pixel_of((650, 150)), 0)[0, 0]
    assert red > blue


def test_a_large_flock_is_an_image_of_where_it_is(start_daemon, screen):
    corner = {"shape": "box", "min": [0, 0], "max": [500, 350]}
    start_daemon({"count": 200_000, "start": corner}, "--paused", "--no-run-dir")

    def brightness(place):
        return screen.around(pixel_of(place), 40).sum(axis=2)

    screen.open()
    wait_for(lambda: (brightness((250, 175)) > 100).mean() > 0.9)
    assert brightness((750, 175)).max() < 100 and brightness((250, 525)).max() < 100


def curves_at(screen, x):
    """How many separate blue lines cross this column, in the lower half of the side panel."""
    red, _, blue = screen.picture()[HEIGHT // 2:STAGE_BOTTOM, x].T
    rows = np.flatnonzero(blue - red > 70)
    return len(rows) and 1 + (np.diff(rows) > 8).sum()


def test_the_plots_grow_as_the_run_goes_on(daemon, screen):
    screen.open(until="tick 0")
    assert curves_at(screen, WIDTH - 130) == 0
    daemon("resume")
    wait_for(lambda: curves_at(screen, WIDTH - 130) == 3, "polarization, neighbours, step time")


def test_a_light_shows_its_colour_to_an_audience_at_low_y(start_daemon, screen):
    starts = {"red": "255 - 255 * id", "green": "0", "blue": "255 * id"}
    light = {name: {"start": start, "range": [0, 255]} for name, start in starts.items()}
    daemon = start_daemon({"world": [100, 100, 100], "count": 0, "formula": {
        "velocity": "0", "state": light}}, "--paused")
    for x in (20, 80):
        daemon("spawn", position=[x, 50, 50])

    def place_of(channel):
        stage = screen.picture()[:STAGE_BOTTOM]
        return np.argwhere((stage[..., channel] > 240) & (stage.sum(axis=2) < 300))

    screen.open()
    wait_for(lambda: len(place_of(0)) and len(place_of(2)), "the lights")
    (red_y, red_x), (blue_y, blue_x) = place_of(0).mean(axis=0), place_of(2).mean(axis=0)
    assert abs(red_y - blue_y) < 2 and red_x < blue_x - 200


def test_the_density_overlay_marks_a_crush(start_daemon, screen):
    crush = {"shape": "box", "min": [2, 2], "max": [6, 6]}
    start_daemon({"world": [20, 14], "law": "pedestrian", "count": 80, "start": crush,
                  "body_radius": 0.1, "view": {"overlays": ["density"]}}, "--paused")

    def is_red(place):
        red, _, blue = np.median(screen.around(pixel_of(place, (20, 14)), 20), axis=(0, 1))
        return red > blue + 60

    screen.open()
    wait_for(lambda: is_red((4, 4)))
    assert not is_red((9, 4))
    screen.press("d")
    wait_for(lambda: not is_red((4, 4)))
