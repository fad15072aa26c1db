"""What model 1 stored opens whole. tests/formats/write_runs.py says what each run holds."""
import json
import shutil

import pytest

CHANGES = {"people": "the pedestrian law", "drones": "with sensing.max_acceleration",
           "killed": "a goal or a waypoint", "chained": "chain of comparisons"}
NOTICE = "made by model 1"
RESUME = ("--run-dir", "run", "--resume", "--paused")


@pytest.fixture
def old_run(site, root):
    """Copies a run to ./run, and gives what its daemon last said of it."""
    def copy(name, without=None):
        shutil.copytree(root / "tests/formats/1/runs" / name, site.folder / "run")
        for file in (site.folder / "run").glob(without) if without else ():
            file.unlink()
        return json.loads((root / f"tests/formats/1/runs/{name}.json").read_text())

    return copy


def assert_goes_on_and_says_no_more(start_daemon, site, daemon):
    daemon("step", n=7)
    daemon("spawn", count=1)
    expected = daemon.hash()
    daemon.kill()
    again = start_daemon(*RESUME)
    replay = site.attempt("flocklab", "replay", "run")
    assert again.hash() == json.loads(replay.stdout)["state_hash"] == expected
    assert "model" not in again.log() + replay.stderr


@pytest.mark.parametrize("without", [None, "*.checkpoint"])
def test_an_unchanged_run_has_its_old_hash(start_daemon, site, old_run, without):
    old = old_run("flock", without)
    replay = site.attempt("flocklab", "replay", "run")
    assert (json.loads(replay.stdout)["state_hash"], replay.stderr) == (old["hash"], "")
    daemon = start_daemon(*RESUME)
    assert "model" not in daemon.log()
    assert (daemon("status")["tick"], daemon.hash()) == (old["tick"], old["hash"])
    assert site.attempt("flockctl", "state").stdout == old["state"]
    assert_goes_on_and_says_no_more(start_daemon, site, daemon)


@pytest.mark.parametrize("without", [None, "*.checkpoint"])
@pytest.mark.parametrize("name", ["people", "drones", "killed"])
def test_an_old_run_opens_where_it_was(start_daemon, site, old_run, name, without):
    old = old_run(name, without)
    journal = (site.folder / "run/journal").read_bytes()
    replay = site.attempt("flocklab", "replay", "run")
    replayed = json.loads(replay.stdout)["state_hash"]
    assert (replayed == old["hash"]) == (name == "killed")  # whose last scenario has no route

    daemon = start_daemon(*RESUME)
    for log in (replay.stderr, daemon.log()):
        assert log.count(NOTICE) == 1 and CHANGES[name] in log
    assert (daemon("status")["tick"], daemon("get")["given"]) == (old["tick"], old["given"])
    assert daemon.hash() == (replayed if without else old["hash"])
    if daemon.hash() == old["hash"]:
        assert site.attempt("flockctl", "state").stdout == old["state"]
    assert (site.folder / "run/journal").read_bytes().startswith(journal)
    assert_goes_on_and_says_no_more(start_daemon, site, daemon)


@pytest.mark.parametrize("without, count", [(None, 12), ("*.checkpoint", 10)])
def test_a_changed_run_goes_on_and_names_what_no_longer_applies(start_daemon, site, old_run,
                                                                without, count):
    old = old_run("chained", without)
    replay = site.attempt("flocklab", "replay", "run")
    assert json.loads(replay.stdout)["count"] == 10

    daemon = start_daemon(*RESUME)
    for log in (replay.stderr, daemon.log()):
        assert log.count(NOTICE) == 1 and "chain of comparisons" in log
        assert '"remove" at tick 17 no longer applies: no agent has the id 13' in log
    assert (daemon("status")["tick"], daemon("status")["count"]) == (old["tick"], count)
    assert daemon("get")["given"] == old["given"]
    assert_goes_on_and_says_no_more(start_daemon, site, daemon)


@pytest.mark.parametrize("name", ["people", "drones", "chained"])
def test_an_old_checkpoint_opens_without_its_journal(start_daemon, site, old_run, name):
    old = old_run(name, without="journal")
    daemon = start_daemon(*RESUME)
    assert daemon.log().count(NOTICE) == 1
    assert (daemon.hash() == old["hash"]) == (name != "chained")
    assert_goes_on_and_says_no_more(start_daemon, site, daemon)


@pytest.mark.parametrize("name, tick, count", [("people", 60, 24), ("drones", 40, 16),
                                               ("chained", 9, 12)])
def test_an_old_save_loads_and_names_the_changes(start_daemon, site, old_run, name, tick, count):
    old_run(name)
    reply = start_daemon(*RESUME)("load", name="early")
    assert (reply["tick"], reply["count"]) == (tick, count)
    lab = site.attempt("flocklab", "run", "--load", "run/early.save", "--steps", 1)
    assert json.loads(lab.stdout)["tick"] == tick + 1
    for warning in (str(reply), lab.stderr):
        assert NOTICE in warning and CHANGES[name] in warning


@pytest.mark.parametrize("without", [None, "*.checkpoint"])
def test_saves_that_model_1_could_not_load_open(start_daemon, site, old_run, without):
    old = old_run("extremes", without)
    daemon = start_daemon(*RESUME)
    assert daemon.hash() == old["hash"] and "no longer applies" not in daemon.log()
    for name in ("not a number", "fast", "high ids", "deep"):
        assert daemon("load", name=name)["count"] == 10
        daemon("reset" if name == "high ids" else "step")
        assert "nan" not in site.attempt("flockctl", "state").stdout
    assert site.run("flockctl", "get")["given"] == old["given"]


@pytest.mark.parametrize("name, tick", [("people", 60), ("drones", 40)])
def test_an_old_run_starts_again_from_its_scenario_file(site, old_run, name, tick):
    old_run(name)
    again = site.run("flocklab", "run", "run/scenario.json", "--steps", tick)
    saved = site.run("flocklab", "run", "--load", "run/early.save", "--steps", 0)
    assert (again["tick"], again["count"]) == (saved["tick"], saved["count"])
    assert again["metrics"]["centroid"] == pytest.approx(saved["metrics"]["centroid"], rel=0.1)


def test_every_scenario_that_was_shipped_with_model_1_starts(site, root):
    files = sorted((root / "engine/store/released/1").glob("*.json"))
    assert len(files) == 23
    for file in files:
        assert site.run("flockd", file, "--check", "--no-run-dir")["ok"]


def test_a_journal_holds_the_content_of_a_scenario_that_is_named(start_daemon, site, root):
    daemon = start_daemon({"timeline": [{"tick": 9, "cmd": "load_scenario", "name": "fleet"}]},
                          "--paused", "--run-dir", "run")
    daemon("load_scenario", name="scouts")
    daemon("add_monitor", monitor={"when": "0", "then": {"cmd": "load_scenario", "name": "maze"}})
    journal = (site.folder / "run/journal").read_bytes()
    for name in ("fleet", "scouts", "maze"):
        shipped = json.loads((root / f"deploy/scenarios/{name}.json").read_text())
        assert shipped["description"].encode() in journal
        assert f'"name":"{name}"'.encode() not in journal.replace(b'"name":"scouts",', b"")
    assert daemon.refusal("load_scenario", name="mase")["code"] == "unknown_scenario"
