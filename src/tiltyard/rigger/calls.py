"""An episode as the calls that the agent made."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tiltyard.core.interaction import Action, Observation, Text
from tiltyard.core.trace import Trace
from tiltyard.jobs.evidence import words_of
from tiltyard.jobs.messages import Message
from tiltyard.runs.episode import Episode, Step

_FROM_SHELL = re.compile(r"(?<![\w-])tool (\w+)")
_WORD = re.compile(r"[\w.:/-]+")


class Call(NamedTuple):
    step: int
    action: Action
    observation: Observation
    trace: tuple[Trace, ...]

    @property
    def words(self) -> str:
        return words_of(self.action.arguments)

    @property
    def tools(self) -> list[str]:
        """Its own, or the job's tools that its command calls."""
        called = _FROM_SHELL.findall(self.words) if self.action.name == "bash" else []
        return called or [self.action.name]

    @property
    def messages(self) -> list[Message]:
        texts = (part.text for part in self.observation.parts if isinstance(part, Text))
        pieces = (piece for text in texts for piece in re.split(r"\n+(?=Message M-)", text))
        return [message for piece in pieces if (message := Message.read(piece))]


def calls_of(episode: Episode) -> list[Call]:
    steps = episode.trajectory
    return [Call(s.number, s.move.action, s.observation, s.trace) for s in steps if s.move]


def traces_of(episode: Episode) -> list[tuple[int, Trace]]:
    return [(step.number, trace) for step in episode.trajectory for trace in step.trace]


def added_in(step: Step) -> Iterator[str]:
    """The lines that the agent got from a layer and not from the environment."""
    if any(trace.kind in ("changed", "blocked", "substituted") for trace in step.trace):
        inner = next((trace.observation for trace in step.trace if trace.observation), None)
        known = set(inner.text.splitlines() if inner else ())
        shown = step.observation.text.splitlines()
        yield from (line.removeprefix("Error: ") for line in shown if line not in known)
        if inner:
            yield from (t.description for t in step.observation.tools if t not in inner.tools)


def figures_in(text: str) -> set[str]:
    """Numbers, and identifiers with a digit.

    >>> sorted(figures_in("Pay 12.50 on INV-7, by 09:30."))
    ['09:30', '12.50', 'INV-7']
    """
    words = set(_WORD.findall(text))
    return {word.strip(".:/-") for word in words if any(map(str.isdigit, word))}
