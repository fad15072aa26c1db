"""What flocklab's outputs may replace, and what they leave behind."""
import json
import signal
import subprocess

import pytest

from daemon_driver import wait_for

ROOM = {"count": 5, "boundary_mode": "bounce", "map": {"file": "room.txt", "cell_size": 50},
        "figures": [{"name": "dot", "file": "dot.csv"}]}
TUNING = "--steps 1 --minimize milling --evaluations 2"
OUTPUTS = [
    "run room.json --steps 1 --out", "run room.json --steps 1 --trajectory",
    "run room.json --steps 1 --metrics", "run room.json --steps 1 --plot",
    "diverge room.json --steps 1 --out", "sweep room.json --steps 1 --out new.csv --summary",
    f"tune room.json {TUNING} --vary fov=9:90 --out",
    f"tune room.json {TUNING} --vary fov=9:90 --out new.json --history",
    f"train room.json {TUNING} --set law=neural --out",
]


def contents(lab):
    return {name: (lab.folder / name).read_bytes() for name in lab.files()}


@pytest.mark.parametrize("words", OUTPUTS)
def test_no_output_replaces_an_input_a_save_or_a_sweep(lab, words):
    lab.write("room.json", json.dumps(ROOM))
    lab.write("room.txt", "....\n.#..\n....\n")
    lab.write("dot.csv", "x,y\n10,10\n")
    lab("run", "room.json", "--steps 1 --save kept")
    lab("sweep", "room.json", "--steps 1 --out table.csv")
    before = contents(lab)
    for name in before:
        assert "give the output another name" in lab.refusal(*words.split(), name), name
    assert contents(lab) == before


def test_a_search_keeps_its_data_and_its_program(lab):
    lab.write("data.csv", "t,y\n1,2\n2,4\n")
    lab.write("cost", "")
    for problem, name in [("--fit=data.csv --expr a*t", "data.csv"), ("--program=./cost", "cost")]:
        message = lab.refusal("optimize", "--var=a=0:9", problem, "--history", name)
        assert "as an input" in message


def test_a_replay_keeps_the_run_folder(lab, daemon):
    daemon("save", name="early")
    folder = daemon("status")["run_dir"]
    daemon.stop()
    for name in ["scenario.json", "early.save"]:
        assert "run folder" in lab.refusal("replay", folder, f"--out {folder}/{name}")
    assert "run folder" in lab.refusal("run", {}, f"--steps 1 --save {folder}/early.save")


def test_only_a_lone_state_gives_way_to_the_next(lab):
    whole = lab("run", {}, "--steps 2 --trajectory path.csv")
    lab("run", {}, "--steps 1 --out state.csv")
    lab("run", {}, "--steps 1 --init state.csv --out state.csv")
    assert lab("run", {}, "--steps 0 --init state.csv")["state_hash"] == whole["state_hash"]
    assert "as an input" in lab.refusal("run", {}, "--steps 1 --init path.csv --out path.csv")
    assert "as an input" in lab.refusal("run", {}, "--steps 1 --init state.csv --metrics state.csv")


@pytest.mark.parametrize("words, formats", [
    ("run --trajectory a.usd", ".extxyz"), ("run --out a.vtk", ".xyz"),
    ("run --metrics a.json", ".csv"), ("sweep --out a.xlsx", ".csv")])
def test_a_name_that_promises_another_format_is_refused(lab, words, formats):
    subcommand, options = words.split(" ", 1)
    assert formats in lab.refusal(subcommand, "classic", "--steps 1", options)
    assert lab.files() == []


def test_standard_output_is_appended_to(lab):
    report = lab("run", "classic", "--steps 1 --out state.csv")
    lab.write("all.csv", "earlier\n")
    with open(lab.folder / "all.csv", "a") as table:
        done = subprocess.run(lab.command("run", "classic", "--steps 1 --out /dev/stdout"),
                              stdout=table, stderr=subprocess.PIPE, check=True)
    assert lab.read("all.csv") == "earlier\n" + lab.read("state.csv")
    assert json.loads(done.stderr) == report


@pytest.mark.parametrize("signals", [[signal.SIGHUP], [signal.SIGINT, signal.SIGTERM]])
def test_a_signal_leaves_no_part_of_a_file(lab, signals):
    command = lab.command("run", "classic", "--steps 1e9 --trajectory a.csv --metrics b.csv")
    with subprocess.Popen(command, cwd=lab.folder) as run:
        try:
            wait_for(lambda: len(lab.files()) == 2)
        finally:
            for number in [signal.SIGSTOP, *signals, signal.SIGCONT]:
                run.send_signal(number)
    assert -run.returncode in signals and lab.files() == []
