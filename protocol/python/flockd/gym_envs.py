"""Environments with Gymnasium's conventions. Episodes describes their arguments."""
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import spaces
from .episodes import Episodes, Flags, Floats, Outcomes, Seeds, floats_of
from .link import Json
from .task import TASKS
from .world import Scenario, World

RENDERING = {"render_modes": ["rgb_array"], "render_fps": 30}
_IN_INFO = "rewards", "terminated", "truncated", "tick", "seed"


class VectorEnv(Episodes, spaces.VectorEnv):
    """Many worlds of one task. Observations and actions are (worlds, agents, ...).

    Rewards and flags are (worlds,), and `info` has each agent's. A world whose episode has ended
    starts a new one in the next step, which passes over its actions.
    """

    metadata = {**RENDERING, "autoreset_mode": spaces.NEXT_STEP}

    def __init__(self, task: Scenario | World, num_envs: int = 256,
                 settings: Mapping[str, Any] | None = None, **more: Any) -> None:
        Episodes.__init__(self, task, num_envs, settings, **more)
        self.num_envs = self._worlds
        self.observation_shape = self.num_envs, *self._task.observation_shape
        self.action_shape = self.num_envs, *self._task.action_shape
        self.observation_space = spaces.unit_box(*self.observation_shape)
        self.action_space = spaces.unit_box(*self.action_shape)
        self.single_observation_space = spaces.unit_box(*self._task.observation_shape)
        self.single_action_space = spaces.unit_box(*self._task.action_shape)
        every_world = np.broadcast_to(True, self.num_envs)
        self._masks = {f"_{name}": every_world for name in _IN_INFO}

    def reset(self, *, seed: Seeds = None, options: Json | None = None) -> tuple[Floats, Json]:
        """World i gets seed + i, or seed[i]. `options` are keys to set until the next reset."""
        outcomes = self._restart(seed, options)
        return outcomes.observations, self._info(outcomes)

    def step(self, actions: ArrayLike) -> tuple[Floats, NDArray[np.float64], Flags, Flags, Json]:
        outcomes = self._step(floats_of("the actions", actions, self.action_shape))
        return (outcomes.observations, outcomes.reward, outcomes.is_terminated,
                outcomes.is_truncated, self._info(outcomes))

    def render(self) -> tuple[NDArray[np.uint8], ...]:
        """A picture of each world. world(i).picture() gives just one."""
        return tuple(self.world(index).picture(256) for index in range(self.num_envs))

    def _info(self, outcomes: Outcomes) -> Json:
        return {name: getattr(outcomes, name) for name in _IN_INFO} | self._masks


class GymEnv(Episodes, spaces.Env):
    """One world. Observations and actions are (agents, ...), and the reward is their sum."""

    metadata = RENDERING

    def __init__(self, task: Scenario | World, settings: Mapping[str, Any] | None = None,
                 **more: Any) -> None:
        Episodes.__init__(self, task, 1, settings, **more)
        self.observation_shape = self._task.observation_shape
        self.action_shape = self._task.action_shape
        self.observation_space = spaces.unit_box(*self.observation_shape)
        self.action_space = spaces.unit_box(*self.action_shape)

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Floats, Json]:
        """`options` are keys to set for this episode."""
        outcomes = self._restart(seed, options)
        spaces.Env.reset(self, seed=seed)
        return outcomes.observations[0], self._info(outcomes)

    def step(self, action: ArrayLike) -> tuple[Floats, float, bool, bool, Json]:
        outcomes = self._step_alone(floats_of("the action", action, self.action_shape))
        return (outcomes.observations[0], float(outcomes.reward[0]),
                bool(outcomes.is_terminated[0]), bool(outcomes.is_truncated[0]),
                self._info(outcomes))

    def render(self) -> NDArray[np.uint8]:
        return self.world().picture()

    def _info(self, outcomes: Outcomes) -> Json:
        return {name: getattr(outcomes, name)[0] for name in _IN_INFO}


if spaces.HAS_GYMNASIUM:
    for _task in TASKS:
        spaces.gymnasium.register(f"flockd/{_task}-v0", "flockd:GymEnv", kwargs={"task": _task},
                                  vector_entry_point="flockd:VectorEnv")
