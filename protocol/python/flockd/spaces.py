"""Gymnasium's and PettingZoo's classes where they are installed, and otherwise stand-ins."""
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


class _Box:
    """What is most used of gymnasium.spaces.Box."""

    def __init__(self, low: float, high: float, shape: tuple[int, ...]) -> None:
        self.shape = shape
        self.dtype = np.dtype(np.float32)
        self.low = np.broadcast_to(np.float32(low), shape)
        self.high = np.broadcast_to(np.float32(high), shape)
        self.seed()

    def seed(self, seed: int | None = None) -> None:
        self._random = np.random.default_rng(seed)

    def sample(self) -> NDArray[np.float32]:
        return self._random.uniform(self.low, self.high).astype(np.float32)

    def contains(self, value: ArrayLike) -> bool:
        array = np.asarray(value)
        return array.shape == self.shape and bool((array.clip(self.low, self.high) == array).all())

    __contains__ = contains


class _Env:
    def reset(self, *, seed: int | None = None) -> None:
        pass

    @property
    def unwrapped(self) -> Any:
        return self


HAS_GYMNASIUM = find_spec("gymnasium") is not None
Box: Any = _Box
Env: Any = _Env
VectorEnv: Any = _Env
ParallelEnv: Any = _Env
NEXT_STEP: Any = "NextStep"

if HAS_GYMNASIUM:
    import gymnasium
    Box, Env, VectorEnv = gymnasium.spaces.Box, gymnasium.Env, gymnasium.vector.VectorEnv
    if hasattr(gymnasium.vector, "AutoresetMode"):  # from 1.1 on
        NEXT_STEP = gymnasium.vector.AutoresetMode.NEXT_STEP
if find_spec("pettingzoo"):
    import pettingzoo
    ParallelEnv = pettingzoo.ParallelEnv


def unit_box(*shape: int) -> Any:
    """Of float32 from -1 to 1."""
    return Box(-1.0, 1.0, shape)
