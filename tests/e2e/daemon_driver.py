"""Runs the real flockd, and talks to it as any Python user would."""
import json
import os
import subprocess
import time

import zmq

PATIENCE = 60  # seconds; only a failing test waits this long


def wait_for(condition, what="the condition"):
    """Gives the first true value of condition()."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return value


class Site:
    """A scratch folder that stands in for a user's home, and all that is started in it."""

    def __init__(self, bin_dir, folder):
        self.bin_dir = bin_dir
        self.folder = folder
        self.endpoint = f"ipc://{folder}/flockd/control"  # the default, under self.env
        self.runs = folder / "state/flockd/runs"
        self.env = {name: value for name, value in os.environ.items()
                    if name not in ("FLOCKD_CONTROL", "FLOCKD_KEY")}
        self.env.update(XDG_RUNTIME_DIR=str(folder), XDG_STATE_HOME=str(folder / "state"))
        self.context = zmq.Context()
        self.sockets = []
        self.processes = []

    def words(self, program, *words):
        """A dict among the words becomes a scenario file."""
        def word_for(word):
            if not isinstance(word, dict):
                return str(word)
            (self.folder / "scenario.json").write_text(json.dumps(word))
            return "scenario.json"

        return [str(self.bin_dir / program), *map(word_for, words)]

    def attempt(self, program, *words, **options):
        return subprocess.run(self.words(program, *words), cwd=self.folder, env=self.env,
                              capture_output=True, text=True, timeout=5 * PATIENCE, **options)

    def run(self, program, *words, **options):
        """The JSON that a program prints, which must succeed."""
        done = self.attempt(program, *words, **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def spawn(self, program, *words, **options):
        process = subprocess.Popen(self.words(program, *words), cwd=self.folder, text=True,
                                   **{"env": self.env, **options})
        self.processes.append(process)
        return process

    def socket(self, kind, endpoint, key=None, **options):
        """`key` is the path of a client's key file; options are those of ZeroMQ, like rcvhwm."""
        socket = self.context.socket(kind)
        self.sockets.append(socket)  # open until the test ends
        if key:
            keys = json.loads(key.read_text())
            options.update(curve_serverkey=keys["server_key"].encode(),
                           curve_publickey=keys["public_key"].encode(),
                           curve_secretkey=keys["secret_key"].encode())
        for name, value in {"linger": 0, "rcvtimeo": PATIENCE * 1000, **options}.items():
            setattr(socket, name, value)
        if endpoint:
            socket.connect(endpoint)
        return socket

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.context.destroy(linger=0)


class Caller:
    """A plain REQ client."""

    def __init__(self, site, endpoint, key=None):
        self.site = site
        self.endpoint = endpoint
        self.key = key
        self.socket = site.socket(zmq.REQ, endpoint, key)

    def request(self, cmd, **arguments):
        self.socket.send_json({"cmd": cmd, **arguments})
        return json.loads(self.socket.recv_multipart()[0])

    def __call__(self, cmd, **arguments):
        reply = self.request(cmd, **arguments)
        assert reply["ok"], reply
        return reply

    def refusal(self, cmd, **arguments):
        """The error's code and message."""
        reply = self.request(cmd, **arguments)
        assert not reply["ok"], reply
        return reply["error"]

    def ask_without_reading(self, cmd, count):
        """Gives the socket on which the replies wait, with their numbers as ids."""
        dealer = self.site.socket(zmq.DEALER, self.endpoint, self.key, rcvhwm=1)
        for number in range(count):
            dealer.send_json({"cmd": cmd, "id": number})
        return dealer

    def hash(self):
        return self("metrics")["state_hash"]

    def subscribe(self, topic, stream="stream", **options):
        endpoint = self("status")[stream]
        return self.site.socket(zmq.SUB, endpoint, self.key, subscribe=topic.encode(), **options)


class Daemon(Caller):
    """A flockd that is ready, and a client of it: daemon("step", n=10)."""

    def __init__(self, site, *words, key=None, **options):
        self.log_path = site.folder / f"flockd-{len(site.processes)}.log"
        with open(self.log_path, "w") as log:
            self.process = site.spawn("flockd", *words, stderr=log, **options)
        wait_for(lambda: "ready at" in self.log() or self.process.poll() is not None, "flockd")
        assert self.process.poll() is None, self.log()
        super().__init__(site, self.log().split("ready at ")[1].split(": ")[0], key)

    def log(self):
        return self.log_path.read_text()

    def ctl(self, *words, **options):
        return self.site.run("flockctl", "--control", self.endpoint, *words, **options)

    def stop(self):
        self("shutdown")
        assert self.process.wait(PATIENCE) == 0, self.log()
        self.socket.close()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.socket.close()
