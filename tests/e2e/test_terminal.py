"""What the programs print on a real terminal."""
import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios
import tty

import pytest

HOSTILE = "a\x1b[2J\x07\x9b31m\r\nb"


@pytest.fixture
def on_terminal(site):
    """Gives all that a program writes to a terminal."""
    def run(program, *words, width=80, status=0, typed=""):
        screen, terminal = pty.openpty()
        tty.setraw(terminal)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, width, 0, 0))
        process = site.spawn(program, *words, stdin=subprocess.PIPE, stdout=terminal,
                             stderr=terminal if status else subprocess.DEVNULL)
        os.close(terminal)
        with process.stdin:
            process.stdin.write(typed)
        shown = b""
        with open(screen, "rb", buffering=0) as output, pytest.raises(OSError):  # once it ends
            while True:
                shown += output.read(1 << 16)
        assert process.wait() == status, shown
        return shown.decode()

    return run


def value_of(name, table):
    return re.search(rf"(?:^|  ){re.escape(name)}  +(\S+)", table, re.MULTILINE)[1]


def section(title, table):
    return [line.split() for line in table.split(f"\n{title}\n")[1].split("\n\n")[0].splitlines()]


LAB_COMMANDS = [
    "run predator --steps 20 --average 5",
    "run regroup --steps 100",
    "diverge classic --steps 300",
    "optimize --function rastrigin --dim 30 --runs 3 --evaluations 500",
    "sweep classic --set count=20 --steps 2 --vary noise=0:1:0.1 --out sweep.csv",
]


@pytest.mark.parametrize("command", LAB_COMMANDS)
@pytest.mark.parametrize("width", [60, 80, 200])
def test_the_labs_tables_are_short_and_fit(on_terminal, command, width):
    table = on_terminal("flocklab", *command.split(), width=width)
    lines = table.split("\nwarnings\n")[0].splitlines()  # the terminal wraps a long text
    assert 5 < len(lines) < (60 if width < 80 else 50)
    assert max(map(len, lines)) <= width and "{" not in "".join(lines)


@pytest.mark.parametrize("command", LAB_COMMANDS)
def test_json_on_a_terminal_is_what_a_pipe_gets(site, on_terminal, command):
    piped = site.attempt("flocklab", *command.split()).stdout
    (site.folder / "sweep.csv").unlink(missing_ok=True)
    assert on_terminal("flocklab", *command.split(), "--json") == piped
    assert json.loads(piped)["version"]


def test_a_table_has_the_reports_numbers(site, on_terminal):
    words = ("flocklab", "run", "predator", "--steps", 30, "--average", 10)
    report, table = site.run(*words), on_terminal(*words)
    assert value_of("state_hash", table) == report["state_hash"]
    average, last = table.split("\nmetrics\n")
    for name in ("polarization", "clusters", "mean_speed"):
        assert float(value_of(name, last)) == pytest.approx(report["metrics"][name], rel=1e-5)
        assert float(value_of(name, average)) == pytest.approx(report["average"][name], rel=1e-4)
    assert f"± {report['average']['mean_speed_std']:.2g}" in average
    assert table.endswith("--json adds: histograms, settings, species\n")


def test_variables_are_in_order_and_a_warning_is_whole(site, on_terminal):
    words = "flocklab optimize --function rastrigin --dim 100 --evaluations 500".split()
    table = on_terminal(*words)
    assert [row[0] for row in section("best.variables", table)[:11]] == [
        f"x{i}" for i in range(1, 12)]
    assert site.run(*words)["warnings"][0] in table


def test_a_sweep_has_a_row_for_each_setting(site, on_terminal):
    words = ("flocklab", "sweep", {"count": 50}, "--steps", 20, "--seeds", 3, "--show", "clusters")
    few = (*words, "--vary", "perception_radius=30,200", "--out", "few.csv")
    assert section("medians", on_terminal(*few)) == [["perception_radius", "clusters"]] + [
        [str(entry["setting"]["perception_radius"]), f"{entry['metrics']['clusters']['median']:g}"]
        for entry in site.run(*few)["summary"]]
    many = on_terminal(*words, "--vary", "perception_radius=1:100:1", "--out", "many.csv")
    assert len(section("medians of the first 40 settings", many)) == 41


def test_flockctl_prints_tables_and_rows(daemon, site, on_terminal):
    assert value_of("count", on_terminal("flockctl", "status")) == "100"
    assert re.search(r"ids +\[100, 101, .* \.\.\. 5000 in all\]",
                     on_terminal("flockctl", "spawn", 5000))
    described = on_terminal("flockctl", "describe")
    assert all(re.search(rf" {command['name']}[,\n]", described)
               for command in daemon("describe")["commands"])
    assert on_terminal("flockctl", "-", typed='{"cmd": "step"}\n' * 2) == (
        "ok=true  tick=1\nok=true  tick=2\n")
    piped = site.attempt("flockctl", "metrics").stdout
    assert on_terminal("flockctl", "--json", "metrics") == piped
    assert on_terminal("flockctl", "metrics", "--json") == piped


def test_watch_prints_a_row_for_each_event(start_daemon, on_terminal):
    start_daemon("predator", "--rate", 1000)
    rows = on_terminal("flockctl", "watch", "caught", "--count", 3)
    assert re.fullmatch(r"(tick=\d+  event=caught  agent_id=\d+  by=\d+  species=fish\n){3}", rows)
    event = on_terminal("flockctl", "watch", "caught", "--count", 1, "--json")
    assert json.loads(event)["event"] == "caught"


def test_a_check_of_the_daemon_prints_a_table(site, on_terminal):
    assert value_of("scenario", on_terminal("flockd", {"count": 7}, "--check")) == "count=7"
    assert json.loads(on_terminal("flockd", {"count": 7}, "--check", "--json")) == site.run(
        "flockd", {"count": 7}, "--check")


def test_the_viewers_report_is_a_table(daemon, site, screen, on_terminal):
    site.env = screen.env
    table = on_terminal("flockview", "--size", "320x240", "--frames", 2)
    assert (value_of("frames", table), value_of("agents_shown", table)) == ("2", "100")


def test_users_text_cannot_control_the_terminal(start_daemon, on_terminal):
    start_daemon({"description": HOSTILE, "view": {"note": "ü" * 900}}, "--paused")
    table = on_terminal("flockctl", "get")
    assert r"a\x1b[2J\x07\x9b31m\x0d\x0ab" in table and "üü...\n" in table
    refusal = on_terminal("flocklab", "run", {HOSTILE: 1}, "--steps", 1, status=2)
    row = on_terminal("flockctl", "-", typed=json.dumps({"cmd": HOSTILE}), status=2)
    broken = on_terminal("flockctl", "keys", os.fsdecode(b"keys\x9b\xff"))
    assert r"\x1b" in refusal and r"\x1b" in row and "keys\ufffd" in broken
    for shown in (table, refusal, row, broken):
        assert shown.replace("\n", "").isprintable()
