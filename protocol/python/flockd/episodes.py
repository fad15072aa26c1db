"""What VectorEnv, GymEnv and ParallelEnv have in common: a batch of worlds in this process."""
import contextlib
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import CommandError
from .link import FilePath, Json, to_json
from .task import CONTROLS, Control, Task, Team, check_control
from .world import Scenario, World, recording

if TYPE_CHECKING:
    from . import _native

Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Seeds = int | Sequence[int] | NDArray[np.integer[Any]] | None
_Self = TypeVar("_Self", bound="Episodes")


class Outcomes(NamedTuple):
    """The first four have a row for each world and agent, and the others one for each world."""

    observations: Floats
    rewards: Floats
    terminated: Flags
    truncated: Flags
    reward: NDArray[np.float64]
    is_terminated: Flags
    is_truncated: Flags
    tick: NDArray[np.uint64]
    seed: NDArray[np.uint64]


class Transition(NamedTuple):
    """What a user's reward is a function of. Each array is (worlds, agents, ...)."""

    previous_observations: Floats
    actions: Floats
    observations: Floats
    rewards: Floats  # those of the scenario
    teams: dict[str, Team]


class Episodes:
    """The arguments that all three take.

    `task` is one of TASKS, any other scenario, or a World. `settings` has dotted keys to change.
    `control` says what an action is. `reward` gives a reward for each world and agent.
    """

    def __init__(self, task: Scenario | World, worlds: int,
                 settings: Mapping[str, Any] | None = None, *, control: Control = "acceleration",
                 reward: Callable[[Transition], ArrayLike] | None = None,
                 render_mode: str | None = None, threads: int | None = None) -> None:
        if render_mode not in (None, "rgb_array"):
            raise CommandError("bad_value", f"no render_mode {render_mode!r}; it is rgb_array")
        if operator.index(worlds) < 1:
            raise CommandError("bad_value", "there must be at least one world")
        self.render_mode = render_mode
        self._worlds = operator.index(worlds)
        self._control = CONTROLS.index(check_control(control))
        self._reward = reward
        self._threads = threads or 0
        if isinstance(task, World):
            self._source = task.copy()
            self._source.set(settings)
            self._source.reset()
        else:
            self._source = World(task, settings, threads=threads)
        self._task = Task(self._source)
        self.teams = self._task.teams
        self._seeds = np.random.default_rng(self._source.get()["seed"])
        self._options = to_json({})
        self._recorded: set[int] = set()
        self._batch = self._batch_of(self._source)
        self._last = self._empty_outcomes()
        self._last.observations.fill(0)

    def world(self, index: int = 0) -> World:
        """A copy of one world, as it is now."""
        return World._of(self._batch.run(self._checked(index), self._threads), self._threads)

    def recording(self, path: FilePath, world: int = 0) -> contextlib.AbstractContextManager[None]:
        """Writes each tick of one world, in a `with` block, to a file that flockview plays."""
        index = self._checked(world)

        def record(name: bytes) -> None:
            self._batch.record(index, name)
            (self._recorded.add if name else self._recorded.discard)(index)

        return recording(record, path)

    def close(self, **_: Any) -> None:
        """Any later step is an error."""
        self._batch.close()
        self._source.close()
        self.closed = True

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _restart(self, seed: Seeds, options: Json | None) -> Outcomes:
        seeds = self._seeds_for(seed)
        self._use(options or {})
        outcomes = self._empty_outcomes()
        self._batch.restart(seeds, outcomes)
        if seed is not None:
            self._seeds = np.random.default_rng(seeds)
        self._last = outcomes
        return outcomes

    def _step(self, actions: Floats) -> Outcomes:
        outcomes = self._empty_outcomes()
        self._batch.step(actions, outcomes)
        before, self._last = self._last, outcomes
        if self._reward:
            own = self._reward(Transition(before.observations, actions.clip(-1, 1),
                                          outcomes.observations, outcomes.rewards, self.teams))
            own = floats_of("the reward", own, outcomes.rewards.shape)
            if not np.isfinite(own).all():
                raise CommandError("bad_value", "the reward function gave NaN or infinity")
            # Nothing is paid to one that had gone, or in the step that starts a new episode.
            outcomes.rewards[...] = np.where(before.terminated | before.truncated, 0, own)
            outcomes.rewards.sum(axis=1, out=outcomes.reward)
        return outcomes

    def _step_alone(self, actions: Floats) -> Outcomes:
        """For an environment of one world, which does not start again by itself."""
        if self._last.is_terminated[0] or self._last.is_truncated[0]:
            raise CommandError("needs_reset", "the episode has ended; call reset()")
        return self._step(actions[None])

    def _seeds_for(self, seed: Seeds) -> NDArray[np.uint64]:
        if seed is None:
            return self._seeds.integers(2**53, size=self._worlds, dtype=np.uint64)
        seeds = np.asarray(seed)
        if seeds.dtype.kind not in "iu" or seeds.shape not in ((), (self._worlds,)) or (
                seeds.min() < 0):
            raise CommandError("bad_value", "'seed' must be a whole number from 0 up, or one for "
                                            f"each of the {self._worlds} worlds")
        steps = np.arange(self._worlds) * (seeds.ndim == 0)
        return seeds.astype(np.uint64) + steps.astype(np.uint64)

    def _use(self, options: Json) -> None:
        """Goes on with these keys changed, and no others."""
        if (text := to_json(options)) == self._options:
            return
        if self._recorded:
            raise CommandError("bad_value", "'options' must not change during a recording; "
                                            "reset with them before it begins")
        source = self._source.copy()
        source.set(options)
        source.reset()
        if Task(source).teams != self.teams:
            raise CommandError("bad_value", "'options' must not change the agents that learn, or "
                                            "what they observe; give such keys as settings")
        self._batch, self._options = self._batch_of(source), text

    def _batch_of(self, source: World) -> "_native.Batch":
        from . import _native
        return _native.batch(source._run, self._worlds, self._control, self._threads)

    def _checked(self, world: int) -> int:
        return range(self._worlds)[world]

    def _empty_outcomes(self) -> Outcomes:
        """New arrays each time, since callers keep them."""
        worlds, (agents, width) = self._worlds, self._task.observation_shape
        each = worlds, agents
        return Outcomes(np.empty((worlds, agents, width), np.float32), np.empty(each, np.float32),
                        np.empty(each, bool), np.empty(each, bool), np.empty(worlds),
                        np.zeros(worlds, bool), np.zeros(worlds, bool),
                        np.empty(worlds, np.uint64), np.empty(worlds, np.uint64))


def floats_of(name: str, given: ArrayLike, shape: tuple[int, ...]) -> Floats:
    array = np.ascontiguousarray(given, np.float32)
    if array.shape != shape:
        raise CommandError("bad_value", f"{name} must have the shape {shape}, not {array.shape}")
    return array
