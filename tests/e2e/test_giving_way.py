"""Long work gives way to `pause` and `shutdown`, and leaves nothing half done."""
import pytest
import zmq

from daemon_driver import Caller, wait_for

PILLAR = {"shape": "circle", "center": [99, 99], "radius": 9}
ROUTED = {"count": 20, "obstacles": [PILLAR], "waypoints": [[500, 500]]}
FINE_PATHS = {"cmd": "set", "values": {"path_cell_size": 0.12}}
ONE_SPOT = {"count": 300_000, "start": {"shape": "circle", "center": [5, 5], "radius": 0}}

# Each would take many seconds.
LONG_COMMANDS = {
    "placing": ({"count": 5, "safety": {"min_distance": 1}},
                {"cmd": "spawn", "count": 60_000, "position": [500, 350]}),
    "observing": (ONE_SPOT, {"cmd": "observe", "species": "boids"}),
    "acting": (ONE_SPOT, {"cmd": "act", "ids": [0], "velocities": [[1, 0]]}),
    "paths": (ROUTED, FINE_PATHS),
    "restarting": ({"count": 5}, {"cmd": "load_scenario",
                                  "scenario": {**ROUTED, **FINE_PATHS["values"]}}),
}


def begin(daemon, *commands):
    dealer = daemon.site.socket(zmq.DEALER, daemon.endpoint)
    for command in commands:
        dealer.send_json(command)
    wait_for(lambda: daemon("status")["waiting_commands"] >= len(commands) or dealer.poll(0))
    return dealer


def agents_and_keys(daemon):
    return daemon.site.attempt("flockctl", "state").stdout, daemon("get")


@pytest.mark.parametrize("name", LONG_COMMANDS)
def test_a_long_command_gives_way_and_is_not_kept(start_daemon, name):
    scenario, command = LONG_COMMANDS[name]
    daemon = start_daemon(scenario, "--paused", "--run-dir", "run")
    before = agents_and_keys(daemon)
    dealer = begin(daemon, command)
    daemon("pause")
    assert dealer.recv_json()["error"]["code"] == "abandoned"
    assert agents_and_keys(daemon) == before

    dealer = begin(daemon, command)
    daemon.stop()
    assert dealer.recv_json()["error"]["code"] == "abandoned"
    assert agents_and_keys(start_daemon("--resume", "--run-dir", "run")) == before


def test_a_tick_gives_way_with_its_timeline_command(start_daemon, site):
    daemon = start_daemon({**ROUTED, "timeline": [{"tick": 3, **FINE_PATHS}]}, "--paused")
    dealer = begin(daemon, {"cmd": "step", "n": 9})
    wait_for(lambda: daemon("status")["tick"] == 2)
    assert daemon("pause")["tick"] == 2
    assert dealer.recv_json()["error"]["code"] == "interrupted"
    daemon("set", values={"timeline": None})
    daemon("step", n=5)
    assert daemon.hash() == site.run("flocklab", "run", ROUTED, "--steps", 7)["state_hash"]


def test_a_clients_own_pause_waits_its_turn(start_daemon):
    daemon = start_daemon(ROUTED, "--paused")
    dealer = begin(daemon, {"cmd": "set", "values": {"path_cell_size": 0.4}}, {"cmd": "pause"})
    assert dealer.recv_json()["ok"] and dealer.recv_json()["ok"]


def test_pause_passes_another_clients_queue(start_daemon):
    daemon = start_daemon(ROUTED, "--paused")
    begin(daemon, *[{"cmd": "set", "values": {"path_cell_size": 1.5 + i % 2}} for i in range(100)])
    daemon("pause")
    assert daemon("status")["waiting_commands"] > 50


@pytest.fixture
def long_journal(start_daemon, site):
    """Some seconds of steps with no checkpoint. Gives the last tick, and the hash there."""
    daemon = start_daemon({"count": 3000}, "--run-dir", "run", "--rate", 0, "--threads", 1)
    wait_for(lambda: daemon("status")["tick"] > 3000)
    end = daemon("pause")["tick"], daemon.hash()
    daemon("resume")
    daemon.kill()
    return end


def test_a_long_resume_tells_its_progress_and_answers_pause_and_shutdown(site, long_journal):
    def resume():
        with open(site.folder / "log", "w") as log:
            process = site.spawn("flockd", "--resume", "--run-dir", "run", "--simd", "portable",
                                 "--threads", 1, stderr=log)
        caller = Caller(site, site.endpoint)
        assert caller("status")["starting"]
        return process, caller

    files = {file: file.read_bytes() for file in site.folder.glob("run/*")}
    process, caller = resume()
    caller("shutdown")
    assert process.wait() == 0 and "ready at" not in (site.folder / "log").read_text()
    assert {file: file.read_bytes() for file in site.folder.glob("run/*")} == files

    _, caller = resume()
    tick = caller("pause")["tick"]
    assert caller("status")["starting"]
    assert (tick, caller.hash()) == long_journal
    assert caller("status")["paused"] and "starting" not in caller("status")
    assert "steps and" in (site.folder / "log").read_text()
