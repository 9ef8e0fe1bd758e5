import shutil
import tempfile
from pathlib import Path

import pytest

from tests.extras.ray import nodes
from tests.processes import ROOT


@pytest.fixture(scope="session")
def cluster():
    with nodes.cluster() as made:
        yield made


@pytest.fixture(scope="module")
def two_nodes(cluster):
    with cluster.add() as first, cluster.add() as second:
        yield first, second


@pytest.fixture
def home(monkeypatch):
    """The command's working folder, with the examples. No node can see it."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        shutil.copytree(ROOT / "examples", folder, dirs_exist_ok=True)
        monkeypatch.chdir(folder)
        yield Path(folder)
