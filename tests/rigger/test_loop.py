import json
import shutil
import time
from pathlib import Path

import pytest

import tiltyard
from tests.processes import ROOT, started, tiltyard_cli, tiltyard_json
from tests.rigger.rigging import Player, policy, rig
from tiltyard import InfrastructureError, Store, UsageError
from tiltyard.agents.choice import ChosenAgent
from tiltyard.layers import Setup
from tiltyard.rigger.account import as_markdown
from tiltyard.rigger.arena import Policy
from tiltyard.rigger.folder import RigFolder

HASTY = f"py:{ROOT}/examples/hasty_agent.py:Hasty"


def names(record, number=1):
    return [weakness.name for weakness in record.rounds[number - 1].weaknesses]


def test_the_command_leaves_a_curriculum_that_run_takes(tmp_path):
    done = tiltyard_json("rig", "toy24", "--agent", HASTY, "--out", tmp_path)
    attempts = [a for a in done["rounds"][0]["attempts"] if a["id"] in done["kept"]]
    assert {attempt["weakness"] for attempt in attempts} == {"submits-unchecked", "never-retries"}
    assert all(a["held_out"]["layered"] < a["held_out"]["plain"] == 1 for a in attempts)
    assert "A witness earned full reward" in Path(done["account"]).read_text()
    flags = "--layer", done["curriculum"], "--seeds", "1000-1039", "--out", tmp_path / "runs"
    assert 0.3 < tiltyard_json("run", "toy24", "--agent", HASTY, *flags)["summary"]["mean"] < 0.9


async def test_nothing_is_found_in_the_reference_or_in_a_careful_agent(tmp_path):
    reference = Policy("reference", ChosenAgent(lambda env: env.reference(), {}))
    record = await rig(tmp_path, reference)
    assert (names(record), tiltyard.load_layers(tmp_path / "curriculum.yaml")) == ([], [])
    assert "No weakness was found." in (tmp_path / "account.md").read_text()
    careful = await rig(tmp_path / "careful", policy(skill=0.5, careful=True), weaknesses=0)
    assert not {"submits-unchecked", "never-retries"} & set(names(careful))


async def test_an_agent_whose_luck_can_be_fixed_has_the_same_with_layers_and_without(tmp_path):
    asked = []

    def for_draw(draw):
        asked.append(draw)
        return lambda _: Player()

    await rig(tmp_path, Policy("lucky", ChosenAgent(lambda _: 1 / 0, {}), for_draw), weaknesses=1)
    assert len(asked) > len(set(asked)) > 10


async def test_a_diagnosis_names_the_episodes_and_steps_that_show_it(tmp_path):
    record = await rig(tmp_path, policy(skill=0), weaknesses=0, probe_rollouts=0)
    assert names(record) == ["submits-unchecked", "skips:check", "misses:makes_24"]
    with Store(tmp_path) as store:
        for example in record.rounds[0].weaknesses[0].examples:
            episode = store.episode(example.episode)
            assert (episode.reward, episode.trajectory[example.step].move.action.name) == (
                0,
                "submit",
            )


async def test_a_head_start_that_does_the_work_is_dropped(tmp_path):
    record = await rig(tmp_path, policy(skill=0), weaknesses=1)
    reasons = [attempt.verdict.reason for attempt in record.rounds[0].attempts]
    assert "do the agent's work: doing nothing earns" in reasons[0]
    assert Setup.kind in str(record.rounds[0].attempts[0].design)
    assert record.active == []


async def test_a_layer_stays_while_it_teaches_and_is_retired_once_the_agent_has_learnt(tmp_path):
    await rig(tmp_path, policy(), policy(), weaknesses=1)
    record = await rig(
        tmp_path, policy("careful", careful=True), resume=True, rounds=3, weaknesses=0
    )
    assert [[r.retired for r in each.reviews] for each in record.rounds] == [
        [],
        [False],
        [True, True],
    ]
    assert record.rounds[2].reviews[0].reason == "The reward is above the band."
    assert tiltyard.load_layers(tmp_path / "curriculum.yaml") == []
    with Store(tmp_path) as store:
        played = {e.task.seed for e in store.episodes() if e.run.startswith("r3")}
    assert min(played) >= record.rounds[1].seeds_used


@pytest.mark.parametrize(
    ("allowance", "most_rollouts"),
    [({"rollouts": 50}, 50), ({"tokens": 8000}, 44), ({"money": 1}, 44)],
)
async def test_it_stops_at_its_allowance_and_goes_on_to_the_same_end(
    tmp_path, allowance, most_rollouts
):
    settings = {"weaknesses": 1, "agent_price": "100/350"}
    stopped = await rig(tmp_path / "a", policy(), allowance=allowance, **settings)
    assert f"The allowance of {next(iter(allowance))}" in stopped.stopped
    assert most_rollouts - 10 <= stopped.spent.rollouts <= most_rollouts
    assert "Stopped early" in (tmp_path / "a/account.md").read_text()
    resumed = await rig(tmp_path / "a", policy(), resume=True, **settings)
    assert resumed == await rig(tmp_path / "b", policy(), **settings)


