import json

import pytest

import tiltyard
from tests.processes import ROOT, tiltyard_cli, tiltyard_json
from tiltyard import Action, Task, UsageError, layers
from tiltyard.cli.rig_config import RigConfig
from tiltyard.cli.skills_config import SkillsConfig
from tiltyard.core.environment import task_of
from tiltyard.core.splits import seeds_in

SUMS = ROOT / "examples/benchmark"
DATA = SUMS / "sums.jsonl"
TEST = {2, 5, 8, 11}


def sums(data=DATA, **options):
    return tiltyard.make(SUMS, data=data, **options)


async def test_a_task_is_found_by_its_seed_or_its_id():
    env = sums()
    assert (await env.reset(1)).text == "What is 10 + 39?"
    assert (await env.reset(Task(id="sum-2"))).text == "What is 17 + 37?"
    with pytest.raises(UsageError, match="seeds 0-11, not 12"):
        await env.reset(12)
    with pytest.raises(UsageError, match="no task 'sum-12'"):
        await env.reset(Task(id="sum-12"))


async def test_no_step_is_taken_before_a_reset_or_after_the_grade():
    env = sums()
    with pytest.raises(UsageError, match="reset first"):
        await env.step(Action(name="submit"))
    await env.reset(0)
    await env.grade()
    with pytest.raises(UsageError, match="has ended"):
        await env.step(Action(name="answer", arguments={"value": 44}))


async def test_a_snapshot_of_format_1_follows_its_task_when_the_data_is_reordered(tmp_path):
    state = {
        "format": 1,
        "environment": "sums",
        "version": "1",
        "task": "sum-0",
        "ending": None,
        "actions": [{"name": "answer", "arguments": {"value": 44}}],
        "own": None,
    }
    (tmp_path / "back.jsonl").write_text("\n".join(DATA.read_text().splitlines()[::-1]))
    env = sums(tmp_path / "back.jsonl")
    assert "What is 3 + 41?" in (await env.restore(tiltyard.Snapshot(state=state))).text
    assert (await env.snapshot()).state == state
    assert (await env.grade()).reward == 1
    with pytest.raises(UsageError, match="version 2"):
        await env.restore(tiltyard.Snapshot(state={**state, "version": "2"}))


@pytest.mark.parametrize(("lines", "cause"), [([], "holds no task"), ([0, 0], "'sum-0' 2 times")])
def test_data_without_distinct_tasks_is_refused(tmp_path, lines, cause):
    rows = DATA.read_text().splitlines(keepends=True)
    (tmp_path / "bad.jsonl").write_text("".join(rows[line] for line in lines))
    with pytest.raises(UsageError, match=f"bad.jsonl .*{cause}"):
        sums(tmp_path / "bad.jsonl")


def test_a_linked_file_keeps_its_own_name(tmp_path):
    (tmp_path / "test.jsonl").symlink_to(DATA)
    assert sums(tmp_path / "test.jsonl").data == tmp_path / "test.jsonl"


def test_splits_show_through_layers(tmp_path):
    env = sums(layers=[layers.Hint(text="Add.")])
    assert set(seeds_in(env, "test")) == TEST
    assert task_of(env, 2) == Task(seed=2, id="sum-2", split="test")
    with pytest.raises(UsageError, match="Did you mean 'test'"):
        seeds_in(env, "tset")
    (tmp_path / "one.jsonl").write_text(DATA.read_text().splitlines()[0])
    with pytest.raises(UsageError, match="no task of the split 'test'"):
        seeds_in(sums(tmp_path / "one.jsonl"), "test")


@pytest.mark.parametrize("keys", [{"train_split": "train"}, {"held_out_split": "test"}])
def test_skills_and_the_rigger_keep_a_held_out_split_out_of_training(keys):
    plan = SkillsConfig(**keys).plan(sums())
    rigged, held_out = RigConfig(**keys).within_splits(sums()).split(sums())
    assert set(plan.held_out_seeds) == set(held_out) == TEST
    assert set(plan.train_seeds) == set(rigged) == set(range(12)) - TEST


def test_splits_that_overlap_and_seeds_outside_their_split_are_refused():
    with pytest.raises(UsageError, match="share tasks"):
        SkillsConfig(train_split="test", held_out_split="test").plan(sums())
    with pytest.raises(UsageError, match="seed 2 is not in the split 'train'"):
        SkillsConfig(train_split="train", train_seeds="0-2").plan(sums())


def test_a_split_is_run_and_the_doctor_says_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("CONTAINER_HOST", f"unix://{tmp_path}/no-engine")
    flags = ["--data", DATA, "--split", "test", "--agent", "reference", "--out", tmp_path]
    episodes = tiltyard_json("run", SUMS, *flags)["episodes"]
    assert {(e["seed"], e["reward"]) for e in episodes} == {(seed, 1) for seed in TEST}
    checks = json.loads(tiltyard_cli("doctor", SUMS, "--json", status=1).stdout)["checks"]
    assert (checks[-1]["ok"], checks[-1]["detail"]) == (False, "Name the file of sums with --data.")
