import asyncio
import itertools

import pytest

import tiltyard
from tests.layers.playing import (
    CHECK,
    SUBMIT,
    begun,
    by_reference,
    traced,
    write,
    written,
)
from tests.processes import GUESS, WORDCOUNT
from tests.runs.playing import RIGHT, Script, bash, play
from tiltyard import Budget, Grade, Link, Requirement, Setup, Snapshot, UsageError
from tiltyard.catalog.toy24.puzzles import numbers_of, solve
from tiltyard.layers import Choice, Flaky, Hint, LimitSteps, Mix, RequireBefore, Truncate
from tiltyard.runs.restarts import restart_at


def solution(seed):
    return write(solve(numbers_of(seed)))


async def test_replayed_actions_are_marked_and_the_grade_says_what_they_earned():
    env = tiltyard.make("toy24", layers=[Setup(actions=[solution(0), CHECK])])
    episode = await tiltyard.rollout(env, Script())
    assert [trace.action for trace in traced(episode, "replayed")] == [solution(0), CHECK]
    assert "Right: it makes 24." in episode.trajectory[0].observation.text
    assert (episode.steps, episode.reward, episode.grade.at_start) == (1, 1, 1)


async def test_a_setup_need_not_be_shown():
    async with begun("toy24", Setup(actions=[write("1 + 1")], show=False)) as (env, first):
        assert "1 + 1" not in first.text
        assert "it uses 1, 1" in (await env.step(CHECK)).text
        assert (await env.grade()).at_start == 0


async def test_the_reference_goes_on_from_its_own_first_steps():
    env = tiltyard.make("toy24", layers=[Setup(reference_steps=1)])
    await env.reset(0)
    assert await env.reference().act(tiltyard.Observation()) == CHECK
    episode = await by_reference("toy24", Setup(reference_steps=99))
    assert (len(traced(episode, "replayed")), episode.grade.at_start) == (2, 1)


@pytest.mark.parametrize(
    ("setup", "told"),
    [
        (Setup(actions=[SUBMIT]), "ends the episode"),
        (Setup(actions=[{"name": "chek"}]), "Did you mean 'check'"),
        (Setup(actions=[CHECK], seed=3), "for seed 3, not for seed 0"),
    ],
)
async def test_a_setup_that_cannot_be_meant_is_refused(setup, told):
    with pytest.raises(UsageError, match=told):
        await tiltyard.make("toy24", layers=[setup]).reset(0)


@pytest.mark.parametrize("order", [1, -1])
async def test_a_setup_starts_from_a_snapshot_within_or_around_a_rule(order):
    async with begun(WORDCOUNT) as (env, _):
        await env.step(bash(RIGHT))
        layers = [Setup(snapshot=await env.snapshot()), Hint(text="Look.")][::order]
    episode = await tiltyard.rollout(tiltyard.make(WORDCOUNT, layers=layers), Script())
    assert "Hint: Look." in episode.trajectory[0].observation.text
    assert (episode.reward, episode.grade.at_start) == (1, 1)


@pytest.mark.parametrize("checkpoint_seconds", [None, 1e-6])
async def test_an_episode_starts_again_just_before_a_stored_mistake(tmp_path, checkpoint_seconds):
    moves = bash(RIGHT), bash("echo fine"), bash("rm count.sh")
    (stored,) = await play(WORDCOUNT, Script(*moves), tmp_path, None, checkpoint_seconds)
    layers = restart_at(tmp_path, stored.id, -2)
    assert (layers[0].snapshot is None) == (checkpoint_seconds is None)
    again = await tiltyard.rollout(tiltyard.make(WORDCOUNT, layers=layers), Script())
    assert (stored.reward, again.reward, again.grade.at_start) == (0, 1, 1)
    with pytest.raises(UsageError, match="has 4 steps"):
        restart_at(tmp_path, stored.id, 4)


async def test_a_linked_task_follows_and_each_is_graded_by_its_own_grader():
    env = tiltyard.make(WORDCOUNT, layers=[Link(environment="toy24", weight=3)])
    episode = await tiltyard.rollout(env, Script(SUBMIT, solution(1)))
    second = episode.trajectory[1].observation
    assert "Make 24" in second.text
    assert (second.done, second.offers("check"), second.offers("bash")) == (False, True, False)
    assert episode.reward == 0.75
    assert [r.id for r in episode.grade.requirements] == ["basics", "toy24:makes_24"]
    assert [part["reward"] for part in episode.grade.details.values()] == [0, 1]


