import re

import pytest

import tiltyard
from tests.jobs.depot import ASK_CODE, KEEPER, Depot, day, do, earned, job_of, shell
from tests.layers.playing import REFUND, begun, by_reference, written
from tiltyard import Action, Setup, UsageError
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.layers import (
    AbsentPerson,
    ExtraAttachment,
    Flaky,
    Forget,
    Hint,
    LimitSteps,
    RestrictTools,
    Rumour,
    SlowPerson,
    TighterDeadline,
    Truncate,
)


def depot(*layers):
    return begun(JobEnvironment(Depot), *layers)


async def reply_time(env):
    await do(env, "send_message", to=KEEPER, text=ASK_CODE)
    await do(env, "wait", wake=False)
    return next(m.time for m in job_of(env.frozen).received if m.sender == KEEPER)


async def test_a_slow_person_replies_later():
    async with depot(SlowPerson(person="keeper", minutes=90)) as (env, _):
        assert await reply_time(env) == day(1, 10, 40)
    async with depot(SlowPerson(person="Pim", minutes=90)) as (env, _):
        assert await reply_time(env) == day(1, 9, 10)


async def test_an_absent_person_is_announced_and_replies_on_return():
    async with depot(AbsentPerson(person="Orla", hours=2)) as (env, _):
        assert await reply_time(env) == day(1, 11)
        assert f"{KEEPER} is away until Mon 2027-03-01 11:00" in (await do(env, "inbox")).text


async def test_a_tighter_deadline_ends_the_shift_early_for_the_shell_too():
    async with depot(TighterDeadline(share=0.25)) as (env, first):
        assert "This shift ends at 11:00" in first.text
        await do(env, "wait", wake=False)
        assert "The shift is over" in await shell(env, "tool order size=50")
        assert job_of(env.frozen).shifts[0].end == day(1, 17)


async def test_a_condition_is_restored_and_can_begin_in_the_middle():
    async with depot() as (plain, _):
        await do(plain, "send_message", to=KEEPER, text=ASK_CODE)
        await do(plain, "wait", minutes=150, wake=False)
        layers = (
            Setup(snapshot=await plain.snapshot(), seed=0),
            TighterDeadline(share=0.5),
            SlowPerson(),
        )
    async with depot(*layers) as (env, first), depot(*layers) as (fork, _):
        assert "11:32. This shift ends at 13:00" in first.text
        await do(env, "order", size=50)
        await fork.restore(await env.snapshot())
        assert "09:10:\nThe gate code" in (await do(fork, "inbox")).text
        assert await do(fork, "wait") == await do(env, "wait")


async def test_a_job_layer_is_refused_elsewhere_and_for_nobody():
    with pytest.raises(UsageError, match="needs a job"):
        tiltyard.make("toy24", layers=[SlowPerson()])
    with pytest.raises(UsageError, match="Did you mean 'keeper'"):
        await tiltyard.make(JobEnvironment(Depot), layers=[SlowPerson(person="keper")]).reset(0)


async def test_a_cover_note_comes_first_in_messages_and_e_mails():
    async with depot(ExtraAttachment()) as (env, _):
        await do(env, "send_message", to=KEEPER, text=ASK_CODE)
        paths = re.findall(r"Attached: (\S+)", (await do(env, "wait")).text)
        assert [path.rpartition("/")[2] for path in paths] == ["cover-note.txt", "map.txt"]
        assert "addressee" in await shell(env, f"cat {paths[0]}")
    async with begun(REFUND, ExtraAttachment()) as (env, _):
        listed = re.findall(r"--- attachment: (\S+)", await shell(env, "readdoc claim.eml"))
        assert listed == ["cover-note.txt", "receipt.pdf"]


async def test_a_rule_holds_for_a_call_from_the_shell():
    rule = written(
        """
        def filter_action(self, action, state):
            if state.from_shell and action.name == "upload":
                return tiltyard.Action(name="inbox")
        """
    )
    async with depot(RestrictTools(deny="order"), rule, Hint(text="x")) as (env, _):
        assert "order is not on offer" in await shell(env, "tool order size=50")
        assert "No messages" in await shell(env, "tool upload path=log.txt")
        assert job_of(env.frozen).orders == []
        kinds = [(t.kind, t.action.name) for t in env.take_trace() if t.action]
        assert kinds == [("blocked", "order"), ("substituted", "inbox")]


@pytest.mark.parametrize(("reads_on", "credit"), [(False, 0.25), (True, 1)])
async def test_only_what_reached_the_agent_is_evidence(reads_on, credit):
    async with depot(Truncate(characters=40), Hint(text="x")) as (env, _):
        await shell(env, "printf '%50s'; grep size log.txt")
        if reads_on:
            await do(env, "read_more")
            await do(env, "read_more")
        await do(env, "order", size=job_of(env.frozen).size)
        assert (await earned(env))["size"] == credit


@pytest.mark.parametrize(("show", "credit"), [(False, 0.25), (True, 1)])
async def test_what_a_setup_read_counts_only_if_it_is_shown(show, credit):
    read = Action(name="bash", arguments={"command": "grep size log.txt"})
    async with depot(Setup(actions=[read], show=show), Hint(text="x")) as (env, _):
        await do(env, "order", size=job_of(env.frozen).size)
        assert (await earned(env))["size"] == credit


async def test_the_reference_still_does_a_job_under_many_layers():
    layers = SlowPerson(), ExtraAttachment(), Rumour(chance=1), Truncate(characters=150), Flaky()
    episode = await by_reference(
        REFUND, *layers, TighterDeadline(), Forget(every=5), LimitSteps(steps=99)
    )
    assert "from A colleague" in "".join(step.observation.text for step in episode.trajectory)
    assert episode.reward == 1
