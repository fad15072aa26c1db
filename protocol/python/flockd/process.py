"""A flockd that cannot outlive the Python process that started it.

The daemon's standard input is a pipe, the lifeline. Only this process holds the writing end, so the
kernel closes it however the process ends, and the daemon then shuts down.
"""
import os
import select
import shutil
import subprocess
import tempfile
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from .errors import DaemonError

_lifelines: set[int] = set()
_no_fork = threading.RLock()  # held while a pipe is open that is not in _lifelines


def _drop_inherited_lifelines() -> None:
    while _lifelines:
        os.close(_lifelines.pop())
    _no_fork.release()


os.register_at_fork(before=_no_fork.acquire, after_in_parent=_no_fork.release,
                    after_in_child=_drop_inherited_lifelines)


class DaemonProcess:
    """Makes a private `folder`. launch() then starts the daemon, and stop() removes both."""

    def __init__(self) -> None:
        self._owner = os.getpid()
        with ExitStack() as cleanup, _no_fork:
            self.folder = Path(tempfile.mkdtemp(prefix="flockd-"))
            cleanup.callback(shutil.rmtree, self.folder, ignore_errors=True)
            self._input, lifeline = os.pipe()
            _lifelines.add(lifeline)
            cleanup.callback(os.close, self._input)
            cleanup.callback(_close_lifeline, lifeline)
            # Python cannot remove the folder if it is killed.
            sweeper = self._spawn(["/bin/sh", "-c", 'read -r _; exec rm -rf -- "$0"', self.folder])
            cleanup.enter_context(sweeper)
            cleanup.callback(sweeper.kill)
            self._cleanup = cleanup.pop_all()
        self._log = self.folder / "log"

    def launch(self, words: list[str]) -> None:
        program, *options = words
        try:
            with self._log.open("w") as log, _no_fork:
                self._daemon = self._spawn([program, "--stop-on-eof", *options],
                                           stdout=subprocess.PIPE, stderr=log)
        except OSError as error:
            raise DaemonError(f"cannot run {program}: {error.strerror}; put flockd on the PATH, "
                              "or set FLOCKD_PROGRAM") from None
        self._cleanup.enter_context(self._daemon)
        self._cleanup.callback(self._daemon.terminate)

    def log(self) -> str:
        return self._log.read_text(errors="replace").strip()

    def has_ended(self) -> bool:
        """Seen from its standard output, since a forked process cannot wait for it."""
        assert self._daemon.stdout
        output = select.poll()
        output.register(self._daemon.stdout, select.POLLHUP)
        return bool(output.poll(0))

    def exit_status(self) -> int:
        return self._daemon.wait()

    def stop(self) -> None:
        """Does nothing in a forked process: the daemon is its parent's."""
        if os.getpid() == self._owner:
            self._cleanup.close()

    def _spawn(self, words: list[Any], **streams: Any) -> "subprocess.Popen[bytes]":
        # In a session of its own, the terminal's Ctrl-C does not reach it.
        return subprocess.Popen(words, stdin=self._input, start_new_session=True, **streams)


def _close_lifeline(lifeline: int) -> None:
    with _no_fork:
        _lifelines.remove(lifeline)
        os.close(lifeline)
