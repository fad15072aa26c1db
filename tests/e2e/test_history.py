"""batch, undo, redo and rewind, in the daemon and in its run folder."""
import random
import resource

import pytest

from daemon_driver import wait_for

KEEP = ("--run-dir", "run", "--paused")
RESUME = (*KEEP, "--resume")


def box(x, y, width, height):
    return {"shape": "box", "min": [x, y], "max": [x + width, y + height]}


WORLD = {"count": 40, "variables": {"gap": 30},
         "obstacles": [{"shape": "box", "min": [400, 300], "max": ["400 + gap", 500]}],
         "zones": [{**box(0, 0, 50, 50), "speed_factor": 0.5}],
         "gauges": [{"name": "gate", "line": [[900, 0], [900, 700]]}]}
EDITS = [
    {"cmd": "set", "values": {"noise": 0.3, "weights.cohesion": 2}},
    {"cmd": "set", "values": {"count": 55}},
    {"cmd": "set", "values": {"count": 25}},
    {"cmd": "set", "values": {"variables.gap": 80}},
    {"cmd": "set", "values": {"formula.acceleration": "-v / 9"}},
    {"cmd": "spawn", "count": 3},
    {"cmd": "remove", "ids": [3, 7]},
    {"cmd": "add_obstacle", "obstacle": box(100, 100, 50, 50)},
    {"cmd": "move_obstacle", "obstacle_id": 1, "position": [200, 200]},
    {"cmd": "remove_obstacle", "obstacle_id": 1},
    {"cmd": "add_wall", "points": [[10, 10], [200, 10], [300, 90]], "thickness": 5},
    {"cmd": "cut_walls", "from": [390, 350], "to": [440, 400]},
    {"cmd": "add_food", "food": {"position": [5, 5], "amount": 1000}},
    {"cmd": "add_source", "source": {**box(0, 0, 9, 9), "rate": 0}},
    {"cmd": "add_group", "region": box(600, 100, 200, 200), "count": 9},
    {"cmd": "add_exit", "region": box(990, 0, 1, 1)},
    {"cmd": "set_goal", "region": box(800, 600, 30, 30)},
    {"cmd": "release_predator", "position": [410, 10]},
    {"cmd": "add_zone", "zone": {**box(90, 90, 50, 50), "speed_factor": 2}},
    {"cmd": "remove_zone", "index": 0},
    {"cmd": "add_gauge", "gauge": box(90, 90, 50, 50)},
    {"cmd": "remove_gauge", "name": "gate"},
    {"cmd": "add_monitor", "monitor": {"when": "count < 0"}},
    {"cmd": "batch", "commands": [{"cmd": "spawn"}, {"cmd": "set", "values": {"fov": 90}}]}]


def state_of(daemon):
    return {**daemon("metrics"), **daemon("get")}


def edited_parts(daemon):
    reply = daemon("get")
    return reply["scenario"], reply["given"], daemon("status")["count"]


def test_undo_and_redo_with_no_step_between_are_exact(start_daemon):
    daemon = start_daemon(WORLD, "--paused")
    daemon("step", n=5)
    before = state_of(daemon)
    for edit in EDITS:
        daemon(**edit)
        after = state_of(daemon)
        assert daemon("status")["undo"] == daemon("undo")["command"] == edit["cmd"]
        assert state_of(daemon) == before != after, edit
        daemon("redo")
        assert state_of(daemon) == after, edit
        daemon("undo")
    assert daemon.refusal("undo")["code"] == "nothing_to_undo"


def test_undo_after_steps_restores_the_edit_and_keeps_the_tick(start_daemon):
    daemon = start_daemon({**WORLD, "catch_radius": 0}, "--paused")
    before = edited_parts(daemon)
    for edit in EDITS:
        daemon(**edit)
        after, tick = edited_parts(daemon), daemon("step", n=2)["tick"]
        assert daemon("undo")["tick"] == tick
        assert edited_parts(daemon) == before, edit
        daemon("step")
        daemon("redo")
        assert edited_parts(daemon) == after, edit
        daemon("step")
        daemon("undo")


