import json

import pytest

from lab_driver import EXAMPLE
from test_daemon_streams import listen


def watched(**monitor):
    return {**EXAMPLE, "monitors": [{"name": "watch", **monitor}]}


@pytest.mark.parametrize("ticks, every", [(1, 1), (7, 1), (10, 5)])
def test_a_monitor_fires_when_its_condition_has_held_long_enough(lab, ticks, every):
    scenario = watched(when="clusters > 4 && polarization < 0.9", every=every, **{"for": ticks})
    report = lab("run", scenario, "--steps 400 --metrics m.csv")
    expected, held = [], 0
    for row in lab.rows("m.csv")[:-1:every]:
        holds = int(row["clusters"]) > 4 and float(row["polarization"]) < 0.9
        held = held + every if holds else 0
        if held >= ticks:
            expected.append((int(row["tick"]) + 1, int(row["clusters"])))
            held = 0
    assert expected
    assert [(event["tick"], event["values"]["clusters"]) for event in report["events"]] == expected
    assert report["state_hash"] == lab("run", EXAMPLE, "--steps 400")["state_hash"]


def test_a_chain_of_comparisons_is_a_range(lab):
    report = lab("run", watched(when="0.3 < polarization <= 0.6"), "--steps 300 --metrics m.csv")
    inside = [row for row in lab.rows("m.csv")[:-1] if 0.3 < float(row["polarization"]) <= 0.6]
    assert 0 < report["event_count"] == len(inside) < 300


def test_a_monitor_adjusts_a_key_within_bounds(lab):
    widen = {"cmd": "adjust", "key": "perception_radius", "by": 15, "max": 100}
    report = lab("run", watched(when="count > 0", then=widen), "--steps 4")
    assert [event["event"] for event in report["events"]] == ["monitor", "command"] * 4
    assert [event["value"] for event in report["events"][1::2]] == [75, 90, 100, 100]
    assert report["settings"]["perception_radius"] == 60


def test_a_command_that_fails_is_reported_and_the_run_goes_on(lab):
    hurry = {"cmd": "adjust", "key": "min_speed", "by": 1.5}
    done = lab.attempt("run", watched(when="count > 0", then=hurry), "--steps 50")
    report = json.loads(done.stdout)
    assert report["tick"] == 50 and "max_speed" in report["events"][3]["message"]
    assert "failed at tick 2" in done.stderr and done.stderr.count("\n") == 11


def test_a_monitor_can_restock_and_restart(lab):
    scenario = {**EXAMPLE, "monitors": [
        {"when": "count > 50",
         "then": {"cmd": "adjust", "key": "species.boids.count", "times": 0.7}},
        {"when": "count < 50", "then": {"cmd": "reset"}}]}
    report = lab("run", scenario, "--steps 5")
    assert [event.get("value") for event in report["events"][1::2]] == [84, 59, 41, None, 84]
    assert (report["tick"], report["count"]) == (1, 84)


def test_a_metric_with_no_value_holds_no_condition(lab):
    assert "events" not in lab("run", watched(when="mean_speed != 1"), "--steps 3 --set count=0")


def test_a_monitor_can_watch_one_species(lab):
    scenario = {**watched(when="species.hawk.count < 3"),
                "species": [{"name": "dove"}, {"name": "hawk", "count": 2}]}
    assert lab("run", scenario, "--steps 1")["events"][0]["values"] == {"species.hawk.count": 2}


@pytest.mark.parametrize("monitor, expected", [
    ({"when": "clustres > 1"}, "did you mean 'clusters'"),
    ({"when": "clusters = 1"}, "=="),
    ({}, "when"),
    ({"when": "count", "for": 0}, "for"),
    ({"when": "count", "then": {"cmd": "shutdown"}}, "shutdown"),
    ({"when": "count", "then": {"cmd": "adjust", "key": "cohesoin", "by": 1}}, "weights.cohesion"),
    ({"when": "count", "then": {"cmd": "adjust", "key": "seed", "by": 1}}, "restarts"),
    ({"when": "count", "then": {"cmd": "adjust", "key": "fov"}}, "'by' or 'times'"),
    ({"when": "count", "then": {"cmd": "set", "values": {"fow": 1}}}, "fov"),
])
def test_a_bad_monitor_is_refused_at_the_start(lab, monitor, expected):
    for words in [("run", "--steps 0"), ("sweep", "--steps 1e12 --out s.csv")]:
        message = lab.refusal(words[0], watched(**monitor), words[1])
        assert "scenario.json: monitors[0]" in message and expected in message
    assert lab.files() == ["scenario.json"]


def test_the_shipped_monitor_regroups_more_flocks_than_leaving_them_alone(lab):
    def whole_flocks(options):
        # Judged by the first radius, since a wider one joins clusters by definition.
        narrow = '[{"tick":1500,"cmd":"set","values":{"perception_radius":60}}]'
        lab("sweep", "regroup", f"--steps 1500 --seeds 200 --set timeline={narrow}", options)
        return sum(row["clusters"] == "1" for row in lab.rows(options.split()[-1]))

    helped = whole_flocks("--out helped.csv")
    alone = whole_flocks("--set monitors=[] --out alone.csv")
    print(f"whole at the end: {helped} of 200 with the monitor, and {alone} left alone")
    assert helped >= max(110, alone + 50)


def test_a_monitor_acts_alike_in_the_daemon_and_the_lab(start_daemon, lab):
    daemon = start_daemon("regroup", "--paused")
    events = listen(daemon, "monitor")
    daemon("step", n=600)
    report = lab("run", "regroup", "--steps 600")
    assert daemon.hash() == report["state_hash"]
    assert daemon("metrics")["metrics"] == report["metrics"]
    assert json.loads(events.recv_multipart()[1]) == report["events"][0]
    assert daemon("get")["scenario"]["perception_radius"] == 100
    daemon("reset")
    assert daemon("get")["scenario"]["perception_radius"] == 60


def test_a_count_under_way_survives_a_save_a_crash_and_a_replay(start_daemon, site):
    daemon = start_daemon(EXAMPLE, "--paused", "--run-dir", "run")
    daemon("add_monitor",
           monitor={"when": "count > 0", "for": 10, "then": {"cmd": "spawn", "count": 1}})
    daemon("step", n=7)
    daemon("add_monitor", monitor={"name": "idle", "when": "clusters < 0"})
    daemon("save", name="seven")
    daemon("step", n=23)
    expected = daemon.hash()
    assert daemon("status")["count"] == 123
    daemon("load", name="seven")
    daemon("step", n=23)
    assert daemon.hash() == expected
    daemon.kill()
    assert site.run("flocklab", "replay", "run")["state_hash"] == expected
    assert start_daemon("--resume", "--run-dir", "run", "--paused").hash() == expected


def test_monitors_are_added_and_removed_by_command(daemon):
    daemon("add_species", species={"name": "hawk", "count": 2})
    grow = {"name": "grow", "when": "species.hawk.count > 0", "then": {"cmd": "spawn", "count": 1}}
    assert daemon("add_monitor", monitor=grow)["name"] == "grow"
    assert "two monitors" in daemon.refusal("add_monitor", monitor=grow)["message"]
    assert "species.hawk.count" in daemon.refusal("remove_species", name="hawk")["message"]
    assert "did you mean 'grow'" in daemon.refusal("remove_monitor", name="grwo")["message"]
    daemon("step", n=3)
    daemon("remove_monitor", name="grow")
    daemon("step", n=3)
    assert (daemon("status")["count"], daemon("get")["scenario"]["monitors"]) == (105, [])
