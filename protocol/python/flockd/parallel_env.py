"""An environment with PettingZoo's parallel conventions. Episodes describes its arguments."""
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import spaces
from .episodes import Episodes, Floats, Outcomes, floats_of
from .errors import CommandError
from .gym_envs import RENDERING
from .link import Json
from .world import Scenario, World


class ParallelEnv(Episodes, spaces.ParallelEnv):
    """One world, with a dict for each agent's name, such as "hunter_0".

    An agent that is terminated or truncated leaves `agents` until the next reset.
    """

    metadata = {**RENDERING, "name": "flockd_v0", "is_parallelizable": True}

    def __init__(self, task: Scenario | World, settings: Mapping[str, Any] | None = None,
                 **more: Any) -> None:
        Episodes.__init__(self, task, 1, settings, **more)
        self._places = {f"{species}_{row - team.agents.start}": (row, team.width)
                        for species, team in self.teams.items()
                        for row in range(team.agents.start, team.agents.stop)}
        self.possible_agents = list(self._places)
        self.agents: list[str] = []
        self.observation_spaces = {name: spaces.unit_box(width)
                                   for name, (_, width) in self._places.items()}
        self.action_spaces = {name: spaces.unit_box(self._task.action_shape[1])
                              for name in self._places}
        self.state_space = spaces.unit_box(int(np.prod(self._task.observation_shape)))

    @property
    def num_agents(self) -> int:
        return len(self.agents)

    @property
    def max_num_agents(self) -> int:
        return len(self.possible_agents)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None,
              options: Json | None = None) -> tuple[dict[str, Floats], dict[str, Json]]:
        """`options` are keys to set for this episode."""
        # PettingZoo's own test sends an option of this name.
        keys = {key: value for key, value in (options or {}).items() if key != "options"}
        outcomes = self._restart(seed, keys)
        self.agents = list(self.possible_agents)
        return self._observations(outcomes), {name: {} for name in self.agents}

    def step(self, actions: Mapping[str, ArrayLike]) -> tuple[
            dict[str, Floats], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Json]]:
        outcomes = self._step_alone(self._table_of(actions))
        rewards, terminated, truncated = map(self._of_each, (
            outcomes.rewards, outcomes.terminated, outcomes.truncated))
        observations = self._observations(outcomes)
        self.agents = [name for name in self.agents if not (terminated[name] or truncated[name])]
        return observations, rewards, terminated, truncated, {name: {} for name in observations}

    def state(self) -> Floats:
        """All the observations, for a critic that sees every agent."""
        return self._last.observations.flatten()

    def render(self) -> NDArray[np.uint8]:
        return self.world().picture()

    def _table_of(self, actions: Mapping[str, ArrayLike]) -> Floats:
        if unknown := actions.keys() - self._places.keys():
            raise CommandError("unknown_agent", f"no agent has the name {unknown.pop()!r}")
        table = np.zeros(self._task.action_shape, np.float32)
        for name in self.agents:
            if name not in actions:
                raise CommandError("missing_key", f"there is no action for {name!r}")
            table[self._places[name][0]] = floats_of(f"the action of {name!r}", actions[name],
                                                     table.shape[1:])
        return table

    def _observations(self, outcomes: Outcomes) -> dict[str, Floats]:
        rows, places = outcomes.observations[0], self._places
        return {name: rows[places[name][0], :places[name][1]] for name in self.agents}

    def _of_each(self, values: NDArray[Any]) -> dict[str, Any]:
        plain = values[0].tolist()
        return {name: plain[self._places[name][0]] for name in self.agents}
