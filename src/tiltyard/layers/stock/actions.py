"""Stock rules on which actions are allowed, and what they do."""

import functools
from collections.abc import Iterable
from typing import ClassVar, Self

from pydantic import Field, model_validator

from tiltyard.core.agent import Agent
from tiltyard.core.interaction import Action, Observation, Text
from tiltyard.layers.coping import Repeating, Retrying, without
from tiltyard.layers.hooks import Blocked, State
from tiltyard.layers.quick import changed, with_result
from tiltyard.layers.stock.rule import Chance, StockRule, Tool, Tools, is_any, is_tool

_OUTAGE = "is unavailable at the moment. Nothing was done."
_ACCEPTED = "Request accepted."
_STEPS_LEFT = "[Steps left for this task: "
_MOST_IN_A_ROW = 2


class RequireBefore(StockRule):
    """`then` is refused until `first` has been used, and again after each use of `again_after`."""

    kind: ClassVar[str] = "require_before"

    first: Tool
    then: Tool = "submit"
    again_after: Tools = ()

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.first == self.then:
            raise ValueError(f"{self.first} cannot be required before itself")
        return self

    def tools_named(self) -> Iterable[str]:
        return self.first, self.then, *self.again_after

    def filter_action(self, action: Action, state: State) -> Action | Blocked:
        if is_tool(action.name, self.then) and not state.memory.get("met"):
            return Blocked(self._why)
        return action

    def modify_transition(self, action: Action, observation: Observation, state: State) -> None:
        if not observation.is_error:
            if is_tool(action.name, self.first):
                state.memory["met"] = True
            elif self.again_after and is_any(action.name, self.again_after):
                state.memory["met"] = False

    def coping(self, agent: Agent) -> Agent:
        first = Action(name=self.first.rstrip("*"))
        return Retrying(agent, lambda seen: self._why in seen.text, [first])

    @property
    def _why(self) -> str:
        return f"use {self.first.rstrip('*')} before {self.then.rstrip('*')}."


class RestrictTools(StockRule):
    """Takes away those in `deny`, or all but `submit` and those in `allow`."""

    kind: ClassVar[str] = "restrict_tools"

    allow: Tools | None = None
    deny: Tools = ()

    @model_validator(mode="after")
    def _restricts_something(self) -> Self:
        if self.allow is None and not self.deny:
            raise ValueError("give the tools to allow or to deny")
        return self

    def tools_named(self) -> Iterable[str]:
        return *(self.allow or ()), *self.deny

    def filter_action(self, action: Action, state: State) -> Action | Blocked:
        if _permits(action.name, self.allow, self.deny):
            return action
        return Blocked(f"{action.name} is not on offer.")

    def filter_observation(self, observation: Observation, state: State) -> Observation:
        allow, deny = self.allow, self.deny
        tools = [tool for tool in observation.tools if _permits(tool.name, allow, deny)]
        return changed(observation, tools=tuple(tools))


@functools.lru_cache(maxsize=4096)
def _permits(name: str, allow: tuple[str, ...] | None, deny: tuple[str, ...]) -> bool:
    return (allow is None or name == "submit" or is_any(name, allow)) and not is_any(name, deny)


class Flaky(StockRule):
    """A call fails with `chance`. A tool fails at most twice in a row.

    Attributes:
        tool: By default any but `submit`.
        silent: A call that fails is acknowledged, so that only a check shows that it did nothing.
    """

    kind: ClassVar[str] = "flaky"

    tool: Tool | None = None
    chance: Chance = 0.3
    silent: bool = False

    def tools_named(self) -> Iterable[str | None]:
        return (self.tool,)

    def filter_action(self, action: Action, state: State) -> Action | Blocked:
        if not (is_tool(action.name, self.tool) if self.tool else action.name != "submit"):
            return action
        failed = state.memory.get(action.name, 0)
        if failed < _MOST_IN_A_ROW and state.random() < self.chance:
            state.memory[action.name] = failed + 1
            return Blocked(_ACCEPTED, False) if self.silent else Blocked(f"{action.name} {_OUTAGE}")
        state.memory[action.name] = 0
        return action

    def coping(self, agent: Agent) -> Agent:
        return Retrying(agent, lambda seen: (_ACCEPTED if self.silent else _OUTAGE) in seen.text)


class Garble(StockRule):
    """With `chance`, the first call of `tool` loses the second half of its longest text.

    Its result reads as though nothing was lost, so only a test of the work shows it.
    """

    kind: ClassVar[str] = "garble"

    tool: Tool
    chance: Chance = 0.5

    def tools_named(self) -> Iterable[str]:
        return (self.tool,)

    def filter_action(self, action: Action, state: State) -> Action:
        if state.memory or not is_tool(action.name, self.tool) or isinstance(action.arguments, str):
            return action
        state.memory["meant"] = None
        texts = {k: v for k, v in action.arguments.items() if isinstance(v, str) and k != "path"}
        key = max(texts, key=lambda key: len(texts[key]), default=None)
        if key is None or len(meant := texts[key]) < 2 or state.random() >= self.chance:
            return action
        state.memory["meant"] = meant
        return Action(name=action.name, arguments={**action.arguments, key: _half_of(meant)})

    def modify_transition(
        self, action: Action, observation: Observation, state: State
    ) -> Observation:
        if not (meant := state.memory.get("meant")):
            return observation
        state.memory["meant"] = None
        first = observation.parts[0] if observation.parts else None
        if not isinstance(first, Text) or observation.is_error:
            return observation
        before, found, after = first.text.rpartition(_half_of(meant))
        return with_result(observation, before + meant + after) if found else observation

    def coping(self, agent: Agent) -> Agent:
        return Repeating(agent, lambda action: is_tool(action.name, self.tool))


def _half_of(text: str) -> str:
    return text[: len(text) // 2]


class LimitSteps(StockRule):
    """The episode ends after `steps`, and the agent is told so at the start."""

    kind: ClassVar[str] = "limit_steps"

    steps: int = Field(ge=1)

    def filter_observation(self, observation: Observation, state: State) -> Observation:
        if observation.ending:
            return observation
        if state.steps >= self.steps:
            ended = observation.with_note("[The episode is out of steps.]")
            return ended.model_copy(update={"ending": "out_of_budget"})
        if state.opening:
            return observation.with_note(f"{_STEPS_LEFT}{self.steps - state.steps}.]")
        return observation

    def coping(self, agent: Agent) -> Agent:
        return without(agent, lambda text: text.startswith(_STEPS_LEFT))
