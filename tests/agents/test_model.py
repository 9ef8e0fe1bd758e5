import asyncio
import json
import time

import pytest

from tests.models.stand_in import StandIn, stand_in
from tests.models.wire import OUTPUT_TOKENS, PNG, Call, Response, Say
from tiltyard.agents.model import ModelAgent
from tiltyard.core.agent import Move, Resumable, Stallable, Usage
from tiltyard.core.errors import InfrastructureError
from tiltyard.core.interaction import Action, Image, Observation, Text
from tiltyard.core.tools import Toolbox
from tiltyard.models.config import PROVIDERS

every_provider = pytest.mark.parametrize("provider", PROVIDERS)


def echo(text: str) -> str:
    """Say it back."""
    return text


def submit(note: str = "") -> None:
    """Finish."""


TOOLBOX = Toolbox([echo, submit])
SUBMIT = Say(calls=[Call("submit")])


def shown(*parts: str | Image, **fields: object) -> Observation:
    typed = tuple(Text(text=part) if isinstance(part, str) else part for part in parts)
    return Observation(**{"parts": typed, "tools": TOOLBOX.specs, **fields})


def agent_of(served: StandIn) -> ModelAgent:
    return ModelAgent(served.model, served.config)


async def play(served: StandIn) -> list[Move]:
    """Every step is taken by a new agent from the last one's memory, as after a restart."""
    moves: list[Move] = []
    observation, memory = shown("Begin."), agent_of(served).save()
    while not moves or moves[-1].action.name != "submit":
        agent = agent_of(served)
        assert isinstance(agent, Resumable)
        agent.load(json.loads(json.dumps(memory)))
        moves.append(Move.model_validate_json((await agent.act(observation)).model_dump_json()))
        observation, memory = await TOOLBOX.call(moves[-1].action), agent.save()
    return moves


@every_provider
async def test_parallel_calls_are_taken_in_order_and_answered_by_id(provider: str) -> None:
    calls = [Call("echo", {"text": f"word{n}"}, f"id{n}") for n in range(3)]
    async with stand_in(provider, [Say("Three at once.", calls), SUBMIT]) as served:
        moves = await play(served)
    assert [move.action.arguments for move in moves[:3]] == [call.arguments for call in calls]
    assert [move.text for move in moves] == ["Three at once.", "", "", ""]
    assert [move.usage.output_tokens for move in moves] == [OUTPUT_TOKENS, 0, 0, OUTPUT_TOKENS]
    assert all(f"word{n}" in served.seen[1].results[f"id{n}"] for n in range(3))


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
async def test_arguments_that_are_no_json_object_are_explained_to_the_model(provider: str) -> None:
    deep = '{"text": ' + "[" * 180 + "]" * 180 + "}"
    raws = ['{"text": "a', "[1]", "null", '{"text": "\\ud800"}', '{"text": NaN}', deep]
    raws += ['{"text": 1e999}', "[" * 5000]
    if provider == "anthropic":
        raws = raws[:1]  # It only ever sends the start of an object.
    calls = [Call("echo", raw, f"id{n}") for n, raw in enumerate(raws)]
    async with stand_in(provider, [Say(calls=calls), SUBMIT]) as served:
        moves = await play(served)
    assert [move.action.arguments for move in moves[:-1]] == raws
    assert all("wrong arguments for echo" in served.seen[1].results[call.id] for call in calls)


@every_provider
async def test_missing_and_repeated_ids_and_odd_names_are_survived(provider: str) -> None:
    first = [Call("echo", {"text": "one"}), Call("no such.tool", id="x"), Call("", id="x")]
    script = [Say(calls=first), Say(calls=[Call("echo", {"text": "two"}, "x")]), SUBMIT]
    async with stand_in(provider, script) as served:
        await play(served)
    results = list(served.seen[-1].results.values())
    expected = ["one", "unknown tool 'no such.tool'", "unknown tool ''", "two"]
    assert all(text in result for text, result in zip(expected, results, strict=True))


@every_provider
async def test_blank_text_and_broken_unicode_are_never_sent_back(provider: str) -> None:
    script = [Say(text, [Call("echo", {"text": " "})]) for text in ("\n\n", "a\ud800b")]
    async with stand_in(provider, [*script, SUBMIT]) as served:
        moves = await play(served)
    assert moves[1].text == "a?b"
    assert all("(no output)" in result for result in served.seen[-1].results.values())


@every_provider
@pytest.mark.parametrize("is_error", [False, True])
async def test_images_reach_the_model(provider: str, is_error: bool) -> None:
    images = [Image(data=PNG + bytes([0xFB, 0xFF, n])) for n in range(3)]
    async with stand_in(provider, [Say(calls=[Call("echo")] * 2), SUBMIT]) as served:
        before, after = agent_of(served), agent_of(served)
        await before.act(shown("Look.", images[0]))
        await before.act(shown("A page.", images[1], is_error=is_error))
        after.load(before.save())
        await after.act(shown(images[2]))
    assert served.seen[1].images == [image.data for image in images]


@every_provider
async def test_a_broken_image_of_the_agents_making_does_not_end_the_episode(provider: str) -> None:
    async with stand_in(provider, [Say(calls=[Call("echo")])] * 2 + [SUBMIT]) as served:
        agent = agent_of(served)
        await agent.act(shown("Draw."))
        await agent.act(shown(Image(data=PNG)))
        assert (await agent.act(shown(Image(data=b"junk")))).action.name == "submit"
    assert served.seen[-1].images == [PNG]
    assert "Could not process image" in list(served.seen[-1].results.values())[-1]


