"""The samples of format 1 open. They must never change. docs/formats.md lists the others."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

import tiltyard
from tests.processes import WORDCOUNT
from tiltyard.agents.model import ModelAgent
from tiltyard.audit.actions import SUBMIT, Replay
from tiltyard.catalog.toy24.environment import Toy24
from tiltyard.drivers.swebench import recipes, testbed
from tiltyard.drivers.swebench.changes import with_changes
from tiltyard.drivers.swebench.predictions import _predictions
from tiltyard.interop.harbor_export.exporter import Order, export
from tiltyard.interop.harbor_export.plan import Part, Places
from tiltyard.interop.harbor_export.world.verifier import verify
from tiltyard.lookup import Recipe
from tiltyard.models.config import ModelConfig
from tiltyard.models.providers import open_model
from tiltyard.rigger.folder import RigFolder
from tiltyard.rigger.settings import RigSettings
from tiltyard.rigger.spending import Spending
from tiltyard.runs.episode import Budget
from tiltyard.runs.runner import Runner
from tiltyard.runs.store import WritableStore

SAMPLES = Path(__file__).with_name("samples")
HARBOR = SAMPLES / "harbor-1"


def snapshot_of(kind):
    return tiltyard.Snapshot.model_validate_json((SAMPLES / f"snapshot-{kind}-1.json").read_text())


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("project", WORDCOUNT),
        ("toy24", "toy24"),
        ("foreign", "gym:FrozenLake-v1?make.is_slippery=false&restore=replay"),
    ],
)
async def test_a_snapshot_of_finished_work_is_restored_and_earns_1(kind, name):
    env = tiltyard.make(name)
    try:
        await env.restore(snapshot_of(kind))
        assert (await env.grade()).reward == 1
    finally:
        await env.close()


def test_swebenchs_changes_are_laid_over_their_testbed():
    files = tuple(tiltyard.File(path=path, data=b"old") for path in (b"edited", b"gone", b"same"))
    whole = with_changes(
        testbed.Testbed(tiltyard.SandboxConfig(), files, ()), snapshot_of("swebench")
    )
    assert {file.path: file.data for file in whole.files} == {b"edited": b"new", b"same": b"old"}


def test_swebenchs_recipes_are_read(tmp_path):
    shutil.copy(SAMPLES / "recipes-1.yaml", tmp_path / recipes.FILE)
    recipe = recipes.recipe_of("some__project-1", recipes.recipes_for(tmp_path))
    assert (recipe.python, list(recipe.requirements)) == ("3.11", ["pytest==7.4.4"])


def test_a_model_agent_takes_up_its_conversation(tmp_path):
    config = ModelConfig(name=f"manual:{tmp_path}")
    agent = ModelAgent(open_model(config), config)
    agent.load(json.loads((SAMPLES / "model-memory-1.json").read_text()))
    assert "First a check." in json.dumps(agent.save())


def test_a_rigs_spending_and_replies_are_read():
    folder = RigFolder(SAMPLES / "rig-1")
    spent = Spending(RigSettings(), folder.ledger).total()
    assert (spent.rollouts, spent.scripted, spent.errors) == (1, 1, 1)
    assert spent.agent.tokens == spent.designer.tokens == folder.reply("key").usage.tokens == 128


async def test_a_harbor_tasks_handover_is_graded_by_its_plan(tmp_path):
    assert (await verify(Places(bundle=HARBOR, handover=HARBOR, logs=tmp_path))).reward == 1


async def test_a_harbor_tasks_calls_solve_its_part():
    part = Part.model_validate_json((HARBOR / "part.json").read_text())
    calls = json.loads((HARBOR / "calls.json").read_text())["calls"]
    agent = Replay([tiltyard.Action(**call) for call in calls])
    assert (await tiltyard.rollout(tiltyard.make("toy24"), agent, part.task)).reward == 1


async def test_a_harbor_task_still_says_where_it_came_from(tmp_path):
    await export(Order(Recipe(env="toy24"), (0,), tmp_path / "task"), lambda _: None)
    kept, made = (tomllib.loads((f / "task.toml").read_text()) for f in (HARBOR, tmp_path / "task"))
    assert kept["schema_version"] == made["schema_version"]
    assert kept["metadata"]["tiltyard"].items() <= made["metadata"]["tiltyard"].items()


async def test_swebenchs_details_give_a_prediction(tmp_path):
    details = json.loads((SAMPLES / "swebench-details-1.json").read_text())

    class Graded(Toy24):
        spec = Toy24.spec.model_copy(update={"name": "swebench"})

        async def grade(self):
            return tiltyard.Grade.of((await super().grade()).requirements, details)

    run = Recipe(env="toy24").run("empty", {}, Budget())
    run = run.model_copy(update={"environment": Graded.spec})
    with WritableStore(tmp_path) as store:
        store.add_run(run)
        await Runner(store, run, Graded).play_all(lambda _: Replay([SUBMIT]), [0], 1, 1)
    [row] = _predictions(str(tmp_path), None, 0)
    assert (row["instance_id"], row["model_patch"]) == ("some__project-1", details["model_patch"])
