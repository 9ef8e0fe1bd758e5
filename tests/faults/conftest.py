import contextlib
import os
import random
import tempfile
from pathlib import Path

import pytest

from tests.faults.scene import Scene


@pytest.fixture
def scene():
    # Not under `tmp_path`, which is too long a place for sockets.
    with (
        tempfile.TemporaryDirectory(prefix="scene") as folder,
        contextlib.closing(Scene(Path(folder))) as made,
    ):
        yield made


@pytest.fixture
def rng():
    return random.Random(os.environ.get("FAULT_SEED", "0"))


@pytest.fixture
def root():
    if os.geteuid() != 0:
        pytest.skip("A disk of the test's own needs root.")
