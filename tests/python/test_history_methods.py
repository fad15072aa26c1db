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
