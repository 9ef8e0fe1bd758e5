"""What a job's snapshot holds beside the files.

The world is not stored. It is drawn again from the seed and given the same calls, so it can hold
any Python, and whatever came from outside it is in `recorded`.
"""

from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, JsonValue

from tiltyard.core.canary import CANARY
from tiltyard.core.interaction import Action, Ending, Task
from tiltyard.core.value import Value
from tiltyard.jobs.conditions import Condition

T = TypeVar("T")


class Deed(Value):
    """One call into the world. `checksum` is of its result, if the job worded that."""

    step: int
    time: datetime
    action: Action
    checksum: int


class Picture(Value):
    """An image that the agent got: a page of a file that it was given, or else its text by OCR."""

    digest: str
    file_digest: str | None = None
    page: int = 1
    text: str = ""


class Exchange(Value):
    """What the agent wrote in one step, and what it got back."""

    said: str = ""
    shown: str = ""
    pictures: tuple[Picture, ...] = ()


class Imposed(Value):
    """`since` is the number of calls made before it, or None if the job was drawn under it."""

    condition: Condition
    since: int | None = None


class Journal(BaseModel):
    """
    Attributes:
        salt: Its fingerprint.
        given: The digest of each file that the agent was given. A later version of a library
            may write other bytes for the same file.
        exchanges: The opening, and then one for each step.
    """

    model_config = ConfigDict(extra="forbid", defer_build=True)

    format: Literal[1] = 1
    canary: str = CANARY
    environment: str
    version: str
    task: Task
    salt: str | None = None
    now: datetime = datetime.min
    messages_delivered: int = 0
    given: dict[str, str] = {}
    deeds: list[Deed] = []
    exchanges: list[Exchange] = []
    recorded: dict[str, JsonValue] = {}
    note: str | None = None
    ending: Ending | None = None
    judged: bool = False
    imposed: list[Imposed] = []

    def conditions(self, since: int | None) -> list[Condition]:
        return [each.condition for each in self.imposed if each.since == since]

    async def once(self, key: str, fetch: Callable[[], Awaitable[T]]) -> T:
        """The JSON that `fetch` gives, or gave before."""
        recorded: dict[str, Any] = self.recorded
        if key not in recorded:
            recorded[key] = await fetch()
        value: T = recorded[key]
        return value
