import itertools
import json
import random
from collections.abc import Iterator

import pytest

from tests.models.stand_in import DIALECTS, stand_in
from tests.models.wire import PNG, Call, Say
from tiltyard.agents.conversation import MAX_IMAGES, Conversation
from tiltyard.agents.model import MAX_CONTEXT_TOKENS, ModelAgent
from tiltyard.core.errors import InfrastructureError
from tiltyard.core.interaction import Image, Observation, Text, ToolSpec
from tiltyard.models.chat import AssistantMessage, ToolCall, ToolResult

REQUEST = "Read the whole book."
READ = ToolSpec(name="read", description="Read.", parameters={"type": "object", "properties": {}})


def shown(text: str, *images: Image) -> Observation:
    return Observation(parts=(Text(text=text), *images), tools=(READ,))


def page(number: int, words: int = 200) -> str:
    return f"start{number} {'word ' * words}end{number}"


def reading(at_once: int = 1) -> Iterator[Say]:
    for number in itertools.count():
        yield Say(calls=[Call("read", {"page": number, "part": part}) for part in range(at_once)])


@pytest.mark.parametrize("provider", DIALECTS)
async def test_each_providers_overflow_error_is_survived(provider: str) -> None:
    async with stand_in(provider, reading(at_once=2), window=3000) as served:
        agent = ModelAgent(served.model, served.config)
        await agent.act(shown(REQUEST))
        moves = [await agent.act(shown(page(number))) for number in range(24)]
    assert served.overflows >= 2
    assert not any(move.waited_seconds for move in moves)
    assert all(REQUEST in seen.text for seen in served.seen)
    assert page(23) in list(served.seen[-1].results.values())[-1]


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
async def test_a_known_window_is_never_overrun(provider: str) -> None:
    async with stand_in(provider, reading(), window=4000, context_tokens=4000) as served:
        agent = ModelAgent(served.model, served.config)
        await agent.act(shown(REQUEST))
        for number in range(30):
            await agent.act(shown(page(number)))
            assert page(number) in list(served.seen[-1].results.values())[-1]
    assert served.overflows == 0
    assert max(seen.tokens for seen in served.seen) > 2800
    assert "turns were dropped" in served.seen[-1].text


async def test_dropped_turns_leave_an_outline_and_most_steps_keep_the_prefix() -> None:
    async with stand_in("openai", reading(), context_tokens=8000) as served:
        agent = ModelAgent(served.model, served.config)
        await agent.act(shown(REQUEST))
        for number in range(60):
            await agent.act(shown(page(number)))
    assert '"part": 0} -> start' in served.seen[-1].text
    sent = [request.body["messages"] for request in served.requests]
    assert 0 < sum(new[: len(old)] != old for old, new in itertools.pairwise(sent)) < 10


@pytest.mark.parametrize("context_tokens", [None, 4000])
async def test_one_huge_result_keeps_its_ends_and_the_turns_before_it(
    context_tokens: int | None,
) -> None:
    async with stand_in("openai", reading(), window=4000, context_tokens=context_tokens) as served:
        agent = ModelAgent(served.model, served.config)
        for text in (REQUEST, page(0, words=20), page(1, words=400_000)):
            await agent.act(shown(text))
    earlier, huge = served.seen[-1].results.values()
    assert earlier == page(0, words=20)
    assert huge.startswith("start1") and huge.endswith("end1") and "cut to save room" in huge
    assert len(huge) > 2000


async def test_one_huge_call_is_dropped_with_its_result() -> None:
    script = [Say(calls=[Call("read", {"text": "x" * 99_000})]), Say(calls=[Call("read")])]
    async with stand_in("openai", script, window=2000) as served:
        agent = ModelAgent(served.model, served.config)
        await agent.act(shown(REQUEST))
        await agent.act(shown("Written."))
    assert not served.seen[-1].results
    assert "-> Written." in served.seen[-1].text


@pytest.mark.parametrize("limit", [{"window": 500}, {"context_tokens": 500}])
async def test_a_request_that_cannot_fit_is_a_clear_error(limit: dict[str, int]) -> None:
    async with stand_in("openai", reading(), **limit) as served:
        with pytest.raises(InfrastructureError, match="request and its tools alone do not fit"):
            await ModelAgent(served.model, served.config).act(shown(page(0, words=1000)))
    assert len(served.requests) == 1


async def test_memory_stays_flat_over_a_long_episode() -> None:
    async with stand_in("openai", reading(), context_tokens=3000) as served:
        agent, sizes = ModelAgent(served.model, served.config), []
        for number in range(300):
            await agent.act(shown(page(number)))
            sizes.append(len(json.dumps(agent.save())))
    assert max(sizes[100:]) < 1.1 * max(sizes[:100])


async def test_memory_is_bounded_even_if_the_server_takes_anything() -> None:
    async with stand_in("openai", reading()) as served:
        agent = ModelAgent(served.model, served.config)
        await agent.act(shown(REQUEST))
        for number in range(3):
            await agent.act(shown(page(number, words=MAX_CONTEXT_TOKENS // 2)))
    assert len(json.dumps(agent.save())) < 4 * MAX_CONTEXT_TOKENS


async def test_old_images_make_way_for_new_ones() -> None:
    async with stand_in("openai", reading()) as served:
        agent = ModelAgent(served.model, served.config)
        await agent.act(shown(REQUEST, Image(data=PNG)))
        for number in range(2 * MAX_IMAGES):
            await agent.act(shown("A page.", Image(data=PNG + bytes([number]))))
            assert served.seen[-1].images[0] == PNG
            assert served.seen[-1].images[-1] == PNG + bytes([number])
    assert max(len(seen.images) for seen in served.seen) == 1 + MAX_IMAGES


@pytest.mark.parametrize("seed", range(5))
def test_shrinking_reaches_any_size_and_orphans_no_call(seed: int) -> None:
    draw = random.Random(seed)
    conversation = Conversation(request=(Text(text=REQUEST),))
    for number in range(200):
        text = "é" * draw.choice([1, 50, 5000])
        calls = tuple(ToolCall(id=f"{number}-{n}", name="read") for n in range(draw.randrange(4)))
        conversation.add_reply(AssistantMessage(text=text, calls=calls), was_cut=False)
        for _ in calls or [None]:
            images = [Image(data=PNG)] * draw.choice([0, 0, 1, 5])
            conversation.add_answer((Text(text="字" * draw.choice([1, 300, 30_000])), *images))
        conversation.shrink(size := draw.choice([0, 10, 100, 1000, 10_000, 100_000]))
        assert conversation.history_tokens <= size
        messages = conversation.messages
        asked = [c.id for m in messages if isinstance(m, AssistantMessage) for c in m.calls]
        assert asked == [m.call_id for m in messages if isinstance(m, ToolResult)]
