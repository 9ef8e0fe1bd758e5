"""An object of `Rules` that a program hands us. It runs in this process."""

import contextlib
import copy
import traceback
from collections.abc import Iterator
from typing import ClassVar

from pydantic import ConfigDict, JsonValue, TypeAdapter

from tiltyard.core.interaction import Action, Observation
from tiltyard.layers.hooks import Blocked, Rules, State
from tiltyard.layers.layer import OBJECT
from tiltyard.layers.rule import Hooks, Rule, RuleFaultError, shown_by

_MEMORY = TypeAdapter(dict[str, JsonValue], config=ConfigDict(defer_build=True))
_REFUSAL = TypeAdapter(tuple[str, bool], config=ConfigDict(defer_build=True))


class _GuardedHooks:
    """The rule gets copies of actions, and an exception in it is its own fault."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    async def before(self, action: Action, state: State) -> Action | Blocked:
        with _blamed(state):
            chosen = self._rules.filter_action(action.model_copy(deep=True), state) or action
            if isinstance(chosen, Blocked):
                _REFUSAL.validate_python(chosen)
            elif not isinstance(chosen, Action):
                raise TypeError(f"filter_action must return Action or Blocked, not {chosen!r:.80}")
        return chosen

    async def after(self, taken: Action | None, given: Observation, state: State) -> Observation:
        with _blamed(state):
            shown = shown_by(self._rules, taken and taken.model_copy(deep=True), given, state)
            if not isinstance(shown, Observation):
                raise TypeError(f"The hook must return Observation, not {shown!r:.80}")
            # `model_copy` checks nothing.
            return shown if shown is given else Observation.model_validate(dict(shown))

    async def close(self) -> None:
        pass


@contextlib.contextmanager
def _blamed(state: State) -> Iterator[None]:
    memory = copy.deepcopy(state.memory)
    try:
        yield
        _MEMORY.validate_python(state.memory)
    except Exception:
        state.memory = memory
        raise RuleFaultError(traceback.format_exc()) from None


class TrustedRule(Rule):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    kind: ClassVar[str] = OBJECT

    rules: Rules

    def hooks(self) -> Hooks:
        return _GuardedHooks(copy.deepcopy(self.rules))

    def as_data(self) -> dict[str, JsonValue]:
        return {self.kind: self.label}

    @property
    def label(self) -> str:
        return type(self.rules).__name__

    def __str__(self) -> str:
        return self.label
