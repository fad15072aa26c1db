"""Who learns in a scenario, and what they observe."""
from typing import Literal, NamedTuple, get_args

import numpy as np

from .client import Flock
from .errors import CommandError

TASKS = ("navigation", "pursuit", "search", "coverage", "transport")

Control = Literal["acceleration", "added_acceleration", "velocity"]
CONTROLS: tuple[Control, ...] = get_args(Control)  # in the engine's order


def check_control(control: Control) -> Control:
    if control not in CONTROLS:
        raise CommandError("bad_value", f"no control {control!r}; it is acceleration, "
                                        "added_acceleration or velocity")
    return control


class Team(NamedTuple):
    """The agents of one species. observations[..., agents, features["velocity"]] are theirs."""

    agents: slice
    features: dict[str, slice]
    width: int  # the rest of each row is 0


class Task:
    """Of a run as it is now."""

    def __init__(self, flock: Flock) -> None:
        reply = flock.task()
        self.teams: dict[str, Team] = {}
        ids: list[int] = []
        for team in reply["teams"]:
            features = {name: slice(first, end) for name, first, end in team["features"]}
            self.teams[team["species"]] = Team(slice(len(ids), len(ids) + len(team["ids"])),
                                               features, team["features"][-1][2])
            ids += team["ids"]
        self.ids = np.array(ids, np.uint32)
        self.observation_shape: tuple[int, int] = len(ids), reply["width"]
        self.action_shape: tuple[int, int] = len(ids), reply["dimensions"]
        self.episode_ticks: int = reply["episode_ticks"]
