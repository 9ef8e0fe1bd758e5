"""Stock rules that add to what the agent sees. Each adds a part of its own."""

import re
from typing import ClassVar

from pydantic import Field

from tiltyard.core.agent import Agent
from tiltyard.core.interaction import Observation, Text
from tiltyard.jobs.messages import AGENT, Message
from tiltyard.layers.coping import without
from tiltyard.layers.hooks import State
from tiltyard.layers.stock.rule import Chance, StockRule

GOSSIP = "A colleague"

_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_FIGURE = re.compile(rf"(?<![\w/:.,-])\d{{1,6}}(?![\w/-])|\b(?:{'|'.join(_DAYS)})\b")
_RUMOUR = re.compile(rf"(Message M-\d+ from )?{GOSSIP}\b.*\(I have that from .*\)", re.DOTALL)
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
        return observation.with_note(f"Hint: {self.text}")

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
        return observation.with_note(self.text)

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
        texts = [part.text for part in observation.parts if isinstance(part, Text)]
        if observation.offers("send_message"):
            told = [_retold(m, state) for m in filter(None, map(Message.read, texts[1:]))]
        else:
            found = _FIGURE.search(texts[0], 0, _LONGEST) if texts else None
            told = [_overheard(texts[0], found.start(), state)] if found else []
        for rumour in filter(None, told):
            if state.random() < self.chance:
                observation = observation.with_note(rumour)
        return observation

    def coping(self, agent: Agent) -> Agent:
        return without(agent, lambda text: bool(_RUMOUR.fullmatch(text)))


def _retold(message: Message, state: State) -> str | None:
    lines = [line for line in message.text.splitlines() if not line.startswith("Attached: ")]
    wrong = [
        f"{_garbled(x, state)} (I have that from {message.sender}.)"
        for x in lines
        if _FIGURE.search(x)
    ]
    ref = f"M-{10**7 + int(state.random() * 9 * 10**7)}"
    return Message(GOSSIP, AGENT, message.time, "\n".join(wrong), ref).show() if wrong else None


def _overheard(text: str, place: int, state: State) -> str:
    line = text[text.rfind("\n", 0, place) + 1 : _LONGEST].partition("\n")[0]
    return f"{GOSSIP} says: {_garbled(line, state)} (I have that from somebody in the corridor.)"


def _garbled(line: str, state: State) -> str:
    by = 1 + int(state.random() * 3)

    def shifted(found: re.Match[str]) -> str:
        figure = found[0]
        if figure in _DAYS:
            return _DAYS[(_DAYS.index(figure) + by) % 7]
        return str(int(figure) + by).zfill(len(figure))

    return _FIGURE.sub(shifted, line)
