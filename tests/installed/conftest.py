"""Checks of what `.ci/full package wheel` leaves in the folder that FLOCKD_INSTALLED names."""
import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def installed():
    return Path(os.environ["FLOCKD_INSTALLED"])
