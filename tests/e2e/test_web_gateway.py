"""flockweb as programs see it: who is served, the limits, and which frames come."""
import hashlib
import json
import resource
import socket
import ssl
import subprocess
from urllib.parse import urlsplit

import pytest
import websocket

from daemon_driver import PATIENCE, wait_for
from web_driver import Gateway, Peer, tick_of

MOST_MESSAGE_BYTES = 64 << 10


@pytest.fixture
def gateway(site, daemon):
    return Gateway(site)


def is_refusal(response):
    return response.status == 403 and len(response.text) < 100 and "<" not in response.text


def refused_upgrade(url, **options):
    with pytest.raises(websocket.WebSocketBadStatusException) as refusal:
        Peer(url, **options)
    return refusal.value.status_code


def answer_to(gateway, request):
    with socket.create_connection(("127.0.0.1", gateway.port), PATIENCE) as connection:
        connection.sendall(request)
        return connection.makefile("rb").read()


def test_by_default_it_listens_on_loopback_with_new_secrets(site, gateway):
    other = Gateway(site)
    paths = {gateway.path, gateway.watch_path, other.path, other.watch_path}
    assert len(paths) == 4 and all(len(path.strip("/")) >= 20 for path in paths)
    assert gateway.url.startswith("http://127.0.0.1:")
    listening = subprocess.run(["ss", "-Hltn", f"sport = {gateway.port}"], capture_output=True,
                               text=True).stdout
    assert listening.split()[3::5] == [f"127.0.0.1:{gateway.port}"]


def test_the_page_is_small_and_may_load_nothing_from_elsewhere(gateway):
    files = [gateway.get(gateway.watch_path + name) for name in ("", "page.css", "page.js")]
    assert [file.status for file in files] == [200] * 3
    assert 10_000 < sum(len(file.text.encode()) for file in files) < 300_000
    assert not any("://" in file.text for file in files)
    assert "default-src 'none'" in files[0].headers["Content-Security-Policy"]
    assert gateway.get(gateway.path[:-1]).headers["Location"] == gateway.path
    assert gateway.get(gateway.path + "?from=mail").status == 200
    assert gateway.get(gateway.path + "../page.js").status == 404
    assert gateway.get(gateway.path, "POST").status == 405


def test_with_no_secret_or_a_wrong_one_only_a_refusal_is_served(gateway):
    secret = gateway.path.strip("/")
    for start in ("/", f"/{secret[:-1]}/", f"/{secret}0/", f"/{secret[:-1]}i/", f"/x/{secret}/"):
        assert all(is_refusal(gateway.get(start + name)) for name in ("", "page.js", "socket"))
        assert refused_upgrade(f"http://127.0.0.1:{gateway.port}{start}") == 403


def test_a_foreign_origin_or_host_is_refused_even_with_the_secret(gateway):
    own = f"127.0.0.1:{gateway.port}"
    for origin in ("http://elsewhere.test", "null", "http://127.0.0.1:1", f"https://{own}",
                   f"http://{own}.elsewhere.test"):
        assert is_refusal(gateway.get(gateway.path, Origin=origin))
        assert refused_upgrade(gateway.url, origin=origin) == 403
    for host in ("elsewhere.test", "localhost.elsewhere.test:80", ""):
        assert is_refusal(gateway.get(gateway.path, Host=host))
    assert refused_upgrade(gateway.url, host="other.test", origin="http://other.test") == 403
    # A tunnel has a port of its own.
    assert Peer(gateway.url, host="localhost:9", origin="http://localhost:9").news("hello")


def test_malformed_and_oversized_requests_are_refused(gateway):
    start = f"GET {gateway.path} HTTP/1.1\r\n".encode()
    host = b"Host: localhost\r\n"
    for request, status in [(b"\x00\xffhello\r\n\r\n", 400), (start + b"\r\n", 400),
                            (start + host + host + b"\r\n", 400),
                            (start + host + b"Content-Length: 5\r\n\r\nhello", 400),
                            (start + host + b"X: " + b"x" * 20_000 + b"\r\n\r\n", 431)]:
        assert answer_to(gateway, request).startswith(b"HTTP/1.1 %d " % status)
    assert gateway.get(gateway.path).status == 200


def test_malformed_messages_are_refused_and_the_link_stays_usable(gateway):
    peer = Peer(gateway.url)
    for text in ("", "{", "[]", "7", '{"cmd": 7}', "view 1 2;", "view 0 0 0 nan 1 1;", "[" * 60_000,
                 '{"cmd": "status", "cmd": "reset"}', '{"cmd": "staus"}',
                 '{"cmd": "remove", "ids": {"$binary": 0}}'):
        assert peer.reply_to(text)["error"]["message"]
    reply = peer.reply_to('{"cmd": "status", "id": 7}'.ljust(MOST_MESSAGE_BYTES))
    assert (reply["count"], reply["id"]) == (100, 7)
    assert peer.request("snapshot")["error"]["code"] == "unsupported"


