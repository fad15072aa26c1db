"""The control socket: what is answered, in which order, and what is refused."""
import json

import zmq

from daemon_driver import Caller, wait_for

# One step of this takes minutes.
CRUSH = {"count": 500_000, "start": {"shape": "circle", "center": [500, 350], "radius": 0.01}}


def send_raw(caller, *parts):
    caller.socket.send_multipart(parts)
    return caller.socket.recv_json()


def test_status_tells_of_the_run_and_the_daemon(daemon):
    daemon("step", n=20)
    status = daemon("status", id=["any", 1])
    assert (status["tick"], status["count"], status["paused"]) == (20, 100, True)
    assert (status["id"], status["rate"], status["pid"]) == (["any", 1], 60, daemon.process.pid)
    times = status["step_ms"]
    assert 0 < times["p50"] <= times["p90"] <= times["p99"] <= times["max"]
    assert status["memory_bytes"] > 1e6 and status["late_ticks"] == 0


def test_step_pauses_a_running_flock(start_daemon):
    daemon = start_daemon("--rate", 0)
    wait_for(lambda: daemon("status")["tick"] > 10)
    tick = daemon("step", n=5)["tick"]
    assert daemon("step")["tick"] == tick + 1
    assert daemon("step", n=0)["tick"] == tick + 1
    assert daemon("status")["paused"]


def test_a_run_never_outpaces_its_rate(daemon):
    daemon("rate", hz=100)
    before = daemon("status")
    daemon("resume")
    wait_for(lambda: daemon("status")["tick"] >= 30)
    after = daemon("status")
    assert after["tick"] <= 1 + 100 * (after["uptime_seconds"] - before["uptime_seconds"])
    assert after["tick_rate"] > 0


def test_ticks_that_miss_their_time_are_counted(start_daemon):
    daemon = start_daemon({"count": 2000}, "--rate", 1e6)
    wait_for(lambda: daemon("status")["late_ticks"] > 0)


def test_reset_repeats_the_run_unless_the_seed_changes(daemon):
    daemon("step", n=10)
    first = daemon.hash()
    assert daemon("reset")["tick"] == 0
    daemon("step", n=10)
    assert daemon.hash() == first
    daemon("reset", seed=2)
    daemon("step", n=10)
    assert daemon.hash() != first


def test_describe_lists_the_commands_of_the_daemon_and_the_world(daemon):
    description = daemon("describe")
    assert {"status", "pause", "resume", "shutdown", "step", "rate", "reset", "get", "set", "spawn",
            "remove", "add_obstacle", "metrics", "describe", "save", "load",
            } <= {command["name"] for command in description["commands"]}
    assert "weights.cohesion" in {key["name"] for key in description["keys"]}


def test_the_manual_names_every_command(daemon, root):
    manual = (root / "docs/commands.md").read_text()
    names = [command["name"] for command in daemon("describe")["commands"]]
    assert [name for name in names if f"`{name}`" not in manual] == []


BAD_MESSAGES = [
    ([b""], "broken JSON"),
    ([b'{"cmd": "status"'], "broken JSON"),
    ([b"\xff\xfe\x00"], "broken JSON"),
    ([b"[1, 2]"], "cmd"),
    ([b"{}"], "cmd"),
    ([b'{"cmd": 7}'], "cmd"),
    ([b'{"cmd": "staus"}'], "did you mean 'status'"),
    ([b'{"cmd": "step", "n": -1}'], "n"),
    ([b'{"cmd": "step", "n": 1.5}'], "n"),
    ([b'{"cmd": "step", "m": 1}'], "'m'"),
    ([b'{"cmd": "rate"}'], "hz"),
    ([b'{"cmd": "rate", "hz": NaN}'], "broken JSON"),
    ([b'{"cmd": "set", "values": {"max_speed": 9, "cohesoin": 1}}'], "weights.cohesion"),
    ([b'{"cmd": "set", "values": {"max_speed": "fast"}}'], "max_speed"),
    ([b'{"cmd": "set", "values": {"perception_radius": -1}}'], "perception_radius"),
    ([b'{"cmd": "set", "values": {"min_speed": 9}}'], "max_speed"),
    ([b'{"cmd": "set", "values": {"count": 1e15}}'], "count"),
    ([b'{"cmd": "spawn", "count": 1, "position": [-5, 1e9]}'], "position"),
    ([b'{"cmd": "remove", "ids": [1, 100]}'], "100"),
    ([b'{"cmd": "status"}', b"stray"], "$binary"),
    ([b'{"cmd": "status", "id": {"$binary": 1}}', b"only part 0"], "$binary"),
    ([b"[" * 100_000], "deep"),
    ([b'{"cmd": "status"}' + b" " * (16 << 20)], "bytes of JSON"),
    ([b'{"cmd": "status"}'] + [b"x"] * 64, "64 parts"),
]


def test_bad_input_is_answered_and_changes_nothing(daemon):
    def everything():
        return daemon.hash(), daemon("get"), daemon("status")["journal_bytes"]

    daemon("pause")
    before = everything()
    for parts, hint in BAD_MESSAGES:
        reply = send_raw(daemon, *parts)
        assert not reply["ok"] and hint in reply["error"]["message"], (parts[0][:80], reply)
        assert reply["error"]["code"] != "internal"
    assert everything() == before


