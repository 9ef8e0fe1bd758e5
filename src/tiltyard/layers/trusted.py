"""Rules that run in this process: ours, and objects that a program hands us."""

import copy
import traceback
from typing import Any, ClassVar

from pydantic import ConfigDict, JsonValue, TypeAdapter

from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Action, Observation
from tiltyard.layers.hooks import Blocked, Rules, State
from tiltyard.layers.rule import Hooks, Rule, RuleFaultError

_MEMORY = TypeAdapter(dict[str, JsonValue], config=ConfigDict(defer_build=True))


class DirectHooks:
    """An exception is not caught: in a stock layer it is our failure."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules

    async def before(self, action: Action, state: State) -> Action | Blocked:
        return self._rules.filter_action(action, state) or action

    async def after(self, taken: Action | None, given: Observation, state: State) -> Observation:
        if taken:
            given = self._rules.modify_transition(taken, given, state) or given
        return given if state.from_shell else self._rules.filter_observation(given, state) or given

    async def close(self) -> None:
        pass


class _GuardedHooks(DirectHooks):
    """A user's rule gets copies of actions, and its exception is its own fault."""

    async def before(self, action: Action, state: State) -> Action | Blocked:
        chosen: Action | Blocked = await self._guarded(
            super().before(action.model_copy(deep=True), state), state, (Action, Blocked)
        )
        return chosen

    async def after(self, taken: Action | None, given: Observation, state: State) -> Observation:
        taken = taken and taken.model_copy(deep=True)
        shown: Observation = await self._guarded(
            super().after(taken, given, state), state, (Observation,)
        )
        return shown

    async def _guarded(self, call: Any, state: State, kinds: tuple[type, ...]) -> Any:
        memory = copy.deepcopy(state.memory)
        try:
            if not isinstance(result := await call, kinds):
                wanted = " or ".join(kind.__name__ for kind in kinds)
                raise TypeError(f"The hook must return {wanted}, not {result!r:.80}")
            _MEMORY.validate_python(state.memory)
        except Exception:
            state.memory = memory
            raise RuleFaultError(traceback.format_exc()) from None
        return result


class TrustedRule(Rule):
    model_config = ConfigDict(arbitrary_types_allowed=True)
    kind: ClassVar[str] = "rules"

    rules: Rules

    def hooks(self) -> Hooks:
        return _GuardedHooks(copy.deepcopy(self.rules))

    def as_data(self) -> dict[str, JsonValue]:
        raise UsageError(
            f"The object {self.label} cannot be saved. Put its class in a file of its own, and "
            "give that file as the layer."
        )

    @property
    def digest(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        return type(self.rules).__name__

    def __str__(self) -> str:
        return self.label
