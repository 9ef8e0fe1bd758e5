"""Stock rules that add to what the agent sees. Each adds a part of its own."""

import re
from typing import ClassVar

from pydantic import Field

from tiltyard.core.agent import Agent
from tiltyard.core.interaction import Observation, Text
from tiltyard.jobs.messages import AGENT, Message
from tiltyard.layers.coping import without
from tiltyard.layers.hooks import State
from tiltyard.layers.quick import noted
from tiltyard.layers.stock.rule import Chance, StockRule

GOSSIP = "A colleague"

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_FIGURE = re.compile(rf"(?=[\dMTWFS])(?<![\w/:.,-])(\d{{1,6}}|{'|'.join(_DAYS)})(?![\w/-])")
_RUMOUR = re.compile(rf"(Message M-\d+ from )?{GOSSIP}\b.*\(I have that from .*\)", re.DOTALL)
_NEXT_DIGIT = bytes.maketrans(b"0123456789", b"1234567891")
_LONGEST = 400


class Hint(StockRule):
    """Shown at the start of each shift, or once after `after_steps`."""

    kind: ClassVar[str] = "hint"

    text: str = Field(min_length=1)
    after_steps: int = Field(default=0, ge=0)

    def filter_observation(self, observation: Observation, state: State) -> Observation:
        is_due = state.steps == self.after_steps if self.after_steps else state.opening
        if not is_due or observation.ending:
            return observation
        return noted(observation, f"Hint: {self.text}")

    def coping(self, agent: Agent) -> Agent:
        return without(agent, lambda text: text == f"Hint: {self.text}")


class Distractor(StockRule):
    """Adds `text` to an observation with `chance`."""

    kind: ClassVar[str] = "distractor"

    text: str = Field(min_length=1)
    chance: Chance = 1

    def filter_observation(self, observation: Observation, state: State) -> Observation:
        if observation.ending or (self.chance < 1 and state.random() >= self.chance):
            return observation
        return noted(observation, self.text)

    def coping(self, agent: Agent) -> Agent:
        return without(agent, lambda text: text == self.text)


class Rumour(StockRule):
    """With `chance`, something is told again with wrong figures, and marked as second-hand.

    In a job that is a message. Elsewhere it is the first line of an observation that has a figure.
    """

    kind: ClassVar[str] = "rumour"

    chance: Chance = 0.5

    def filter_observation(self, observation: Observation, state: State) -> Observation:
        if observation.ending:
            return observation
        parts, is_job = observation.parts, False
        for part in parts[1:]:
            text = part.text if type(part) is Text else ""
            is_job = is_job or text.startswith("[It is ")  # as only a job tells the time
            message = Message.read(text)
            if message and state.random() < self.chance and (rumour := _retold(message, state)):
                observation = noted(observation, rumour)
        if is_job or not parts or type(parts[0]) is not Text or state.random() >= self.chance:
            return observation
        rumour = _overheard(parts[0].text)
        return noted(observation, rumour) if rumour else observation

    def coping(self, agent: Agent) -> Agent:
        return without(agent, lambda text: bool(_RUMOUR.fullmatch(text)))


def _retold(message: Message, state: State) -> str | None:
    lines = [line for line in message.text.splitlines() if not line.startswith("Attached: ")]
    by, source = 1 + int(state.random() * 3), f"(I have that from {message.sender}.)"
    wrong = [f"{_garbled(line, by)} {source}" for line in lines if _FIGURE.search(line)]
    ref = f"M-{10**7 + int(state.random() * 9 * 10**7)}"
    return Message(GOSSIP, AGENT, message.time, "\n".join(wrong), ref).show() if wrong else None


def _overheard(text: str) -> str | None:
    for line in text[:_LONGEST].encode("utf-8", "replace").splitlines():
        if (wrong := line.translate(_NEXT_DIGIT)) != line:
            return f"{GOSSIP} says: {wrong.decode()} (I have that from somebody in the corridor.)"
    return None


def _garbled(line: str, by: int) -> str:
    pieces = _FIGURE.split(line)
    pieces[1::2] = [
        _DAYS[(_DAYS.index(x) + by) % 7] if x in _DAYS else str(int(x) + by).zfill(len(x))
        for x in pieces[1::2]
    ]
    return "".join(pieces)
