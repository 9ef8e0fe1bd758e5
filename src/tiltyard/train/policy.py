"""Agents that keep their conversation as tokens."""

import copy
import itertools
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Self

from tiltyard.agents.model import REMINDERS, submit_with
from tiltyard.core.agent import Move, Usage
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Observation, ToolSpec
from tiltyard.interop.dialogue import CUT, NO_CALL, without_images
from tiltyard.runs.episode import Step
from tiltyard.train.dialect import Dialect

# From the tokens so far, and the most that may be added, to a reply.
Sample = Callable[[Sequence[int], int], Awaitable[list[int]]]


@dataclass
class Tokens:
    """One shift's sequence. `mask` is 1 where the model chose the token."""

    ids: list[int] = field(default_factory=list)
    mask: list[int] = field(default_factory=list)

    def extend(self, ids: Sequence[int], chosen: bool) -> None:
        self.ids += ids
        self.mask += [int(chosen)] * len(ids)


class Transcript:
    """`shifts` end with the model's last token. What it has not yet answered is kept apart."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.shifts: list[Tokens] = []
        self.tools: tuple[ToolSpec, ...] = ()
        self._opening: str | None = None
        self._results: list[str] = []
        self._notes: list[str] = []

    def observe(self, observation: Observation) -> bool:
        """Whether it begins a new sequence."""
        text = without_images(observation).text or "(no output)"
        if is_new := observation.new_shift or not self.shifts:
            self._opening, self._results, self._notes = text, [], []
        else:
            self._results.append(text)
            if observation.tools != self.tools:
                self.tell(self.dialect.describe(observation.tools))
        self.tools = observation.tools
        return is_new

    def tell(self, note: str) -> None:
        self._notes.append(note)

    @property
    def is_opening(self) -> bool:
        return self._opening is not None

    def prompt(self) -> list[int]:
        if self._opening is not None:
            return self.dialect.opening(self._opening, self.tools)
        ids = self.shifts[-1].ids
        return ids + self.dialect.following(ids[-1], self._results, "\n".join(self._notes))

    def add(self, prompt: Sequence[int], reply: Sequence[int]) -> None:
        if self.is_opening:
            self.shifts.append(Tokens())
        shift = self.shifts[-1]
        shift.extend(prompt[len(shift.ids) :], chosen=False)
        shift.extend(reply, chosen=True)
        self._opening, self._results, self._notes = None, [], []

    def inherited(self) -> Self:
        """A copy to go on from, in which nothing is to be learnt yet."""
        twin = copy.copy(self)
        twin.shifts = [Tokens(list(last.ids), [0] * len(last.ids)) for last in self.shifts[-1:]]
        twin._results, twin._notes = list(self._results), list(self._notes)
        return twin


class TokenAgent:
    """A model that calls no tool is reminded twice. Its third such reply is its note."""

    def __init__(
        self, dialect: Dialect, sample: Sample, reply_tokens: int, context_tokens: int
    ) -> None:
        self.transcript, self._sample = Transcript(dialect), sample
        self._reply_tokens, self.context_tokens = reply_tokens, context_tokens
        self._queued: list[Move] = []
        self._has_seen = False

    def taking_up(self, other: "TokenAgent") -> Self:
        self.transcript, self._queued = other.transcript.inherited(), list(other._queued)
        return self

    def see_instead(self, observation: Observation) -> None:
        """In place of the next observation, which would tell of a restore."""
        self._observe(observation)
        self._has_seen = True

    async def act(self, observation: Observation) -> Move:
        if not self._has_seen:
            self._observe(observation)
        self._has_seen = False
        if self._queued:
            return self._queued.pop(0)
        transcript, usage, said = self.transcript, Usage(), ""
        for _ in range(1 + REMINDERS if transcript.tools else 1):
            prompt = transcript.prompt()
            if (room := self.context_tokens - len(prompt)) < 1:
                self._check_it_could_begin(prompt)
                break
            ids = await self._sample(prompt, min(room, self._reply_tokens))
            transcript.add(prompt, ids)
            usage += Usage(input_tokens=len(prompt), output_tokens=len(ids))
            said, actions, fault = transcript.dialect.read(ids, transcript.tools)
            if actions:
                self._queued = [Move(action=action) for action in actions[1:]]
                if fault:
                    transcript.tell(fault)
                return Move(action=actions[0], text=said, usage=usage)
            was_cut = not ids or ids[-1] not in transcript.dialect.stops
            transcript.tell(CUT if was_cut else fault or NO_CALL)
        return Move(action=submit_with(said, transcript.tools), text=said, usage=usage)

    def _observe(self, observation: Observation) -> None:
        if self.transcript.observe(observation):
            self._queued = []

    def _check_it_could_begin(self, prompt: Sequence[int]) -> None:
        if self.transcript.is_opening:
            raise UsageError(
                f"The request and its tools take {len(prompt):,} tokens, and the model's context "
                f"holds {self.context_tokens:,}."
            )


def demonstrated(dialect: Dialect, steps: Sequence[Step]) -> list[Tokens]:
    """What a script did, as the model would have to say it."""
    transcript = Transcript(dialect)
    for before, step in itertools.pairwise(steps):
        if step.move:
            transcript.observe(before.observation)
            transcript.add(transcript.prompt(), dialect.write(step.move.action, transcript.tools))
    return transcript.shifts
