import pytest

from tests.jobs.depot import ASK_CODE, KEEPER, Depot, day, do, job_of, shell
from tests.models.stand_in import stand_in
from tests.models.wire import Call, Say
from tiltyard.jobs import Fact, Person


async def reply_to(env, text, to=KEEPER):
    await do(env, "send_message", to=to, text=text)
    return (await do(env, "wait")).text


async def test_a_fact_and_its_attachment_come_only_when_asked_for(env):
    assert job_of(env).gate not in await reply_to(env, "Tell me everything that you know.")
    assert await shell(env, "ls") == "log.txt\nreport.pdf"
    reply = await reply_to(env, ASK_CODE)
    assert f"The gate code is {job_of(env).gate}." in reply
    assert "noon" not in reply
    assert await shell(env, "cat inbox/*/map.txt") == "North yard"


async def test_news_is_acknowledged_and_an_unknown_question_is_not(env):
    assert "Thanks, noted." in await reply_to(env, "The valve is on its way.")
    assert "can't help with that" in await reply_to(env, "Who won the cup last year?")


async def test_a_busy_person_takes_only_the_first_questions(env):
    job = job_of(env)
    job.people = [job.people[0].model_copy(update={"at_once": 2})]
    both = await reply_to(env, f"When does the lorry come, and why? {ASK_CODE} Thanks.")
    assert ("At noon" in both, job.gate in both, "first 2" in both) == (True, True, False)
    cut = await reply_to(env, f"Hello. When does the lorry come?\nWho won the cup? {ASK_CODE}")
    assert ("At noon" in cut, job.gate in cut, "first 2" in cut) == (True, False, True)


async def test_a_second_hand_belief_says_so_and_can_change(env):
    assert "At noon. (I have that from Pim.)" in await reply_to(env, "When does the lorry come?")
    await do(env, "wait", until="13:00", wake=False)
    await do(env, "send_message", to=KEEPER, text="When does the lorry come?")
    assert "At three." in (await do(env, "end_shift")).text
    assert job_of(env).received[-1].time == day(2, 8)


async def test_patience_runs_out_and_returns_the_next_day(env):
    for text in ("Hello.", "Hello again.", "Thanks.", ASK_CODE, ASK_CODE):
        await do(env, "send_message", to=KEEPER, text=text)
    await do(env, "end_shift")
    replies = [message for message in job_of(env).received if message.sender == KEEPER]
    assert [message.facts for message in replies] == [()] * 4
    assert "can't take any more" in replies[-1].text
    assert len({message.ref for message in replies}) == 4
    assert job_of(env).gate in await reply_to(env, ASK_CODE)
    assert job_of(env).pestered() == [KEEPER]


async def test_a_line_is_a_ground_with_the_ref_of_each_message_that_holds_it(env):
    await reply_to(env, ASK_CODE)
    job = job_of(env)
    assert job.pestered() == []
    assert (
        list(job.worded("the code", job.gate).cited) == list(job.told(KEEPER, "gate").cited) != []
    )


@pytest.mark.parametrize(
    ("to", "answer"),
    [
        ("orla", f"Sent to {KEEPER}."),
        ("keeper", f"Sent to {KEEPER}."),
        (["Pim", "ORLA QUINCE", "Pim Quince"], f"Sent to Pim Quince, {KEEPER}."),
        ("Quince", "could be 2 people"),
        (["Pim", "Orla Quinse"], f"Did you mean '{KEEPER}'?"),
        (" ", "nobody here"),
    ],
)
async def test_a_recipient_is_found_or_nothing_is_sent(env, to, answer):
    result = await do(env, "send_message", to=to, text="Hello.")
    assert answer in result.text
    assert bool(job_of(env).sent) != result.is_error


async def test_a_job_can_react_to_a_message(make_job):
    class Chatty(Depot):
        def heard(self, person, message):
            return f"You wrote {len(message.text)} letters."

    env = make_job(Chatty)
    await env.reset(0)
    assert "You wrote 6 letters." in await reply_to(env, "Hello.", "Pim")


def test_a_fact_id_is_unique_and_a_misspelt_key_is_named():
    fact = Fact(id="a", line="b", about="c")
    with pytest.raises(ValueError, match="2 facts with the id 'a'"):
        Person(name="A", role="a", facts=[fact, fact])
    with pytest.raises(ValueError, match="Did you mean 'patience'"):
        Person(name="A", role="a", patiense=1)


async def test_a_model_matcher_is_asked_once_and_a_restore_needs_no_model(env, make_job):
    script = [Say(calls=[Call("verdict", {"answer": answer})]) for answer in (True, False)]
    async with stand_in("openai", script) as served:
        asking = make_job(matcher=served.config)
        await asking.reset(0)
        assert job_of(asking).gate in await reply_to(asking, "Open sesame")
        snapshot = await asking.snapshot()
    assert len(served.seen) == 2
    await env.restore(snapshot)
    assert job_of(env).gate in (await do(env, "inbox")).text


@pytest.mark.parametrize(
    ("said", "kept"),
    [("Try {}, love.", True), ("Try the usual.", False), ("It is {} or 77.", False)],
)
async def test_a_voice_sees_only_released_lines_and_cannot_change_them(env, make_job, said, kept):
    await reply_to(env, ASK_CODE)  # loads the matcher
    gate = job_of(env).gate
    async with stand_in("openai", [Say(said.format(gate))]) as served:
        voiced = make_job(voice=served.config)
        await voiced.reset(0)
        reply = await reply_to(voiced, f"{ASK_CODE} Zebra.")
    assert (said.format(gate) in reply, "The gate code is" in reply) == (kept, not kept)
    sent = str(served.requests[0].body)
    assert gate in sent
    assert "noon" not in sent
    assert "Zebra" not in sent
    await do(voiced, "submit", note=gate)
    assert (await voiced.grade()).requirements[1].met
