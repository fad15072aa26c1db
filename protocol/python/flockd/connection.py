"""A ZeroMQ socket that tells what has become of its connection."""
import os
import uuid

import zmq
from zmq.utils.monitor import recv_monitor_message

from .errors import DaemonError

Options = dict[int, int | bytes]

CHECK_EVERY_MS = 50

_READABLE = int(zmq.POLLIN)  # arithmetic on the enums is slow
_WATCHED = zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED
_USUAL_OPTIONS: Options = {
    zmq.LINGER: 0,
    zmq.RCVTIMEO: CHECK_EVERY_MS,
    zmq.HANDSHAKE_IVL: 0,  # its expiry would look like a refusal
    # These find a connection that the network has forgotten. ZeroMQ's own heartbeats cannot be
    # used: they time out behind a long message, and abort the process when its queue is full.
    zmq.TCP_KEEPALIVE: 1,
    zmq.TCP_KEEPALIVE_IDLE: 5,
    zmq.TCP_KEEPALIVE_INTVL: 5,
}


class Connection:
    """`admitted` and `dropped` say what had happened by the last read_monitor()."""

    def __init__(self, kind: int, endpoint: str, options: Options) -> None:
        self.admitted = self.dropped = False
        self._process = os.getpid()
        self.socket: "zmq.Socket[bytes]" = zmq.Context.instance().socket(kind)
        self.socket.setsockopt(zmq.IPV6, endpoint.startswith("tcp://["))
        for option, value in {**_USUAL_OPTIONS, **options}.items():
            self.socket.setsockopt(option, value)
        address = f"inproc://flockd-{uuid.uuid4()}"  # the default name can be still in use
        self.socket.monitor(address, _WATCHED)
        self._monitor = self.socket.context.socket(zmq.PAIR)
        self._monitor.setsockopt(zmq.RCVHWM, 0)  # a full one would block ZeroMQ's thread
        self._monitor.connect(address)
        try:
            self.socket.connect(endpoint)
        except zmq.ZMQError as error:
            self.close()
            raise DaemonError(f"cannot connect to {endpoint}: {error}") from None

    def read_monitor(self) -> None:
        if self._is_inherited():
            self.dropped = True
            return
        while int(self._monitor.getsockopt(zmq.EVENTS)) & _READABLE:
            event = recv_monitor_message(self._monitor)["event"]
            self.admitted |= event == zmq.EVENT_HANDSHAKE_SUCCEEDED
            self.dropped |= event == zmq.EVENT_DISCONNECTED

    def close(self) -> None:
        if self._is_inherited() or self.socket.closed:
            return
        self.socket.disable_monitor()
        self._monitor.close()
        self.socket.close()

    def _is_inherited(self) -> bool:
        """A forked process must not touch its parent's sockets."""
        return os.getpid() != self._process