def test_binary_parts_cross_in_both_directions(daemon):
    daemon.socket.send_multipart([b'{"cmd": "get", "id": {"$binary": 0}}', b"\x00\xff"])
    text, *binaries = daemon.socket.recv_multipart()
    assert (json.loads(text)["id"], binaries) == ({"$binary": 0}, [b"\x00\xff"])


def test_no_command_reads_a_path(daemon, site):
    (site.folder / "floor.map").write_text("@@@@\n@..@\n@..@\n@@@@\n")
    (site.folder / "other.json").write_text("{}")
    floor = {"file": str(site.folder / "floor.map"), "cell_size": 10}
    daemon.refusal("set", values={"map": floor})
    daemon.refusal("set", values={"map.file": "floor.map"})
    daemon.refusal("load_scenario", scenario={"map": floor})
    daemon.refusal("load_scenario", name="other.json")
    daemon.refusal("load_scenario", name=str(site.folder / "other.json"))


def test_pipelined_commands_are_carried_out_and_answered_in_order(daemon, site):
    dealer = site.socket(zmq.DEALER, daemon.endpoint, sndhwm=0)
    cycle = [{"cmd": "step", "n": 2}, {"cmd": "status"}, {"cmd": "spawn", "count": 1},
             {"cmd": "nonsense"}, {"cmd": "status"}, {"cmd": "metrics"}]
    for number in range(300 * len(cycle)):
        dealer.send_json({**cycle[number % len(cycle)], "id": number})
    for turn in range(300):
        replies = [dealer.recv_json() for _ in cycle]
        assert [reply["id"] for reply in replies] == list(range(6 * turn, 6 * turn + 6))
        assert [reply["ok"] for reply in replies] == [True, True, True, False, True, True]
        assert (replies[1]["tick"], replies[4]["count"]) == (2 * turn + 2, 101 + turn)


def test_a_client_past_its_limit_of_waiting_commands_is_refused_alone(daemon, site):
    limit = daemon("describe")["limits"]["waiting_commands_per_client"]
    dealer = site.socket(zmq.DEALER, daemon.endpoint, sndhwm=0)
    dealer.send_json({"cmd": "step", "n": 10**15})
    for _ in range(limit):
        dealer.send(b'{"cmd": "get"}')
    dealer.send_json({"cmd": "get", "id": "one too many"})
    reply = dealer.recv_json()
    assert (reply["id"], reply["error"]["code"]) == ("one too many", "busy")
    daemon("pause")
    assert dealer.recv_json()["error"]["code"] == "interrupted"
    daemon.stop()


def test_a_client_that_does_not_read_waits_and_loses_nothing(start_daemon):
    daemon = start_daemon({"count": 100_000}, "--paused")  # 3.2 MB a snapshot
    limit = daemon("describe")["limits"]["unread_bytes_per_client"]
    before = daemon("status")["memory_bytes"]
    dealer = daemon.ask_without_reading("snapshot", 100)
    wait_for(lambda: daemon("status")["memory_bytes"] > before + limit / 2)
    for _ in range(200):  # each is a turn that a snapshot could have had
        daemon("get")
    status = daemon("status")
    assert status["memory_bytes"] < before + 2 * limit and status["waiting_commands"] > 50
    for number in range(100):
        text, snapshot = dealer.recv_multipart()
        assert json.loads(text)["id"] == number and len(snapshot) > 3_200_000


def test_an_endless_step_is_abandoned_and_leaves_the_last_whole_state(start_daemon, site):
    def state():
        return site.attempt("flockctl", "state", check=True).stdout

    daemon = start_daemon(CRUSH, "--paused")
    before = state()
    daemon("resume")
    assert not daemon("status")["paused"]
    assert daemon("reset")["tick"] == 0
    assert daemon("pause")["tick"] == 0
    assert state() == before
    daemon("resume")
    daemon.stop()


def test_a_key_can_be_read_and_set_during_an_endless_step(start_daemon):
    daemon = start_daemon(CRUSH)
    assert daemon("get")["tick"] == 0
    daemon("set", values={"count": 100})
    wait_for(lambda: daemon("status")["tick"] > 0)


def test_a_stream_of_commands_does_not_stop_a_slow_run(start_daemon):
    daemon = start_daemon({**CRUSH, "count": 60_000}, "--threads", 1)
    wait_for(lambda: daemon("get")["tick"] > 0)


def test_a_step_command_that_is_cut_short_says_so(start_daemon, site):
    daemon = start_daemon(CRUSH, "--paused")
    worker = site.socket(zmq.DEALER, daemon.endpoint)
    worker.send_json({"cmd": "step", "n": 3})
    wait_for(lambda: daemon("status")["waiting_commands"] == 1)
    daemon("pause")
    assert "3 of the steps" in worker.recv_json()["error"]["message"]


def test_a_client_that_leaves_before_its_reply_harms_nobody(daemon, site):
    leaver = Caller(site, daemon.endpoint)
    leaver.socket.send_json({"cmd": "step", "n": 2000})
    wait_for(lambda: daemon("status")["tick"] > 0)
    leaver.socket.close()
    wait_for(lambda: daemon("status")["tick"] == 2000)
    assert daemon("step")["tick"] == 2001
