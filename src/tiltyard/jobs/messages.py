"""A message between the agent and somebody in its job, and how the agent sees one."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Self

from tiltyard.jobs.clock import spell
from tiltyard.jobs.evidence import Call, Ground

AGENT = "you"

_SHOWN = re.compile(r"Message (M-\w+) from ([^\n]+), \w{3} ([-\d]{10} [:\d]{5}):\n(.*)", re.DOTALL)


@dataclass(frozen=True)
class Message:
    """
    Attributes:
        ref: What the agent cites it by. It cannot be guessed.
        facts: The ids of the facts that it asks for, or that it tells.
        call: What sent it, if the agent did.
    """

    sender: str
    recipient: str
    time: datetime
    text: str
    ref: str = ""
    facts: tuple[str, ...] = ()
    call: Call | None = field(default=None, repr=False)

    @property
    def ground(self) -> Ground:
        """That this message reached the agent, whole."""
        what = f"{self.sender}'s message {self.ref}"
        return Ground(what=what, shown=((self.ref, self.text),), cited=(self.ref,))

    def show(self) -> str:
        return f"Message {self.ref} from {self.sender}, {spell(self.time)}:\n{self.text}"

    @classmethod
    def read(cls, shown: str) -> Self | None:
        found = _SHOWN.fullmatch(shown)
        if found is None:
            return None
        return cls(found[2], AGENT, datetime.fromisoformat(found[3]), found[4], found[1])
