import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from .client import Flock
from .link import FilePath, Json, assignments
from .local_link import LocalLink, require_native

if TYPE_CHECKING:
    from . import _native

Scenario = FilePath | Json | None


class World(Flock):
    """A run in this process, with the methods of Flock. It can be copied and pickled.

    `scenario` is a shipped name, a file or a dict, and `settings` has dotted keys to change in it.
    It gives up the GIL while it works, on `threads` threads: by default one for each core.
    """

    def __init__(self, scenario: Scenario = None, settings: Mapping[str, Any] | None = None, *,
                 threads: int | None = None) -> None:
        require_native()
        from . import _native
        given: str | Json = scenario if isinstance(scenario, dict) else os.fspath(scenario or "")
        self._adopt(_native.start(given, assignments(settings), threads or 0), threads or 0)
        self.status()  # gives the warnings of the start

    @classmethod
    def _of(cls, run: "_native.Run", threads: int) -> "World":
        world = cls.__new__(cls)
        world._adopt(run, threads)
        return world

    def _adopt(self, run: "_native.Run", threads: int) -> None:
        super().__init__(LocalLink(run))
        self._run = run
        self._threads = threads

    def shutdown(self) -> None:
        self.close()

    def copy(self) -> "World":
        """It has the same future, and shares the terrain and paths."""
        return self._of(self._run.copy(self._threads), self._threads)

    def recording(self, path: FilePath) -> contextlib.AbstractContextManager[None]:
        """Writes each tick of a `with` block to a file that flockview plays."""
        return recording(self._run.record, path)

    def __copy__(self) -> "World":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "World":
        return self.copy()

    def __getstate__(self) -> tuple[bytes, dict[str, bytes], int]:
        return *self._run.state(), self._threads

    def __setstate__(self, state: tuple[bytes, dict[str, bytes], int]) -> None:
        require_native()
        from . import _native
        self._adopt(_native.restore(*state), state[2])


@contextlib.contextmanager
def recording(record: Callable[[bytes], None], path: FilePath) -> Iterator[None]:
    record(os.fsencode(os.path.abspath(path)))
    try:
        yield
    finally:
        record(b"")
