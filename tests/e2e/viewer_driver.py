"""Runs the real flockview on a screen of its own, with a real mouse and keyboard."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from daemon_driver import PATIENCE, wait_for

WIDTH, HEIGHT = 1280, 800
STAGE_LEFT, STAGE_TOP, STAGE_RIGHT, STAGE_BOTTOM = 90, 38, 970, 738
WORLD = (1000, 700)
TOOLS = ["add", "obstacle", "erase", "food", "attract", "repel", "predator", "goal", "inspect",
         "wall", "room", "box", "polygon", "door", "group", "exit", "source", "zone", "gauge"]


def zoom_of(world):
    return 0.97 * min((STAGE_RIGHT - STAGE_LEFT) / world[0], (STAGE_BOTTOM - STAGE_TOP) / world[1])


ZOOM = zoom_of(WORLD)


def pixel_of(place, world=WORLD):
    """Where a viewer that has not been moved shows a place."""
    return (round((STAGE_LEFT + STAGE_RIGHT) / 2 + (place[0] - world[0] / 2) * zoom_of(world)),
            round((STAGE_TOP + STAGE_BOTTOM) / 2 + (place[1] - world[1] / 2) * zoom_of(world)))


def button_of(tool):
    """A heading stands before the drawing tools."""
    row = TOOLS.index(tool)
    return 45, STAGE_TOP + 10 + 24 * row + (18 if row >= TOOLS.index("wall") else 0)


class Screen:
    """An Xvfb and its viewer."""

    def __init__(self, site):
        self.site = site
        # In memory, since Xvfb waits for the screen's file to be written at every change.
        self.folder = Path(tempfile.mkdtemp(prefix="flockd-screen-", dir="/dev/shm"))
        reader, writer = os.pipe()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writer), "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-noreset",
             "-nolisten", "tcp", "-fbdir", self.folder], pass_fds=[writer],
            stderr=subprocess.DEVNULL)
        os.close(writer)
        with open(reader) as number:
            self.env = {**site.env, "DISPLAY": ":" + number.readline().strip()}

    def close(self):
        self.server.terminate()
        self.server.wait()
        shutil.rmtree(self.folder)

    def open(self, *words, until=" agent"):
        """Starts the viewer, and waits for these words in its title."""
        with open(self.folder / "log", "w") as log:
            self.process = self.site.spawn("flockview", *words, env=self.env, stderr=log)
        self.await_title(until)
        return self

    def attempt(self, *words):
        """Runs a viewer to its end."""
        return subprocess.run(self.site.words("flockview", *words), cwd=self.site.folder,
                              env=self.env, capture_output=True, text=True, timeout=5 * PATIENCE)

    def report(self, *words):
        done = self.attempt(*words)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def log(self):
        return (self.folder / "log").read_text()

    def do(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.env, text=True,
                              capture_output=True).stdout

    def title(self):
        assert self.process.poll() is None, self.log()
        return self.do("search", "--name", "^flockview:", "getwindowname").strip()

    def await_title(self, words):
        wait_for(lambda: words in self.title(), f"'{words}' in the title")

    def press(self, *keys):
        self.do("key", *keys)

    def click(self, pixel, button=1):
        self.do("mousemove", *pixel, "click", "--delay", 0, button)

    def hold(self, pixel, button=1):
        self.do("mousemove", *pixel, "mousedown", button)

    def drag(self, start, end, button=1):
        self.do("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def picture(self):
        """Rows of red, green and blue. They are the end of the screen's file, as BGRX."""
        pixels = np.fromfile(self.folder / "Xvfb_screen0", np.uint8)[-4 * WIDTH * HEIGHT:]
        return pixels.reshape(HEIGHT, WIDTH, 4)[:, :, 2::-1].astype(int)

    def around(self, pixel, reach=4):
        x, y = pixel
        return self.picture()[y - reach:y + reach + 1, x - reach:x + reach + 1]

    def shows_warning(self, top, bottom):
        """Whether there is amber on the stage, between these rows."""
        strip = self.picture()[top:bottom, STAGE_LEFT:STAGE_RIGHT]
        return (strip[..., 0] > strip[..., 2] + 100).any()

    def shows_agent_at(self, pixel):
        return self.around(pixel).max() > 150
