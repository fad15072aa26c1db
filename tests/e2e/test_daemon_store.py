"""The run folder: crashes, damage, a full disk and saves."""
import json
import os
import random
import resource
import shutil
import struct
import subprocess
import threading

import pytest

from daemon_driver import PATIENCE, wait_for

KEEP = ("--run-dir", "run")
RESUME = (*KEEP, "--resume", "--paused")
PACING = ("pause", "resume", "step", "rate", "shutdown")


@pytest.fixture
def run(site):
    return site.folder / "run"


def journal_commands(path):
    """(tick, command) for each entry that changed the world, read as docs/server.md says."""
    data, offset, found = path.read_bytes(), 12, []
    while offset < len(data):
        size, = struct.unpack_from("<Q", data, offset)
        entry = data[offset + 16:offset + 16 + size]
        offset += 16 + size
        if size > 32:
            found.append((struct.unpack_from("<Q", entry, 8)[0], json.loads(entry[40:])))
    return [(tick, command) for tick, command in found[1:] if command["cmd"] not in PACING]


def random_command(chance):
    point = [chance.uniform(0, 1000), chance.uniform(0, 700)]
    return chance.choice([
        {"cmd": "spawn", "count": 1, "position": point},
        {"cmd": "set", "values": {"weights.cohesion": chance.random()}},
        {"cmd": "set", "values": {"count": chance.randrange(20, 60), "noise": chance.random()}},
        {"cmd": "add_attractor", "attractor": {"position": point, "lifetime": 5}},
    ])


def command_until_killed(daemon, chance):
    """Gives (tick, command) for each that was acknowledged."""
    acknowledged = []
    daemon("status")  # so that no time goes on connecting
    threading.Timer(chance.uniform(0, 0.03), daemon.process.kill).start()
    while True:
        command = random_command(chance)
        daemon.socket.send_json(command)
        while not daemon.socket.poll(10):
            if daemon.process.poll() is not None:
                daemon.kill()
                return acknowledged
        reply = daemon.socket.recv_json()
        assert reply["ok"], reply
        acknowledged.append((reply["tick"], command))


def test_a_hundred_kills_lose_no_acknowledged_command(start_daemon, run):
    chance, acknowledged = random.Random(5), []
    for _ in range(100):
        daemon = start_daemon({"count": 30}, *KEEP, "--resume", "--rate", 2000,
                              "--checkpoint-every", 0.01)
        acknowledged += command_until_killed(daemon, chance)
    survivor = start_daemon(*RESUME)
    kept = journal_commands(run / "journal")
    remaining = iter(kept)
    assert all(entry in remaining for entry in acknowledged)
    assert 100 < len(acknowledged) <= len(kept) <= len(acknowledged) + 100

    steady = start_daemon({"count": 30}, "--paused", "--no-run-dir", "--control",
                          f"ipc://{run}-steady")
    now = 0
    for tick, command in [*kept, (survivor("status")["tick"], {"cmd": "pause"})]:
        now = steady("step", n=tick - now)["tick"]
        steady(**command)
    assert steady.hash() == survivor.hash()


@pytest.fixture
def crashed(start_daemon, run):
    """Two checkpoints, and a journal that goes on after them. Gives the hash after each command."""
    hashes = []
    for last in (False, False, True):
        daemon = start_daemon({"count": 30}, *RESUME)
        for _ in range(2):
            daemon("step", n=5)
            daemon("spawn", count=1)
            hashes.append(daemon.hash())
        daemon.kill() if last else daemon.stop()
    assert len(list(run.glob("*.checkpoint"))) == 2
    return hashes


def overwrite(path, offset, data):
    content = bytearray(path.read_bytes())
    content[offset:offset + len(data)] = data
    path.write_bytes(content)


def newest_checkpoint(run):
    return max(run.glob("*.checkpoint"))


def assert_goes_on(start_daemon, daemon):
    daemon("step", n=3)
    daemon("spawn", count=2)
    expected = daemon.hash()
    daemon.kill()
    assert start_daemon(*RESUME).hash() == expected


def test_a_torn_last_entry_is_dropped(start_daemon, run, crashed):
    (run / "journal").write_bytes((run / "journal").read_bytes()[:-3])
    daemon = start_daemon(*RESUME)
    assert "incomplete last entry" in daemon.log()
    daemon("spawn", count=1)
    assert daemon.hash() == crashed[-1]
    assert_goes_on(start_daemon, daemon)


@pytest.mark.parametrize("offset, hint", [(400, "damaged"), (8, "newer flockd")])
def test_an_unreadable_checkpoint_is_set_aside_and_nothing_lost(start_daemon, run, crashed, offset,
                                                                hint):
    bad = newest_checkpoint(run)
    overwrite(bad, offset, b"\x7f\x7f")
    daemon = start_daemon(*RESUME)
    assert bad.name in daemon.log() and hint in daemon.log()
    assert daemon.hash() == crashed[-1]
    assert (run / f"{bad.name}.aside").exists()


