import asyncio
import itertools
import time

import pytest

from tests.models.stand_in import stand_in
from tests.models.wire import Say
from tiltyard.agents.choice import open_agent
from tiltyard.agents.outage import OutageWatch
from tiltyard.core.interaction import Text
from tiltyard.lookup import make
from tiltyard.models.chat import UserMessage
from tiltyard.models.config import ModelConfig
from tiltyard.models.providers import open_model

HELLO = [UserMessage(parts=(Text(text="Hello"),))]
GAP = 0.2
LIMIT = 60 / GAP


@pytest.fixture
def sent(monkeypatch):
    """When each request left."""
    from tiltyard.models.openai_chat import OpenAIEndpoint

    times, usual = [], OpenAIEndpoint.request

    def request(*arguments):
        times.append(time.monotonic())
        return usual(*arguments)

    monkeypatch.setattr(OpenAIEndpoint, "request", request)
    return times


def least_gap(times):
    return min(later - earlier for earlier, later in itertools.pairwise(times))


async def test_every_role_and_every_retry_shares_the_lowest_limit(sent):
    async with stand_in(
        "openai", [500, 429, *[Say("Hi")] * 4], requests_per_minute=LIMIT
    ) as served:
        limits = ({"requests_per_minute": limit} for limit in (None, 100 * LIMIT))
        others = [open_model(served.config.model_copy(update=limit)) for limit in limits]
        await asyncio.gather(*(model.chat(HELLO) for model in [served.model, *others, *others[:1]]))
    assert len(sent) == 6 and least_gap(sent) > 0.9 * GAP


async def test_turns_that_fall_due_in_a_stall_do_not_come_at_once(sent):
    async with stand_in("openai", [Say("Hi")] * 3, requests_per_minute=LIMIT) as served:
        asking = asyncio.gather(*(served.model.chat(HELLO) for _ in range(3)))
        await asyncio.sleep(0)
        time.sleep(3 * GAP)
        await asking
    assert least_gap(sent) > 0.9 * GAP


async def test_a_wait_is_told_once_and_another_server_has_no_part_in_it():
    delays, elsewhere = [], []
    script, limit = [Say("Hi"), 500, Say("Hi")], {"requests_per_minute": LIMIT}
    async with (
        stand_in("openai", script, **limit) as served,
        stand_in("openai", [Say("Hi")] * 2) as other,
    ):
        began = time.monotonic()
        await asyncio.gather(
            served.model.chat(HELLO),
            served.model.chat(HELLO, on_delay=delays.append),
            *(other.model.chat(HELLO, on_delay=elsewhere.append) for _ in range(2)),
        )
    assert "is held to 300 requests a minute" in delays[0].cause and not elsewhere
    assert 0 < sum(delay.seconds for delay in delays) <= time.monotonic() - began


async def test_the_limit_is_no_part_of_a_runs_settings():
    settings = {"base_url": "http://127.0.0.1:1/v1", "requests_per_minute": 6}
    async with open_agent("paced", make("toy24"), settings) as agent:
        assert agent.settings == {"name": "paced", "base_url": settings["base_url"]}
    with pytest.raises(ValueError, match="greater than 0"):
        ModelConfig(name="openai/m", requests_per_minute=0)


async def test_a_wait_is_an_outage_while_it_lasts_and_the_reply_after_it_is_not():
    watch, outages = OutageWatch("paced"), []

    def delayed(delay):
        watch.delayed(delay)
        outages.append(watch.outage)

    async with stand_in("openai", [Say("Hi"), "hang"], requests_per_minute=LIMIT) as served:
        watch.asking()
        watch.answered()
        watch.asking()
        asking = asyncio.gather(*(served.model.chat(HELLO, on_delay=delayed) for _ in range(2)))
        while len(served.requests) < 2:
            await asyncio.sleep(0.01)
        outages.append(watch.outage)
        asking.cancel()
        await asyncio.gather(asking, return_exceptions=True)
    assert "is held to 300 requests a minute" in outages[0] and outages[1:] == [None]
