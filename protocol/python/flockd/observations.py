from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import CommandError
from .link import Json

NOBODY = 2**32 - 1
_ID, _FLOAT = np.dtype("<u4"), np.dtype("<f4")


class Observations(NamedTuple):
    """`rows[agent, 0]` is its position, velocity and species index. Each further row is a
    neighbour's offset, velocity and species index, nearest first. An empty row ends in -1."""

    tick: int
    ids: NDArray[np.uint32]
    rows: NDArray[np.float32]
    neighbor_ids: NDArray[np.uint32]  # NOBODY for an empty row
    events: list[Json]

    @classmethod
    def of_reply(cls, reply: Json, ids: NDArray[np.uint32]) -> "Observations":
        count, rows, width = reply["shape"]
        return cls(reply["tick"], ids,
                   np.ndarray((count, rows, width), _FLOAT, reply["observations"]),
                   np.ndarray((count, rows - 1), _ID, reply["neighbor_ids"]),
                   reply.get("events", []))

    @property
    def dimensions(self) -> int:
        return self.rows.shape[2] // 2

    @property
    def present(self) -> NDArray[np.bool_]:
        """False for an agent that has been caught or removed, or has left."""
        return self.rows[:, 0, -1] >= 0


def id_array(ids: ArrayLike) -> NDArray[np.uint32]:
    given = np.asarray(ids)
    if given.ndim == 1 and given.dtype == _ID:
        return given
    if given.ndim != 1 or given.size and not (
            given.dtype.kind in "iu" and 0 <= given.min() and given.max() < NOBODY):
        raise CommandError("bad_value", "'ids' must be a flat list of agent ids")
    return given.astype(_ID)


def vector_bytes(name: str, vectors: ArrayLike, count: int) -> bytes:
    """The daemon sees no shape, so a transposed array must be caught here."""
    array = np.asarray(vectors, _FLOAT)
    if array.ndim != 2 or len(array) != count:
        raise CommandError("bad_value", f"'{name}' must have the shape ({count}, dimensions), "
                                        f"not {array.shape}")
    return array.tobytes()
