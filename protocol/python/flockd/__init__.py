"""Start, command and watch a flockd daemon, and train agents in it."""
from .client import Flock
from .daemon import attach, start
from .environment import FlockEnv, event_rewards
from .errors import CommandError, DaemonError, FlockdError
from .missed_events import MissedEvents
from .observations import NOBODY, Observations
from .snapshot import Snapshot

__all__ = ["NOBODY", "CommandError", "DaemonError", "Flock", "FlockEnv", "FlockdError",
           "MissedEvents", "Observations", "Snapshot", "attach", "event_rewards", "start"]
