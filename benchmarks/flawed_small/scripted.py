"""Turns a generator of actions into an agent that retries, and always comes to submit."""

from collections.abc import Generator
from typing import TypeVar

from pydantic import JsonValue

from tiltyard import Action, Observation

_T = TypeVar("_T")
Steps = Generator[Action, Observation, _T]

_MOST_STEPS = 150


class Scripted:
    tries = 6

    def __init__(self) -> None:
        self._script: Steps[str] | None = None
        self._steps = 0
        self._note: str | None = None
        self.tools: set[str] = set()

    def work(self, first: Observation) -> Steps[str]:
        """Do the task, and return the final note."""
        raise NotImplementedError

    def see(self, observation: Observation) -> None:
        self.tools = {tool.name for tool in observation.tools} or self.tools

    def forget(self) -> None:
        """Begin again at the next action. Only the guard against endless work runs on."""
        self._script, self._note = None, None

    async def act(self, observation: Observation) -> Action:
        self.see(observation)
        self._steps += 1
        if self._note is None and self._steps <= _MOST_STEPS:
            try:
                if self._script is None:
                    self._script = self.work(observation)
                    return next(self._script)
                return self._script.send(observation)
            except StopIteration as stop:
                self._note = stop.value
        return Action(name="submit", arguments={"note": self._note or "I could not finish."})

    def call(self, tool: str, /, **arguments: JsonValue) -> Steps[str | None]:
        """The tool's result, or None if every try failed."""
        for attempt in range(self.tries):
            if attempt > 1 and tool != "wait" and "wait" in self.tools:
                yield Action(name="wait", arguments={"minutes": 5 * attempt})
            result = yield Action(name=tool, arguments=arguments)
            if not result.is_error:
                return result.text
            if self.hopeless(result.text):
                break
        return None

    def hopeless(self, error: str) -> bool:
        return False
