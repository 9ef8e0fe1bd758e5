"""What a matcher needs to know about a fact."""

from collections.abc import Sequence
from typing import Protocol, TypeVar


class Askable(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def line(self) -> str:
        """What the person says."""

    @property
    def about(self) -> str:
        """What the line tells, as a noun phrase."""

    @property
    def asks(self) -> Sequence[str]:
        """Some questions that the line answers."""


F = TypeVar("F", bound=Askable)
