"""What a designer is given, and what it answers. Whether a design is kept is never its to say."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from tiltyard.rigger.arena import Arena
from tiltyard.rigger.diagnosis import Diagnosis
from tiltyard.rigger.records import Attempt, Design, Weakness


class Brief(NamedTuple):
    """In `arena` a designer may play the diagnosis's seeds. A design is tested on others."""

    weakness: Weakness
    diagnosis: Diagnosis
    arena: Arena


class Designer(Protocol):
    name: str

    async def design(self, brief: Brief, dropped: Sequence[Attempt]) -> Design | None:
        """The next design for the weakness, given those that were dropped. None gives up."""
