"""A Flock's batch, undo, redo and rewind, in a daemon and in this process."""
import pytest

import flockd


@pytest.mark.parametrize("in_process", [False, True])
def test_a_flock_undoes_and_rewinds(start, in_process):
    with (flockd.World if in_process else start)({"count": 20}) as flock:
        flock.step(10)
        early = flock.state_hash()
        flock.step(10)
        replies = flock.batch([{"cmd": "spawn"}, {"cmd": "set", "values": {"noise": 1}}])
        assert replies[0]["ids"] == [20]
        flock.step(10)
        flock.undo()
        assert (flock.status()["count"], flock.get()["noise"]) == (20, 0)
        flock.redo()
        assert (flock.status()["count"], flock.get()["noise"]) == (21, 1)
        flock.rewind(10)
        assert flock.state_hash() == early


def test_undo_leaves_what_the_timeline_added_to_the_same_group():
    world = flockd.World({"count": 5, "timeline": [
        {"tick": 3, "cmd": "set", "values": {"weights.separation": 4}}]})
    before = world.get()["weights"]
    world.set({"weights.cohesion": 7}), world.step(5), world.undo()
    assert world.get()["weights"] == {**before, "separation": 4}


def test_a_gesture_ends_at_a_step_that_a_program_takes():
    world = flockd.World({"count": 5})
    world.call("set", values={"noise": 0.1}, undo="drag")
    world.act([0], velocities=[[1, 0]])
    world.call("set", values={"noise": 0.2}, undo="drag")
    world.undo()
    assert (world.status()["tick"], world.get()["noise"]) == (1, 0.1)
