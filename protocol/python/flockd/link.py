"""Carries commands to a daemon's control socket, and its replies back."""
import json
import os
import time
import uuid
from pathlib import Path
from typing import Any

import numpy as np
import zmq
from zmq.utils.monitor import recv_monitor_message

from .errors import CommandError, DaemonError

Json = dict[str, Any]
FilePath = str | os.PathLike[str]

_CHECK_EVERY_MS = 50
_MORE, _READABLE = int(zmq.SNDMORE), int(zmq.POLLIN)  # arithmetic on the enums is slow


def _plain(other: object) -> object:
    if isinstance(other, (np.ndarray, np.generic)):
        return other.tolist()
    if isinstance(other, os.PathLike):
        return os.path.abspath(other)
    raise TypeError(f"a {type(other).__name__} cannot be sent as JSON")


_ENCODER = json.JSONEncoder(default=_plain, allow_nan=False)


def to_json(value: object) -> str:
    """Also takes numpy values, and a Path, which it makes absolute."""
    try:
        return _ENCODER.encode(value)
    except ValueError as error:
        raise CommandError("bad_value", f"NaN and infinity cannot be sent: {error}") from None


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


class Link:
    """`timeout` bounds the wait for a daemon. A command that one is working on may take longer."""

    def __init__(self, endpoint: str, key: FilePath | None, timeout: float) -> None:
        self.endpoint = endpoint
        self.timeout = timeout
        self._keys = json.loads(Path(key).read_text()) if key else None
        self._sockets: tuple["zmq.Socket[bytes]", "zmq.Socket[bytes]"] | None = None
        self._admitted = self._dropped = False

    def new_socket(self, kind: int) -> "zmq.Socket[bytes]":
        socket: "zmq.Socket[bytes]" = zmq.Context.instance().socket(kind)
        socket.setsockopt(zmq.LINGER, 0)
        socket.setsockopt(zmq.IPV6, self.endpoint.startswith("tcp://["))
        socket.setsockopt(zmq.HEARTBEAT_IVL, int(self.timeout * 1000 / 3))
        socket.setsockopt(zmq.HEARTBEAT_TIMEOUT, int(self.timeout * 1000))
        if self._keys:
            socket.setsockopt_string(zmq.CURVE_SERVERKEY, self._keys["server_key"])
            socket.setsockopt_string(zmq.CURVE_PUBLICKEY, self._keys["public_key"])
            socket.setsockopt_string(zmq.CURVE_SECRETKEY, self._keys["secret_key"])
        return socket

    def beside(self, endpoint: str) -> str:
        """Another endpoint of the daemon, on the host by which this link reaches it."""
        if not (endpoint.startswith("tcp://") and self.endpoint.startswith("tcp://")):
            return endpoint
        return self.endpoint.rpartition(":")[0] + ":" + endpoint.rpartition(":")[2]

    def call(self, command: Json) -> Json:
        """Members that are bytes travel as binary parts; those of the reply are memoryviews."""
        parts = _encode(command)
        try:
            reply = self._exchange(parts)
        except BaseException:
            self.close()  # or a late reply would be taken for the next command's
            raise
        return _decode(reply)

    def close(self) -> None:
        if self._sockets:
            control, monitor = self._sockets
            control.disable_monitor()
            monitor.close()
            control.close()
        self._sockets = None
        self._admitted = self._dropped = False

    def _connected(self) -> "zmq.Socket[bytes]":
        self._read_monitor()
        if self._dropped:
            self.close()  # nothing was lost, so try whoever is there now
        if not self._sockets:
            control = self.new_socket(zmq.REQ)
            control.setsockopt(zmq.RCVTIMEO, _CHECK_EVERY_MS)
            watched = zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED
            address = f"inproc://flockd-{uuid.uuid4()}"  # the default name can be still in use
            self._sockets = control, control.get_monitor_socket(watched, address)
            try:
                control.connect(self.endpoint)
            except zmq.ZMQError as error:
                raise DaemonError(f"cannot connect to {self.endpoint}: {error}") from None
        return self._sockets[0]

    def _exchange(self, parts: list[bytes]) -> list["zmq.Frame"]:
        control = self._connected()
        # The multipart methods take several times as long as these loops.
        for part in parts[:-1]:
            control.send(part, _MORE)
        control.send(parts[-1])
        deadline = time.monotonic() + self.timeout
        while True:
            try:
                reply = [control.recv(copy=False)]
                while reply[-1].more:
                    reply.append(control.recv(copy=False))
                return reply
            except zmq.Again:
                self._check(deadline)
            # One more wait follows, since a last reply may be close behind the news of a drop.
            self._read_monitor()

    def _read_monitor(self) -> None:
        while self._sockets and int(self._sockets[1].getsockopt(zmq.EVENTS)) & _READABLE:
            if recv_monitor_message(self._sockets[1])["event"] == zmq.EVENT_DISCONNECTED:
                self._dropped = True
            else:
                self._admitted = True

    def _check(self, deadline: float) -> None:
        if self._dropped and self._admitted:
            raise DaemonError(f"the daemon at {self.endpoint} went away before it answered")
        if self._dropped:
            raise DaemonError(f"the daemon at {self.endpoint} refused us; does it need a key?")
        if not self._admitted and time.monotonic() > deadline:
            raise DaemonError(f"no daemon answers at {self.endpoint}; is flockd running?")
