"""What clients can make a daemon hold, when its memory or its descriptors are few."""
import contextlib
import resource
import socket

import pytest
import zmq

from daemon_driver import PATIENCE, Caller, wait_for

MIB = 1 << 20
SPARSE = {"world": [20_000, 20_000], "perception_radius": 2, "separation_radius": 1}


def limited(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most))}


@pytest.fixture
def start_small(start_daemon, site):
    """A paused daemon with 1 GiB of memory."""
    def start(scenario, transport="ipc"):
        words, key = [], None
        if transport == "keys":
            site.run("flockctl", "keys", "keys", "--control-key", "me")
            words = ["--control", "tcp://127.0.0.1:*", "--keys", "keys"]
            key = site.folder / "keys/me.key"
        return start_daemon(scenario, "--paused", "--threads", 1, "--no-run-dir", *words, key=key,
                            **limited(resource.RLIMIT_DATA, 1024 * MIB))

    return start


def test_the_limits_fit_a_quarter_of_the_memory(start_small):
    limits = start_small({})("describe")["limits"]
    held = ("waiting_bytes", "unread_bytes", "unread_bytes", "queued_frame_bytes",
            "queued_event_bytes")
    assert 128 * MIB < sum(limits[name] for name in held) <= 256 * MIB


@pytest.mark.parametrize("transport", ["ipc", "keys"])
def test_frozen_subscribers_stay_within_the_limit_and_starve_nobody(start_small, transport):
    daemon = start_small({**SPARSE, "count": 50_000}, transport)  # 1.6 MB a frame
    limit = daemon("describe")["limits"]["queued_frame_bytes"]
    healthy = daemon.subscribe("state")

    def step_until_a_frame_comes():
        while healthy.poll(0):
            healthy.recv_multipart()
        wait_for(lambda: daemon("step") and healthy.poll(50))

    for _ in range(5):
        step_until_a_frame_comes()
    before = daemon("status")["memory_bytes"]
    frozen = []
    for _ in range(14):  # one after another, so that each holds other frames
        frozen.append(daemon.subscribe("state", rcvhwm=1, rcvbuf=4096))
        for _ in range(10):
            step_until_a_frame_comes()
            assert daemon("status")["memory_bytes"] - before < 1.5 * limit

    thawed = frozen[0]
    for _ in range(15):  # more than it can have kept
        wait_for(lambda: daemon("step") and thawed.poll(50))
        assert len(thawed.recv_multipart()[1]) > 1_600_000


def test_subscribers_with_keys_are_served_as_far_as_their_copies_fit(start_small):
    daemon = start_small({**SPARSE, "count": 200_000}, "keys")  # 6.4 MB a frame
    limit = daemon("describe")["limits"]["queued_frame_bytes"]
    healthy = daemon.subscribe("state")
    frame_bytes = len(healthy.recv_multipart()[1])
    daemon("step", n=2)
    before = daemon("status")["memory_bytes"]
    for _ in range(30):
        daemon.subscribe("state", rcvhwm=1, rcvbuf=4096)
    for _ in range(15):
        wait_for(lambda: daemon("step") and healthy.poll(200))
        healthy.recv_multipart()
        # ZeroMQ frees a dropped subscriber's copy a moment later. A copy for each takes 5 limits.
        assert daemon("status")["memory_bytes"] - before < 2 * limit + 2 * frame_bytes


def test_a_frame_larger_than_the_limit_gets_through(start_small):
    daemon = start_small({**SPARSE, "count": 1_600_000})
    limit = daemon("describe")["limits"]["queued_frame_bytes"]
    assert len(daemon.subscribe("state").recv_multipart(copy=False)[1]) > limit


def connect_silently(endpoint):
    if endpoint.startswith("tcp://"):
        host, port = endpoint.removeprefix("tcp://").split(":")
        return socket.create_connection((host, int(port)), PATIENCE)
    peer = socket.socket(socket.AF_UNIX)
    peer.connect(endpoint.removeprefix("ipc://"))
    peer.settimeout(PATIENCE)
    return peer


@pytest.fixture(params=[[], ["--control", "tcp://127.0.0.1:*"]], ids=["ipc", "tcp"])
def cramped(request, start_daemon):
    """A daemon that may open 96 files."""
    return start_daemon({"count": 10}, "--paused", "--checkpoint-every", 0.01, "--run-dir", "run",
                        *request.param, **limited(resource.RLIMIT_NOFILE, 96))


def assert_keeps_its_run(daemon):
    tick = daemon("step", n=5)["tick"]
    daemon("save", name="crowded")
    wait_for(lambda: list(daemon.site.folder.glob("run/*.checkpoint")))
    assert daemon("load", name="crowded")["tick"] == tick
    assert "storage_error" not in daemon("status")


def test_subscribers_past_the_limit_are_refused_and_leave_room_for_commands(cramped, site):
    limit = cramped("describe")["limits"]["subscribers"]
    subscribers = [cramped.subscribe("state") for _ in range(150)]
    wait_for(lambda: sum(one.poll(0) for one in subscribers) >= limit)
    assert_keeps_its_run(cramped)
    assert cramped.ctl("status")["count"] == 10
    served = [one for one in subscribers if one.poll(0)]
    assert len(served) == limit and "refusing clients" in cramped.log()
    served[0].close()
    wait_for(lambda: sum(one.poll(0) for one in subscribers if not one.closed) == limit)


def test_peers_that_never_shake_hands_count_as_connections(cramped, site):
    limit = cramped("describe")["limits"]["connections"]
    with contextlib.ExitStack() as peers:
        greetings = [peers.enter_context(connect_silently(cramped.endpoint)).recv(1)
                     for _ in range(150)]
        assert len(b"".join(greetings)) == limit - 1  # the fixture's client has one
        assert_keeps_its_run(cramped)
    assert Caller(site, cramped.endpoint)("status")["count"] == 10


def test_with_no_descriptor_left_a_client_waits(daemon, site):
    daemon("status")
    usual = resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, (8, usual[1]))
    late = site.socket(zmq.REQ, daemon.endpoint)
    late.send_json({"cmd": "step"})
    assert not late.poll(100) and daemon("get")["tick"] == 0
    resource.prlimit(daemon.process.pid, resource.RLIMIT_NOFILE, usual)
    assert late.recv_json()["tick"] == 1


@contextlib.contextmanager
def with_spare_memory(daemon, spare):
    pid = daemon.process.pid
    usual = resource.prlimit(pid, resource.RLIMIT_DATA)
    with open(f"/proc/{pid}/status") as status:
        used = next(1024 * int(line.split()[1]) for line in status if line.startswith("VmData"))
    resource.prlimit(pid, resource.RLIMIT_DATA, (used + spare, usual[1]))
    yield
    resource.prlimit(pid, resource.RLIMIT_DATA, usual)


def test_with_no_memory_a_frame_is_missed_and_a_command_is_refused(start_small):
    daemon = start_small({**SPARSE, "count": 1_600_000})
    daemon("status")
    with with_spare_memory(daemon, 12 * MIB):
        frames = daemon.subscribe("state")
        assert daemon.refusal("status", id=[{}] * 1_000_000)["code"] == "limit"
        assert not frames.poll(200)
        assert daemon("pause")["tick"] == 0
    assert frames.recv_multipart(copy=False)[0].bytes == b"state"
    assert len(daemon("status", id=[{}] * 1_000_000)["id"]) == 1_000_000
