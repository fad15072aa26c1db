import os
import signal
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("FLOCKD_BUILD", ROOT / "build")).resolve()

# The package with its native part. Without Python's headers, the build has made none.
sys.path[:0] = [str(BUILD / "python"), str(ROOT / "protocol/python")]

# Tests send these. Under nohup or in the background, they would be ignored here and in children.
signal.signal(signal.SIGHUP, signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def bin_dir():
    """The built programs. FLOCKD_BUILD names a build folder other than build/."""
    return BUILD / "bin"
