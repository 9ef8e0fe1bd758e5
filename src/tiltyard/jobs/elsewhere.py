"""A workspace that the agent also reaches by means of its own, as it does under Harbor."""

from collections.abc import Awaitable
from typing import NamedTuple, Protocol, runtime_checkable

from tiltyard.jobs.journal import Picture


class WorkElsewhere(NamedTuple):
    """
    Attributes:
        commands: How many the job's clock is to be charged for.
        seen: The given files that were opened. It is awaited only for a snapshot or the grade.
        piped: The next result goes to a program, and so is not clipped.
    """

    commands: int = 0
    seen: Awaitable[tuple[Picture, ...]] | None = None
    piped: bool = False


@runtime_checkable
class SharesWorkspace(Protocol):
    """A sandbox with such a workspace."""

    def watch(self, path: str, data: bytes) -> None:
        """The job has put this file there."""

    def take_work(self) -> WorkElsewhere:
        """What the agent did there since this was last asked."""
