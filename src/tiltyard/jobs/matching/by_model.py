"""Match by asking a model one fixed yes/no question for each fact."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from tiltyard.jobs.matching.fact import Askable, F

Ask = Callable[[str, str], Awaitable[bool]]
"""Answers a yes/no question (first) about a text that it must treat as data (second)."""

_QUESTION = """\
The text is a message to {name}. Does it ask for this: {about}?
{examples}Answer yes if any part of it asks for that, in any words, as a question or as a request.
Answer no if it only mentions the subject, asks for a different detail of the same subject, asks \
the same about another person or thing, is a list of keywords, or asks in general for everything \
or for anything else worth knowing."""


async def match(message: str, facts: Sequence[F], name: str, ask: Ask) -> list[F]:
    """The facts that `message`, sent to `name`, asks for, in their given order."""
    if not message.strip():
        return []
    asking = [asyncio.ensure_future(ask(_question(fact, name), message)) for fact in facts]
    try:
        answers = await asyncio.gather(*asking)
    finally:
        for task in asking:  # one failure must not leave the other calls running
            task.cancel()
    return [fact for fact, asked in zip(facts, answers, strict=True) if asked]


def _question(fact: Askable, name: str) -> str:
    # The line is left out, so that the model never holds a fact that was not released.
    examples = " ".join(f'"{ask}"' for ask in fact.asks)
    return _QUESTION.format(
        name=name or "a person",
        about=fact.about.rstrip(".?"),
        examples=f"These would ask for it: {examples}\n" if examples else "",
    )