def test_undo_leaves_what_the_timeline_has_done_since(start_daemon):
    rock = {"tick": 3, "cmd": "add_obstacle", "obstacle": {**box(9, 9, 9, 9), "name": "own"}}
    daemon = start_daemon({"count": 5, "timeline": [
        rock, {"tick": 4, "cmd": "set", "values": {"fov": 100}}]}, "--paused")
    daemon("add_obstacle", obstacle=box(90, 90, 9, 9), undo="one gesture")
    daemon("step")
    daemon("set", values={"noise": 1}, undo="one gesture")
    daemon("set", values={"max_speed": 4}, undo=False)
    daemon("step", n=5)
    daemon("undo")
    now = daemon("get")["scenario"]
    assert [one["name"] for one in now["obstacles"]] == ["own"]
    assert (now["fov"], now["noise"], now["max_speed"]) == (100, 0, 4)
    assert "undo" not in daemon("status")


def test_removed_agents_come_back_only_where_it_is_safe(start_daemon):
    daemon = start_daemon({"count": 0, "safety": {"min_distance": 20}, "min_speed": 0,
                           "start_speed": 0}, "--paused")
    daemon("remove", ids=daemon("spawn", position=[99, 99])["ids"])
    daemon("spawn", position=[100, 100], undo=False)
    assert daemon.refusal("undo")["code"] == "unsafe"
    daemon("remove", ids=[1], undo=False)
    daemon("undo")
    assert daemon("inspect", agent_id=0)["position"] == pytest.approx([99, 99])


@pytest.mark.parametrize("restart", [
    {"cmd": "reset", "seed": 4}, {"cmd": "load_scenario", "name": "maze"},
    {"cmd": "load", "name": "early"}, {"cmd": "rewind", "tick": 2},
    {"cmd": "set", "values": {"variables.side": 500}}])
@pytest.mark.parametrize("ticks", [2, 9])
def test_undoing_a_restart_brings_the_old_run_back(start_daemon, restart, ticks):
    daemon = start_daemon({"count": 30, "variables": {"side": 400}, "world": ["side", 300]}, *KEEP)
    daemon("save", name="early")
    daemon("step")
    first = daemon.hash()
    daemon("step", n=ticks)
    before = state_of(daemon)
    daemon(**restart)
    daemon("step", n=3)
    daemon("undo")
    assert state_of(daemon) == before
    daemon("rewind", tick=1)
    assert daemon.hash() == first


def test_a_batch_is_all_or_nothing_and_says_which_command_failed(daemon):
    before = state_of(daemon)
    good = [{"cmd": "spawn", "count": 2}, {"cmd": "add_obstacle", "obstacle": box(1, 1, 9, 9)}]
    for bad in ({"cmd": "remove", "ids": [999]}, {"cmd": "step"}, {"cmd": "undo"}, {"cmd": "get"},
                {"cmd": "batch", "commands": []}, 7):
        assert "commands[2]" in daemon.refusal("batch", commands=[*good, bad])["message"]
        assert state_of(daemon) == before
    assert daemon("batch", commands=good)["replies"] == [{"ids": [100, 101]}, {"obstacle_id": 1}]


def play_with_edits(daemon, chance, hashes, ticks):
    """Keeps `hashes` as those of the ticks that lead to the present."""
    for _ in range(ticks):
        if chance.random() < 0.2:
            daemon.request(**chance.choice(EDITS + [{"cmd": "undo"}] * 4 * (len(hashes) < 30)))
            hashes[-1] = daemon.hash()
        daemon("step")
        hashes.append(daemon.hash())


def assert_rewinds_give(daemon, hashes, chance):
    for tick in [0, len(hashes) - 1, *chance.sample(range(len(hashes)), 12)]:
        assert daemon("rewind", tick=tick)["tick"] == tick
        assert daemon.hash() == hashes[tick], tick
    assert daemon("status")["latest_tick"] == len(hashes) - 1


