import json
import os
import pty
import random
import signal
import subprocess
from xml.etree import ElementTree

import ase.io
import numpy as np
import pytest

from lab_driver import EXAMPLE

SCENES = {
    "example": EXAMPLE,
    "walled-3d": {"world": [300, 200, 250], "count": 300, "boundary_mode": "bounce", "fov": 250},
    "noisy": {"law": "vicsek", "noise": 1.5, "count": 200},
    "hunt": {"species": [
        {"name": "fish", "count": 150, "flees": ["shark"], "energy_use": 0.0005},
        {"name": "shark", "count": 2, "chases": ["fish"], "perception_radius": 150}]},
}
CLEAN = "id,species,x,y,vx,vy\n3,boids,10.5,20,1.5,0\n7,boids,30,40.25,0,-2\n"
ODD_NAMES = ["a,b", 'say "hi"', "=1+1", "`touch pwned`", "it's <b>&_^@"]


def test_the_hash_is_the_same_for_any_threads_and_instruction_set(lab):
    scenario = {"world": [3600, 3600], "count": 10000}
    runs = [lab("run", scenario, "--steps 1000", options) for options in
            ["--threads 1", "--threads 2", "--threads 7 --simd avx2"]]
    assert len({json.dumps([run["state_hash"], run["metrics"]]) for run in runs}) == 1


@pytest.mark.parametrize("scene", SCENES)
def test_every_instruction_set_gives_the_same_hash_and_metrics(lab, scene):
    runs = [lab("run", SCENES[scene], "--steps 1000 --simd", simd)
            for simd in ["portable", "sse4", "avx2", "avx512"]]
    assert runs[0].pop("simd") == "portable"
    assert all({**runs[0], "simd": run["simd"]} == run for run in runs[1:])


@pytest.mark.parametrize("scene", SCENES)
def test_a_run_saved_halfway_and_shuffled_reaches_the_same_hash(lab, scene):
    whole = lab("run", SCENES[scene], "--steps 1000")
    lab("run", SCENES[scene], "--steps 500 --out half.csv")
    header, *rows = lab.read("half.csv").splitlines()
    random.Random(1).shuffle(rows)
    lab.write("half.csv", "\n".join([header, *rows]))
    rest = lab("run", SCENES[scene], "--steps 500 --init half.csv --start-tick 500")
    assert (rest["tick"], rest["state_hash"]) == (1000, whole["state_hash"])


def test_a_run_with_no_noise_needs_no_start_tick(lab):
    lab("run", EXAMPLE, "--steps 50 --out half.csv")
    assert (lab("run", EXAMPLE, "--steps 50 --init half.csv")["state_hash"]
            == lab("run", EXAMPLE, "--steps 100")["state_hash"])


def test_a_run_goes_on_from_any_tick_of_a_trajectory(lab):
    whole = lab("run", EXAMPLE, "--steps 30 --trajectory path.csv --every 10")
    rest = lab("run", EXAMPLE, "--steps 10 --init path.csv --start-tick 20")
    assert rest["state_hash"] == whole["state_hash"]
    assert "tick 5" in lab.refusal("run", EXAMPLE, "--steps 1 --init path.csv --start-tick 5")


@pytest.mark.parametrize("text", [
    CLEAN,
    "\ufeffID;Species;X;Y;VX;VY\r\n\r\n7;Boids;30;40,25;0;-2\r\n;;;;;\r\n3;boids;10,5;20;1,5;0\r\n",
    "My flock\n\nvy\tvx\ty\tx\tid\tz\n0\t1.5\t20\t10.5\t3.0\t0\n-2\t0\t40.25\t3e1\t7\t0",
])
def test_a_state_from_a_spreadsheet_reads_as_a_clean_one(lab, text):
    lab.write("in.csv", text)
    lab("run", {}, "--steps 0 --init in.csv --out out.csv")
    assert lab.read("out.csv") == CLEAN


def test_a_misspelt_optional_column_gets_a_warning(lab):
    lab.write("in.csv", "speceis,x,y,vx,vy\nshark,1,1,0,1\n")
    warnings = lab.attempt("run", SCENES["hunt"], "--steps 0 --init in.csv").stderr
    assert "'speceis' is not used" in warnings and "agent belongs to 'fish'" in warnings


@pytest.mark.parametrize("row, expected", [
    ("9,boids,nan,1,0,0", ["x is 'nan'", "finite number"]),
    ("9,boids,1,1,fast,0", ["vx is 'fast'"]),
    ("9,boids,1,701,0,0", ["outside the world", "0 to 700"]),
    ("3,boids,1,1,0,0", ["id 3 is repeated from row 2"]),
    ("1.5,boids,1,1,0,0", ["whole number"]),
    ("9,biods,1,1,0,0", ["did you mean 'boids'"]),
    ("9,boids,1,1,1e300,0", ["vx is 1e+300"]),
])
def test_a_bad_row_is_named_and_nothing_is_written(lab, row, expected):
    lab.write("in.csv", CLEAN + row)
    lab.write("out.csv", "precious")
    message = lab.refusal("run", {}, "--steps 1 --init in.csv --out out.csv")
    assert all(part in message for part in ["in.csv, row 4", *expected]), message
    assert lab.read("out.csv") == "precious"


