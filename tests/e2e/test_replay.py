"""flockd and flocklab compute the same run."""
import json

import pytest

FLOCKS = [{"count": 300}, {"count": 200, "world": [300, 200, 100], "boundary_mode": "bounce"}]


@pytest.mark.parametrize("scenario", FLOCKS)
def test_the_daemon_and_the_lab_agree_after_1000_steps(start_daemon, site, scenario):
    daemon = start_daemon(scenario, "--paused", "--threads", 7)
    daemon("step", n=1000)
    alone = site.run("flocklab", "run", scenario, "--steps", 1000, "--out", "lab.csv")
    assert daemon.hash() == alone["state_hash"]
    daemon.ctl("state", "--out", "daemon.csv")
    assert (site.folder / "daemon.csv").read_text() == (site.folder / "lab.csv").read_text()


def test_a_run_with_clicks_and_slider_moves_replays_on_any_processor(start_daemon, site):
    daemon = start_daemon({"count": 400}, "--rate", 500, "--run-dir", "run", "--threads", 2)
    for move in range(40):
        daemon("spawn", count=1, position=[20 * move, 300])
        daemon("set", values={"weights.alignment": move / 20})
        daemon.refusal("set", values={"max_speed": -1})
        if move % 10 == 0:
            pillar = {"shape": "circle", "center": [20 * move, 99], "radius": 9}
            daemon("add_obstacle", obstacle=pillar)
            daemon("save", name=str(move))
        if move == 15:
            daemon("reset", seed=3)
        if move == 25:
            daemon("load", name="20")
    tick = daemon("step", n=20)["tick"]
    for threads, simd in [(1, "portable"), (7, "sse4"), (3, "avx2"), (1, "avx512")]:
        replayed = site.run("flocklab", "replay", "run", "--threads", threads, "--simd", simd)
        assert (replayed["tick"], replayed["state_hash"]) == (tick, daemon.hash())


def test_replay_stops_at_a_tick_after_its_commands(start_daemon, site):
    daemon = start_daemon({"count": 50}, "--paused", "--run-dir", "run")
    daemon("step", n=10)
    daemon("spawn", count=5)
    expected = daemon.hash()
    daemon("step", n=10)
    daemon.stop()
    assert site.run("flocklab", "replay", "run", "--until", 10)["state_hash"] == expected
    assert site.run("flocklab", "replay", "run", "--until", 4, "--out", "a.csv")["count"] == 50
    assert len((site.folder / "a.csv").read_text().splitlines()) == 51
    beyond = site.attempt("flocklab", "replay", "run", "--until", 21)
    assert beyond.returncode == 2 and "ends at tick 20" in beyond.stderr


def test_a_run_folder_needs_no_file_outside_it(start_daemon, site):
    floor = site.folder / "floor.map"
    floor.write_text("@@@@@@\n@....@\n@.@..@\n@....@\n@@@@@@\n")
    daemon = start_daemon({"count": 9, "map": {"file": "floor.map", "cell_size": 30}},
                          "--paused", "--run-dir", "run")
    floor.unlink()
    daemon("step", n=30)
    assert site.run("flocklab", "replay", "run")["state_hash"] == daemon.hash()
    again = site.run("flocklab", "run", "run/scenario.json", "--steps", 30)
    assert again["state_hash"] == daemon.hash()


def test_a_damaged_journal_replays_up_to_the_damage(start_daemon, site):
    daemon = start_daemon("--paused", "--run-dir", "run")
    for steps in (3, 4, 5):
        daemon("step", n=steps)
    daemon.stop()
    journal = site.folder / "run/journal"
    journal.write_bytes(journal.read_bytes().replace(b'"n":5', b'"n":6'))
    done = site.attempt("flocklab", "replay", "run")
    assert done.returncode == 2 and "--until 7" in done.stderr
    assert site.run("flocklab", "replay", "run", "--until", 7)["tick"] == 7


def test_replay_reads_a_live_journal_while_refused_commands_are_cut_from_it(start_daemon, site):
    daemon = start_daemon({"count": 5}, "--paused", "--run-dir", "run")
    for size in (300_000, 12_000_000, 10, 12_000_000, 10):  # so that reading takes a while
        daemon("set", values={"description": "x" * size})
        daemon("step", n=1)
    expected = daemon.hash()
    for _ in range(5):
        with open(site.folder / "report.json", "w") as report:
            replay = site.spawn("flocklab", "replay", "run", stdout=report)
        while replay.poll() is None:
            daemon.refusal("set", values={"max_speed": "x" * 200_000})
        assert replay.returncode == 0
        assert json.loads((site.folder / "report.json").read_text())["state_hash"] == expected


def test_replay_does_not_write_over_the_journal(start_daemon, site):
    start_daemon("--paused", "--run-dir", "run").stop()
    done = site.attempt("flocklab", "replay", "run", "--out", "run/journal")
    assert done.returncode == 2 and "named twice" in done.stderr
