import pytest

from lab_driver import EXAMPLE


def test_no_nudge_gives_no_distance(lab):
    report = lab("diverge", EXAMPLE, "--steps 2000 --nudge 0 --plot p.png")
    assert set(report["max_distance"]) == {0}
    assert (report["nudge"], report["growth_rate"]) == (0, None)
    assert report["twins"][0]["state_hash"] == report["twins"][1]["state_hash"]


def test_a_small_nudge_grows_to_the_size_of_the_flock(lab):
    report = lab("diverge", EXAMPLE, "--steps 1500 --nudge 0.1 --out d.csv --plot p.svg")
    assert report["nudge"] == 0.1
    assert report["max_distance"][0] == pytest.approx(0.1, rel=1e-4)
    assert report["final_distance"] > 100 and report["growth_rate"] > 0.005
    assert [float(row["distance"]) for row in lab.rows("d.csv")] == report["distance"]
    for twin in report["twins"]:
        assert sum(twin["cluster_sizes"]) == 120
        assert twin["centroid_path"][-1] == twin["metrics"]["centroid"]


def test_the_plain_twin_is_the_plain_run(lab):
    twin = lab("diverge", EXAMPLE, "--steps 300 --set seed=4")["twins"][0]
    run = lab("run", EXAMPLE, "--steps 300 --set seed=4 --metrics m.csv")
    assert twin["state_hash"] == run["state_hash"]
    clusters = [int(row["clusters"]) for row in lab.rows("m.csv")]
    assert twin["first_split"] == next(t for t in range(1, 301) if clusters[t] > clusters[t - 1])


@pytest.mark.parametrize("kind", ["", "--velocity"])
def test_a_nudge_too_small_to_hold_is_raised(lab, kind):
    for seed in range(10):
        report = lab("diverge", EXAMPLE, f"--steps 100 --nudge 1e-12 --set seed={seed}", kind)
        assert 1e-12 == report["nudge_asked"] < report["nudge"] < 1e-4
        assert report["twins"][0]["state_hash"] != report["twins"][1]["state_hash"]


def test_a_nudge_needs_an_agent(lab):
    assert "no agent" in lab.refusal("diverge", {"count": 0}, "--steps 1")
    assert "id 500" in lab.refusal("diverge", EXAMPLE, "--steps 1 --agent 500")
