"""flocklab run --save and --load."""
import json

import pytest

LACKS = {"aquarium": "timeline", "drones": "delayed reports", "crossing": "sources",
         "regroup": "monitors"}


def outcome(report):
    return report["tick"], report["state_hash"], report["metrics"]


@pytest.mark.parametrize("scenario", LACKS)
def test_a_save_goes_on_exactly_and_a_state_says_what_it_lacks(lab, scenario):
    whole = outcome(lab("run", scenario, "--steps 450"))
    lab("run", scenario, "--steps 215 --save half.save --out half.csv")
    assert outcome(lab("run", scenario, "--steps 235 --load half.save")) == whole
    lab("run", "--load=half.save", "--steps 200 --save half.save")
    assert outcome(lab("run", "--load=half.save", "--steps 35")) == whole
    warning = lab.attempt("run", scenario, "--steps 0 --init half.csv --start-tick 215").stderr
    assert LACKS[scenario] in warning and "--load" in warning


def test_a_trajectory_says_that_it_lacks_energy(lab):
    tiring = {"count": 5, "energy_use": 0.01}
    lab("run", tiring, "--steps 3 --trajectory path.csv")
    assert "energy" in lab.attempt("run", tiring, "--steps 0 --init path.csv --start-tick 2").stderr


def test_saves_pass_between_the_lab_and_the_daemon(lab, daemon):
    folder = daemon("status")["run_dir"]
    lab("run", "drones", f"--steps 20 --save {folder}/from-lab.save")
    daemon("load", name="from-lab")
    daemon("step", n=20)
    daemon("save", name="from-daemon")
    assert (outcome(lab("run", f"--load={folder}/from-daemon.save", "--steps 20"))
            == outcome(lab("run", "drones", "--steps 60")))


def test_set_changes_a_loaded_run_unless_it_only_describes_it(lab):
    growing = {"timeline": [{"tick": 1, "cmd": "set", "values": {"count": 9}}]}
    lab("run", growing, "--set count=5 --steps 2 --save a.save")
    assert lab("run", growing, "--set count=5 --steps 1 --load a.save")["count"] == 9
    assert lab("run", growing, "--set count=5 --set noise=1 --steps 1 --load a.save")["count"] == 9
    assert lab("run", "--load=a.save", "--set count=5 --steps 1")["count"] == 5
    assert "restarts the run" in lab.refusal("run", "--load=a.save", "--set seed=4 --steps 1")
    other = lab.attempt("run", "classic", "--steps 1 --load a.save")
    assert "different scenario" in other.stderr and json.loads(other.stdout)["count"] == 9


def test_what_is_no_whole_save_is_refused(lab):
    lab("run", "classic", "--steps 1 --save a.save --out a.csv")
    (lab.folder / "cut.save").write_bytes((lab.folder / "a.save").read_bytes()[:-9])
    for name in ["cut.save", "a.csv", "absent.save"]:
        assert name in lab.refusal("run", f"--load={name}", "--steps 1")
    assert "--init" in lab.refusal("run", "--load=a.save", "--steps 1 --init a.csv")
    assert "name a scenario" in lab.refusal("run", "--steps=1")