def test_the_journal_alone_is_enough(start_daemon, run, crashed):
    for checkpoint in run.glob("*.checkpoint"):
        checkpoint.unlink()
    assert start_daemon(*RESUME).hash() == crashed[-1]


def test_damage_before_the_last_checkpoint_costs_nothing(start_daemon, run, crashed):
    overwrite(run / "journal", 200, b"????")
    daemon = start_daemon(*RESUME)
    assert "damaged" in daemon.log() and daemon.hash() == crashed[-1]


def test_damage_after_the_last_checkpoint_keeps_the_rest_aside(start_daemon, run, crashed):
    whole = (run / "journal").read_bytes()
    overwrite(run / "journal", whole.rindex(b'{"cmd":"step"'), b"????")
    daemon = start_daemon(*RESUME)
    assert "journal.aside" in daemon.log() and daemon.hash() == crashed[-2]
    assert (run / "journal.aside").read_bytes().endswith(whole[-60:])
    assert_goes_on(start_daemon, daemon)


@pytest.mark.parametrize("bytes_left", [None, 0, 30, 200])
def test_a_lost_journal_goes_on_from_the_checkpoint(start_daemon, run, crashed, bytes_left):
    whole = (run / "journal").read_bytes()
    (run / "journal").unlink()
    if bytes_left is not None:
        (run / "journal").write_bytes(whole[:bytes_left])
    daemon = start_daemon(*RESUME)
    assert "copied" in daemon.log() and daemon.hash() == crashed[3]
    assert_goes_on(start_daemon, daemon)


def test_a_journal_of_a_newer_format_is_refused_untouched(site, run, crashed):
    overwrite(run / "journal", 8, b"\x02")
    before = {file: file.read_bytes() for file in run.iterdir()}
    done = site.attempt("flockd", *RESUME)
    assert done.returncode == 2 and "newer flockd" in done.stderr
    assert {file: file.read_bytes() for file in run.iterdir()} == before


def test_a_full_disk_refuses_commands_until_there_is_room(start_daemon, run):
    def allow(size):
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    daemon = start_daemon({"count": 1000}, *KEEP, "--paused")
    daemon("save", name="good")
    good = (run / "good.save").read_bytes()
    allow(2000)
    while (reply := daemon.request("spawn", count=1))["ok"]:
        expected = daemon.hash()
    assert reply["error"]["code"] == "storage" and daemon.hash() == expected
    assert daemon.refusal("save", name="good", overwrite=True)["code"] == "storage"
    assert "journal" in daemon("status")["storage_error"]
    assert (run / "good.save").read_bytes() == good and not list(run.glob("*.part"))

    allow(resource.RLIM_INFINITY)
    assert_goes_on(start_daemon, daemon)


def test_only_the_last_few_checkpoints_are_kept(start_daemon, run):
    daemon, seen = start_daemon(*KEEP, "--checkpoint-every", 0.01), set()
    wait_for(lambda: seen.update(run.glob("*.checkpoint")) or len(seen) > 5)
    daemon.stop()
    assert len(list(run.glob("*.checkpoint"))) == 3


def test_the_cap_drops_older_checkpoints_and_never_a_save(start_daemon, run):
    daemon = start_daemon({"count": 1000}, *KEEP, "--checkpoint-every", 0.01, "--disk-cap", 0.1)
    wait_for(lambda: len(list(run.glob("*.checkpoint"))) == 3)
    saved = 0
    while (reply := daemon.request("save", name=str(saved)))["ok"]:
        saved += 1
    assert "--disk-cap" in reply["error"]["message"]
    daemon.stop()
    assert len(list(run.glob("*.save"))) == saved >= 2
    assert len(list(run.glob("*.checkpoint"))) == 1
    assert sum(file.stat().st_size for file in run.iterdir()) <= 0.1 * 2**20


def test_a_cap_with_room_for_one_checkpoint_keeps_the_newest(start_daemon, run):
    daemon = start_daemon({"count": 1500}, *KEEP, "--checkpoint-every", 0.01, "--disk-cap", 0.05)
    seen = set()
    wait_for(lambda: seen.update(run.glob("*.checkpoint")) or len(seen) > 3)
    while daemon.request("set", values={"description": "x" * 2000})["ok"]:
        pass
    daemon.kill()
    assert max(run.glob("*.checkpoint")) >= max(seen)