async def test_an_interruption_returns_to_the_first_task_with_its_tools():
    link = Link(environment=WORDCOUNT, interrupt_after=1)
    moves = solution(0), bash(RIGHT), SUBMIT, CHECK
    episode = await tiltyard.rollout(tiltyard.make("toy24", layers=[link]), Script(*moves))
    offered = [step.observation.offers("bash") for step in episode.trajectory]
    assert offered == [False, True, True, False, False, False]
    assert episode.trajectory[4].observation.text == "Right: it makes 24."
    assert episode.reward == 1


async def test_a_task_that_was_never_reached_earns_nothing():
    env = tiltyard.make("toy24", layers=[Link(environment=GUESS)])
    episode = await tiltyard.rollout(env, Script(solution(0)), budget=Budget(steps=1))
    assert (episode.reward, env.spec.reference) == (0.5, "none")


async def test_a_task_that_a_layer_ended_cannot_be_finished_from_the_background():
    async def later():
        await asyncio.sleep(1.2)
        return CHECK

    env = tiltyard.make(WORDCOUNT, layers=[LimitSteps(steps=1), Link(environment="toy24")])
    episode = await tiltyard.rollout(env, Script(bash(f"(sleep 1; {RIGHT}) & jobs"), later))
    assert "Running" in episode.trajectory[1].observation.text
    assert episode.reward == 0


def test_a_cap_bounds_only_its_own_task():
    capped = Grade.of([Requirement(id="a", earned=1), Requirement(id="b", earned=0, cap=0.2)])
    both = capped.linked(Grade.of([Requirement(id="a", earned=1)]), "other", 1)
    assert both.reward == both.requirements[1].cap == 0.6


STACK = [
    Setup(actions=[CHECK]),
    Flaky(chance=0.4),
    Link(environment="toy24", interrupt_after=2, seed_offset=1, layers=[Truncate(characters=9)]),
    Mix(choices=[Choice(layers=[RequireBefore(first="check")]), Choice()]),
]


async def test_a_stack_in_any_order_is_restored_at_any_step():
    moves = [write("1"), SUBMIT, CHECK, write("2"), SUBMIT, CHECK, CHECK, SUBMIT, CHECK]
    for seed, stack in enumerate(itertools.permutations(STACK)):
        async with begun("toy24", *stack, seed=seed) as (env, last):
            fork = tiltyard.make("toy24", layers=stack)
            for move in moves:
                if last.done:
                    break
                saved = (await env.snapshot()).model_dump_json()
                await fork.restore(Snapshot.model_validate_json(saved))
                last = await env.step(move)
                assert last == await fork.step(move)
            assert await env.grade() == await fork.grade()


async def test_both_workspaces_of_a_link_are_in_its_snapshot():
    link = Link(environment=WORDCOUNT, interrupt_after=1)
    async with begun(WORDCOUNT, link) as (env, _), begun(WORDCOUNT, link) as (fork, _):
        await env.step(bash("echo first > mark"))
        await env.step(bash("echo second > mark"))
        assert (await fork.restore(await env.snapshot())).text.count("Write `count.sh`") == 2
        assert (await fork.step(bash("cat mark"))).text == "second"
        await fork.step(SUBMIT)
        assert (await fork.step(bash("cat mark"))).text == "first"


async def test_a_snapshot_of_another_stack_is_refused():
    async with begun("toy24", Flaky(chance=0.4)) as (env, _):
        snapshot = await env.snapshot()
    with pytest.raises(UsageError, match="under a flaky layer that this stack lacks"):
        await tiltyard.make("toy24", layers=[Flaky(chance=0.5)]).restore(snapshot)


async def test_an_ending_by_a_rule_is_restored():
    rule = written(
        "def modify_transition(s, a, o, state): return tiltyard.Observation(ending='terminal')"
    )
    async with begun("toy24", rule) as (env, _), begun("toy24", rule) as (fork, _):
        await env.step(CHECK)
        assert (await fork.restore(await env.snapshot())).ending == "terminal"
        with pytest.raises(UsageError, match="has ended"):
            await fork.step(CHECK)


async def test_a_mix_gives_each_seed_one_stack_by_weight():
    env = tiltyard.make(
        "toy24", layers=[Mix(choices=[Choice(layers=[Hint(text="x")], weight=3), {}])]
    )
    hinted = ["Hint" in (await env.reset(seed)).text for seed in [*range(200)] * 2]
    assert hinted[:200] == hinted[200:]
    assert 130 < sum(hinted[:200]) < 170


async def test_a_snapshot_of_one_task_is_not_played_as_every_task():
    async with begun("toy24", seed=5) as (env, _):
        setup = Setup(snapshot=await env.snapshot())
    with pytest.raises(UsageError, match="that task's seed"):
        tiltyard.make("toy24", layers=[setup])
