"""What happened beneath the layers, where that is not what the agent did and saw."""

from collections.abc import Awaitable, Callable
from typing import Literal, Protocol, runtime_checkable

from tiltyard.core.interaction import Action, Observation
from tiltyard.core.value import Value

TraceKind = Literal["replayed", "substituted", "blocked", "changed", "imposed", "fault"]
Proceed = Callable[[Action], Awaitable[Observation]]
Relay = Callable[[Action, Proceed], Awaitable[Observation]]


class Trace(Value):
    """One thing that a layer did.

    Attributes:
        action: What the environment within it was given, or what was kept from it.
        observation: What that environment answered.
        detail: Why an action was blocked, or a rule's traceback.
        seconds: The time that a fault cost, which is not charged to the agent.
    """

    layer: str
    kind: TraceKind
    action: Action | None = None
    observation: Observation | None = None
    detail: str = ""
    seconds: float = 0


@runtime_checkable
class Layered(Protocol):
    """An environment in layers. It takes `submit` whether or not it offers it."""

    @property
    def cut_short(self) -> bool:
        """Whether a layer ended the episode, so that the agent's processes may still be at work."""

    def take_trace(self) -> tuple[Trace, ...]:
        """What the layers did since this was last asked."""


@runtime_checkable
class Relays(Protocol):
    """An environment whose tools can also be called from the agent's shell."""

    def relay_through(self, relay: Relay | None) -> None:
        """Have each such call of the next episode made by `relay`."""
