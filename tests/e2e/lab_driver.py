"""Runs flocklab in a scratch folder."""
import csv
import json
import subprocess

# A published scenario that users bring.
EXAMPLE = {
    "count": 120, "perception_radius": 60.0,
    "weights": {"separation": 1.5, "alignment": 1.0, "cohesion": 0.8},
    "max_speed": 4.0, "max_force": 0.2, "boundary_mode": "wrapping",
}

MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
          "--mca", "btl", "self,vader"]


class Lab:
    def __init__(self, program, folder):
        self.program = program
        self.folder = folder

    def command(self, subcommand, scenario, *words):
        """A scenario may be a dict. Each string of words is split at its spaces."""
        if isinstance(scenario, dict):
            self.write("scenario.json", json.dumps(scenario))
            scenario = "scenario.json"
        return [str(self.program), subcommand, scenario, *" ".join(words).split()]

    def attempt(self, *arguments, launcher=()):
        return subprocess.run([*launcher, *self.command(*arguments)], cwd=self.folder,
                              capture_output=True, text=True, timeout=300)

    def __call__(self, *arguments, launcher=()):
        done = self.attempt(*arguments, launcher=launcher)
        assert done.returncode == 0, done.stderr
        assert launcher or done.stderr == ""
        return json.loads(done.stdout)

    def refusal(self, *arguments):
        done = self.attempt(*arguments)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        return done.stderr

    def write(self, name, text):
        (self.folder / name).write_bytes(text.encode())

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def rows(self, name):
        with open(self.folder / name, newline="") as file:
            return list(csv.DictReader(file))

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())
