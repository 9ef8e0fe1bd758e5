"""What the author of a rule works with.

A written rule's sandbox gets a copy of this file, so it needs only Python 3.9's standard library.
"""

from __future__ import annotations

import hashlib
import importlib
import sys
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from tiltyard.core.interaction import Action, Observation

HOOKS = ("filter_action", "modify_transition", "filter_observation")

# For so few bytes Python's own, where it has one, is several times as quick as OpenSSL's.
try:
    _sha256 = importlib.import_module("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
except ImportError:
    _sha256 = hashlib.sha256


class Blocked(NamedTuple):
    """The action is not taken, and the agent is told `why`: as an error, or else as its result."""

    why: str
    is_error: bool = True


class Turn(NamedTuple):
    """An action and what was shown for it. The first observation has no action."""

    action: Action | None
    observation: Observation
    from_shell: bool = False


class State:
    """
    Attributes:
        steps: The number of this step. It is 0 at the first observation.
        history: The turns before this one.
        memory: The rule's own JSON. Nothing else of a rule is in a snapshot.
        opening: Whether this observation begins a conversation, as at a new shift.
        from_shell: Whether the action is a call of a job's tool from within a command.
    """

    def __init__(self, key: str) -> None:
        self.steps = self._draws = 0
        self.history: list[Turn] = []
        self.memory: dict[str, Any] = {}
        self.opening, self.from_shell = True, False
        self._key = key

    def random(self) -> float:
        """From 0 up to 1. The same seed gives the same numbers, also after a restore."""
        self._draws += 1
        return fraction(f"{self._key} {self._draws}")


class Rules:
    """Changes an interaction. Each hook is optional, and one that returns None changes nothing."""

    def filter_action(self, action: Action, state: State) -> Action | Blocked | None:
        """The action, another in its place, or `Blocked("why")`."""
        return action

    def modify_transition(
        self, action: Action, observation: Observation, state: State
    ) -> Observation | None:
        """The result of an action that was taken. One with an `ending` ends the episode."""
        return observation

    def filter_observation(self, observation: Observation, state: State) -> Observation | None:
        """What the agent sees: the first observation too, and the answer to a blocked action."""
        return observation


def fraction(text: str) -> float:
    return int.from_bytes(_sha256(text.encode()).digest()[:6], "big") / 2**48
