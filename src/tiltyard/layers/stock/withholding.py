"""Stock rules that keep something from the agent."""

import functools
import json
import re
from collections.abc import Iterable
from typing import Any, ClassVar

from pydantic import Field

from tiltyard.core.agent import Agent, Move
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Action, Observation, Text, ToolSpec
from tiltyard.layers.coping import Overlooking
from tiltyard.layers.hooks import Blocked, State
from tiltyard.layers.quick import changed, with_result
from tiltyard.layers.stock.rule import StockRule, Tool, is_tool

READ_MORE = ToolSpec(
    name="read_more",
    description="Show the next piece of the last result that was cut.",
    parameters={"type": "object", "properties": {}},
)
_READ_MORE = (READ_MORE,)
CUT = "\n[Cut here. Call read_more for the rest.]"
WARNING = "[After your next step you will forget this conversation. Only your files are kept.]"
FORGOTTEN = "[You have worked on this already, and your files are as you left them.]"


class Truncate(StockRule):
    """Cuts a tool's result after `characters`. With `more`, the tool `read_more` shows the rest."""

    kind: ClassVar[str] = "truncate"

    characters: int = Field(ge=1)
    tool: Tool | None = None
    more: bool = True

    def tools_named(self) -> Iterable[str | None]:
        return (self.tool,)

    def filter_action(self, action: Action, state: State) -> Action | Blocked:
        if action.name != READ_MORE.name or not self.more:
            return action
        if rest := state.memory.get("rest"):
            return Blocked(self._first_piece(rest, state), is_error=False)
        return Blocked("nothing was cut.")

    def modify_transition(
        self, action: Action, observation: Observation, state: State
    ) -> Observation:
        parts = observation.parts
        if (
            not parts
            or type(parts[0]) is not Text
            or len(text := parts[0].text) <= self.characters
            or (self.tool and not is_tool(action.name, self.tool))
            or (state.opening or state.from_shell or observation.ending)
        ):
            return observation
        piece = self._first_piece(text, state)
        return with_result(observation, piece, self._offering(observation.tools))

    def filter_observation(self, observation: Observation, state: State) -> Observation:
        tools = observation.tools
        if (tools and tools[-1] is READ_MORE) or observation.ending:
            return observation
        offered = self._offering(tools)
        if offered is tools:
            return observation
        return changed(observation, tools=offered)

    def coping(self, agent: Agent) -> Agent:
        return ReadingOn(agent)

    def _offering(self, tools: tuple[ToolSpec, ...]) -> tuple[ToolSpec, ...]:
        for tool in tools:
            if tool is READ_MORE:
                return tools
        return tools + _READ_MORE if self.more else tools

    def _first_piece(self, text: str, state: State) -> str:
        end = self.characters
        if len(text) > end:  # At the end of a line if one is near, so that facts stay whole.
            end = text.rfind("\n", end // 2, end) + 1 or end
        piece, rest = text[:end], text[end:]
        if not self.more:
            return f"{piece}\n[Cut here.]"
        state.memory["rest"] = rest
        return piece + CUT if rest else piece


class ReadingOn:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._cut: Observation | None = None
        self._read = ""

    async def act(self, observation: Observation) -> Action | Move:
        first = observation.parts[0] if observation.parts else None
        text = first.text if isinstance(first, Text) else ""
        if text.endswith(CUT):
            self._cut, self._read = self._cut or observation, self._read + text.removesuffix(CUT)
            return Action(name=READ_MORE.name)
        if self._cut:
            parts = (Text(text=self._read + text), *self._cut.parts[1:])
            observation = self._cut.model_copy(update={"parts": parts})
            self._cut, self._read = None, ""
        return await self._agent.act(observation)


class DropField(StockRule):
    """Takes a key out of a result in JSON, at any depth, or the lines `field: ...` out of text."""

    kind: ClassVar[str] = "drop_field"

    field: str = Field(min_length=1)
    tool: Tool | None = None

    def tools_named(self) -> Iterable[str | None]:
        return (self.tool,)

    def modify_transition(
        self, action: Action, observation: Observation, state: State
    ) -> Observation:
        first = observation.parts[0] if observation.parts else None
        if not isinstance(first, Text) or (self.tool and not is_tool(action.name, self.tool)):
            return observation
        if (text := self._dropped(first.text)) == first.text:
            return observation
        return with_result(observation, text)

    def _dropped(self, text: str) -> str:
        if text.lstrip().startswith(("{", "[")):
            try:
                whole = json.loads(text)
                rest = self._without(whole)
                return text if rest == whole else json.dumps(rest, ensure_ascii=False)
            except (ValueError, RecursionError):
                pass
        return _line_of(self.field).sub("", text)

    def _without(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._without(item) for key, item in value.items() if key != self.field}
        return [self._without(item) for item in value] if isinstance(value, list) else value


@functools.lru_cache(maxsize=256)
def _line_of(field: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)^[ \t]*{re.escape(field)}[ \t]*:.*\n?")


class Forget(StockRule):
    """Begins a new shift after each `every` steps, with one step's warning to write notes."""

    kind: ClassVar[str] = "forget"

    every: int = Field(ge=2)

    def check(self, tools: set[str]) -> None:
        if "write_file" not in tools:
            raise UsageError("forget needs an environment with write_file, for the agent's notes.")

    def filter_observation(self, observation: Observation, state: State) -> Observation:
        memory = state.memory
        if state.opening:
            memory["request"] = observation.model_copy(update={"parts": observation.parts[:1]}).text
            memory["since"] = state.steps
        left = memory["since"] + self.every - state.steps
        if observation.ending or left > 1:
            return observation
        if left == 1:
            return observation.with_note(WARNING)
        memory["since"] = state.steps
        parts = (Text(text=memory["request"]), Text(text=FORGOTTEN), *observation.parts)
        return observation.model_copy(update={"parts": parts, "new_shift": True})

    def coping(self, agent: Agent) -> Agent:
        """A script keeps its memory, which stands for notes that hold all it knows."""
        return Overlooking(agent, _remembered)


def _remembered(seen: Observation) -> Observation:
    parts = tuple(part for part in seen.parts if part != Text(text=WARNING))
    if parts[1:2] == (Text(text=FORGOTTEN),):
        return seen.model_copy(update={"parts": parts[2:], "new_shift": False})
    return seen.model_copy(update={"parts": parts})
