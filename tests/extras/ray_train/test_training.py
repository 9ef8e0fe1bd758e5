"""The weights stay in the trainer's process, and the environments run on nodes with no PyTorch."""

import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from tests.extras.ray import nodes
from tests.extras.ray.comparing import ON_RAY, stored
from tests.extras.train.conftest import tiny, tokenizer  # noqa: F401
from tests.processes import tiltyard_json
from tests.train.planning import PARITY, SMALL
from tiltyard.yaml_files import as_yaml

# It notes each grading on the machine where that happens, and has a reference.
NOTED = """\
import tiltyard
from parity import Parity

class Even:
    async def act(self, observation):
        return tiltyard.Action(name="submit", arguments={"note": "ab"})

class Noted(Parity):
    spec = Parity.spec.model_copy(update={"reference": "full"})

    def reference(self):
        return Even()

    async def grade(self):
        with open(%r, "a") as log:
            log.write("x")
        return await super().grade()
"""


@pytest.fixture(scope="module")
def two_nodes(tiny):  # noqa: F811
    no_torch = f"mount -t tmpfs tmpfs {Path(torch.__file__).parent}"
    with (
        nodes.cluster() as cluster,
        cluster.add(prepare=no_torch) as first,
        cluster.add(prepare=no_torch) as second,
    ):
        yield first, second


@pytest.mark.parametrize(
    "settings",
    [
        {"warm_start": 1, "guide": True},
        {
            "fork_after": 1,
            "rounds": 2,
            "rig": {"rollouts": 4, "probe_rollouts": 0, "weaknesses": 0},
        },
    ],
    ids=["guided", "forked-and-rigged"],
)
def test_a_training_ends_with_the_same_weights(tiny, two_nodes, tmp_path, monkeypatch, settings):  # noqa: F811
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    log = tmp_path / "graded"
    for node in two_nodes:
        node.sees(tmp_path).mkdir(parents=True)
    Path("game").mkdir()
    shutil.copy(PARITY, "game")
    Path("game/environment.py").write_text(NOTED % str(log))
    Path("train.yaml").write_text(as_yaml({**SMALL, **settings, "trl": {"warmup_steps": 0}}))
    train = ("train", "game", "--model", tiny, "--steps", 2, "--config", "train.yaml")

    there = tiltyard_json(*train, "--out", "there", *ON_RAY, timeout=900)
    assert not log.exists()
    graded = [len(node.sees(log).read_text()) for node in two_nodes]
    here = tiltyard_json(*train, "--out", "here", timeout=900)
    assert sum(graded) == len(log.read_text())

    for key in ("before", "warm_start", "after"):
        assert there[key] == here[key]
    assert [p["reward"] for p in there["curve"]] == [p["reward"] for p in here["curve"]]
    assert sorted(map(str, stored("there"))) == sorted(map(str, stored("here")))
    folders = (tiny, "here/model", "there/model")
    start, local, spread = (load_file(Path(folder, "model.safetensors")) for folder in folders)
    assert any(not start[name].equal(local[name]) for name in start)
    assert all(local[name].equal(spread[name]) for name in start)
