"""Scripted attempts at a job. A script has a desk and nothing else, so it cannot see the truth."""

import json
import random
import re
import shlex
from collections.abc import Callable, Coroutine, Generator
from datetime import datetime
from itertools import takewhile
from typing import Any

from pydantic_core import to_jsonable_python

from tiltyard.core.errors import InfrastructureError, ToolError, UsageError
from tiltyard.core.interaction import Action, Observation, Text
from tiltyard.jobs.messages import Message

Script = Callable[["Desk"], Coroutine[Any, Any, str | None]]

_NO_OCR = "OCR needs tesseract"
_TIME = re.compile(r"\[It is \w{3} ([-\d]{10} [:\d]{5})\. [^\n]*\]")


class _Turn:
    def __init__(self, action: Action) -> None:
        self.action = action

    def __await__(self) -> Generator["_Turn", Observation, Observation]:
        return (yield self)


class Desk:
    """What a script sees and does. The text that the script returns is its final note.

    Attributes:
        opening: What the agent was told as this shift began, the request first.
        messages: Those that have arrived in this shift.
        observation: The latest, whole.
        rng: For a script that guesses.
    """

    now: datetime

    def __init__(self, first: Observation) -> None:
        self.opening = ""
        self.messages: list[Message] = []
        self.rng = random.Random(first.text)
        self._take(first.model_copy(update={"new_shift": True}))

    async def call(self, tool: str, /, **arguments: object) -> str:
        """Use a tool, and get its result without the messages. An error raises `ToolError`."""
        action = Action(name=tool, arguments=to_jsonable_python(arguments))
        result = self._take(await _Turn(action))
        if self.observation.is_error:
            raise ToolError(f"{tool}: {result}")
        return result

    async def json(self, tool: str, /, **arguments: object) -> Any:
        """Use a tool whose result is JSON."""
        return json.loads(await self.call(tool, **arguments))

    async def bash(self, command: str) -> str:
        output = await self.call("bash", command=command)
        if _NO_OCR in output:  # a script has no eyes to fall back on
            raise InfrastructureError(
                "This script reads pictures by OCR, and its sandbox has no tesseract. "
                "On Debian: sudo apt-get install tesseract-ocr"
            )
        return output

    async def call_in_shell(self, tool: str, /, **arguments: object) -> str:
        """Use a tool through the shell's `tool`, and get all that it printed, errors included."""
        given = json.dumps(arguments, default=str)
        return await self.bash(f"tool {tool} {shlex.quote(given)}")

    async def wait_until(self, time: str) -> None:
        """Wait through any messages until a time of today, such as 09:30, unless it has passed."""
        if f"{self.now:%H:%M}" < time.zfill(5):
            await self.call("wait", until=time, wake=False)

    def person(self, role: str) -> str:
        """The name of the first listed person whose role has these words, in any case."""
        listed = self.opening.partition("You can write to:\n")[2].partition("\n\n")[0]
        for name, has in re.findall(r"(?m)^- (.+?), (.*)", listed):
            if role.casefold() in has.casefold():
                return str(name)
        raise LookupError(f"Nobody is listed as {role!r}.")

    def said_by(self, name: str) -> list[str]:
        """The texts of somebody's messages in this shift."""
        return [message.text for message in self.messages if message.sender == name]

    @staticmethod
    def files_in(printed: str) -> dict[str, str]:
        """What `readdoc` printed, by path."""
        parts = re.split(r"==> (.+) <==\n?", printed)
        return dict(zip(parts[1::2], parts[2::2], strict=True))

    @staticmethod
    def sheet_in(printed: str, name: str) -> list[list[str]]:
        """The rows under the header of the first sheet of that name that `readdoc` printed."""
        lines = printed.partition(f"--- sheet: {name} ---\n")[2].splitlines()
        rows = takewhile(lambda line: line and not line.startswith("--- "), lines)
        return [row.split(" | ") for row in rows if not row.startswith("  [comment on ")][1:]

    async def ask(self, name: str, text: str) -> Message:
        """Write to one person, and wait within the shift for the reply."""
        had = len(self.messages)
        sent = await self.call("send_message", to=name, text=text)
        name = sent.removeprefix("Sent to ").removesuffix(".")
        while not (replies := [m for m in self.messages[had:] if m.sender == name]):
            await self.call("wait")
        return replies[0]

    def _take(self, observation: Observation) -> str:
        self.observation, rest = observation, []
        if observation.new_shift:
            self.messages = []
        for number, part in enumerate(p for p in observation.parts if isinstance(p, Text)):
            if number and (message := Message.read(part.text)):
                self.messages.append(message)
            elif time := _TIME.fullmatch(part.text):
                self.now = datetime.fromisoformat(time[1])
            else:
                rest.append(part.text)
        if observation.new_shift:
            self.opening = "\n".join(rest)
        return "\n".join(rest)


class ScriptAgent:
    def __init__(self, script: Script) -> None:
        self._script = script
        self._running: Coroutine[Any, Any, str | None] | None = None

    async def act(self, observation: Observation) -> Action:
        try:
            if self._running is None:
                self._running = self._script(Desk(observation))
                if not isinstance(self._running, Coroutine):
                    raise UsageError(f"The script {self._script.__name__} must be `async def`.")
                turn = self._running.send(None)
            else:
                turn = self._running.send(observation)
        except StopIteration as stop:
            return Action(name="submit", arguments={"note": stop.value or ""})
        if not isinstance(turn, _Turn):
            raise UsageError(f"{self._script.__name__} may await nothing but its desk.")
        return turn.action
