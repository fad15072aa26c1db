"""A bad network on loopback."""
import contextlib
import selectors
import socket
import threading
import time

HOST = "127.0.0.2"  # clients look for the streams on the control endpoint's host


class Relay:
    """Passes a daemon's three TCP ports on. Each connection gets `bytes_per_second` each way."""

    def __init__(self, daemon, bytes_per_second=1e9):
        self.bytes_per_second = bytes_per_second
        self.endpoint = daemon.endpoint.replace("127.0.0.1", HOST)
        self.flowing = threading.Event()
        self.flowing.set()
        self.closing = False
        self.sockets = []
        self.listeners = selectors.DefaultSelector()
        status = daemon("status")
        for endpoint in daemon.endpoint, status["stream"], status["events"]:
            port = int(endpoint.rpartition(":")[2])
            self.listeners.register(socket.create_server((HOST, port)), selectors.EVENT_READ, port)
        self.acceptor = threading.Thread(target=self.accept)
        self.acceptor.start()

    def stall(self):
        """No byte passes, but no connection is closed."""
        self.flowing.clear()

    def resume(self):
        self.flowing.set()

    def break_connections(self):
        broken, self.sockets = self.sockets, []
        for each in broken:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.closing = True
        self.acceptor.join()
        self.break_connections()
        self.flowing.set()
        for key in self.listeners.get_map().values():
            key.fileobj.close()
        self.listeners.close()

    def accept(self):
        while not self.closing:
            for key, _ in self.listeners.select(0.05):
                with contextlib.suppress(ConnectionError):
                    ends = [key.fileobj.accept()[0],
                            socket.create_connection(("127.0.0.1", key.data))]
                    self.sockets += ends
                    for way in ends, ends[::-1]:
                        threading.Thread(target=self.carry, args=way, daemon=True).start()

    def carry(self, source, target):
        with contextlib.suppress(OSError):
            while (piece := source.recv(16384)) and self.flowing.wait():
                target.sendall(piece)
                time.sleep(len(piece) / self.bytes_per_second)
            target.shutdown(socket.SHUT_RDWR)
