import contextlib
import io
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import Any, Literal, Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import FlockdError
from .link import Json
from .observations import Observations, id_array, vector_bytes
from .snapshot import Snapshot

Kind = Literal["obstacle", "goal", "source", "attractor", "food"]
_Self = TypeVar("_Self", bound="Flock")


class Transport(Protocol):
    """Carries commands to a run, in a daemon or in this process."""

    @property
    def endpoint(self) -> str: ...
    def call(self, command: Json) -> Json: ...
    def states(self) -> Generator[memoryview, None, None]: ...
    def events(self, kind: str) -> Generator[Json, None, None]: ...
    def close(self) -> None: ...


class Flock:
    """A daemon's commands, from flockd.start() or flockd.attach(). Use it from one thread."""

    def __init__(self, link: Transport, stop_daemon: Callable[[], object] | None = None) -> None:
        self._link = link
        self._stop_daemon = stop_daemon

    @property
    def endpoint(self) -> str:
        """What `flockview --control` takes."""
        return self._link.endpoint

    def close(self) -> None:
        """Also stops the daemon, if start() began it. Any later call is an error."""
        self._link.close()
        if self._stop_daemon:
            self._stop_daemon()

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def call(self, cmd: str, /, **arguments: Any) -> Json:
        """Any command. An argument that is None is left out."""
        given = {name: value for name, value in arguments.items() if value is not None}
        try:
            return self._link.call({"cmd": cmd, **given})
        except KeyboardInterrupt:
            if cmd == "step":  # or the next step would wait for all the rest of this one
                with contextlib.suppress(FlockdError):
                    self.pause()
            raise

    def status(self) -> Json:
        return self.call("status")

    def describe(self) -> Json:
        return self.call("describe")

    def pause(self) -> None:
        self.call("pause")

    def resume(self) -> None:
        self.call("resume")

    def shutdown(self) -> None:
        self.call("shutdown")

    def step(self, n: int = 1) -> int:
        """Gives the new tick, and leaves the run paused."""
        return int(self.call("step", n=n)["tick"])

    def rate(self, hz: float) -> None:
        self.call("rate", hz=hz)

    def save(self, name: str, overwrite: bool = False) -> None:
        self.call("save", name=name, overwrite=overwrite)

    def load(self, name: str) -> None:
        self.call("load", name=name)

    def get(self) -> Json:
        """The scenario, with every key as it is now."""
        return dict(self.call("get")["scenario"])

    def set(self, values: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        """All or none: set({"weights.cohesion": 0.8}, max_speed=4). None gives the default."""
        self.call("set", values={**(values or {}), **more})

    def adjust(self, key: str, *, times: float | None = None, by: float | None = None,
               min: float | None = None, max: float | None = None) -> float:
        """Gives the new value."""
        return float(self.call("adjust", key=key, times=times, by=by, min=min, max=max)["value"])

    def reset(self, seed: int | None = None) -> None:
        self.call("reset", seed=seed)

    def load_scenario(self, scenario: str | Json) -> None:
        """A shipped scenario's name, or the scenario itself."""
        argument = "name" if isinstance(scenario, str) else "scenario"
        self.call("load_scenario", **{argument: scenario})

    def batch(self, commands: Iterable[Json]) -> list[Json]:
        """Applies all of these edits or none, as one step for undo(). Gives their replies."""
        return list(self.call("batch", commands=list(commands))["replies"])

    def undo(self) -> None:
        self.call("undo")

    def redo(self) -> None:
        self.call("redo")

    def rewind(self, tick: int) -> None:
        self.call("rewind", tick=tick)

    def spawn(self, count: int = 1, *, species: str | None = None,
              position: ArrayLike | None = None, radius: float | None = None,
              velocity: ArrayLike | None = None) -> list[int]:
        return list(self.call("spawn", count=count, species=species, position=position,
                              radius=radius, velocity=velocity)["ids"])

    def remove(self, ids: ArrayLike) -> None:
        self.call("remove", ids=id_array(ids))

    def add_species(self, name: str, **keys: Any) -> None:
        self.call("add_species", species={"name": name, **keys})

    def remove_species(self, name: str) -> None:
        self.call("remove_species", name=name)

    def add_thing(self, kind: Kind, **keys: Any) -> int:
        """Gives its id: add_thing("obstacle", shape="circle", center=[500, 350], radius=60)."""
        arguments: Json = {kind: keys}
        return int(self.call(f"add_{kind}", **arguments)[f"{kind}_id"])

    def move_thing(self, kind: Kind, id_or_name: int | str, position: ArrayLike) -> None:
        self.call(f"move_{kind}", position=position, **_naming(kind, id_or_name))

    def remove_thing(self, kind: Kind, id_or_name: int | str) -> None:
        self.call(f"remove_{kind}", **_naming(kind, id_or_name))

    def add_wall(self, points: ArrayLike, thickness: float) -> list[int]:
        """Gives the id of each segment's obstacle."""
        return list(self.call("add_wall", points=points, thickness=thickness)["obstacle_ids"])

    def cut_walls(self, corner: ArrayLike, other_corner: ArrayLike) -> None:
        self.call("cut_walls", **{"from": corner, "to": other_corner})

    def add_group(self, region: Json, count: int, species: str | None = None) -> None:
        self.call("add_group", region=region, count=count, species=species)

    def add_exit(self, region: Json, species: str | None = None) -> int:
        """Gives the id of its goal."""
        return int(self.call("add_exit", region=region, species=species)["goal_id"])

    def set_goal(self, region: Json, species: str | None = None) -> None:
        self.call("set_goal", region=region, species=species)

    def release_predator(self, position: ArrayLike) -> None:
        self.call("release_predator", position=position)

    def add_zone(self, **keys: Any) -> None:
        self.call("add_zone", zone=keys)

    def remove_zone(self, index: int) -> None:
        self.call("remove_zone", index=index)

    def add_gauge(self, **keys: Any) -> str:
        """Gives its name."""
        return str(self.call("add_gauge", gauge=keys)["name"])

    def remove_gauge(self, name: str) -> None:
        self.call("remove_gauge", name=name)

    def add_monitor(self, monitor: Json) -> str:
        """Gives its name."""
        return str(self.call("add_monitor", monitor=monitor)["name"])

    def remove_monitor(self, name: str) -> None:
        self.call("remove_monitor", name=name)

    def metrics(self, species: str | None = None) -> Json:
        """Of all agents, or of one species."""
        reply = self.call("metrics", species=species is not None)
        return dict(reply["metrics"] if species is None else reply["species"][species])

    def state_hash(self) -> str:
        return str(self.call("metrics", species=False)["state_hash"])

    def inspect(self, agent_id: int) -> Json:
        return self.call("inspect", agent_id=agent_id)

    def observe(self, agents: str | ArrayLike, neighbors: int = 4) -> Observations:
        """Of these ids, or of a whole species in id order."""
        chosen: Json = ({"species": agents} if isinstance(agents, str)
                        else {"ids": id_array(agents).tobytes()})
        reply = self.call("observe", neighbors=neighbors, **chosen)
        return Observations.of_reply(reply, np.frombuffer(reply["ids"], "<u4"))

    def act(self, ids: ArrayLike, *, accelerations: ArrayLike | None = None,
            velocities: ArrayLike | None = None, add: bool = False,
            neighbors: int = 4) -> Observations:
        """Steers these agents for one tick, and gives what they then observe."""
        chosen = id_array(ids)
        command = {"cmd": "act", "ids": chosen.tobytes(), "add": add, "neighbors": neighbors}
        for name, vectors in ("accelerations", accelerations), ("velocities", velocities):
            if vectors is not None:
                command[name] = vector_bytes(name, vectors, len(chosen))
        return Observations.of_reply(self._link.call(command), chosen)

    def task(self) -> Json:
        """Which agents learn, and which features they observe."""
        return self.call("task")

    def snapshot(self) -> Snapshot:
        """The present state."""
        return Snapshot(self.call("snapshot")["snapshot"])

    def snapshots(self) -> Generator[Snapshot, None, None]:
        """The present state, and then each new tick. A slow reader misses some."""
        last_tick = None
        for snapshot in map(Snapshot, self._link.states()):
            if snapshot.tick != last_tick:
                yield snapshot
            last_tick = snapshot.tick

    def events(self, kind: str = "") -> Generator[Json, None, None]:
        """Events of one kind, or all, from about the time that the first is asked for.

        A reader that falls far behind gets the warning MissedEvents.
        """
        return self._link.events(kind)

    def picture(self, size: int | None = None) -> NDArray[np.uint8]:
        """From above, as rows of red, green and blue. `size` is that of the longer side."""
        reply = self.call("picture", size=size)
        return np.ndarray(reply["shape"], np.uint8, reply["pixels"])

    def _repr_png_(self) -> bytes:
        """A notebook shows this."""
        from PIL import Image  # slow to load, and needed nowhere else
        file = io.BytesIO()
        Image.fromarray(self.picture()).save(file, "PNG")
        return file.getvalue()


def _naming(kind: Kind, id_or_name: int | str) -> Json:
    return {"name" if isinstance(id_or_name, str) else f"{kind}_id": id_or_name}
