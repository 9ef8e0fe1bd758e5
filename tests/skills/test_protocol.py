import asyncio
import json
import shutil
from pathlib import Path

import pytest

import tiltyard
from tests.processes import tiltyard_json
from tests.skills import learner
from tiltyard.cli.run_config import read_config
from tiltyard.cli.skills_config import SkillsConfig
from tiltyard.cli.skills_measure import run_protocol
from tiltyard.runs.store import Store
from tiltyard.skills.file import read_skills

AGENT = "py:tests.skills.learner:Hasty"
SMALL = {"repeats": 1, "train_seeds": "0-2", "held_out_seeds": "1000-1001"}
CHECK_FIRST = "layers: [{require_before: {first: check}}]\n"


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_curriculum(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("curriculum.yaml").write_text(CHECK_FIRST)


def measure(resume=False, **flags):
    flags = {"agent": AGENT, "curriculum": "curriculum.yaml", "out": "trial", **flags}
    return run_protocol("toy24", read_config(SkillsConfig, None, flags), resume)


def stored():
    with Store("trial") as store:
        return {run.id: (run, list(store.episodes(run.id))) for run in store.runs()}


def before_each_episode(monkeypatch, hook):
    act = learner.Hasty.act

    async def hooked(self, observation):
        if self.plan is None:
            await hook(observation.text)
        return await act(self, observation)

    monkeypatch.setattr(learner.Hasty, "act", hooked)


async def test_lessons_from_rigged_tasks_reach_an_agent_on_untouched_ones():
    results = await measure()
    none, original, rigged = results.arms
    assert (none.success.value, original.success.value, rigged.success.value) == (0, 0, 1)
    assert rigged.success.low < 1 and rigged.success.n == 8 and rigged.episodes == 16
    assert original.training_episodes == rigged.training_episodes == (6, 6)
    same, gain, _ = results.differences
    assert same.success.low < 0 < gain.success.low and gain.steps.value == 3
    for name, (run, episodes) in stored().items():
        assert bool(run.layers) == name.startswith("train-rigged")
        assert all((e.task.seed >= 1000) == name.startswith("held-out") for e in episodes)
    second = read_skills(Path("trial/skills-rigged-2.yaml"))
    assert second.seeds == tuple(range(6, 12)) and len(second.lessons[0].task_ids) == 6
    report = Path("trial/report.md").read_text()
    assert "| rigged   | 1.00 [0.63, 1.00]" in report and "not shown to differ" in report


async def test_a_stopped_trial_goes_on_and_plays_nothing_twice(monkeypatch):
    begun = []

    async def count(text):
        begun.append(text)
        if len(begun) == 9:
            playing.cancel()
            await asyncio.sleep(60)

    before_each_episode(monkeypatch, count)
    playing = asyncio.create_task(measure(**SMALL, concurrency=1))
    with pytest.raises(asyncio.CancelledError):
        await playing
    with pytest.raises(tiltyard.UsageError, match="Add --resume"):
        await measure(**SMALL)
    with pytest.raises(tiltyard.UsageError, match="its held_out_seeds was '1000-1001'"):
        await measure(resume=True, **SMALL | {"held_out_seeds": "1000"})
    results = await measure(resume=True, **SMALL)
    assert len(begun) == 3 * 2 + 2 * 3 + 1
    assert [arm.success.value for arm in results.arms] == [0, 0, 1]
    Path("trial/skills-rigged-1.yaml").write_text("lessons: []")
    with pytest.raises(tiltyard.UsageError, match="skills of the run held-out-rigged-1"):
        await measure(resume=True, **SMALL)


async def test_errors_are_counted_and_cost_both_arms_the_same_training(monkeypatch):
    begun = []

    async def fail(text):
        begun.append(text)
        if len(begun) in (1, 11):
            raise tiltyard.InfrastructureError("The provider is down.")

    before_each_episode(monkeypatch, fail)
    results = await measure(**SMALL, concurrency=1)
    _, original, rigged = results.arms
    assert (original.training_errors, rigged.errors, results.errors) == (1, 1, 2)
    assert original.training_episodes == rigged.training_episodes == (2,)
    assert read_skills(Path("trial/skills-rigged-1.yaml")).seeds == (1, 2)
    assert (rigged.success.value, rigged.success.n, results.differences[1].success.n) == (1, 1, 1)
    again = await measure(resume=True, **SMALL)
    assert again.arms[2].success.n == 2 and again.arms[2].training_episodes == (2,)


async def test_an_empty_curriculum_gives_no_rigged_arm():
    Path("curriculum.yaml").write_text("layers: []")
    results = await measure(**SMALL)
    assert [arm.name for arm in results.arms] == ["none", "original"]
    assert "no rigged arm" in Path("trial/report.md").read_text()


@pytest.mark.parametrize(
    ("curriculum", "message"),
    [
        (f"{CHECK_FIRST}about: {{seeds: 990-1000}}", "the held-out seeds 1000"),
        (f"{CHECK_FIRST}about: {{seeds: '2363'}}", "2363 and the held-out seed 1001 are one task"),
        ("layers: [{link: {environment: toy24, seed_offset: 998}}]", "the held-out seeds 1000"),
        ("layers: [{mix: {choices: [{layers: [{setup: {seed: 1001}}]}]}}]", "held-out seeds 1001"),
    ],
)
async def test_a_curriculum_that_has_seen_a_held_out_task_is_refused(curriculum, message):
    Path("curriculum.yaml").write_text(curriculum)
    with pytest.raises(tiltyard.UsageError, match=message):
        await measure(**SMALL)
    assert not Path("trial").exists()


async def test_a_writer_with_no_key_stops_the_trial_before_it_begins(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with pytest.raises(tiltyard.UsageError, match="needs a key"):
        await measure(writer={"name": "openai/some-model"})
    assert not Path("trial").exists()


async def test_the_first_format_of_a_trial_resumes_and_a_newer_one_does_not():
    Path("trial").mkdir()
    file = Path(shutil.copy(Path(__file__).parent / "samples/trial-1.json", "trial/trial.json"))
    assert (await measure(resume=True, **SMALL)).errors == 0
    file.write_text(json.dumps({"format": 2}))
    with pytest.raises(tiltyard.UsageError, match="Upgrade"):
        await measure(resume=True, **SMALL)


def test_a_file_overrides_a_size_and_a_flag_the_file():
    (file := Path("config.yaml")).write_text(
        "size: full\nrepeats: 3\nattempts: 4\nwriter: manual:w"
    )
    settings = read_config(SkillsConfig, file, {"repeats": 2, "writer": {"name": None}})
    assert settings.sizes() == (2, 20, 4, 100, 3) and settings.writing().writer.name == "manual:w"
    file.write_text("repeat: 3")
    with pytest.raises(tiltyard.UsageError, match="Did you mean 'repeats'"):
        read_config(SkillsConfig, file, {})


def test_the_commands_measure_distil_and_find():
    agent = f"py:{learner.__file__}:Hasty"
    flags = ["--agent", agent, "--curriculum", "curriculum.yaml", "--repeats", "1"]
    measured = tiltyard_json("skills", "measure", "toy24", *flags, "--held-out-seeds", "1000")
    assert [arm["success"]["value"] for arm in measured["arms"]] == [0, 0, 1]
    distilled = tiltyard_json("skills", "distil", measured["out"], "--run", "train-rigged-1")
    found = tiltyard_json("skills", "find", distilled["file"], "Make 24.")
    assert found == distilled["skills"]["lessons"] and "`check`" in found[0]["advice"]


async def test_the_rigger_works_on_training_seeds_alone():
    results = await measure(curriculum=None, repeats=1, train_seeds="0-11", held_out_seeds="12-13")
    with Store("trial/rig") as store:
        assert {episode.task.seed for episode in store.episodes()} <= set(range(12))
    assert stored()["train-rigged-1"][0].layers
    assert results.arms[2].success.value == 1 > results.arms[0].success.value
    assert "further rollouts" in results.notes[1]


async def test_a_rigger_that_keeps_no_layer_gives_no_rigged_arm():
    flags = {"curriculum": None, "rig": {"allowance": {"rollouts": 2}}, **SMALL}
    results = await measure(**flags)
    assert [arm.name for arm in results.arms] == ["none", "original"]
    assert results.notes[0].startswith("The rigger kept no layer")
    assert await measure(resume=True, **flags) == results
    with pytest.raises(tiltyard.UsageError, match="takes its seeds from the trial"):
        await measure(curriculum=None, rig={"seeds": "1000"})
