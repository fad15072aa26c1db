"""Starts a daemon, or finds one."""
import os
import time
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .client import Flock
from .errors import CommandError, DaemonError
from .link import FilePath, Json, Link, assignments, to_json
from .process import DaemonProcess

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
    """Starts a daemon of its own, paused, which lives as long as the result.

    `scenario` is a shipped name, a file or a dict, and `settings` has dotted keys to change in it.
    `program` is $FLOCKD_PROGRAM by default, or else flockd on the PATH.
    """
    words = [os.fspath(program or os.environ.get("FLOCKD_PROGRAM") or "flockd"), "--paused",
             "--threads", str(threads or 0)]
    words += ["--run-dir", os.path.abspath(run_dir)] if run_dir else ["--no-run-dir"]
    words += [f"--set={assignment}" for assignment in assignments(settings)]

    process = DaemonProcess()
    link = Link(f"ipc://{process.folder}/control", None, timeout=60, has_ended=process.has_ended)
    stop = weakref.finalize(link, process.stop)
    try:
        if isinstance(scenario, dict):
            (process.folder / "scenario.json").write_text(to_json(scenario))
            scenario = process.folder / "scenario.json"
        words += ["--control", link.endpoint]
        words += ["--", os.fspath(scenario)] if scenario else []
        process.launch(words)
        _await_ready(process)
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


def _await_ready(process: DaemonProcess) -> None:
    while "ready at ipc://" not in process.log():
        if process.has_ended():
            if (status := process.exit_status()) == _BAD_INPUT:
                raise CommandError("bad_start", process.log())
            raise DaemonError(f"flockd ended with status {status}: {process.log()}")
        time.sleep(0.002)