def test_a_small_cap_leaves_other_runs_alone(start_daemon, site):
    start_daemon({"count": 5000}).stop()
    files = sorted(site.runs.glob("*/*"))
    assert any(file.suffix == ".checkpoint" for file in files)
    start_daemon({"count": 1}, "--disk-cap", 0.01).stop()
    assert all(file.exists() for file in files)


@pytest.mark.parametrize("locked, mode", [("journal", 0), ("journal", 0o400),
                                          ("*.checkpoint", 0), (".", 0o300)])
def test_files_that_are_locked_away_stop_a_resume_untouched(site, run, crashed, locked, mode):
    (run / "1.checkpoint.9.part").touch()
    before = {file: file.read_bytes() for file in run.iterdir()}
    files = [run] if locked == "." else list(run.glob(locked))
    for file in files:
        file.chmod(mode)
    # Root could read them all the same.
    as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    done = subprocess.run([*as_user, *site.words("flockd", *RESUME)], cwd=site.folder, env=site.env,
                          capture_output=True, text=True, timeout=PATIENCE)
    for file in files:
        file.chmod(0o700)
    assert done.returncode != 0 and "Permission denied" in done.stderr
    assert {file: file.read_bytes() for file in run.iterdir()} == before


@pytest.mark.parametrize("is_taken_over", [False, True])
def test_a_deleted_folder_is_a_storage_error(start_daemon, site, run, is_taken_over):
    daemon = start_daemon({"count": 30}, *KEEP, "--paused")
    shutil.rmtree(run)
    if is_taken_over:
        start_daemon(*KEEP, "--paused", "--control", f"ipc://{run}-other")
    assert "journal" in wait_for(lambda: daemon("status").get("storage_error"))
    for command in ({"cmd": "spawn"}, {"cmd": "save", "name": "a"}, {"cmd": "step"}):
        assert daemon.refusal(**command)["code"] == "storage"
    assert daemon("status")["count"] == 30 and not list(run.glob("*.save"))


def test_a_new_run_never_overwrites_an_old_one(start_daemon, site, run):
    for count in (1, 2):
        start_daemon({"count": count}).stop()
    assert sorted(json.loads(file.read_text())["count"]
                  for file in site.runs.glob("*/scenario.json")) == [1, 2]
    resumed = start_daemon("--resume")
    assert resumed("status")["count"] == 2
    assert "is using" in site.attempt("flockd", "--resume", "--control", "ipc://other").stderr
    resumed.stop()
    refused = site.attempt("flockd", "--run-dir", max(site.runs.iterdir()))
    assert refused.returncode == 2 and "--resume" in refused.stderr


def test_the_folder_can_be_turned_off(start_daemon, site):
    daemon = start_daemon("--no-run-dir")
    assert daemon.refusal("save", name="a")["code"] == "no_run_dir"
    daemon.stop()
    assert not site.runs.exists()


def test_a_save_goes_on_as_if_it_had_never_stopped(daemon, start_daemon):
    daemon("step", n=50)
    daemon("save", name="half way")
    daemon("step", n=50)
    expected = daemon.hash()
    assert daemon.refusal("save", name="half way")["code"] == "exists"
    daemon.stop()

    later = start_daemon({"count": 5, "world": [9, 9, 9]}, "--paused")
    assert "half way" in later.refusal("load", name="halfway")["message"]
    assert later("load", name="half way")["tick"] == 50
    later("step", n=50)
    assert later.hash() == expected
    later.kill()
    assert start_daemon("--resume").hash() == expected


def test_a_damaged_save_changes_nothing(start_daemon, run):
    daemon = start_daemon(*KEEP, "--paused")
    daemon("save", name="a")
    daemon("step")
    overwrite(run / "a.save", 900, b"????")
    assert "damaged" in daemon.refusal("load", name="a")["message"]
    assert daemon("status")["tick"] == 1


def test_a_name_is_never_a_path(daemon, site):
    for name in ("../up", str(site.folder / "absolute"), "a/b", "..", "", "a\0b", "x" * 300):
        for command in ("save", "load"):
            assert daemon.refusal(command, name=name)["code"] == "bad_value"
    assert not list(site.folder.rglob("*.save"))


@pytest.mark.parametrize("absent", [None, "*.checkpoint", "journal"])
def test_a_run_folder_of_format_1_is_resumed(start_daemon, site, root, run, absent):
    shutil.copytree(root / "tests/formats/1/run", run)
    for file in run.glob(absent) if absent else ():
        file.unlink()
    daemon = start_daemon(*RESUME)
    assert (daemon("status")["tick"], daemon("status")["count"]) == (15, 12)
    assert daemon("get")["scenario"]["max_speed"] == 4
    daemon("load", name="early")
    state = site.attempt("flockctl", "state").stdout
    assert state == (root / "tests/formats/1/early.csv").read_text()
