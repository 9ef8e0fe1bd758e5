"""The interface of whatever acts in an environment."""

from typing import Protocol, runtime_checkable

from pydantic import JsonValue

from tiltyard.core.interaction import Action, Observation
from tiltyard.core.value import Value


class Usage(Value):
    """Tokens spent. `cached_tokens` are the part of `input_tokens` read from a cache."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
        )


class Move(Value):
    """An action, with what the agent said and spent on the way to it.

    `waited_seconds` is time lost to a provider's faults, which no budget is charged for.
    """

    action: Action
    text: str = ""
    usage: Usage = Usage()
    waited_seconds: float = 0


class Agent(Protocol):
    """Plays one episode. It ends the episode by calling `submit`."""

    async def act(self, observation: Observation) -> Action | Move:
        """The next action, given the first observation or the result of the last action."""


@runtime_checkable
class Resumable(Protocol):
    """An agent whose memory goes into checkpoints. Any other resumes as in a new shift."""

    def save(self) -> JsonValue:
        """The memory between two calls of `act`."""

    def load(self, memory: JsonValue) -> None:
        """Take up saved memory. The next `act` gets the result of the last action before it."""


@runtime_checkable
class Stallable(Protocol):
    """An agent or environment with a provider. Time that runs out in an outage is our failure."""

    @property
    def outage(self) -> str | None:
        """The provider's fault that the latest `act` or `step` was waiting out, if any."""
