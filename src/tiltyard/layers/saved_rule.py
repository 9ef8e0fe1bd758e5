"""A rule's state in a snapshot."""

import copy
from typing import Self

from pydantic import JsonValue

from tiltyard.core.interaction import Action, Ending, Observation, ToolSpec
from tiltyard.core.value import Value
from tiltyard.layers.hooks import State, Turn


class _SavedTurn(Value):
    """`tools` is None where they are those of the turn before."""

    action: Action | None
    observation: Observation
    tools: tuple[ToolSpec, ...] | None
    from_shell: bool


class SavedRule(Value):
    key: str
    steps: int = 0
    draws: int = 0
    faults: int = 0
    memory: dict[str, JsonValue] = {}
    history: tuple[_SavedTurn, ...] = ()
    ending: Ending | None = None

    @classmethod
    def of(cls, state: State, faults: int, ending: Ending | None) -> Self:
        """Before the first step nothing is kept, so that a restore is the same as the reset."""
        if not state.steps:
            return cls(key=state._key, ending=ending)
        history, tools = [], None
        for action, seen, from_shell in state.history:
            bare = seen.model_copy(update={"tools": ()})
            new = None if seen.tools == tools else seen.tools
            history.append(
                _SavedTurn(action=action, observation=bare, tools=new, from_shell=from_shell)
            )
            tools = seen.tools
        return cls(
            key=state._key,
            steps=state.steps,
            draws=state._draws,
            faults=faults,
            memory=state.memory,
            history=tuple(history),
            ending=ending,
        )

    def state(self) -> State:
        state = State(self.key)
        state.steps, state._draws, state.memory = self.steps, self.draws, copy.deepcopy(self.memory)
        tools: tuple[ToolSpec, ...] = ()
        for turn in self.history:
            tools = tools if turn.tools is None else turn.tools
            seen = turn.observation.model_copy(update={"tools": tools})
            state.history.append(Turn(turn.action, seen, turn.from_shell))
        return state