@pytest.mark.parametrize("seed", range(2))
def test_a_rewind_gives_the_hash_of_that_tick_also_after_a_kill(site, start_daemon, seed):
    chance = random.Random(seed)
    daemon = start_daemon(WORLD, *KEEP, "--checkpoint-every", 0.2)
    hashes = [daemon.hash()]
    for _ in range(3):
        play_with_edits(daemon, chance, hashes, 60)
        assert_rewinds_give(daemon, hashes, chance)
        daemon.kill()
        daemon = start_daemon(*RESUME)
        assert_rewinds_give(daemon, hashes, chance)
        del hashes[chance.randrange(31, len(hashes)):]
        daemon("rewind", tick=len(hashes) - 1)
    assert site.run("flocklab", "replay", "run")["state_hash"] == hashes[-1]


def test_each_shipped_scenario_has_the_same_future_after_a_rewind_and_takes_an_undo(daemon):
    for name in {entry["name"] for entry in daemon("describe")["scenarios"]} - {"million"}:
        daemon("load_scenario", name=name)
        daemon("step", n=25)
        expected = state_of(daemon)
        daemon("rewind", tick=12)
        daemon("step", n=13)
        assert state_of(daemon) == expected, name
        low, size = expected["scenario"]["origin"], expected["scenario"]["world"]
        middle = [start + side / 2 for start, side in zip(low, size)]
        daemon("add_gauge", gauge={"shape": "box", "min": low, "max": middle})
        daemon("step")
        daemon("undo")
        assert daemon("get")["given"] == expected["given"], name


def test_undo_and_redo_go_on_after_a_kill(site, start_daemon):
    daemon = start_daemon(WORLD, *KEEP)
    states = []
    for edit in EDITS[5:10]:
        states.append(edited_parts(daemon))
        daemon(**edit)
        daemon("step", n=3)
    daemon("undo")
    wait_for(lambda: list(site.folder.glob("run/0*.keyframe")), "the first keyframe")
    daemon.kill()
    daemon = start_daemon(*RESUME)
    daemon("redo")
    while states:
        daemon("undo")
        assert edited_parts(daemon) == states.pop()
    assert site.run("flocklab", "replay", "run")["state_hash"] == daemon.hash()


def test_a_rewind_reaches_back_to_the_last_restart_and_replays_act(start_daemon):
    daemon = start_daemon({"count": 9, "timeline": [{"tick": 10, "cmd": "reset", "seed": 2}]},
                          "--paused", "--no-run-dir")
    daemon("step", n=12)
    daemon("act", ids=[0], velocities=[[0, 2]])
    steered = daemon.hash()
    daemon("step", n=2)
    assert "from 0 to 5, not 6" in daemon.refusal("rewind", tick=6)["message"]
    daemon("rewind", tick=3)
    assert daemon.hash() == steered


def test_keyframes_are_only_a_cache(site, start_daemon):
    daemon = start_daemon({"count": 3000}, *KEEP)
    wait_for(lambda: daemon("step", n=50) and len(list(site.folder.glob("run/0*.keyframe"))) > 2)
    tick, expected = daemon("status")["tick"], daemon.hash()
    daemon("step")
    daemon.stop()
    for file in sorted(site.folder.glob("run/*.keyframe"))[1:]:
        file.write_bytes(file.read_bytes()[:99])
    daemon = start_daemon(*RESUME)
    daemon("rewind", tick=tick)
    assert daemon.hash() == expected
    daemon.stop()
    for file in site.folder.glob("run/*.keyframe"):
        file.unlink()
    daemon = start_daemon(*RESUME)
    assert (daemon.hash(), daemon("status")["earliest_tick"]) == (expected, tick)


def test_the_history_forgets_its_oldest_part_and_its_memory_stops_growing(start_daemon):
    daemon = start_daemon({"count": 1}, "--paused", "--no-run-dir", preexec_fn=lambda: (
        resource.setrlimit(resource.RLIMIT_AS, (500 << 20,) * 2)))  # the history gets a 32nd
    daemon("step", n=5)

    def memory_after_edits():
        for _ in range(40):
            daemon("set", values={"description": "x" * 400_000})
            daemon("set", values={"description": None})
            daemon("step")
        return daemon("status")["memory_bytes"]

    memory_after_edits()
    full = memory_after_edits()
    assert memory_after_edits() < full + 8e6
    earliest = daemon("status")["earliest_tick"]
    assert earliest > 5 and daemon.refusal("rewind", tick=earliest - 1)["code"] == "bad_value"
    daemon("rewind", tick=earliest)
