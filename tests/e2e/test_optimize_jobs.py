"""flocklab optimize on whole jobs: curved constraints, hard fits, routes and rosters."""
import itertools
import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from scipy import optimize as solver
from scipy.sparse.csgraph import connected_components

CIRCLE = "--var a=-2:2 --var b=-2:2"
NIST_SETS = """Bennett5 BoxBOD Chwirut1 Chwirut2 DanWood ENSO Eckerle4 Gauss1 Gauss2 Gauss3 Hahn1
    Kirby2 Lanczos1 Lanczos2 Lanczos3 MGH09 MGH10 MGH17 Misra1a Misra1b Misra1c Misra1d Nelson
    Rat42 Rat43 Roszman1 Thurber""".split()


@pytest.fixture
def optimize(bin_dir, tmp_path):
    """Takes a formula, more words, and constraints. Gives the report or the error."""
    def run(formula, words, *constraints, status=0):
        command = [bin_dir / "flocklab", "optimize", f"--expr={formula}", *words.split(),
                   *(f"--subject-to={text}" for text in constraints)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
        assert done.returncode == status, done.stderr
        return done.stderr if status else json.loads(done.stdout)

    return run


def box(names, low, high, option="--var"):
    return " ".join(f"{option} {name}={low}:{high}" for name in names)


@pytest.mark.parametrize("formula, words, constraints, least", [
    ("a + b", CIRCLE, ["a^2 + b^2 == 1"], -2**0.5),
    ("a + b", CIRCLE, ["abs(a^2 + b^2 - 1) <= 1e-4"], -2.0002**0.5),
    ("a + b", CIRCLE, ["abs(a^2 + b^2 - 1) <= 1e-9"], -2**0.5),
    ("a + b", CIRCLE, ["(0.9999 <= a^2 + b^2 <= 1.0001 && a >= 0)"], -1.0001**0.5),
    ("a + b", box("ab", -1e6, 1e6), ["0 == a^2 + b^2 - 1"], -2**0.5),
    ("1e6 * (a + b)", box("ab", 0, 1), ["a * b == 1e-12"], 2),
    ("a + b", CIRCLE, ["a^2 + b^2 == 1", "a > 0 || b > 0"], -1),
    ("(a - n)^2 + b + n / 10", f"{CIRCLE} --integer n=1:20", ["a^2 + b^2 == n^2"], None),
    # Problems 71 and 80 of Hock and Schittkowski, and g06 of Michalewicz and Schoenauer.
    ("a*d*(a + b + c) + c", box("abcd", 1, 5),
     ["a*b*c*d >= 25", "a^2 + b^2 + c^2 + d^2 == 40"], 17.0140173),
    ("exp(a*b*c*d*e)", box("ab", -2.3, 2.3) + " " + box("cde", -3.2, 3.2),
     ["a^2 + b^2 + c^2 + d^2 + e^2 == 10", "b*c == 5*d*e", "a^3 + b^3 == -1"], 0.0539498478),
    ("(a - 10)^3 + (b - 20)^3", "--var a=13:100 --var b=0:100",
     ["(a - 5)^2 + (b - 5)^2 >= 100", "(a - 6)^2 + (b - 5)^2 <= 82.81"], -6961.81388),
])
def test_every_run_follows_curved_constraints(optimize, formula, words, constraints, least):
    if least is None:
        turn = np.linspace(0, 2 * np.pi, 100_000)
        least = min(((n * np.cos(turn) - n)**2 + n * np.sin(turn) + n / 10).min() for n in (1, 2))
    report = optimize(formula, f"{words} --runs 5", *constraints)
    assert report["runs"]["values"] == pytest.approx([least] * 5, rel=1e-6)
    assert report["best"]["settled"] and "warnings" not in report


@pytest.mark.parametrize("method", ["ga", "es", "pso --textbook"])
def test_every_method_takes_equalities_integers_and_orders(optimize, method):
    best = optimize("a + b + (n - 2.4)^2 + o(1) - o(3)",
                    f"{CIRCLE} --integer n=-9:9 --order o=3 --method {method}",
                    "a^2 + b^2 == 1")["best"]["variables"]
    assert (best["n"], best["o"]) == (2, [1, 2, 3])
    assert best["a"] == pytest.approx(-0.5**0.5, abs=0.01)
    assert best["a"]**2 + best["b"]**2 == pytest.approx(1, abs=1e-9)


def test_a_result_that_is_not_feasible_or_not_settled_says_so(optimize):
    assert "meets the constraints" in optimize("a + b", CIRCLE, "a^2 + b^2 == 9", status=1)
    report = optimize("100*(b - a^2)^2 + (1 - a)^2", f"{CIRCLE} --evaluations 40")
    assert not report["best"]["settled"] and "not settled" in report["warnings"][0]


def save(path, columns, header=""):
    np.savetxt(path, columns, delimiter=",", header=header, comments="")


def test_a_badly_scaled_fit_finds_its_curve_within_far_too_wide_bounds(optimize, tmp_path):
    x = np.linspace(50, 125, 16)
    save(tmp_path / "d.csv", np.c_[x, 0.004 * np.exp(6500 / (x + 350))], "x,y")
    words = "--fit d.csv --var a=0:10 --var b=0:1e6"
    report = optimize("a*exp(b/(x + c))", f"{words} --var c=0:1e5")
    assert report["best"]["position"] == pytest.approx([0.004, 6500, 350], rel=1e-6)
    assert "warnings" not in report
    narrow = optimize("a*exp(b/(x + c))", f"{words} --var c=0:300")
    assert "'c' ended on its bound" in narrow["warnings"][-1]


@pytest.mark.parametrize("name", NIST_SETS)
def test_a_fit_reaches_the_certified_error_of_nist(optimize, tmp_path, name):
    """Each parameter may have either sign, and be ten times the larger of NIST's two starts."""
    path = Path(os.environ.get("FLOCKD_NIST", "."), f"{name}.dat")
    if not path.exists():
        pytest.skip("set FLOCKD_NIST to a folder with NIST's nonlinear regression sets")
    text = path.read_text()
    model = re.search(r"\n +(log\[y\]|y) += (.*?)\+ +e\s", text[text.index("Model:"):], re.S)
    formula = " ".join(model[2].translate(str.maketrans("[]", "()")).split())
    header, *rows = text.rpartition("Data:")[2].strip().splitlines()
    table = np.loadtxt(rows)
    if model[1] != "y":
        table[:, 0] = np.log(table[:, 0])
    save(tmp_path / "d.csv", table, ",".join(header.split()))
    bounds = {b: 10 * max(abs(float(one)), abs(float(two)))
              for b, one, two in re.findall(r"\n +(b\d) = +(\S+) +(\S+)", text)}
    report = optimize(formula.replace("**", "^").replace("arctan", "atan"),
                      " ".join(["--fit d.csv", *(box([b], -m, m) for b, m in bounds.items())]))
    certified = float(re.search(r"Residual Sum of Squares: +(\S+)", text)[1])
    assert report["best"]["value"] * len(table) <= certified * (1 + 1e-6) + 1e-26


def shortest_tour(km):
    """Exact: an integer program over the links, with a cut for each loop that it finds."""
    a, b = np.triu_indices(len(km), 1)
    rules = [solver.LinearConstraint([(a == t) | (b == t) for t in range(len(km))], 2, 2)]
    while True:
        found = solver.milp(km[a, b], constraints=rules, integrality=1, bounds=(0, 1),
                            options={"mip_rel_gap": 0})
        links = np.zeros_like(km)
        links[a, b] = found.x.round()
        count, loop = connected_components(links, directed=False)
        if count == 1:
            return found.fun
        rules += [solver.LinearConstraint((loop[a] == k) & (loop[b] == k), 0, sum(loop == k) - 1)
                  for k in range(count)]


def test_tours_of_fifty_towns_are_near_the_shortest(optimize, tmp_path):
    excess = []
    for seed in range(9):
        towns = np.random.default_rng(seed).random((50, 2))
        km = np.linalg.norm(towns[:, None] - towns, axis=2)
        save(tmp_path / "km.csv", km)
        best = optimize("tour(km, route)", "--order route=50 --table km=km.csv")["best"]
        route = np.array(best["variables"]["route"]) - 1
        assert sorted(route) == list(range(50))
        assert best["value"] == pytest.approx(km[route, np.roll(route, 1)].sum())
        excess.append(best["value"] / shortest_tour(km) - 1)
    print("over the shortest:", np.round(excess, 4))
    assert min(excess) > -1e-9 and np.median(excess) < 0.03


@pytest.mark.parametrize("seed", range(5))
def test_a_roster_of_people_matches_exhaustive_search(optimize, tmp_path, seed):
    cost = np.random.default_rng(seed).integers(0, 100, (8, 8))
    save(tmp_path / "cost.csv", cost)
    least = min(cost[range(8), who].sum() for who in itertools.permutations(range(8))
                if who[0] != 2 and who.index(4) + 1 == who.index(5) and who[6] < who[7])
    report = optimize("match(cost, who)", "--order who=8 --table cost=cost.csv", "who(1) != 3",
                      "place(who, 5) + 1 == place(who, 6)", "who(7) < who(8)")
    assert report["best"]["value"] == least


@pytest.mark.parametrize("seed", range(5))
def test_a_roster_of_head_counts_matches_exhaustive_search(optimize, seed):
    random = np.random.default_rng(seed)
    need, pay = random.integers(8, 16, 7), random.integers(50, 70, 7)
    works = np.array([np.roll([1, 1, 1, 1, 1, 0, 0], day) for day in range(7)])
    plans = np.indices([7] * 7).reshape(7, -1).T
    least = (plans @ pay)[(plans @ works >= need).all(1)].min()
    names = np.array(list("abcdefg"))
    report = optimize("+".join(f"{p}*{name}" for p, name in zip(pay, names)),
                      box(names, 0, 6, "--integer"),
                      *("+".join(names[works[:, day] == 1]) + f">={need[day]}" for day in range(7)))
    assert report["best"]["value"] == least


def test_a_program_reads_reals_then_integers_then_orders(bin_dir, tmp_path):
    (tmp_path / "cost.py").write_text(
        "import sys\n"
        "for line in sys.stdin:\n"
        "    x, n, *jobs = line.split()\n"
        "    late = sum(abs(int(job) - due) for job, due in zip(jobs, [3, 1, 4, 2]))\n"
        "    print((float(x) - 0.5)**2 + (int(n) - 6.8)**2 + late, flush=True)\n")
    words = "optimize --order jobs=4 --integer n=1:20 --var x=0:1 --evaluations 3000".split()
    one, two = (json.loads(subprocess.check_output(
        [bin_dir / "flocklab", *words, f"--threads={n}", "--program", "/usr/bin/python3 cost.py"],
        cwd=tmp_path)) for n in (1, 2))
    assert one == two
    assert one["best"]["variables"] == {"x": pytest.approx(0.5), "n": 7, "jobs": [3, 1, 4, 2]}


@pytest.mark.parametrize("text, names", [
    ("0,1.5,9\n9,0,2\n4,9,0\n", None),
    (",1.5,9\n9,,2\n4,9,\n", None),
    ("A,B,C\n0,1.5,9\n9,0,2\n4,9,0\n", "ABC"),
    ("A,0,1.5,9\nB,9,0,2\nC,4,9,0\n", "ABC"),
    (",0,1,2\n0,0,1.5,9\n1,9,0,2\n2,4,9,0\n", "012"),
    ("stop,17,4,23\n17,0,1.5,9\n4,9,0,2\n23,4,9,0\n", ["17", "4", "23"]),
    ("Distances\r\n\r\nFrom;A;B;C\r\nA;-;1,5;9\r\nB;9;-;2\r\n\r\nC;4;9;-\r\n", "ABC"),
])
def test_a_table_is_read_however_it_was_saved(optimize, tmp_path, text, names):
    (tmp_path / "km.csv").write_bytes(text.encode())
    best = optimize("path(km, route) + km(route(3), 1)", "--order route=3 --table km=km.csv",
                    "route(1) == 1")["best"]
    assert (best["value"], best["variables"]["route"]) == (7.5, [1, 2, 3])
    assert best.get("names") == (names and {"route": list(names)})


@pytest.mark.parametrize("formula, words, cause", [
    ("tour(km, r)", "--order r=4", "has 2 rows and 2 columns of numbers, but the order 'r' has 4"),
    ("tour(r, km)", "--order r=2", "write tour(TABLE, ORDER)"),
    ("r + 1", "--order r=2", "write r(place)"),
    ("r(0)", "--order r=2", "count from 1 to 2"),
    ("km(3, n)", "--integer n=1:2", "no row 3"),
    ("km(1, n)", "--integer n=1:2 --order r=5", "no formula uses 'r'"),
    ("n", "--integer n=0.5:2", "whole numbers"),
    ("r(1)", "--order r=1e9", "2 to 10000 places"),
    ("max(1)", "--order max=3", "already names a function"),
    ("bad(n, n)", "--integer n=1:2 --table bad=bad.csv", "row 2"),
    ("tour(mixed, r)", "--order r=2 --table mixed=mixed.csv", "in different orders"),
])
def test_a_fault_in_an_array_is_named(optimize, tmp_path, formula, words, cause):
    (tmp_path / "km.csv").write_text("0,1\n1,0\n")
    (tmp_path / "mixed.csv").write_text(",A,B\nB,1,0\nA,0,1\n")
    (tmp_path / "bad.csv").write_text("0,1,2\n1,0,far\n2,1,0\n")
    assert cause in optimize(formula, f"--table km=km.csv {words}", status=2)


def test_equal_rows_of_a_table_all_count(optimize, tmp_path):
    (tmp_path / "c.csv").write_text("4,1,7\n4,1,7\n2,6,3\n")
    assert optimize("match(c, w)", "--order w=3 --table c=c.csv")["best"]["value"] == 8


@pytest.mark.parametrize("text", ["Ada,1,2,3\nBen,1,3,2\nCem,1,2,3\n", "1,NA,3\n4,5,6\n7,8,9\n",
                                  '"1,234",5,1\n6,7,1\n1,1,1\n'])
def test_a_doubtful_first_row_of_a_table_is_named(optimize, tmp_path, text):
    (tmp_path / "c.csv").write_text(text)
    assert "row 1" in optimize("match(c, w)", "--order w=3 --table c=c.csv", status=2)
