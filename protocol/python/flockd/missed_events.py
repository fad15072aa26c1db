"""Tells a reader of events how many it has missed."""
import warnings
from collections.abc import Generator, Iterable
from typing import Any

TALLY = "tally"


class MissedEvents(RuntimeWarning):
    """A reader fell so far behind that `count` events were lost to it."""

    def __init__(self, count: int, tick: int) -> None:
        super().__init__(count, tick)
        self.count = count
        self.tick = tick

    def __str__(self) -> str:
        return f"missed {self.count} events up to tick {self.tick}"


def without_tallies(events: Iterable[dict[str, Any]],
                    topic: str) -> Generator[dict[str, Any], None, None]:
    """`events` come from subscribing to `topic` and then to TALLY. Warns of each loss."""
    accounted_for = None
    for event in events:
        if event["event"] != TALLY:
            if accounted_for is not None:
                accounted_for += 1
            yield event
            continue
        total = sum(count for kind, count in event["counts"].items() if kind.startswith(topic))
        if accounted_for is not None and total > accounted_for:
            warnings.warn(MissedEvents(total - accounted_for, event["tick"]), stacklevel=3)
        accounted_for = total
