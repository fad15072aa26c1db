import contextlib
import functools
import tempfile
from pathlib import Path

import pytest

from daemon_driver import Daemon, Site
from lab_driver import Lab
from viewer_driver import Screen


@pytest.fixture
def site(bin_dir):
    # Not under tmp_path, whose long names would not fit a socket's path.
    with tempfile.TemporaryDirectory(prefix="flockd-test-") as folder:
        site = Site(bin_dir, Path(folder))
        yield site
        site.close()


@pytest.fixture
def start_daemon(site):
    """Takes flockd's arguments, with a dict for a scenario: start_daemon({}, "--paused")."""
    return functools.partial(Daemon, site)


@pytest.fixture
def daemon(start_daemon):
    """A hundred agents, paused at tick 0, on the site's default endpoint."""
    return start_daemon({"count": 100}, "--paused")


@pytest.fixture
def new_screen(site):
    with contextlib.ExitStack() as screens:
        yield lambda: screens.enter_context(contextlib.closing(Screen(site)))


@pytest.fixture
def screen(new_screen):
    return new_screen()


@pytest.fixture
def lab(bin_dir, tmp_path):
    return Lab(bin_dir / "flocklab", tmp_path)
