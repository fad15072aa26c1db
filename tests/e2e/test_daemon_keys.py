"""CURVE and the allow-list, on loopback."""
import json
import subprocess

import pytest
import zmq
from zmq.utils.monitor import recv_monitor_message

from daemon_driver import Caller, wait_for


@pytest.fixture
def keys(site):
    site.run("flockctl", "keys", "keys", "--control-key", "teacher", "--watch-key", "pupil")
    return site.folder / "keys"


@pytest.fixture
def guarded(start_daemon, keys):
    return start_daemon({"count": 20}, "--paused", "--control", "tcp://127.0.0.1:*",
                        "--keys", keys, key=keys / "teacher.key")


@pytest.fixture
def stranger(site, keys):
    """Knows the server's public key, but is not on the list."""
    public, secret = zmq.curve_keypair()
    key = json.loads((keys / "pupil.key").read_text())
    key.update(public_key=public.decode(), secret_key=secret.decode())
    (site.folder / "stranger.key").write_text(json.dumps(key))
    return site.folder / "stranger.key"


def test_keys_are_private_and_never_replaced(site, keys):
    assert {file.stat().st_mode & 0o077 for file in [keys, *keys.iterdir()]} == {0}
    before = {file: file.read_text() for file in keys.iterdir()}
    for name in ("pupil", "../outside"):
        assert site.attempt("flockctl", "keys", keys, "--control-key", name).returncode == 2
    assert {file: file.read_text() for file in keys.iterdir()} == before


def test_an_unknown_key_or_none_cannot_command(guarded, site, stranger):
    for key in (["--key", stranger], []):
        done = site.attempt("flockctl", "--control", guarded.endpoint, *key, "step")
        assert (done.returncode, done.stdout) == (1, "") and "refused" in done.stderr
    assert guarded("status")["tick"] == 0
    assert "refused the unknown key" in guarded.log()


@pytest.mark.parametrize("stream", ["stream", "events"])
def test_an_unknown_key_or_none_cannot_watch(guarded, site, stranger, stream):
    for key in (stranger, None):
        outsider = site.socket(zmq.SUB, None, key, subscribe=b"")
        monitor = outsider.get_monitor_socket(
            zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED)
        outsider.connect(guarded("status")[stream])
        assert recv_monitor_message(monitor)["event"] == zmq.EVENT_DISCONNECTED
        outsider.disable_monitor()
        insider = guarded.subscribe("", stream)
        wait_for(lambda: guarded("step") and insider.poll(20))
        assert not outsider.poll(0)


def test_a_watch_only_key_sees_all_and_changes_nothing(guarded, site, keys):
    guarded("save", name="start")
    before = guarded.hash(), guarded("get"), guarded("status")["journal_bytes"]
    pupil = Caller(site, guarded.endpoint, keys / "pupil.key")
    assert pupil("status")["watch_only"] and not guarded("status")["watch_only"]
    assert pupil.subscribe("state").recv_multipart()[0] == b"state"
    assert pupil.hash() == before[0]

    names = [command["name"] for command in pupil("describe")["commands"]]
    codes = {name: pupil.request(name).get("error", {}).get("code") for name in names}
    allowed = {name for name, code in codes.items() if code != "forbidden"}
    assert allowed == {"status", "describe", "get", "snapshot", "metrics", "inspect", "observe",
                       "picture", "task"}
    assert (guarded.hash(), guarded("get"), guarded("status")["journal_bytes"]) == before


def test_a_change_to_the_list_holds_for_the_next_connection(guarded, site, keys):
    site.run("flockctl", "keys", keys, "--watch-key", "late")
    assert guarded.ctl("--key", keys / "late.key", "state", "--out", "flock.csv")["count"] == 20
    (keys / "allowed.json").write_text('{"format": 1, "clients": []}')
    done = site.attempt("flockctl", "--control", guarded.endpoint, "--key", "keys/late.key", "get")
    assert done.returncode == 1


def test_a_service_reads_its_secret_from_a_credential_and_the_list_as_it_is_now(
        start_daemon, site, keys):
    credentials = site.folder / "credentials"
    credentials.mkdir()
    (credentials / "server.json").write_text((keys / "server.json").read_text())
    listed = keys / "allowed.json"
    listed.chmod(0o604)
    site.run("flockctl", "keys", keys, "--watch-key", "late")
    assert listed.stat().st_mode & 0o777 == 0o604
    assert (keys / "late.key").stat().st_mode & 0o077 == 0
    (keys / "server.json").unlink()  # the service's user cannot read it

    service = start_daemon("--control", "tcp://127.0.0.1:*", "--keys", keys,
                           key=keys / "teacher.key",
                           env={**site.env, "CREDENTIALS_DIRECTORY": str(credentials)})
    as_late = "flockctl", "--control", service.endpoint, "--key", "keys/late.key", "status"
    assert site.run(*as_late)["watch_only"]
    content = json.loads(listed.read_text())
    assert content["clients"].pop()["name"] == "late"
    (keys / "edited").write_text(json.dumps(content))
    (keys / "edited").replace(listed)
    assert site.attempt(*as_late).returncode == 1
    assert site.run(*as_late[:4], "keys/pupil.key", "status")["watch_only"]


def test_a_service_that_is_given_a_copy_of_the_list_says_so(site, keys):
    site.env["CREDENTIALS_DIRECTORY"] = str(keys)
    done = site.attempt("flockd", "--check", "--keys", keys)
    assert done.returncode == 0 and "a removed key connects" in done.stderr


def test_a_client_of_a_wildcard_is_told_the_address_that_it_came_to(site, keys):
    alone = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child"]
    if subprocess.run([*alone, "ip", "link", "set", "lo", "up"]).returncode != 0:
        pytest.skip("this user cannot have a network namespace")
    script = """ip link set lo up
        "$0/flockd" --control 'tcp://*:5555' --stream-port 5556 --keys keys &
        "$0/flockctl" --control tcp://127.0.0.9:5555 --key keys/teacher.key --timeout 60 - <<END
        {"cmd": "status"}
        {"cmd": "shutdown"}\nEND
        wait"""
    done = subprocess.run([*alone, "sh", "-c", script, site.bin_dir], cwd=site.folder,
                          env=site.env, stdout=subprocess.PIPE, timeout=120)
    assert json.loads(done.stdout.splitlines()[0])["stream"] == "tcp://127.0.0.9:5556"


def test_watchers_that_do_not_read_share_a_limit_that_spares_controllers(start_daemon, site, keys):
    teacher = start_daemon({"count": 100_000}, "--paused", "--control", "tcp://127.0.0.1:*",
                           "--keys", keys, key=keys / "teacher.key")
    pupil = Caller(site, teacher.endpoint, keys / "pupil.key")
    dealers = [pupil.ask_without_reading("snapshot", 30) for _ in range(10)]
    wait_for(lambda: pupil.request("get").get("error", {}).get("code") == "busy")
    pupil("status")
    teacher("snapshot")
    for dealer in dealers:
        dealer.close()
    wait_for(lambda: pupil.request("get")["ok"])
