import contextlib
import json
import subprocess

import pytest

import flockd


@pytest.fixture
def start(bin_dir, monkeypatch):
    """flockd.start(), with the built daemon, which ends with the test."""
    monkeypatch.setenv("FLOCKD_PROGRAM", str(bin_dir / "flockd"))
    with contextlib.ExitStack() as flocks:
        yield lambda *given, **named: flocks.enter_context(flockd.start(*given, **named))


@pytest.fixture
def flocklab(bin_dir, tmp_path):
    """Gives the report, or for bad input the message."""
    def run(*words):
        done = subprocess.run([bin_dir / "flocklab", *map(str, words)], cwd=tmp_path, text=True,
                              capture_output=True, timeout=300)
        assert done.returncode in (0, 2), done.stderr
        return json.loads(done.stdout) if done.returncode == 0 else done.stderr

    return run
