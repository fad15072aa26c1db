"""flocklab optimize and flocklab tune."""
import csv
import json
import math
import random
import signal
import subprocess
from pathlib import Path

import pytest

from daemon_driver import wait_for
from lab_driver import MPIRUN

BOWL = "--expr (x-1)^2+(y+2)^2 --var x=-5:5 --var y=-5:5"
DECAY = "--expr a*exp(-k*t)+c --var a=0:10 --var k=0:5 --var c=-5:5"
SMALL_FLOCK = {"count": 30, "world": [300, 300]}
TUNE = "tune flock.json --steps 40 --seeds 2 --fresh-seeds 2 --evaluations 24 --out best.json"


@pytest.fixture
def lab(bin_dir, tmp_path):
    """In place of the usual fixture: takes any words. Gives the report or the error."""
    (tmp_path / "flock.json").write_text(json.dumps(SMALL_FLOCK))

    def run(words, *more, status=0, launcher=()):
        done = subprocess.run([*launcher, bin_dir / "flocklab", *words.split(), *more],
                              cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        return done.stderr if status else json.loads(done.stdout)

    return run


@pytest.fixture
def program(tmp_path):
    """The options for a Python program that runs `body` on each point, and notes its id."""
    def make(body):
        (tmp_path / "cost.py").write_text(
            "import os, sys, time\n"
            "open(f'{os.getpid()}.pid', 'w')\n"
            "for n, line in enumerate(sys.stdin):\n"
            "    x, y = map(float, line.split())\n"
            f"    {body}\n")
        return "--var", "x=-5:5", "--var", "y=-5:5", "--program", "/usr/bin/python3 -u cost.py"

    return make


def wait_for_programs_to_end(folder):
    def running(note):
        try:
            return Path("/proc", note.stem, "cmdline").read_bytes() != b""
        except (FileNotFoundError, ProcessLookupError):
            return False

    wait_for(lambda: not any(map(running, folder.glob("*.pid"))))


def test_the_textbook_setting_solves_the_sphere(lab):
    report = lab("optimize --function sphere --dim 2 --bounds=-5:5 --particles 20 --iterations 100 "
                 "--inertia 0.8 --c1 1.5 --c2 1.5 --runs 15")
    assert report["runs"]["median"] < 1e-5
    assert report["evaluations"] == 15 * 2000
    assert report["settings"]["variant"] == "textbook"


@pytest.mark.parametrize("method", ["pso", "ga", "es"])
def test_a_formula_gives_the_same_report_on_any_threads(lab, method):
    one, five = (lab(f"optimize {BOWL} --method {method} --runs 4 --threads {n}") for n in (1, 5))
    assert one == five
    assert one["best"]["position"] == pytest.approx([1, -2], abs=1e-4)
    assert one["best"]["value"] == one["runs"]["min"] == min(one["runs"]["values"])


def test_constraints_hold_at_the_result(lab):
    best = lab(f"optimize {BOWL} --subject-to x+y>=1 --subject-to x<1.5")["best"]["variables"]
    assert best["x"] + best["y"] >= 1 and best["x"] < 1.5
    assert best == pytest.approx({"x": 1.5, "y": -0.5}, abs=1e-6)


def test_history_and_plot_follow_each_run_to_its_target(lab, tmp_path):
    runs = lab("optimize --function rastrigin --dim 5 --runs 3 --target 0.5 "
               "--history h.csv --plot p.png")["runs"]
    assert runs["stopped_by"] == {"target": 3}
    rows = list(csv.DictReader((tmp_path / "h.csv").read_text().splitlines()))
    assert list({row["seed"]: float(row["best"]) for row in rows}.values()) == runs["values"]
    first_hit = min(int(row["evaluations"]) for row in rows if float(row["best"]) <= 0.5)
    assert runs["evaluations_to_converge"]["min"] == first_hit
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_a_fit_recovers_parameters_from_noisy_data_however_it_was_saved(lab, tmp_path):
    noise = random.Random(1)
    rows = "".join(f"{i / 20},{3 * math.exp(-0.7 * i / 20) + 1 + noise.gauss(0, 0.05)}\n"
                   for i in range(200))
    (tmp_path / "clean.csv").write_text("t,y\n" + rows)
    (tmp_path / "sheet.csv").write_text(
        "Trial 4\n\nTime (s);Signal\n" + rows.replace(",", ";").replace(".", ","), newline="\r\n")
    best = lab(f"optimize {DECAY} --fit clean.csv")["best"]
    assert best["variables"] == pytest.approx({"a": 3, "k": 0.7, "c": 1}, abs=0.05)
    assert best["fit"]["rmse"] == pytest.approx(0.05, abs=0.01)
    assert best == lab(f"optimize {DECAY} --fit sheet.csv --column signal --input",
                       "t=Time (s)")["best"]


@pytest.mark.parametrize("words, status, cause", [
    ("--expr x --var x=2:1", 2, "'x' are reversed"),
    ("--expr x+z --var x=0:1", 2, "no variable 'z'"),
    ("--expr x --var x=0:1 --var y=0:1", 2, "no formula uses 'y'"),
    ("--expr x --var x=0", 2, "NAME=LOW:HIGH"),
    ("--expr x --var x=0:1 --subject-to x+1", 2, "must compare"),
    ("--expr x --var x=0:1 --subject-to x>2", 1, "meets the constraints"),
    ("--expr sqrt(x) --var x=-2:-1", 1, "NaN or infinite at all"),
    ("--function rastrign", 2, "did you mean 'rastrigin'"),
    ("--function sphere --dim 1e9", 2, "--dim must be"),
    ("--function sphere --method ga --c1 2", 2, "none of the swarm's options"),
    (f"{DECAY} --fit missing.csv", 2, "missing.csv"),
    ("", 2, "say what to minimise"),
])
def test_a_fault_is_named(lab, words, status, cause):
    assert cause in lab(f"optimize {words}", status=status)


def test_a_program_is_never_asked_about_a_point_that_breaks_a_constraint(lab, program, tmp_path):
    options = program("assert x <= 0; print((x - 1)**2 + (y + 2)**2 if y < 0 else 'nan')")
    one, two = (lab(f"optimize --evaluations 3000 --subject-to x<=0 --threads {n}", *options)
                for n in (1, 2))
    assert one == two
    assert one["best"]["position"] == pytest.approx([0, -2], abs=0.01)
    wait_for_programs_to_end(tmp_path)


@pytest.mark.parametrize("body, timeout, cause", [
    ("print(x) if n < 5 else sys.exit(3)", 60, "ended with status 3"),
    ("time.sleep(600)", 0.5, "gave no cost within 0.5 s"),
    ("print('cost:', x)", 60, "where one number was expected"),
    ("os.write(1, b'1\\n2\\n')", 60, "where one number was expected"),
])
def test_a_program_that_fails_is_reported_and_ended(lab, program, tmp_path, body, timeout, cause):
    assert cause in lab(f"optimize --timeout {timeout}", *program(body), status=1)
    wait_for_programs_to_end(tmp_path)


def test_ctrl_c_prints_the_best_so_far(bin_dir, program, tmp_path):
    options = program("print(x * x) if n < 50 else (open('stuck', 'w'), time.sleep(600))")
    with subprocess.Popen([bin_dir / "flocklab", "optimize", *options], cwd=tmp_path,
                          stdout=subprocess.PIPE) as search:
        wait_for((tmp_path / "stuck").exists)
        search.send_signal(signal.SIGINT)
        report = json.load(search.stdout)
    assert report["interrupted"] and report["evaluations"] == 50
    assert report["best"]["value"] == report["best"]["position"][0] * report["best"]["position"][0]
    wait_for_programs_to_end(tmp_path)


def test_a_constraint_may_be_a_chain(lab):
    best = lab(f"optimize {BOWL}", "--subject-to", "2 <= x < y + 1 <= 4")["best"]["variables"]
    assert best == pytest.approx({"x": 2, "y": 1}, abs=1e-3)


def test_tuning_gives_the_same_scenario_on_any_threads_or_ranks(lab, tmp_path):
    words = f"{TUNE} --vary weights.alignment=0:3 --vary count=10:40 --minimize=-polarization"
    report = lab(f"{words} --threads 1")
    assert lab(f"{words} --threads 3") == report
    assert lab(words, launcher=[*MPIRUN, "-n", "3"]) == report
    assert isinstance(json.loads((tmp_path / "best.json").read_text())["count"], int)

    runs = [lab(f"run best.json --steps 40 --set seed={seed}") for seed in (1, 2, 3, 4)]
    scores = [-run["metrics"]["polarization"] for run in runs]
    assert report["best"]["value"] == pytest.approx(sum(scores[:2]) / 2)
    assert report["fresh_seeds"]["tuned"]["mean"] == pytest.approx(sum(scores[2:]) / 2)


def test_tuning_finds_a_milling_flock_from_a_parallel_one(lab, tmp_path):
    (tmp_path / "parallel.json").write_text(json.dumps({
        "law": "couzin", "world": [1000] * 3, "count": 100, "dt": 0.1, "max_speed": 3, "fov": 270,
        "start": {"shape": "sphere", "center": [500] * 3, "radius": 5}, "max_turn_rate": 40,
        "noise": 0.05, "separation_radius": 1, "alignment_radius": 11, "perception_radius": 17}))
    fresh = lab("tune parallel.json --steps 1000 --average 100 --seeds 2 --evaluations 32 "
                "--vary alignment_radius=1:12 --minimize=-milling --out mill.json")["fresh_seeds"]
    assert -fresh["start"]["mean"] < 0.2 and -fresh["tuned"]["mean"] > 0.45


def test_tuning_passes_over_settings_whose_keys_disagree(lab):
    best = lab(f"{TUNE} --vary min_speed=1:4 --vary species.boids.max_speed=1:4 "
               "--minimize mean_speed")["best"]["values"]
    assert best["min_speed"] <= best["species.boids.max_speed"]


def test_tuning_addresses_a_species_whose_name_extends_another(lab):
    best = lab(f"{TUNE} --vary species.a.b.fov=10:20 --minimize milling",
               "--set", 'species=[{"name": "a"}, {"name": "a.b"}]')["best"]["values"]
    assert 10 <= best["species.a.b.fov"] <= 20


@pytest.mark.parametrize("words, cause", [
    ("--vary cohesoin=0:1 --minimize milling", "did you mean 'weights.cohesion'"),
    ("--vary fov=0:400 --minimize milling", "to 360"),
    ("--vary law=0:1 --minimize milling", "only a number"),
    ("--vary noise=1:0 --minimize milling", "reversed"),
    ("--vary min_speed=5:6 --minimize milling", "max_speed"),
    ("--vary species.owl.fov=1:9 --minimize milling", "no species 'owl'"),
    ("--vary noise=0:1 --minimize miling", "did you mean 'milling'"),
])
def test_tuning_names_a_fault_and_writes_nothing(lab, tmp_path, words, cause):
    assert cause in lab(f"{TUNE} {words}", status=2)
    assert not (tmp_path / "best.json").exists()


def test_tuning_passes_over_settings_that_have_no_room(lab):
    best = lab(f"{TUNE} --set world=[3,3] --set law=pedestrian --set perception_radius=1 "
               "--vary count=1:200 --minimize=-count")["best"]["values"]
    assert 10 < best["count"] < 200
