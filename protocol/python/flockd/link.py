"""Carries commands to a daemon's control socket, and its replies and streams back."""
import json
import os
import time
from collections.abc import Callable, Generator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np
import zmq

from .connection import CHECK_EVERY_MS, Connection, Options
from .errors import CommandError, DaemonError
from .missed_events import TALLY, without_tallies

Json = dict[str, Any]
FilePath = str | os.PathLike[str]

_MORE = int(zmq.SNDMORE)  # arithmetic on the enums is slow


def plain(other: object) -> object:
    """What JSON has in place of a numpy value or a Path."""
    if isinstance(other, (np.ndarray, np.generic)):
        return other.tolist()
    if isinstance(other, os.PathLike):
        return os.path.abspath(other)
    raise TypeError(f"a {type(other).__name__} cannot be sent as JSON")


_ENCODER = json.JSONEncoder(default=plain, allow_nan=False)


def to_json(value: object) -> str:
    """Also takes numpy values, and a Path, which it makes absolute."""
    try:
        return _ENCODER.encode(value)
    except ValueError as error:
        raise CommandError("bad_value", f"NaN and infinity cannot be sent: {error}") from None


def assignments(settings: Mapping[str, Any] | None) -> list[str]:
    return [f"{key}={to_json(value)}" for key, value in (settings or {}).items()]


def _encode(command: Json) -> list[bytes]:
    parts = [b""]
    marked = dict(command)
    for name, value in command.items():
        if isinstance(value, bytes):
            marked[name] = {"$binary": len(parts) - 1}
            parts.append(value)
    parts[0] = to_json(marked).encode()
    return parts


def _decode(parts: list["zmq.Frame"]) -> Json:
    reply: Json = json.loads(parts[0].bytes.decode())
    if not reply["ok"]:
        raise CommandError(reply["error"]["code"], reply["error"]["message"])
    for name, value in reply.items():
        if isinstance(value, dict) and "$binary" in value:
            reply[name] = parts[1 + value["$binary"]].buffer
    return reply


def _key_options(key: FilePath) -> Options:
    keys = json.loads(Path(key).read_text())
    return {zmq.CURVE_SERVERKEY: keys["server_key"].encode(),
            zmq.CURVE_PUBLICKEY: keys["public_key"].encode(),
            zmq.CURVE_SECRETKEY: keys["secret_key"].encode()}


