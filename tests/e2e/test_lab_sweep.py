import json
import statistics
import subprocess
import time
from pathlib import Path

import pytest

from lab_driver import EXAMPLE, MPIRUN

GRID = "--steps 300 --vary weights.alignment=0:0.3:0.1 --vary law=reynolds,linear --seeds 3"
SMALL = "--steps 5 --vary fov=90,360 --seeds 2 --out s.csv"


def test_the_file_is_the_same_on_any_number_of_threads(lab):
    for threads in [1, 2, 7]:
        lab("sweep", EXAMPLE, GRID, f"--threads {threads} --out {threads}.csv")
    assert lab.read("1.csv") == lab.read("2.csv") == lab.read("7.csv")
    rows = lab.rows("1.csv")
    assert [(row["weights.alignment"], row["law"], row["seed"]) for row in rows] == [
        (weight, law, seed) for weight in ["0", "0.1", "0.2", "0.3"]
        for law in ["reynolds", "linear"] for seed in "123"]
    assert len({row["state_hash"] for row in rows}) == len(rows)


def test_the_file_is_the_same_on_three_ranks(lab):
    if b"MPI_Init" not in lab.program.read_bytes():
        pytest.skip("built without MPI")
    ranks = [*MPIRUN, "-n", "3"]
    alone = lab("sweep", EXAMPLE, GRID, "--out alone.csv")
    assert lab("sweep", EXAMPLE, GRID, "--out ranks.csv", launcher=ranks) == alone
    assert lab.read("ranks.csv") == lab.read("alone.csv")
    failed = lab.attempt("sweep", EXAMPLE, "--steps 1 --vary fov=-1 --out x.csv", launcher=ranks)
    assert (failed.returncode, failed.stderr.count("flocklab: ")) == (2, 1)


def test_a_killed_sweep_goes_on_where_it_stopped(lab):
    long_grid = "--steps 400 --vary fov=90,360 --seeds 150"
    command = lab.command("sweep", EXAMPLE, long_grid, "--out cut.csv --threads 1")
    with subprocess.Popen(command, cwd=lab.folder) as sweep:
        while sweep.poll() is None and not (
                "cut.csv" in lab.files() and lab.read("cut.csv").count("\n") > 3):
            time.sleep(0.002)
        sweep.kill()
    assert 3 <= lab("sweep", EXAMPLE, long_grid, "--out cut.csv")["runs_resumed"] < 300
    lab("sweep", EXAMPLE, long_grid, "--out whole.csv")
    assert lab.read("cut.csv") == lab.read("whole.csv")


def test_a_file_cut_at_any_point_is_completed(lab):
    lab("sweep", EXAMPLE, SMALL)
    whole = lab.read("s.csv")
    for length in [*range(0, len(whole), 61), whole.index("\n") + 1, len(whole) - 1, len(whole)]:
        lab.write("s.csv", whole[:length])
        lab("sweep", EXAMPLE, SMALL)
        assert lab.read("s.csv") == whole


@pytest.mark.parametrize("old, new", [
    ("\n", "\r\n"), ("\n", "\r"), (",0,0,", ",0,"), (",120,", ',"120,'), (",120,", ",n/a,"),
    ("milling", "spin")])
def test_a_table_that_was_edited_is_left_alone(lab, old, new):
    lab("sweep", EXAMPLE, SMALL)
    edited = lab.read("s.csv").replace(old, new)
    lab.write("s.csv", edited)
    assert "was changed" in lab.refusal("sweep", EXAMPLE, SMALL)
    assert lab.read("s.csv") == edited


@pytest.mark.parametrize("other", [
    SMALL + " --set count=7", SMALL.replace("5", "6"), SMALL.replace("90", "91"),
    SMALL + " --average 2"])
def test_a_file_from_other_settings_is_left_alone(lab, other):
    lab("sweep", EXAMPLE, SMALL)
    before = lab.read("s.csv"), lab.read("s.csv.json")
    assert "different settings" in lab.refusal("sweep", EXAMPLE, other)
    assert (lab.read("s.csv"), lab.read("s.csv.json")) == before


@pytest.mark.parametrize("name", ["s.csv", "s.csv.json"])
def test_a_file_of_the_users_own_is_left_alone(lab, name):
    lab.write(name, "precious")
    assert name in lab.refusal("sweep", EXAMPLE, SMALL)
    assert lab.read(name) == "precious"


