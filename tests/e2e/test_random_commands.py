"""Whatever the daemon accepts, it can save, load, resume and replay, and it holds no NaN.

FLOCKD_SEEDS=N tries more seeds than the usual few.
"""
import os

import numpy as np
import pytest
from flockd.snapshot import Snapshot

from random_commands import RandomCommands

SEEDS = range(int(os.environ.get("FLOCKD_SEEDS", 4)))
START = {"count": 8, "world": [300, 200], "path_cell_size": 20}
COMMANDS, MOST_AGENTS = 700, 150


def state_of(daemon):
    return {**daemon("metrics"), **daemon("get")}


def finite_agents(daemon):
    daemon.socket.send_json({"cmd": "snapshot"})
    agents = Snapshot(daemon.socket.recv_multipart()[1])
    for column in (agents.positions(), agents.velocities(), agents.energy):
        assert np.isfinite(column).all()
    return sorted(agents.id.tolist())


def assert_a_save_has_the_same_future(daemon):
    saved = state_of(daemon)
    daemon("save", name="probe", overwrite=True)
    daemon("step", n=2)
    future = state_of(daemon)
    finite_agents(daemon)
    daemon("load", name="probe")
    assert state_of(daemon) == saved
    daemon("step", n=2)
    assert state_of(daemon) == future


def play(daemon, seed):
    """Gives the commands that were accepted."""
    commands, accepted = RandomCommands(daemon("describe"), seed), []
    before = state_of(daemon)
    for _ in range(COMMANDS):
        commands.look_at(before["scenario"], finite_agents(daemon))
        command = commands.command()
        if len(commands.ids) > MOST_AGENTS or "name" in command and "scenario" in command["cmd"]:
            command = {"cmd": "load_scenario", "scenario": START}
        reply = daemon.request(**command)
        if not reply["ok"]:
            assert reply["error"]["code"] != "internal", (command, reply)
            assert state_of(daemon) == before, command
            continue
        accepted.append(command)
        print(command)
        finite_agents(daemon)
        assert_a_save_has_the_same_future(daemon)
        before = state_of(daemon)
    return accepted


@pytest.mark.parametrize("seed", SEEDS)
def test_random_commands_leave_a_run_that_can_be_kept(start_daemon, site, seed):
    daemon = start_daemon(START, "--paused", "--run-dir", "run", "--checkpoint-every", 0.3)
    assert len(play(daemon, seed)) > COMMANDS / 5
    expected = state_of(daemon)
    daemon.kill()
    assert state_of(start_daemon("--resume", "--run-dir", "run", "--threads", 1)) == expected
    assert site.run("flocklab", "replay", "run")["state_hash"] == expected["state_hash"]
    assert not list(site.folder.glob("run/*.aside*"))


def test_the_random_commands_reach_every_command_and_key(start_daemon):
    """So one that the generator cannot make is noticed when it is added."""
    daemon = start_daemon(START, "--paused", "--no-run-dir")
    description = daemon("describe")
    commands = RandomCommands(description, seed=0)
    missing = {*commands.keys, *(command["name"] for command in commands.commands)}
    missing -= {"map.file", "floor_plan.file"}
    missing -= {"delivers"}  # at the top level, the load would have to deliver itself
    for number in range(10_000):
        if number % 60 == 0:
            daemon("load_scenario", scenario=commands.object_scenario(None))
        if number % 6 == 0:
            commands.look_at(daemon("get")["scenario"], finite_agents(daemon))
        command = commands.command()
        if number % 2 and (keys := sorted(missing & commands.keys.keys())):
            key = commands.pick(*keys)
            command = {"cmd": "set", "values": {key: commands.value(commands.keys[key])}}
        values = command.get("values", {})
        if daemon.request(**command)["ok"]:
            missing -= {command["cmd"], *(key for key in values if values[key] is not None)}
        if not missing:
            break
    assert not missing
