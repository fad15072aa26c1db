import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def bin_dir(root):
    """The built programs. FLOCKD_BUILD names a build folder other than build/."""
    return Path(os.environ.get("FLOCKD_BUILD", root / "build")).resolve() / "bin"