@pytest.mark.parametrize("options, expected", [
    ("--vary min_speed=1,2,9", "min_speed=9"),
    ("--vary cohesoin=1", "weights.cohesion"),
    ("--vary fov=90:10:5", "FROM:TO:STEP"),
    ("--vary fov=1:2:0", "FROM:TO:STEP"),
    ("--vary fov=1:300:1e-9", "at most"),
    ("--vary fov=90 --vary fov=180", "twice"),
    ("--vary fov=90 --seeds 0", "--seeds"),
    ("--vary fov=90 --plot p.png --show millnig", "milling"),
])
def test_one_bad_setting_fails_before_any_work(lab, options, expected):
    assert expected in lab.refusal("sweep", EXAMPLE, "--steps 1e12 --out s.csv", options)
    assert lab.files() == ["scenario.json"]


def test_a_row_can_be_repeated_with_run(lab):
    lab("sweep", EXAMPLE, "--steps 60 --average 20 --set seed=40 --seeds 2 --out s.csv",
        "--vary world=[500,400],[300,300,300] --vary count=0,50")
    for row in lab.rows("s.csv"):
        run = lab("run", EXAMPLE, "--steps 60 --average 20",
                  *(f"--set {key}={row[key]}" for key in ["world", "count", "seed"]))
        assert run["state_hash"] == row["state_hash"]
        assert run["average"] == {name: float(row[name]) if row[name] else None
                                  for name in run["average"]}


def test_the_summary_gives_each_settings_spread(lab):
    report = lab("sweep", EXAMPLE, GRID, "--out s.csv --summary t.csv --plot p.svg")
    values = [float(row["polarization"]) for row in lab.rows("s.csv")[3:6]]
    spread = {"min": min(values), "median": statistics.median(values), "max": max(values),
              "std": pytest.approx(statistics.stdev(values))}
    assert report["summary"][1]["setting"] == {"weights.alignment": 0, "law": "linear"}
    assert report["summary"][1]["metrics"]["polarization"] == spread
    row = [row for row in lab.rows("t.csv") if row["metric"] == "polarization"][1]
    assert {name: float(row[name]) for name in spread} == spread
    assert "median polarization" in lab.read("p.svg") and "law=linear" in lab.read("p.svg")


def test_a_table_can_be_sent_to_standard_output(lab):
    report = lab("sweep", EXAMPLE, SMALL)
    done = lab.attempt("sweep", EXAMPLE, SMALL.replace("s.csv", "/dev/stdout"))
    assert (done.stdout, json.loads(done.stderr)) == (lab.read("s.csv"), report)


def test_memory_does_not_follow_the_size_of_the_table(lab):
    def peak_kib(settings):
        command = lab.command("sweep", {"count": 1}, f"--steps 0 --vary max_force=1:{settings}:1",
                              f"--out {settings}.csv --summary summary.csv --threads 2")
        with subprocess.Popen(command, cwd=lab.folder, stdout=subprocess.PIPE) as sweep:
            sweep.stdout.read(1200 * settings)  # most of the report; the rest keeps it waiting
            status = Path(f"/proc/{sweep.pid}/status").read_text()
            assert sweep.stdout.read().endswith(b"]}\n")
        return int(status.split("VmHWM:")[1].split()[0])

    assert peak_kib(8000) - peak_kib(4000) < 4000


def test_a_table_keeps_its_columns_when_there_are_more_metrics(lab):
    lab("sweep", EXAMPLE, SMALL)
    rows = [line.split(",") for line in lab.read("s.csv").splitlines(keepends=True)]
    fewer = [",".join(row[:4] + row[5:]) for row in rows]
    lab.write("s.csv", "".join(fewer[:2]))
    lab("sweep", EXAMPLE, SMALL)
    assert lab.read("s.csv") == "".join(fewer)


def test_a_table_of_a_newer_model_is_left_alone(lab):
    lab("sweep", EXAMPLE, SMALL)
    lab.write("s.csv.json", json.dumps({**json.loads(lab.read("s.csv.json")), "model_version": 99}))
    assert "model 99" in lab.refusal("sweep", EXAMPLE, SMALL)


def test_only_as_many_worlds_run_side_by_side_as_memory_holds(lab):
    large = {"count": 1_000_000, "world": [60000, 60000]}
    lab("sweep", large, "--steps 1 --seeds 6 --threads 6 --out s.csv",
        launcher=["prlimit", f"--data={400 << 20}"])
    assert len(lab.rows("s.csv")) == 6
