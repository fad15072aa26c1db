"""A multi-agent environment, with one row of each array for each controlled agent."""
from collections import Counter
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .client import Flock
from .errors import FlockdError
from .link import Json
from .observations import Observations

Control = Literal["acceleration", "added_acceleration", "velocity"]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]


def event_rewards(seen: Observations) -> Floats:
    """1 for a catch or an arrival, and -1 for being caught."""
    earned: Counter[int] = Counter()
    for event in seen.events:
        if event["event"] == "caught":
            earned[event["by"]] += 1
            earned[event["agent_id"]] -= 1
        elif event["event"] == "arrived":
            earned[event["agent_id"]] += 1
    rewards = np.zeros(len(seen.ids), np.float32)
    if earned:
        rows = np.isin(seen.ids, list(earned)).nonzero()[0]
        rewards[rows] = [earned[agent] for agent in seen.ids[rows].tolist()]
    return rewards


class FlockEnv:
    """Controls those of one species that are there at the start, by default of the first.

    An agent that is caught or leaves keeps its row, which is `terminated` from then on. All are
    `truncated` after `max_steps`. Closing the environment closes the flock.
    """

    def __init__(self, flock: Flock, species: str | None = None, *,
                 control: Control = "acceleration", neighbors: int = 4,
                 max_steps: int | None = None,
                 reward: Callable[[Observations], ArrayLike] = event_rewards) -> None:
        if control not in ("acceleration", "added_acceleration", "velocity"):
            raise ValueError(f"no control {control!r}; it is acceleration, added_acceleration "
                             "or velocity")
        scenario = flock.get()
        self.flock = flock
        self.species: str = species or scenario["species"][0]["name"]
        self.np_random = np.random.default_rng(scenario["seed"])
        self._control = control
        self._neighbors = neighbors
        self._max_steps = max_steps
        self._reward = reward
        self._steps: int | None = None
        self._seen = flock.observe(self.species, neighbors)

    @property
    def observation_shape(self) -> tuple[int, ...]:
        return self._seen.rows.shape

    @property
    def action_shape(self) -> tuple[int, int]:
        return len(self._seen.ids), self._seen.dimensions

    def reset(self, seed: int | None = None, options: Json | None = None) -> tuple[Floats, Json]:
        """With no seed, one is drawn from the last that was given. `options` are keys to set."""
        episode = int(self.np_random.integers(2**53)) if seed is None else seed
        self.flock.pause()
        self.flock.set(options, seed=episode)  # which restarts the run
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        self._steps = 0
        self._seen = self.flock.observe(self.species, self._neighbors)
        return self._seen.rows, self._info()

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, Json]:
        """Gives observations, rewards, terminated, truncated and info."""
        if self._steps is None:
            raise FlockdError("call reset() before step()")
        orders: dict[str, Any] = {
            "velocities" if self._control == "velocity" else "accelerations": actions}
        seen = self._seen = self.flock.act(self._seen.ids, neighbors=self._neighbors,
                                           add=self._control == "added_acceleration", **orders)
        self._steps += 1
        is_over = self._max_steps is not None and self._steps >= self._max_steps
        return (seen.rows, np.asarray(self._reward(seen), np.float32), ~seen.present,
                (np.ones if is_over else np.zeros)(len(seen.ids), bool), self._info())

    def close(self) -> None:
        self.flock.close()

    def __enter__(self) -> "FlockEnv":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _info(self) -> Json:
        seen = self._seen
        return {"tick": seen.tick, "ids": seen.ids, "neighbor_ids": seen.neighbor_ids,
                "events": seen.events}