@pytest.mark.parametrize("data, kind, code", [
    (b" " * (MOST_MESSAGE_BYTES + 1), websocket.ABNF.OPCODE_TEXT, 1009),
    (b"\xff\xfe", websocket.ABNF.OPCODE_TEXT, 1007),
    (b"next", websocket.ABNF.OPCODE_BINARY, 1003)], ids=["oversized", "not UTF-8", "binary"])
def test_a_message_that_breaks_the_rules_closes_only_its_own_connection(gateway, data, kind, code):
    peer, other = Peer(gateway.url), Peer(gateway.url)
    peer.socket.send(data, kind)
    assert peer.close_code() == code
    assert other.request("status")["ok"]


def test_commands_cannot_pile_up_and_a_long_one_holds_up_no_other_page(gateway, daemon):
    peer, other = Peer(gateway.url), Peer(gateway.url)
    peer.socket.send('{"cmd": "step", "n": 1000000000000}')
    wait_for(lambda: daemon("status")["tick"] > 0)
    for _ in range(32):
        peer.socket.send('{"cmd": "status"}')
    assert peer.close_code() == 1008
    assert other.request("pause")["ok"]


def test_a_full_room_for_one_kind_of_link_leaves_the_other_open(gateway):
    peers = [Peer(gateway.url) for _ in range(200)]
    assert refused_upgrade(gateway.url) == 503
    assert Peer(gateway.watch_url).frame()
    peers.pop().socket.close()
    assert Peer(gateway.url).news("hello")["controls"]


def test_connections_that_send_nothing_keep_no_page_out(site, daemon):
    gateway = Gateway(
        site, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256)))
    idle = [socket.create_connection(("127.0.0.1", gateway.port), PATIENCE) for _ in range(300)]
    assert Peer(gateway.url).request("step")["tick"] == 1
    assert idle[0].recv(1) == b""


def test_the_watch_link_may_send_just_what_the_commands_declare(gateway, daemon):
    before = daemon.hash(), daemon("get"), daemon("status")["journal_bytes"]
    peer = Peer(gateway.watch_url)
    assert gateway.path.strip("/") not in json.dumps(peer.news("hello"))
    commands = daemon("describe")["commands"]
    forbidden = {command["name"] for command in commands
                 if peer.request(command["name"]).get("error", {}).get("code") == "forbidden"}
    assert forbidden == {command["name"] for command in commands if not command["open_to_watchers"]}
    assert {"set", "add_food", "resume", "shutdown", "save"} < forbidden and "get" not in forbidden
    assert peer.request("set", values={"count": 5})["error"]["code"] == "forbidden"
    assert (daemon.hash(), daemon("get"), daemon("status")["journal_bytes"]) == before


def test_a_slow_page_gets_the_newest_frame_and_none_of_those_it_missed(gateway, daemon):
    slow, quick = Peer(gateway.watch_url), Peer(gateway.watch_url)
    assert tick_of(slow.frame()) == 0
    for _ in range(3):
        for _ in range(4):
            tick = daemon("step")["tick"]
            wait_for(lambda: tick_of(quick.frame()) == tick)
        assert tick_of(slow.frame()) == tick


def test_a_page_can_ask_for_a_region(site, start_daemon):
    start_daemon({"count": 5000}, "--paused")
    peer = Peer(Gateway(site).watch_url)
    whole = len(peer.frame())
    peer.socket.send("view 100 100 0 200 200 0;")
    wait_for(lambda: len(peer.frame()) < whole / 10)
    peer.socket.send("view;")
    wait_for(lambda: len(peer.frame()) == whole)


def test_frozen_pages_cost_no_growing_memory(site, start_daemon):
    daemon = start_daemon({"count": 100_000, "world": [50_000, 50_000]}, "--paused", "--no-run-dir")
    gateway = Gateway(site)
    quick, *frozen = [Peer(gateway.watch_url) for _ in range(21)]

    def memory_after(frames):
        for _ in range(frames):
            for peer in frozen:
                peer.socket.send("next")
            tick = daemon("step")["tick"]
            wait_for(lambda: tick_of(quick.frame()) == tick)
        return gateway.memory_bytes()

    before = memory_after(10)
    assert memory_after(40) - before < 10 * len(quick.frame())


