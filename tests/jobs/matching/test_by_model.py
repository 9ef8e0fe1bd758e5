import asyncio

import pytest

from tests.jobs.matching.labelled import Fact
from tiltyard.jobs.matching import by_model

FACTS = [
    Fact("fee", "It is 4471.", "the fee", ("How much is it?",)),
    Fact("date", "On the ninth.", "the date"),
]


async def test_each_fact_gets_one_fixed_question_and_the_message_stays_data() -> None:
    calls = []

    async def ask(question: str, text: str) -> bool:
        calls.append((question, text))
        return "the date" in question

    for message in ("Which day?", "Which evening?"):
        assert await by_model.match(message, FACTS, "Ada", ask) == [FACTS[1]]
    questions, messages = zip(*calls, strict=True)
    assert messages == ("Which day?",) * 2 + ("Which evening?",) * 2
    assert questions[:2] == questions[2:]
    assert "How much is it?" in questions[0]
    assert "4471" not in questions[0]
    assert await by_model.match(" \n", FACTS, "Ada", ask) == []


async def test_a_failed_question_is_raised_and_stops_the_others() -> None:
    stopped = asyncio.Event()

    async def ask(question: str, text: str) -> bool:
        if "the date" in question:
            raise OSError("no model")
        try:
            return await asyncio.Event().wait()
        finally:
            stopped.set()

    with pytest.raises(OSError, match="no model"):
        await by_model.match("Which day?", FACTS, "Ada", ask)
    await stopped.wait()
