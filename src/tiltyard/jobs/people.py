"""Simulated people, who answer what they are asked and nothing else."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Self

from pydantic import Field, NaiveDatetime, field_validator, model_validator

from tiltyard.core.value import Config
from tiltyard.jobs.clock import Hours
from tiltyard.jobs.matching.requests import split


class Fact(Config):
    """
    Attributes:
        line: What the person says. It need not be true.
        about: What it answers, as a phrase that does not give the answer.
        asks: A few questions that ask for it.
        cue: A regex. A question that it is found in gets the fact, if the matcher missed it.
        heard_from: Whom a second-hand belief comes from. The person says so.
        since: When the person comes to hold it. With `until`, one fact can replace another.
        attachments: Files that come with it, by name.
    """

    id: str = Field(min_length=1)
    line: str = Field(min_length=1)
    about: str = Field(min_length=1)
    asks: tuple[str, ...] = ()
    cue: str | None = None
    heard_from: str | None = None
    since: NaiveDatetime = datetime.min
    until: NaiveDatetime = datetime.max
    attachments: dict[str, bytes] = Field(default={}, repr=False)

    @field_validator("cue")
    @classmethod
    def _cue_is_a_regex(cls, cue: str | None) -> str | None:
        try:
            re.compile(cue or "")
        except re.error as error:
            raise ValueError(f"{cue!r} is not a regular expression: {error}") from None
        return cue

    @property
    def spoken(self) -> str:
        return (
            f"{self.line} (I have that from {self.heard_from}.)" if self.heard_from else self.line
        )


class Person(Config):
    """
    Attributes:
        reply_minutes: How long a reply takes, if that falls within their hours.
        away: Stretches, from and to, in which they do not answer.
        patience: How many messages a day they answer. The next gets `weary`, and the rest nothing.
        at_once: How many of a message's questions they take. They say so if there were more.
        shrug: Their reply to a message that asks for nothing that they know.
        thanks: Their reply to a message that asks for nothing at all.
        listed: Whether the agent is told of them. Anybody can be written to by name.
    """

    name: str = Field(min_length=1)
    role: str
    facts: tuple[Fact, ...] = ()
    reply_minutes: float = Field(default=10, ge=0)
    hours: Hours = Hours()
    away: tuple[tuple[NaiveDatetime, NaiveDatetime], ...] = ()
    patience: int = Field(default=8, ge=0)
    at_once: int | None = Field(default=None, ge=1)
    shrug: str = "I can't help with that as you put it. Is there something specific you need?"
    thanks: str = "Thanks, noted."
    weary: str = "That is a lot of messages. I can't take any more today."
    listed: bool = True

    @model_validator(mode="after")
    def _facts_are_distinct(self) -> Self:
        for id, count in Counter(fact.id for fact in self.facts).items():
            if count > 1:
                raise ValueError(f"{self.name} has {count} facts with the id {id!r}")
        return self

    async def facts_asked(self, message: str) -> list[Fact]:
        """The facts that `message` would release, by the offline matcher."""
        from tiltyard.jobs.matching import offline

        matched = await offline.match(message, self.facts, self.name)
        return matched + _cued(message, self.facts, matched)

    def replies_at(self, asked: datetime) -> datetime:
        moment = self.hours.next_open(asked + timedelta(minutes=self.reply_minutes))
        for start, end in sorted(self.away):
            if start <= moment < end:
                moment = self.hours.next_open(end)
        return moment


def questions_in(message: str) -> list[str]:
    """What a message asks. Statements, keyword lists and "tell me everything" ask nothing."""
    return [request.text for request in split(message) if not request.part]


def _cued(message: str, facts: Sequence[Fact], matched: Sequence[Fact]) -> list[Fact]:
    """No more cues count than there are questions, so that a list of keywords gets nothing."""
    asked = len(questions_in(message)) or "?" in message  # A long one can defeat the grammar.
    places = {
        fact.id: found.start()
        for fact in facts
        if fact.cue and (found := re.search(fact.cue, message, re.IGNORECASE))
    }
    room = max(asked - sum(fact.id in places for fact in matched), 0)
    missed = (fact for fact in facts if fact.id in places and fact not in matched)
    return sorted(missed, key=lambda fact: places[fact.id])[:room]


def words_in(name: str) -> set[str]:
    return {word.strip(".,()") for word in name.casefold().split()}
