"""flocklab under mpirun."""
import json
import signal
import subprocess
from pathlib import Path

import pytest

from daemon_driver import wait_for
from lab_driver import MPIRUN

TWO_RANKS = [*MPIRUN, "-n", "2"]


@pytest.fixture(autouse=True)
def needs_mpi(lab):
    if b"MPI_Init" not in lab.program.read_bytes():
        pytest.skip("built without MPI")


@pytest.mark.parametrize("words", [
    "run classic --steps 5", "diverge classic --steps 5", "bench --count=500 --steps 2",
    "optimize --function=sphere --evaluations 99",
    "train learned --steps 2 --minimize caught --evaluations 4 --out weights.json"])
def test_a_job_gives_one_report(lab, words):
    assert "version" in lab(*words.split(), launcher=TWO_RANKS)


def test_ranks_that_a_script_gives_different_work_each_do_it(lab):
    script = ["sh", "-c", 'exec "$@" --out $OMPI_COMM_WORLD_RANK.csv', "sh"]
    lab.attempt("run", "classic", "--steps 1", launcher=[*TWO_RANKS, *script])
    assert lab.files() == ["0.csv", "1.csv"]


def busy_children(process):
    """How many have computed for half a second."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return sum(int(Path(f"/proc/{child}/stat").read_text().split()[13]) > 50 for child in children)


def test_ctrl_c_on_tuning_writes_the_best_so_far(lab):
    # The scenario's own values are tried first, and are quick. Nearly all others take minutes.
    scenario = {"count": 0, "world": [99, 99]}
    command = lab.command("tune", scenario, "--steps 2000 --seeds 1 --vary count=0:100000",
                          "--minimize count --out best.json --history history.csv")
    with subprocess.Popen([*TWO_RANKS, *command], cwd=lab.folder, stdout=subprocess.PIPE) as job:
        try:
            wait_for(lambda: busy_children(job) == 2)
        finally:
            job.send_signal(signal.SIGINT)
        report = json.load(job.stdout)
    assert report["interrupted"] and report["best"]["values"] == {"count": 0}
    assert json.loads(lab.read("best.json")) == scenario and lab.rows("history.csv")
