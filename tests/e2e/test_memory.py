"""A world never outgrows the process's memory, and a failed allocation loses nothing."""
import re
import resource

import pytest

from daemon_driver import wait_for

KEEP = ("--run-dir", "run", "--paused", "--checkpoint-every", 0.2)
SPARSE = {"count": 10, "world": [1e6, 1e6]}
SPRING = {"shape": "box", "min": [0, 0], "max": [1e6, 1e6], "rate": 30_000, "max_count": 10**8}
WORLDS = {
    "plain": SPARSE,
    "safe in 3-D": {"count": 10, "world": [1e5] * 3, "safety": {"min_distance": 1}},
    "delayed": {**SPARSE, "sensing": {"delay_ticks": 6, "position_error": 1}},
    "all columns": {**SPARSE, "energy_use": 1e-6, "party_size": 2, "waypoints": [[5, 5]],
                    "max_speed": {"min": 1, "max": 3}, "start_delay": {"min": 0, "max": 2}},
}


def under(mib):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (mib << 20,) * 2)}


def largest_count(daemon):
    """From two refusals, since the need grows evenly."""
    def need_and_room(count):
        message = daemon.refusal("set", values={"count": count})["message"]
        return [int(number) for number in re.findall(r"(\d+) MiB", message)]

    (low, room), (high, _) = need_and_room(10**8), need_and_room(2 * 10**8)
    return int(10**8 * (1 - (low - room + 2) / (high - low)))


def test_what_does_not_fit_is_refused_and_the_run_goes_on(start_daemon):
    daemon = start_daemon({**SPARSE, "goal": "g", "goals": [{"name": "g", "shape": "circle",
                                                             "center": [5, 5], "radius": 1}]},
                          *KEEP, **under(800))
    daemon("set", values={"sensing.delay_ticks": 1000})
    daemon("add_obstacle", obstacle={"shape": "circle", "center": [99, 99], "radius": 1})
    before = daemon.hash()
    for command in ({"cmd": "set", "values": {"count": 7_500_000, "sensing": None}},
                    {"cmd": "spawn", "count": 1_000_000},
                    {"cmd": "add_species", "species": {"name": "many", "count": 100_000}},
                    {"cmd": "load_scenario", "scenario": {"count": 7_500_000}},
                    {"cmd": "set", "values": {"path_cell_size": 100}}):
        error = daemon.refusal(**command)
        assert error["code"] == "limit" and "MiB" in error["message"]
    assert daemon.hash() == before and "pause_reason" not in daemon("status")
    assert daemon("step", n=3)["tick"] == 3


@pytest.mark.parametrize("world", WORLDS)
def test_the_largest_world_allowed_can_be_stepped_saved_loaded_and_resumed(start_daemon, world):
    daemon = start_daemon(WORLDS[world], *KEEP, **under(400))
    count = largest_count(daemon)
    assert count > 100_000
    daemon("set", values={"count": count})
    assert daemon.refusal("spawn", count=count // 20)["code"] == "limit"
    daemon.subscribe("state")
    for _ in range(2):
        daemon("step", n=4)
        daemon("save", name="full", overwrite=True)
        daemon("load", name="full")
        daemon("snapshot")
        daemon("set", values={"boundary_mode": "bounce"})
        daemon("metrics")
    expected = daemon.hash()
    assert not {"pause_reason", "storage_error"} & {*daemon("status")}
    daemon.kill()
    assert start_daemon(*KEEP, "--resume", **under(400)).hash() == expected


@pytest.mark.parametrize("growth", [
    {"sources": [SPRING]},
    {"timeline": [{"every": 1, "cmd": "spawn", "count": 30_000}]},
    {"monitors": [{"when": "count > 0", "then": {"cmd": "spawn", "count": 30_000}}]}])
def test_a_run_that_outgrows_memory_pauses_at_a_whole_tick(start_daemon, site, growth):
    daemon = start_daemon({**SPARSE, **growth}, *KEEP, "--rate", 0, **under(300))
    daemon("resume")
    assert "MiB" in wait_for(lambda: daemon("status").get("pause_reason"))
    status = daemon("status")
    assert status["paused"] and status["count"] == 10 + 30_000 * status["tick"]
    assert daemon.refusal("step")["code"] == "limit"
    alone = site.run("flocklab", "run", {**SPARSE, **growth}, "--steps", status["tick"])
    assert daemon.hash() == alone["state_hash"]
    daemon.kill()

    daemon = start_daemon(*KEEP, "--resume", **under(300))
    assert daemon.hash() == alone["state_hash"]
    daemon("set", values=dict.fromkeys(growth))
    daemon("step")
    assert "pause_reason" not in daemon("status")


@pytest.mark.parametrize("spare_mib", [0, 3, 20])
def test_a_failed_allocation_pauses_the_run_and_changes_nothing(start_daemon, site, spare_mib):
    def allow(size):
        resource.prlimit(daemon.process.pid, resource.RLIMIT_AS, (size, resource.RLIM_INFINITY))

    scenario = {**SPARSE, "count": 100_000, "sensing": {"delay_ticks": 200}}
    daemon = start_daemon(scenario, "--paused", "--no-run-dir", "--rate", 0,
                          env={**site.env, "MALLOC_ARENA_MAX": "1"})
    daemon("step", n=2)
    with open(f"/proc/{daemon.process.pid}/statm") as pages:
        allow(int(pages.read().split()[0]) * resource.getpagesize() + (spare_mib << 20))
    daemon("resume")
    assert "memory" in wait_for(lambda: daemon("status").get("pause_reason"))
    assert daemon("status")["paused"]

    allow(resource.RLIM_INFINITY)
    tick = daemon("step", n=2)["tick"]
    assert daemon.hash() == site.run("flocklab", "run", scenario, "--steps", tick)["state_hash"]


def test_a_run_too_large_for_this_process_is_left_untouched(start_daemon, site):
    start_daemon({**SPARSE, "count": 900_000}, *KEEP).stop()
    before = sorted((file, file.stat().st_size) for file in site.folder.glob("run/*"))
    done = site.attempt("flockd", *KEEP, "--resume", **under(260))
    assert done.returncode == 2 and "not enough memory" in done.stderr
    assert sorted((file, file.stat().st_size) for file in site.folder.glob("run/*")) == before


def test_the_lab_refuses_what_its_limit_cannot_hold(site):
    done = site.attempt("flocklab", "run", {"count": 7_500_000}, "--steps", 1, **under(800))
    assert done.returncode == 2 and "not enough memory" in done.stderr
