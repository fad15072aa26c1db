"""A daemon that Python starts lives exactly as long as its Flock."""
import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import flockd

PATIENCE = 30  # seconds; only a failing test waits this long
PRELUDE = """
import multiprocessing, os, signal, sys, threading, time, flockd
def announce(flock):
    print(flock.status()["pid"], flush=True)
"""


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.005)
    return condition()


class Watched:
    """A process, which need not be a child of ours."""

    def __init__(self, pid):
        self.descriptor = os.pidfd_open(int(pid))

    def ends(self, wait=PATIENCE):
        return bool(select.select([self.descriptor], [], [], wait)[0])

    def close(self):
        with contextlib.suppress(ProcessLookupError):
            signal.pidfd_send_signal(self.descriptor, signal.SIGKILL)
        os.close(self.descriptor)


@pytest.fixture
def script(bin_dir, root, tmp_path_factory):
    """Starts a Python program that announces a flock. Gives it, its daemon and its TMPDIR."""
    with contextlib.ExitStack() as cleanup:
        def run(code):
            folder = tmp_path_factory.mktemp("t")
            python = cleanup.enter_context(subprocess.Popen(
                [sys.executable, "-c", PRELUDE + code], cwd=root / "protocol/python", text=True,
                env={**os.environ, "FLOCKD_PROGRAM": bin_dir / "flockd", "TMPDIR": folder},
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True))
            cleanup.callback(python.kill)
            daemon = cleanup.enter_context(contextlib.closing(Watched(python.stdout.readline())))
            return python, daemon, folder

        yield run


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_it_ends_with_python_though_a_fork_lives_on(script, number):
    python, daemon, folder = script("""
flock = flockd.start()
if os.fork():
    announce(flock)
sys.stdin.read()
""")
    python.send_signal(number)
    assert daemon.ends() and eventually(lambda: not os.listdir(folder))


def test_it_ends_with_the_pool_worker_that_started_it(script):
    python, daemon, folder = script("""
def work():
    global flock
    flock = flockd.start()
    announce(flock)
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply(work)
    input()
sys.stdin.read()
""")
    assert not daemon.ends(wait=0)
    print(file=python.stdin, flush=True)
    assert daemon.ends() and eventually(lambda: not os.listdir(folder))
    assert python.poll() is None


def test_a_caught_ctrl_c_ends_only_the_step(script):
    python, _, _ = script("""
signal.signal(signal.SIGINT, signal.default_int_handler)
flock = flockd.start()
def announce_when_stepping():
    guest = flockd.attach(flock.endpoint)
    while guest.status()["tick"] == 0:
        time.sleep(0.005)
    announce(guest)
threading.Thread(target=announce_when_stepping).start()
try:
    flock.step(10**12)
except KeyboardInterrupt:
    before = flock.status()["tick"]
    print(flock.step(3) - before)
""")
    os.killpg(python.pid, signal.SIGINT)  # as a terminal does
    assert python.communicate(timeout=PATIENCE)[0] == "3\n"


def test_a_fork_may_use_and_close_it_without_stopping_it(script):
    python, _, _ = script("""
flock = flockd.start()
announce(flock)
input()
if not os.fork():
    with flock:
        flock.step(2)
    sys.exit()
os.wait()
print(flock.step(), flockd.attach(flock.endpoint).step())
""")
    assert python.communicate("\n", timeout=PATIENCE)[0] == "3 4\n"


def test_it_outlives_the_thread_that_started_it(start):
    with ThreadPoolExecutor(1) as thread:
        flock = thread.submit(start).result()
    with contextlib.closing(Watched(flock.status()["pid"])) as daemon:
        assert not daemon.ends(wait=0.2) and flock.step() == 1


def test_it_ends_when_the_flock_is_dropped(bin_dir):
    flock = flockd.start(program=bin_dir / "flockd")
    with contextlib.closing(Watched(flock.status()["pid"])) as daemon:
        del flock
        assert daemon.ends(wait=0)


def test_a_call_after_close_is_an_error(start):
    owner = start()
    for flock in flockd.attach(owner.endpoint), owner:
        states = flock.snapshots()
        next(states)
        flock.close()
        flock.close()
        for use in flock.status, states.__next__, flock.events().__next__:
            with pytest.raises(flockd.DaemonError, match="closed"):
                use()


def test_a_daemon_that_has_died_is_not_waited_for(start):
    flock = start()
    states = flock.snapshots()
    next(states)
    with contextlib.closing(Watched(flock.status()["pid"])):
        killed_at = time.monotonic()
    with pytest.raises(flockd.DaemonError):
        list(states)
    with pytest.raises(flockd.DaemonError, match="has stopped"):
        flock.step()
    assert time.monotonic() - killed_at < 10
