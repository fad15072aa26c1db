import numpy as np
import pytest
from flights import STILL, place

from flockd import NOBODY

BLURRED = {"position_error": 2, "delay_ticks": 3, "loss": 0.2}


def reported_offsets(start, sensing, ticks, velocity=(0, 0)):
    """What a still agent hears of one that starts 10 to its right; NaN where it hears nothing."""
    flock = start({**STILL, "sensing": sensing})
    ids = place(flock, [[100, 100], [110, 100]])
    rows = np.array([flock.act(ids, velocities=[[0, 0], velocity]).rows[0, 1]
                     for _ in range(ticks)])
    return np.where(rows[:, -1:] < 0, np.nan, rows[:, :2])


def test_reports_come_late(start):
    offsets = reported_offsets(start, {"delay_ticks": 3}, 6, velocity=[1, 0])
    assert offsets[:, 0] == pytest.approx([10, 10, 10, 11, 12, 13])


def test_reports_have_the_stated_error_and_loss(start):
    offsets = reported_offsets(start, BLURRED, 1500)
    assert np.isnan(offsets).mean() == pytest.approx(0.2, abs=0.04)
    assert np.nanmean(offsets, axis=0) == pytest.approx([10, 0], abs=0.2)
    assert np.nanstd(offsets, axis=0) == pytest.approx([2, 2], abs=0.2)


@pytest.mark.parametrize("law", ["reynolds", "linear", "vicsek", "couzin"])
def test_nobody_hears_its_own_report(start, law):
    blurred, perfect = (start({"count": 1, "law": law, "sensing": sensing})
                        for sensing in (BLURRED, {}))
    blurred.step(20), perfect.step(20)
    assert blurred.state_hash() == perfect.state_hash()
    assert (blurred.observe([0]).neighbor_ids == NOBODY).all()


def test_with_every_report_lost_nobody_flocks_but_prey_is_still_caught(start):
    flock = start("predator", {"sensing.loss": 1})
    before = flock.observe("shark").rows[:, 0, 2:4]
    flock.step(300)
    assert flock.observe("shark").rows[:, 0, 2:4] == pytest.approx(before, abs=1e-4)
    assert flock.metrics()["caught"] > 0


@pytest.mark.parametrize("sensing, speeds", [({"max_acceleration": 0.5}, [0.5, 1, 1.5, 2, 2]),
                                             ({"smoothing": 1}, [1, 1.5, 1.75, 1.875, 1.9375])])
def test_a_body_follows_its_orders_slowly(start, sensing, speeds):
    flock = start({**STILL, "sensing": sensing})
    ids = place(flock, [[100, 100]])
    assert [flock.act(ids, velocities=[[2, 0]]).rows[0, 0, 2] for _ in speeds] == speeds


def test_a_save_keeps_the_reports_on_their_way_and_the_counts(start, tmp_path):
    flock = start("drones", run_dir=tmp_path / "run")
    flock.add_species("more", count=10)
    flock.step(60)
    flock.remove_species("boids")
    flock.set({"sensing.delay_ticks": 2, "boundary_mode": "wrapping", "weights.separation": 0})
    flock.save("midway")
    flock.step(200)
    first = flock.state_hash(), flock.metrics()
    flock.load("midway")
    flock.step(200)
    assert (flock.state_hash(), flock.metrics()) == first
    assert first[1]["safety_corrections"] > 0
