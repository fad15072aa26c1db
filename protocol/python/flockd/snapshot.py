from typing import Any

import flatbuffers
import numpy as np
from flatbuffers import number_types
from numpy.typing import NDArray

from .errors import FlockdError

# The fields of snapshot.fbs, in its order.
FIELDS = ("tick", "id", "species", "x", "y", "z", "vx", "vy", "vz", "species_names", "world",
          "wraps", "format", "made_at", "energy", "waypoint", "party")
_FORMAT = 1


class Snapshot:
    """Every agent at one tick, in no set order. The arrays are views of the received message.

    `z` and `vz` are empty in 2-D, as is any column that the world has no use for.
    """

    def __init__(self, message: bytes | memoryview) -> None:
        if bytes(message[4:8]) != b"FLKS":
            raise FlockdError("this is not a flockd snapshot")
        self._table = flatbuffers.Table(message, int.from_bytes(message[:4], "little"))
        if self._scalar("format", number_types.Uint32Flags) > _FORMAT:
            raise FlockdError("the snapshot comes from a newer flockd")
        self.tick = self._scalar("tick", number_types.Uint64Flags)
        self.wraps = bool(self._scalar("wraps", number_types.BoolFlags))
        self.world: NDArray[np.float64] = self._column("world", "<f8")
        self.species_names = self._texts("species_names")
        self.id: NDArray[np.uint32] = self._column("id", "<u4")
        self.species: NDArray[np.uint32] = self._column("species", "<u4")
        self.x: NDArray[np.float64] = self._column("x", "<f8")
        self.y: NDArray[np.float64] = self._column("y", "<f8")
        self.z: NDArray[np.float64] = self._column("z", "<f8")
        self.vx: NDArray[np.float32] = self._column("vx", "<f4")
        self.vy: NDArray[np.float32] = self._column("vy", "<f4")
        self.vz: NDArray[np.float32] = self._column("vz", "<f4")
        self.energy: NDArray[np.float32] = self._column("energy", "<f4")
        self.waypoint: NDArray[np.uint32] = self._column("waypoint", "<u4")
        self.party: NDArray[np.uint32] = self._column("party", "<u4")

    def __len__(self) -> int:
        return len(self.id)

    def positions(self) -> NDArray[np.float64]:
        """A copy, with one row for each agent, in id order."""
        return np.column_stack([self.x, self.y, self.z][:len(self.world)])[np.argsort(self.id)]

    def velocities(self) -> NDArray[np.float32]:
        """Likewise."""
        return np.column_stack([self.vx, self.vy, self.vz][:len(self.world)])[np.argsort(self.id)]

    def _offset(self, field: str) -> int:
        return int(self._table.Offset(4 + 2 * FIELDS.index(field)))

    def _scalar(self, field: str, flags: object) -> int:
        offset = self._offset(field)
        return int(self._table.Get(flags, self._table.Pos + offset)) if offset else 0

    def _column(self, field: str, dtype: str) -> NDArray[Any]:
        offset = self._offset(field)
        return np.frombuffer(self._table.Bytes, dtype, self._table.VectorLen(offset),
                             self._table.Vector(offset))

    def _texts(self, field: str) -> list[str]:
        offset = self._offset(field)
        return [self._table.String(self._table.Vector(offset) + 4 * i).decode()
                for i in range(self._table.VectorLen(offset))]
