"""Starts a daemon, or finds one."""
import os
import subprocess
import tempfile
import time
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .client import Flock
from .errors import CommandError, DaemonError
from .link import FilePath, Json, Link, to_json

_BAD_INPUT = 2  # flockd's exit status


def attach(endpoint: str | None = None, *, key: FilePath | None = None,
           timeout: float = 10) -> Flock:
    """Joins a running daemon; by default, the one that flockctl would."""
    flock = Flock(Link(endpoint or _default_endpoint(), key or os.environ.get("FLOCKD_KEY"),
                       timeout))
    flock.status()
    return flock


def start(scenario: FilePath | Json | None = None, settings: Mapping[str, Any] | None = None, *,
          run_dir: FilePath | None = None, threads: int | None = None,
          program: FilePath | None = None) -> Flock:
    """Starts a daemon of its own, paused, which stops when the result is closed.

    `scenario` is a shipped name, a file or a dict, and `settings` has dotted keys to change in it.
    `program` is $FLOCKD_PROGRAM by default, or else flockd on the PATH.
    """
    folder = tempfile.TemporaryDirectory(prefix="flockd-")
    if isinstance(scenario, dict):
        Path(folder.name, "scenario.json").write_text(to_json(scenario))
        scenario = Path(folder.name, "scenario.json")
    endpoint = f"ipc://{folder.name}/control"
    words = [os.fspath(program or os.environ.get("FLOCKD_PROGRAM") or "flockd"), "--paused",
             "--control", endpoint, "--threads", str(threads or 0)]
    words += ["--run-dir", os.path.abspath(run_dir)] if run_dir else ["--no-run-dir"]
    words += [f"--set={key}={to_json(value)}" for key, value in (settings or {}).items()]
    words += ["--", os.fspath(scenario)] if scenario else []

    log = Path(folder.name, "log")
    try:
        with log.open("w") as output:
            process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stderr=output)
    except OSError as error:
        folder.cleanup()
        raise DaemonError(f"cannot run {words[0]}: {error.strerror}; put flockd on the PATH, "
                          "or set FLOCKD_PROGRAM") from None
    link = Link(endpoint, None, timeout=60)
    stop = weakref.finalize(link, _stop, process, folder)
    try:
        _await_ready(process, log)
    except BaseException:
        stop()
        raise
    return Flock(link, stop)


def _default_endpoint() -> str:
    if chosen := os.environ.get("FLOCKD_CONTROL"):
        return chosen
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    folder = Path(runtime, "flockd") if runtime else Path(f"/tmp/flockd-{os.geteuid()}")
    if folder.exists() and (folder.lstat().st_uid != os.geteuid()
                            or folder.lstat().st_mode & 0o077):
        raise DaemonError(f"{folder} must be a folder that only you can enter")
    return f"ipc://{folder}/control"


def _await_ready(process: "subprocess.Popen[bytes]", log: Path) -> None:
    while b"ready at ipc://" not in log.read_bytes():
        if process.poll() is not None:
            message = log.read_text(errors="replace").strip()
            if process.returncode == _BAD_INPUT:
                raise CommandError("bad_start", message)
            raise DaemonError(f"flockd ended with status {process.returncode}: {message}")
        time.sleep(0.002)


def _stop(process: "subprocess.Popen[bytes]", folder: "tempfile.TemporaryDirectory[str]") -> None:
    process.terminate()
    process.wait()
    folder.cleanup()
