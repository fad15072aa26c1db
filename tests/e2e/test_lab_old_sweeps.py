"""Sweep tables that an older model wrote."""
import json
import shutil

import pytest

OLD = "--steps 20 --vary fov=90,360 --seeds 2 --out"


@pytest.fixture
def old_tables(lab, root):
    """Of model 1. Today's gives the same rows for `plain`, and other rows for `chained`."""
    shutil.copytree(root / "tests/formats/1/sweeps", lab.folder, dirs_exist_ok=True)


@pytest.mark.parametrize("name", ["plain", "chained"])
def test_a_finished_table_of_an_older_model_is_summarised_as_it_is(lab, old_tables, name):
    table = f"{name}-finished.csv"
    before = lab.read(table), lab.read(table + ".json")
    done = lab.attempt("sweep", f"{name}.json", OLD, table)
    report = json.loads(done.stdout)
    assert (lab.read(table), lab.read(table + ".json")) == before
    assert report["runs_resumed"] == 4
    assert report["summary"][1]["metrics"]["milling"]["max"] == max(
        float(row["milling"]) for row in lab.rows(table)[2:])
    assert (report["model_version"] == 1) == ("model 1" in done.stderr) == (name == "chained")


def test_an_older_table_goes_on_if_nothing_that_it_uses_has_changed(lab, old_tables):
    assert lab("sweep", "plain.json", OLD, "plain-unfinished.csv")["runs_resumed"] == 2
    assert lab.read("plain-unfinished.csv") == lab.read("plain-finished.csv")


def test_rows_that_todays_model_would_not_give_are_set_aside(lab, old_tables):
    table, aside = "chained-unfinished.csv", "chained-unfinished.model1.csv"
    before = lab.read(table), lab.read(table + ".json")
    done = lab.attempt("sweep", "chained.json", OLD, table)
    assert done.returncode == 0 and aside in done.stderr and "chain of comp" in done.stderr
    assert (lab.read(aside), lab.read(aside + ".json")) == before
    lab("sweep", "chained.json", OLD, "fresh.csv")
    assert lab.read(table) == lab.read("fresh.csv") != lab.read("chained-finished.csv")
    assert lab("sweep", "chained.json", OLD, table)["runs_resumed"] == 4
