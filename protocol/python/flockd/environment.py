"""A multi-agent environment on any Flock, with one row of each array for each controlled agent."""
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .client import Flock
from .episodes import Flags, Floats
from .errors import CommandError, FlockdError
from .link import Json
from .observations import Observations, vector_bytes
from .task import Control, Task, check_control

_GONE, _UNDER_WAY = 0, 1  # of the standings in a reply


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

    With `task`, it has the agents, observations, actions and rewards of one world of a VectorEnv.
    """

    def __init__(self, flock: Flock, species: str | None = None, *,
                 control: Control = "acceleration", neighbors: int = 4,
                 max_steps: int | None = None,
                 reward: Callable[[Observations], ArrayLike] = event_rewards,
                 task: bool = False) -> None:
        if task and (species or reward is not event_rewards):
            raise CommandError("bad_value", "with task=True, the scenario says who learns and how "
                                            "they are rewarded; leave out species and reward")
        scenario = flock.get()
        self.flock = flock
        self.species: str = species or scenario["species"][0]["name"]
        self.np_random = np.random.default_rng(scenario["seed"])
        self._control = check_control(control)
        self._neighbors = neighbors
        self._max_steps = max_steps
        self._reward = reward
        self._steps: int | None = None
        self._replaced: Json = {}  # the values that the last options took the place of
        self._task = Task(flock) if task else None
        self._look()

    @property
    def observation_shape(self) -> tuple[int, ...]:
        return self._rows.shape

    @property
    def action_shape(self) -> tuple[int, int]:
        return self._task.action_shape if self._task else (len(self._ids), self._rows.shape[2] // 2)

    def reset(self, seed: int | None = None, options: Json | None = None) -> tuple[Floats, Json]:
        """With no seed, one is drawn from the last that was given.

        `options` are keys to set for this episode.
        """
        episode = int(self.np_random.integers(2**53)) if seed is None else seed
        self.flock.pause()
        given = self.flock.call("get")["given"] if options else {}
        replaced = {key: self._replaced.get(key, _value_in(given, key)) for key in options or {}}
        self.flock.set(self._replaced | (options or {}), seed=episode)  # which restarts the run
        self._replaced = replaced
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        self._steps = 0
        self._task = self._task and Task(self.flock)
        info = self._look()
        if not len(self._ids):
            name = self.species
            raise CommandError("no_agents", f"the species '{name}' has no agents at tick 0, so "
                                            f"there is nobody to steer; set 'species.{name}.count'")
        return self._rows, info

    def step(self, actions: ArrayLike) -> tuple[Floats, Floats, Flags, Flags, Json]:
        """Gives observations, rewards, terminated, truncated and info."""
        if self._steps is None:
            raise FlockdError("call reset() before step()")
        name = "velocities" if self._control == "velocity" else "accelerations"
        orders: Json = {name: actions, "add": self._control == "added_acceleration"}
        max_steps = self._max_steps
        if self._task:
            orders[name] = vector_bytes(name, actions, len(self._ids))
            reply = self._ask_for_features("act", self._task, orders)
            info, rewards = self._take_features(reply), np.frombuffer(reply["rewards"], "<f4")
            standings = np.frombuffer(reply["standings"], np.uint8)
            terminated = (standings == _GONE) | (standings != _UNDER_WAY).all()
            max_steps = max_steps or self._task.episode_ticks
        else:
            seen = self.flock.act(self._ids, neighbors=self._neighbors, **orders)
            info, rewards = self._take(seen), np.asarray(self._reward(seen), np.float32)
            terminated = ~seen.present
        self._steps += 1
        is_over = max_steps is not None and self._steps >= max_steps
        truncated = (np.ones if is_over else np.zeros)(len(self._ids), bool)
        return self._rows, rewards, terminated, truncated, info

    def close(self) -> None:
        self.flock.close()

    def __enter__(self) -> "FlockEnv":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _look(self) -> Json:
        if not self._task:
            return self._take(self.flock.observe(self.species, self._neighbors))
        self._ids = self._task.ids
        return self._take_features(self._ask_for_features("observe", self._task, {}))

    def _ask_for_features(self, cmd: str, task: Task, more: Json) -> Json:
        return self.flock.call(cmd, ids=task.ids.tobytes(), features=task.observation_shape[1],
                               **more)

    def _take(self, seen: Observations) -> Json:
        """Keeps the observations, and gives the info."""
        self._ids, self._rows = seen.ids, seen.rows
        return {"tick": seen.tick, "ids": seen.ids, "neighbor_ids": seen.neighbor_ids,
                "events": seen.events}

    def _take_features(self, reply: Json) -> Json:
        self._rows = np.ndarray(reply["shape"], "<f4", reply["observations"])
        return {"tick": reply["tick"], "ids": self._ids, "events": reply.get("events", [])}


def _value_in(scenario: Json, key: str) -> Any:
    """Of a dotted key, or None. A species' name may hold dots, so the longest is tried first."""
    for species in sorted(scenario.get("species") or [], key=lambda one: -len(one["name"])):
        if key.startswith(prefix := f"species.{species['name']}."):
            return _value_in(species, key.removeprefix(prefix))
    value: Any = scenario
    for name in key.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value