async def test_a_refused_image_in_the_request_is_an_error() -> None:
    async with stand_in("openai", [SUBMIT]) as served:
        with pytest.raises(InfrastructureError, match="Could not process image"):
            await agent_of(served).act(shown("Look.", Image(data=b"junk")))


async def test_the_tools_on_offer_follow_the_latest_observation() -> None:
    async with stand_in("openai", [Say(calls=[Call("echo")]), SUBMIT]) as served:
        agent = agent_of(served)
        await agent.act(shown("Begin."))
        await agent.act(shown("Only one is left.", tools=TOOLBOX.specs[1:]))
    assert [seen.tools for seen in served.seen] == [["echo", "submit"], ["submit"]]


async def test_a_new_shift_drops_the_conversation_and_its_queued_calls() -> None:
    script = [Say(calls=[Call("echo")] * 2), SUBMIT]
    async with stand_in("openai", script, system_prompt="") as served:
        agent = agent_of(served)
        await agent.act(shown("Monday."))
        assert (await agent.act(shown("Tuesday.", new_shift=True))).action.name == "submit"
    assert served.requests[1].body["messages"] == [{"role": "user", "content": "Tuesday."}]


@every_provider
async def test_a_model_that_only_talks_is_reminded_and_then_submits(provider: str) -> None:
    async with stand_in(provider, [Say("Well."), Say("It is 4."), Say()]) as served:
        [move] = await play(served)
    assert move.action == Action(name="submit", arguments={"note": "It is 4."})
    assert move.text == "Well.\n\nIt is 4."
    assert move.usage.tokens == sum(seen.tokens + OUTPUT_TOKENS for seen in served.seen)
    assert [seen.text.count("called no tool") for seen in served.seen] == [0, 1, 2]


async def test_reminders_count_only_in_a_row() -> None:
    script = [Say("a"), Say("b"), Say(calls=[Call("echo")])] * 2 + [SUBMIT]
    async with stand_in("openai", script) as served:
        assert [move.action.name for move in await play(served)] == ["echo", "echo", "submit"]


async def test_the_note_is_left_out_only_for_a_submit_that_takes_none() -> None:
    bare = TOOLBOX.specs[1].model_copy(update={"parameters": {"type": "object"}})
    async with stand_in("openai", [Say("Done.")] * 7) as served:
        offers = [(bare,), TOOLBOX.specs[:1], ()]
        moves = [await agent_of(served).act(shown("Go.", tools=tools)) for tools in offers]
    assert [move.action.arguments for move in moves] == [{}, {"note": "Done."}, {"note": "Done."}]


@every_provider
async def test_the_episode_goes_on_if_its_submit_is_turned_down(provider: str) -> None:
    async with stand_in(provider, [Say("Done.")] * 3 + [Say(calls=[Call("echo")])]) as served:
        agent = agent_of(served)
        await agent.act(shown("Begin."))
        assert (await agent.act(shown("Not yet.", is_error=True))).action.name == "echo"
    assert served.seen[-1].text.endswith("Not yet.")


@every_provider
async def test_cut_and_refused_replies_are_the_agents_own_doing(provider: str) -> None:
    script = [Say("So I", stop="cut"), Say(stop="refused"), Say(stop="cut")]
    async with stand_in(provider, script) as served:
        [move] = await play(served)
    assert (move.waited_seconds, move.usage.output_tokens) == (0, 3 * OUTPUT_TOKENS)
    assert "output limit" in served.seen[1].text
    assert "content filter" in served.seen[2].text


async def test_the_model_learns_that_its_call_was_cut() -> None:
    script = [Say(calls=[Call("echo", '{"text": "a', "x")], stop="cut"), SUBMIT]
    async with stand_in("openai", script) as served:
        await play(served)
    assert "output limit" in served.seen[1].results["x"]


async def test_time_lost_to_faults_is_reported_once_and_only_by_whoever_lost_it() -> None:
    slow = Response(429, {}, {"retry-after": "0.5"})
    async with stand_in("openai", [slow, *[Say(calls=[Call("echo")] * 2)] * 2]) as served:
        unlucky, lucky = agent_of(served), agent_of(served)
        waiting = asyncio.create_task(unlucky.act(shown("Begin.")))
        while "429" not in (unlucky.outage or ""):
            await asyncio.sleep(0.005)
        assert lucky.outage is None
        assert (await lucky.act(shown("Begin."))).waited_seconds == 0
        assert (await waiting).waited_seconds >= 0.5
        assert unlucky.outage is None
        queued = await unlucky.act(shown("Next."))
    assert (queued.waited_seconds, queued.usage) == (0, Usage())


@pytest.mark.parametrize("answered", [0, 1])
async def test_a_request_hangs_only_if_no_reply_came_or_it_takes_far_longer(
    answered: int, monkeypatch: pytest.MonkeyPatch
) -> None:
    async with stand_in("openai", [*[Say(calls=[Call("echo")])] * answered, "hang"]) as served:
        agent = agent_of(served)
        for _ in range(answered):
            await agent.act(shown("Begin."))
        acting = asyncio.create_task(agent.act(shown("Next.")))
        while len(served.seen) <= answered:
            await asyncio.sleep(0.005)
        acting.cancel()
        await asyncio.wait([acting])
    assert (agent.outage is None) == bool(answered)
    later = time.monotonic() + 3600
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: later)
        assert "gave no reply" in agent.outage


async def test_an_act_that_is_stopped_in_an_outage_names_it() -> None:
    async with stand_in("openai", [503, "hang"]) as served:
        agent = agent_of(served)
        acting = asyncio.create_task(agent.act(shown("Begin.")))
        while len(served.seen) < 2:
            await asyncio.sleep(0.005)
        acting.cancel()
        await asyncio.wait([acting])
    assert isinstance(agent, Stallable)
    assert "HTTP 503" in agent.outage
