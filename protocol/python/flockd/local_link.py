"""Carries commands to a run in this process."""
import time
import warnings
from collections.abc import Generator
from typing import TYPE_CHECKING

from .errors import FlockdError
from .link import Json
from .missed_events import MissedEvents

if TYPE_CHECKING:
    from . import _native

_PAST_ALL_EVENTS = 2**63


def require_native() -> None:
    """Loads flockd._native."""
    try:
        from . import _native  # noqa: F401
    except ImportError as error:
        raise FlockdError(
            "this needs the package's native part, which could not be loaded: build flockd for "
            "this Python, and install build/python. flockd.start() works without it") from error


class LocalLink:
    """After `resume`, the run takes a tick whenever a reader of its streams wants more."""

    def __init__(self, run: "_native.Run") -> None:
        self.run = run

    @property
    def endpoint(self) -> str:
        raise FlockdError("a World has no socket; to watch it in flockview, use recording()")

    def call(self, command: Json) -> Json:
        return self.run.call(command)

    def states(self) -> Generator[memoryview, None, None]:
        while True:
            yield memoryview(self.call({"cmd": "snapshot"})["snapshot"])
            if not self._takes_a_tick():
                return

    def events(self, kind: str) -> Generator[Json, None, None]:
        return self._events_from(self.run.events_from(_PAST_ALL_EVENTS)["end"], kind)

    def close(self) -> None:
        self.run.close()

    def _events_from(self, number: int, kind: str) -> Generator[Json, None, None]:
        while True:
            kept = self.run.events_from(number)
            if missed := kept["end"] - number - len(kept["events"]):
                warnings.warn(MissedEvents(missed, kept["events"][0]["tick"]), stacklevel=2)
            number = kept["end"]
            yield from (event for event in kept["events"] if event["event"].startswith(kind))
            if not kept["events"] and not self._takes_a_tick():
                return

    def _takes_a_tick(self) -> bool:
        status = self.call({"cmd": "status"})
        if status["paused"]:
            return False
        if status["rate"]:
            time.sleep(1 / status["rate"])
        self.call({"cmd": "step"})
        self.call({"cmd": "resume"})
        return True
