"""Flocking worlds, in this process or in a flockd daemon, and learning tasks in them."""
from .client import Flock
from .daemon import attach, start
from .environment import FlockEnv, event_rewards
from .episodes import Transition
from .errors import CommandError, DaemonError, FlockdError
from .gym_envs import GymEnv, VectorEnv
from .missed_events import MissedEvents
from .observations import NOBODY, Observations
from .parallel_env import ParallelEnv
from .snapshot import Snapshot
from .task import TASKS, Team
from .world import World

__all__ = ["NOBODY", "TASKS", "CommandError", "DaemonError", "Flock", "FlockEnv", "FlockdError",
           "GymEnv", "MissedEvents", "Observations", "ParallelEnv", "Snapshot", "Team",
           "Transition", "VectorEnv", "World", "attach", "event_rewards", "start"]
