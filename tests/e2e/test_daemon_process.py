"""Starting and stopping flockd."""
import signal
import socket

import pytest

from daemon_driver import PATIENCE


@pytest.mark.parametrize("program", ["flockd", "flockctl"])
def test_help_version_and_bad_usage(site, program):
    assert "Example" in site.attempt(program, "--help", check=True).stdout
    assert site.attempt(program, "--version", check=True).stdout.startswith(program)
    assert site.attempt(program, "--nonsense").returncode == 2


@pytest.mark.parametrize("words, hint", [
    ([{"cohesoin": 1}], "scenario.json"),
    (["--set", "max_speed=-1"], "max_speed"),
    (["absent.json"], "absent.json"),
    (["--rate", "nan"], "--rate"),
    (["--simd", "mmx"], "avx2"),
    (["--resume"], "no run to resume"),
    (["--control", "udp://127.0.0.1:1"], "ipc://PATH"),
    (["--control", "ipc://" + "x" * 120], "characters"),
    (["--keys", "absent"], "absent"),
])
def test_bad_options_are_refused_and_leave_nothing_behind(site, words, hint):
    for check in ([], ["--check"]):
        done = site.attempt("flockd", *words, *check)
        assert (done.returncode, done.stdout) == (2, "") and hint in done.stderr
    assert not site.runs.exists()


@pytest.mark.parametrize("host", ["*", "0.0.0.0", "[::]", "192.0.2.1", "127.0.0.1.example"])
def test_an_address_beyond_loopback_needs_keys(site, host):
    done = site.attempt("flockd", "--control", f"tcp://{host}:5555", "--check")
    assert done.returncode == 2 and "--keys" in done.stderr


def test_check_prints_the_scenario_and_starts_nothing(site):
    assert site.run("flockd", "--set", "count=7", "--check")["scenario"] == {"count": 7}
    assert not site.runs.exists()


@pytest.mark.parametrize("control", [[], ["--control", "tcp://127.0.0.1:*"]])
def test_a_second_daemon_is_refused_and_the_first_unharmed(start_daemon, site, control):
    first = start_daemon("--paused", *control)
    second = site.attempt("flockd", "--control", first.endpoint)
    assert second.returncode == 1 and "already" in second.stderr
    assert first.ctl("step")["tick"] == 1
    assert len(list(site.runs.iterdir())) == 1


def test_a_file_at_the_endpoint_is_left_alone(site):
    (site.folder / "notes").write_text("mine")
    assert site.attempt("flockd", "--control", "ipc://notes").returncode == 1
    assert (site.folder / "notes").read_text() == "mine"


def test_the_default_socket_is_in_a_private_folder(daemon, site):
    assert daemon.endpoint == site.endpoint
    assert (site.folder / "flockd").stat().st_mode & 0o777 == 0o700
    (site.folder / "flockd").chmod(0o755)
    assert "only you" in site.attempt("flockctl", "status").stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly(start_daemon, site, number):
    daemon = start_daemon("--rate", 0)
    daemon.process.send_signal(number)
    assert daemon.process.wait(PATIENCE) == 0
    assert not (site.folder / "flockd/control").exists()
    tick = start_daemon("--resume", "--paused")("status")["tick"]
    assert f"stopped at tick {tick}\n" in daemon.log()


def test_systemd_is_told_when_it_is_ready(site):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(site.folder / "notify"))
        manager.settimeout(PATIENCE)
        site.spawn("flockd", env={**site.env, "NOTIFY_SOCKET": manager.getsockname()})
        assert manager.recv(100) == b"READY=1"
        site.run("flockctl", "shutdown")
        assert manager.recv(100) == b"STOPPING=1"
