#!/usr/bin/python3
"""Writes a file of each stored format with the built programs, for when a format's number grows.

usage: tests/formats/write_files.py NEW_FOLDER

The folders of earlier formats stay as they are. No test of them depends on what a step computes.
"""
import os
import shutil
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.append(str(TESTS / "e2e"))
from daemon_driver import Daemon, Site  # noqa: E402


def write_run(site, folder):
    daemon = Daemon(site, {"count": 10}, "--paused", "--run-dir", folder / "run")
    daemon("step", n=5)
    daemon("save", name="early")
    daemon.ctl("state", "--out", folder / "early.csv")
    states = daemon.subscribe("state")
    (folder / "early.snapshot").write_bytes(states.recv_multipart()[1])
    daemon("spawn", count=2, position=[300, 200])
    daemon("set", values={"max_speed": 4})
    daemon("add_obstacle", obstacle={"shape": "circle", "center": [500, 350], "radius": 60})
    daemon("step", n=10)
    daemon.stop()


def write_recording(site, folder):
    shutil.copytree(folder / "run", site.folder / "copy")
    daemon = Daemon(site, "--resume", "--run-dir", "copy", "--rate", 10)
    daemon("resume")
    daemon.ctl("record", folder / "flight.flockrec", "--frames", 5)
    daemon.stop()


if __name__ == "__main__":
    new_folder = Path(sys.argv[1]).resolve()
    new_folder.mkdir()
    build = Path(os.environ.get("FLOCKD_BUILD", TESTS.parent / "build")).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        place = Site(build / "bin", Path(scratch))
        try:
            write_run(place, new_folder)
            write_recording(place, new_folder)
        finally:
            place.close()