class Link:
    """`timeout` bounds the wait for a daemon that gives no sign of life.

    A command and its reply may take longer. `has_ended` tells of a daemon that is not worth
    waiting for.
    """

    def __init__(self, endpoint: str, key: FilePath | None, timeout: float,
                 has_ended: Callable[[], bool] = lambda: False) -> None:
        self.endpoint = endpoint
        self._timeout = timeout
        self._has_ended = has_ended
        self._key_options = _key_options(key) if key else {}
        self._control: Connection | None = None
        self._probe: Connection | None = None
        self._waiting_since = 0.0  # for the probe if there is one, or else for a reply
        self._closed = False

    def call(self, command: Json) -> Json:
        """Members that are bytes travel as binary parts; those of the reply are memoryviews."""
        self._require_open()
        parts = _encode(command)
        try:
            reply = self._exchange(parts)
        except BaseException:
            self._disconnect()  # or a late reply would be taken for the next command's
            raise
        return _decode(reply)

    def states(self) -> Generator[memoryview, None, None]:
        for parts in self._subscribe("stream", "state", backlog=2):
            yield parts[1].buffer

    def events(self, kind: str) -> Generator[Json, None, None]:
        messages = self._subscribe("events", kind, TALLY, backlog=100_000)
        yield from without_tallies((json.loads(parts[1].bytes) for parts in messages), kind)

    def _subscribe(self, stream: str, topic: str, *more_topics: str,
                   backlog: int) -> Generator[list["zmq.Frame"], None, None]:
        """The parts of each message. `stream` is "stream" or "events", as `status` names them."""
        endpoint = self._beside(self.call({"cmd": "status"})[stream])
        options: Options = {**self._key_options, zmq.RCVHWM: backlog, zmq.SUBSCRIBE: topic.encode()}
        with closing(Connection(zmq.SUB, endpoint, options)) as subscription:
            for other in more_topics:
                subscription.socket.setsockopt_string(zmq.SUBSCRIBE, other)
            while True:
                self._await_message(subscription)
                yield subscription.socket.recv_multipart(copy=False)

    def close(self) -> None:
        self._closed = True
        self._disconnect()

    def _require_open(self) -> None:
        if self._closed:
            raise DaemonError("this Flock is closed")

    def _beside(self, endpoint: str) -> str:
        """Another endpoint of the daemon, on the host by which this link reaches it."""
        if not (endpoint.startswith("tcp://") and self.endpoint.startswith("tcp://")):
            return endpoint
        return self.endpoint.rpartition(":")[0] + ":" + endpoint.rpartition(":")[2]

    def _await_message(self, subscription: Connection) -> None:
        self._require_open()
        quiet_since = time.monotonic()
        while not subscription.socket.poll(CHECK_EVERY_MS):
            subscription.read_monitor()
            if subscription.dropped or time.monotonic() > quiet_since + self._timeout:
                self.call({"cmd": "status"})  # raises if the daemon has gone
                subscription.dropped = False  # ZeroMQ connects again
                quiet_since = time.monotonic()

    def _connect(self) -> Connection:
        # TCP waits longer than this link, so it gives up only if that one connection has failed.
        tcp_timeout_ms = int(min(1000 * (self._timeout + 30), 2**31 - 1))
        return Connection(zmq.REQ, self.endpoint,
                          {**self._key_options, zmq.TCP_MAXRT: tcp_timeout_ms})

    def _disconnect(self) -> None:
        self._restart_wait()
        control, self._control = self._control, None
        if control:
            control.close()

    def _connected(self) -> Connection:
        if self._control:
            self._control.read_monitor()
            if self._control.dropped:
                self._disconnect()  # nothing was lost, so try whoever is there now
        self._control = self._control or self._connect()
        return self._control

    def _exchange(self, parts: list[bytes]) -> list["zmq.Frame"]:
        control = self._connected()
        socket = control.socket
        # The multipart methods take several times as long as these loops.
        for part in parts[:-1]:
            socket.send(part, _MORE)
        socket.send(parts[-1])
        self._restart_wait()
        while True:
            try:
                reply = [socket.recv(copy=False)]
                while reply[-1].more:
                    reply.append(socket.recv(copy=False))
                return reply
            except zmq.Again:
                self._check(control)
            # One more wait follows, since a last reply may be close behind the news of a drop.
            control.read_monitor()

    def _restart_wait(self) -> None:
        probe, self._probe = self._probe, None
        if probe:
            probe.close()
        self._waiting_since = time.monotonic()

    def _check(self, control: Connection) -> None:
        if control.dropped and control.admitted:
            raise DaemonError(f"the daemon at {self.endpoint} went away before it answered")
        if not control.admitted and self._has_ended():
            raise DaemonError(f"the daemon at {self.endpoint} has stopped")
        if control.dropped:
            raise DaemonError(f"the daemon at {self.endpoint} refused the connection: it needs a "
                              "key, or has too many clients")
        if control.admitted:
            self._check_for_silence()
        elif time.monotonic() - self._waiting_since > self._timeout:
            raise DaemonError(f"no daemon answers at {self.endpoint}; is flockd running?")

    def _check_for_silence(self) -> None:
        """Probes the daemon with a second connection, which no long reply can hold up."""
        waited = time.monotonic() - self._waiting_since
        if not self._probe:
            if waited > self._timeout / 3:
                self._restart_wait()
                self._probe = self._connect()
            return
        self._probe.read_monitor()
        if self._probe.admitted or self._probe.dropped:  # even a refusal is a sign of life
            self._restart_wait()
        elif waited > self._timeout:
            raise DaemonError(f"the daemon at {self.endpoint} has stopped answering")