def test_it_waits_for_a_daemon_and_follows_a_new_one(site, start_daemon):
    peer = Peer(Gateway(site).url)
    peer.news("status", live=False)
    assert peer.request("pause")["error"]["code"] == "away"
    for count in (7, 8):
        daemon = start_daemon({"count": count}, "--paused")
        peer.first(lambda got: got.get("scenario", {}).get("count") == count)
        assert peer.request("status")["count"] == count
        daemon.kill()


def test_it_reaches_a_daemon_with_keys_and_can_do_no_more_than_its_key(site, start_daemon):
    site.run("flockctl", "keys", "keys")
    daemon = start_daemon({}, "--paused", "--control", "tcp://127.0.0.1:*", "--keys", "keys")
    peer = Peer(Gateway(site, "--control", daemon.endpoint, "--key", "keys/watch.key").url)
    assert peer.news("status", live=True)["watch_only"] and peer.frame()
    assert peer.request("reset")["error"]["code"] == "forbidden"


def peer_over_tls(gateway, certificate):
    """It checks the certificate against the link's host, but connects over loopback."""
    context = ssl.create_default_context(cadata=certificate)
    connection = context.wrap_socket(socket.create_connection(("127.0.0.1", gateway.port)),
                                     server_hostname=urlsplit(gateway.url).hostname)
    return Peer(gateway.url, socket=connection, origin=f"https://{urlsplit(gateway.url).netloc}")


def test_another_address_is_served_only_over_tls_with_a_new_certificate(site, daemon):
    gateway = Gateway(site, "--listen", "0.0.0.0")
    assert gateway.url.startswith("https://") and "0.0.0.0" not in gateway.url
    certificate = gateway.certificate()
    digest = hashlib.sha256(ssl.PEM_cert_to_DER_cert(certificate)).hexdigest()
    assert gateway.links["fingerprint"] == digest
    assert peer_over_tls(gateway, certificate).frame()
    with pytest.raises(ConnectionError):
        gateway.get(gateway.path)


def make_certificate(site, name):
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "group:P-256", "-noenc",
                    "-subj", "/CN=class", "-addext", "subjectAltName=DNS:class.test",
                    "-out", f"{name}.pem", "-keyout", f"{name}.key"],
                   cwd=site.folder, check=True, capture_output=True)
    return (site.folder / f"{name}.pem").read_text()


def test_a_given_certificate_is_used_and_names_the_link(site, daemon):
    certificate = make_certificate(site, "mine")
    gateway = Gateway(site, "--cert", "mine.pem", "--cert-key", "mine.key")
    assert gateway.url.startswith("https://class.test:")
    assert peer_over_tls(gateway, certificate).request("status")["ok"]


def test_bad_options_are_named(site, gateway):
    make_certificate(site, "mine")
    make_certificate(site, "other")
    for words, status, cause in [
            (("--cert", "mine.pem"), 2, "--cert-key"),
            (("--cert", "absent.pem", "--cert-key", "mine.key"), 2, "No such file"),
            (("--cert", "mine.key", "--cert-key", "mine.key"), 2, "'mine.key' as a certificate"),
            (("--cert", "mine.pem", "--cert-key", "other.key"), 2, "other.key"),
            (("--host", "https://class.test"), 2, "scheme"),
            (("--control", "nonsense"), 2, "ipc://PATH"),
            (("--port", gateway.port), 1, "in use")]:
        done = site.attempt("flockweb", *words)
        assert (done.returncode, done.stdout) == (status, "") and cause in done.stderr


@pytest.mark.parametrize("over_tls", [False, True])
def test_the_load_test_drives_it(site, start_daemon, over_tls):
    daemon = start_daemon({"count": 300})
    make_certificate(site, "mine")
    tls = ("--cert", "mine.pem", "--cert-key", "mine.key", "--host", "127.0.0.1")
    gateway = Gateway(site, *tls[:len(tls) * over_tls])
    words = ("loadtest", "--json", "--subscribers", 6, "--slow", 1, "--frozen", 2, "--seconds", 1.5,
             "--commands", 0, "--fingerprint", gateway.links.get("fingerprint", "0"), "--web")
    report = daemon.ctl(*words, gateway.watch_url)
    assert report["frames_received"] >= 3 and report["least_frames_per_second"] > 0
    assert report["gateway_memory_bytes_after"] > 0
    assert "403" in site.attempt("flockctl", *words, gateway.watch_url[:-2]).stderr
    if over_tls:
        assert "--fingerprint" in site.attempt("flockctl", "loadtest", "--web", gateway.url).stderr