@pytest.mark.parametrize("text, expected", [
    ('{"weights": {"cohesoin": 1}}', ["cohesoin", "weights.cohesion"]),
    ('{"count": "many"}', ["count", "number"]),
    ('{"max_speed": NaN}', ["broken JSON"]),
    ('{"perception_radius": -1}', ["perception_radius", "-1"]),
    ('{"min_speed": 5, "max_speed": 2}', ["min_speed", "max_speed"]),
    ('{"count": 4000000000}', ["count"]),
])
def test_a_bad_scenario_is_named(lab, text, expected):
    lab.write("bad.json", text)
    message = lab.refusal("run", "bad.json", "--steps 1 --out out.csv")
    assert all(part in message for part in ["bad.json", *expected]), message
    assert lab.files() == ["bad.json"]


@pytest.mark.parametrize("options, expected", [
    ("--steps -1", "--steps"),
    ("--steps 1 --threads 1025", "at most 1024"),
    ("--steps 1 --every 0", "--every"),
    ("--steps 1 --average 9", "--average"),
    ("--steps 1 --simd mmx", "avx2"),
    ("--steps 1 --plot a.pdf", ".png or .svg"),
    ("--steps 1 --plot a.png --show polarisation", "did you mean 'polarization'"),
    ("--steps 1 --out a.csv --metrics ./a.csv", "named twice"),
    ("--steps 1 --out scenario.json", "named twice"),
    ("--steps 1 --init missing.csv", "missing.csv"),
])
def test_bad_options_are_refused(lab, options, expected):
    assert expected in lab.refusal("run", {}, options)
    assert lab.files() == ["scenario.json"]


@pytest.mark.parametrize("scene", ["example", "walled-3d"])
def test_numpy_and_ase_read_the_same_trajectory(lab, scene):
    for name in ["path.csv", "path.xyz"]:
        lab("run", SCENES[scene], "--steps 20 --every 10 --trajectory", name)
    table = np.genfromtxt(lab.folder / "path.csv", delimiter=",", names=True)
    frames = ase.io.read(lab.folder / "path.xyz", index=":")
    assert [frame.info["tick"] for frame in frames] == [0, 10, 20]
    for frame in frames:
        rows = table[table["tick"] == frame.info["tick"]]
        assert list(frame.arrays["id"]) == list(rows["id"]) == list(range(SCENES[scene]["count"]))
        for axis, name in enumerate("xyz" if "z" in table.dtype.names else "xy"):
            assert np.array_equal(frame.positions[:, axis], rows[name])
            assert np.array_equal(frame.arrays["velo"][:, axis], rows["v" + name])
            assert frame.pbc[axis] == (scene == "example")


def test_odd_species_names_stay_text_in_every_export(lab):
    scenario = {"species": [{"name": name, "count": 1} for name in ODD_NAMES]}
    first = lab("run", scenario,
                "--steps 2 --out out.csv --trajectory path.xyz --metrics m.csv --plot p.svg")
    assert [row["species"] for row in lab.rows("out.csv")] == [
        "'=1+1" if name == "=1+1" else name for name in ODD_NAMES]
    assert lab("run", scenario, "--steps 0 --init out.csv")["state_hash"] == first["state_hash"]
    assert all(lab.rows("m.csv")[0][f"species.{name}.count"] == "1" for name in ODD_NAMES)
    assert list(ase.io.read(lab.folder / "path.xyz").arrays["name"]) == [
        name.replace(" ", "_") for name in ODD_NAMES]
    drawn = ElementTree.parse(lab.folder / "p.svg").getroot().itertext()
    assert set(ODD_NAMES) <= {text.strip() for text in drawn}
    assert "pwned" not in lab.files()


@pytest.mark.parametrize("name", ["a,b", 'a"b', "=1+1"])
def test_odd_names_stay_text_in_a_sweep(lab, name):
    key, metric = f"species.{name}.fov", f"species.{name}.mean_speed"
    lab("sweep", {"species": [{"name": name, "count": 3}, {"name": "plain", "count": 3}]},
        f"--steps 2 --vary {key}=90,360 --vary description==2+2,text",
        f"--out s.csv --summary t.csv --plot p.svg --show {metric}")
    for table in ["s.csv", "t.csv"]:
        first = lab.rows(table)[0]
        assert (first[key], first["description"]) == ("90", "'=2+2")
    assert metric in lab.rows("s.csv")[0]
    drawn = ElementTree.parse(lab.folder / "p.svg").getroot().itertext()
    assert {key, metric, "=2+2"} <= {text.strip() for text in drawn}


@pytest.mark.parametrize("count, steps", [(0, 50), (1, 50), (30, 50), (0, 0), (30, 0)])
def test_any_flock_can_be_plotted(lab, count, steps):
    lab("run", {"count": count}, f"--steps {steps} --plot p.png")
    assert (lab.folder / "p.png").read_bytes().startswith(b"\x89PNG")


def test_a_terminal_shows_progress_and_ctrl_c_keeps_the_work(lab):
    screen, terminal = pty.openpty()
    command = lab.command("run", EXAMPLE, "--steps 1e12 --out out.csv")
    with subprocess.Popen(command, cwd=lab.folder, stdout=subprocess.PIPE, stderr=terminal) as run:
        os.close(terminal)
        try:
            shown = b""
            while b"left" not in shown:
                shown += os.read(screen, 1000)
        finally:
            run.send_signal(signal.SIGINT)
        report = json.load(run.stdout)
    os.close(screen)
    assert run.returncode == 1 and report["interrupted"]
    assert lab("run", EXAMPLE, "--steps 0 --init out.csv")["state_hash"] == report["state_hash"]


def test_bench_times_the_standard_flock(lab):
    report = lab("bench", "--count=5000", "--warmup 0 --steps 3 --threads 1")
    assert (report["count"], report["threads"], report["tick"]) == (5000, 1, 3)
    assert report["mean_neighbors"] == pytest.approx(6, rel=0.1)
    assert report["agent_steps_per_second"] > 0
