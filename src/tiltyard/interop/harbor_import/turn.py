"""The agent's part of one step: what it is told, its tools and its clock."""

import asyncio
import json
import re
import time
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from tiltyard.core.errors import suggest
from tiltyard.core.interaction import Action, Observation, Text, ToolSpec
from tiltyard.core.tools import Toolbox
from tiltyard.interop.harbor_import.bridge import Bridge
from tiltyard.interop.harbor_import.trial import Trial
from tiltyard.sandbox.tools import ShellTools

if TYPE_CHECKING:
    from tiltyard.interop.harbor_import.servers import Connection

LABEL = re.compile(r"\[(?:Task ([0-9a-f]{12})\. )?(?:Step (\d+) of \d+\. )?You work in ")


class _Tools(ShellTools):
    async def bash(
        self, command: str, timeout_seconds: Annotated[float, Field(gt=0)] | None = None
    ) -> str:
        """Run a command in a new shell in the working folder. Files and background processes stay.

        Args:
            timeout_seconds: When to kill it, for a command that needs more than the default.
        """
        return await super().bash(command, timeout_seconds)

    async def read_file(self, path: str, start_line: Annotated[int, Field(ge=1)] = 1) -> Any:
        """Show a text file, or a PNG or JPEG image."""
        return await super().read_file(path, start_line)

    async def write_file(self, path: str, content: str) -> str:
        """Create or replace a file."""
        return await super().write_file(path, content)

    def submit(self, note: str = "") -> Observation:
        """Hand in your work. That ends the episode, or this step if the task has another.

        Args:
            note: What you did, and what is left undone.
        """
        return Observation(parts=(Text(text="Submitted."),), ending="submitted")


class Turn:
    """With `names_task`, a digest tells the reference which task of many it has been given."""

    def __init__(self, trial: Trial, bridge: Bridge | None, names_task: bool) -> None:
        self._trial, self._bridge, self._names_task = trial, bridge, names_task
        tools = _Tools(trial.sandbox)
        self._toolbox = Toolbox([*tools.all(), tools.submit])
        self._connections: list[Connection] = []
        self._deadline: float | None = None

    async def begin(self) -> None:
        trial = self._trial
        await trial.begin_turn()
        for server in trial.task.servers:
            from tiltyard.interop.harbor_import.servers import Connection

            assert self._bridge
            self._connections.append(Connection(server, trial.machine, self._bridge))
            await self._connections[-1].open()
        self._deadline = trial.step.seconds and time.monotonic() + trial.step.seconds

    def briefing(self) -> Observation:
        trial, task, step = self._trial, self._trial.task, self._trial.step
        facts = [
            f"Task {task.digest[:12]}." * self._names_task,
            f"Step {len(trial.verdicts) + 1} of {len(task.steps)}." * (len(task.steps) > 1),
            f"You work in {trial.machine.workdir}.",
            f"You have {step.seconds:g} seconds." if step.seconds else "",
            f"Skills are in {skills}." if (skills := task.config.environment.skills_dir) else "",
            "Call submit when you are done.",
        ]
        text = f"{step.instruction.rstrip()}\n\n[{' '.join(filter(None, facts))}]".lstrip("\n")
        return Observation(parts=(Text(text=text),), tools=self._specs())

    @property
    def seconds_left(self) -> float | None:
        return None if self._deadline is None else self._deadline - time.monotonic()

    def excuse(self, seconds: float) -> None:
        self._deadline = self._deadline and self._deadline + seconds

    async def call(self, action: Action) -> Observation:
        """One that has an ending was a `submit`."""
        if served := self._served().get(action.name):
            _, connection, name = served
            if (arguments := _as_object(action.arguments)) is None:
                result = _error(f"the arguments of {action.name} must be one JSON object.")
            else:
                result = await connection.call(name, arguments)
        elif action.name not in (names := [spec.name for spec in self._specs()]):
            result = _error(f"unknown tool {action.name!r}. {suggest(action.name, names)}")
        else:
            result = await self._toolbox.call(action)
        return result if result.done else result.model_copy(update={"tools": self._specs()})

    async def close(self) -> None:
        await asyncio.gather(*(connection.close() for connection in self._connections))

    def _served(self) -> "dict[str, tuple[ToolSpec, Connection, str]]":
        if not self._connections:
            return {}
        from tiltyard.interop.harbor_import.servers import offered

        return offered(self._connections, [spec.name for spec in self._toolbox.specs])

    def _specs(self) -> tuple[ToolSpec, ...]:
        return (*self._toolbox.specs, *(spec for spec, _, _ in self._served().values()))


def _error(text: str) -> Observation:
    return Observation(parts=(Text(text=f"Error: {text}"),), is_error=True)


def _as_object(arguments: dict[str, Any] | str) -> dict[str, Any] | None:
    try:
        parsed = json.loads(arguments.strip() or "{}") if isinstance(arguments, str) else arguments
        json.dumps(parsed, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        return None
    return parsed if isinstance(parsed, dict) else None