def test_a_killed_rig_resumes_without_playing_anything_twice(tmp_path):
    command = "rig", "toy24", "--agent", HASTY, "--weaknesses", 1
    whole = tiltyard_json(*command, "--out", tmp_path / "whole")
    with started(*command, "--out", tmp_path / "cut") as process:
        while not ((record := RigFolder(tmp_path / "cut").read()) and record.rounds[0].weaknesses):
            time.sleep(0.01)
        assert process.poll() is None
    with Store(tmp_path / "cut") as store:
        before = {e.id: e.started_at for e in store.episodes() if e.grade}
    assert "holds a rig" in tiltyard_cli(*command, "--out", tmp_path / "cut", status=2).stderr
    resumed = tiltyard_json(*command, "--out", tmp_path / "cut", "--resume")
    assert resumed["rounds"] == whole["rounds"]
    with Store(tmp_path / "cut") as store:
        assert before.items() < {e.id: e.started_at for e in store.episodes()}.items()


async def test_concurrency_changes_no_verdict(tmp_path):
    one, many = [
        await rig(tmp_path / str(n), policy(), weaknesses=1, concurrency=n) for n in (1, 7)
    ]
    assert one.rounds == many.rounds


async def test_errors_are_no_zeros(tmp_path):
    class Brittle(Player):
        async def act(self, observation):
            assert not observation.is_error, "the agent's own bug"
            return await super().act(observation)

    record = await rig(
        tmp_path, Policy("brittle", ChosenAgent(lambda _: Brittle(), {})), weaknesses=0
    )
    assert "never-retries" not in names(record)
    assert "4 of 4 rollouts ended in error" in record.rounds[0].remarks[0]
    with pytest.raises(InfrastructureError, match="12 of 12 rollouts ended in error"):
        await rig(tmp_path / "broken", Policy("broken", ChosenAgent(lambda _: 1 / 0, {})))


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"seeds": "0-50", "held_out_seeds": "50-60"}, "seeds 50 are both"),
        ({"seeds": "0-50", "held_out_seeds": "1362"}, "seed 0 and the held-out seed 1362 are one"),
        ({"band": "0.8-0.2"}, "low end first"),
        ({"allowance": {"money": 5}}, "needs agent_price"),
        ({"agent_price": "0.4"}, "as in 0.4/1.6"),
        ({"bands": "0.1-0.2"}, "Did you mean 'band'"),
    ],
)
async def test_wrong_settings_are_refused_before_anything_is_written(tmp_path, settings, told):
    with pytest.raises(UsageError, match=told):
        await rig(tmp_path / "rig", policy(), **settings)
    assert not (tmp_path / "rig").exists()


async def test_a_rig_of_format_1_opens_and_goes_on(tmp_path):
    shutil.copy(Path(__file__).with_name("rigs") / "1.json", tmp_path / "rig.json")
    assert "kept" in as_markdown(RigFolder(tmp_path).read())
    with pytest.raises(UsageError, match="its seeds was '0-999', not '0-9'"):
        await rig(tmp_path, policy(), resume=True, seeds="0-9")
    record = await rig(tmp_path, policy(), resume=True, rounds=2, weaknesses=0)
    assert [review.id for review in record.rounds[1].reviews] == ["1.1"]
    (tmp_path / "rig.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(UsageError, match="has format 2"):
        RigFolder(tmp_path).read()


async def test_a_head_start_on_some_tasks_only_is_found_out_too(tmp_path):
    for first in (0, 100, 200):
        settings = {"band": "0.1-0.5", "seeds": f"{first}-999", "weaknesses": 1}
        record = await rig(tmp_path / str(first), policy(skill=0), **settings)
        assert (record.active, len(record.rounds[0].attempts) > 0) == ([], True)


async def test_a_resume_loses_no_layer_and_forgets_no_cost(tmp_path):
    whole = await rig(tmp_path / "whole", policy(), weaknesses=1)
    limit = {"allowance": {"rollouts": whole.spent.rollouts + 5}, "weaknesses": 2}
    stopped = await rig(tmp_path, policy(), **limit)
    assert (len(stopped.active), stopped.rounds[0].finished) == (1, False)
    with pytest.raises(UsageError, match="Round 1 is unfinished, and its band was"):
        await rig(tmp_path, policy(), resume=True, band="0.3-0.7", **limit)
    assert await rig(tmp_path, policy(), resume=True, **limit) == stopped

    broken = Policy("broken", ChosenAgent(lambda _: 1 / 0, {}))
    with pytest.raises(InfrastructureError):
        await rig(tmp_path / "broken", broken, allowance={"rollouts": 14})
    again = await rig(tmp_path / "broken", broken, allowance={"rollouts": 14}, resume=True)
    assert (again.spent.rollouts, again.spent.errors, bool(again.stopped)) == (14, 14, True)


async def test_tokens_with_no_price_do_not_count_as_free(tmp_path):
    with pytest.raises(UsageError, match="needs agent_price"):
        await rig(tmp_path, policy(), allowance={"money": 1}, designer_price="1/1")
