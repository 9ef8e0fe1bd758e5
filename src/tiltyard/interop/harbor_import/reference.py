"""`solve.sh` as an agent: it writes the solution's folder and runs it, as Harbor's oracle does."""

import base64
import os
import shlex
from collections.abc import Iterator, Sequence

from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Action, Observation
from tiltyard.interop.harbor_import import contents
from tiltyard.interop.harbor_import.machines.machine import A_YEAR
from tiltyard.interop.harbor_import.task import HarborTask, Step
from tiltyard.interop.harbor_import.trial import SOLUTION
from tiltyard.interop.harbor_import.turn import LABEL

_SUBMIT = Action(name="submit")
_MOST_TRIES = 3


class Reference:
    def __init__(self, tasks: Sequence[HarborTask]) -> None:
        self._tasks = tasks
        self._task = tasks[0] if len(tasks) == 1 else None
        self._number = 0
        self._actions: Iterator[Action] = iter(())
        self._last, self._tries = _SUBMIT, 0

    async def act(self, observation: Observation) -> Action:
        """A layer may fail a call, or begin a new shift in the middle of a step."""
        if observation.new_shift or not self._number:
            self._find_the_step(observation)
        if observation.is_error and self._number and 0 < self._tries < _MOST_TRIES:
            self._tries += 1
        else:
            self._last, self._tries = next(self._actions, _SUBMIT), 1
        return self._last

    def _find_the_step(self, observation: Observation) -> None:
        digest, shown = (LABEL.findall(observation.text) or [("", "")])[-1]
        self._task = next((t for t in self._tasks if t.digest[:12] == digest), self._task)
        if self._task is None:
            raise UsageError("The reference was not shown which of the tasks this is.")
        steps = self._task.steps
        number = int(shown or min(self._number + (self._last is _SUBMIT), len(steps)))
        if number != self._number:
            self._number, self._tries = number, 0
            self._actions = _solve(self._task, steps[number - 1])


def _solve(task: HarborTask, step: Step) -> Iterator[Action]:
    if step.solution is None:
        raise UsageError(
            f"{task.folder} has no solution/solve.sh{step.name and ' for '}{step.name}."
        )
    lines = []
    for file in contents.files_in(step.solution):
        path = f"{SOLUTION}/{os.fsdecode(file.path)}"
        quoted, other = shlex.quote(path), shlex.quote(os.fsdecode(file.data[:4096]))
        if file.kind == "folder":
            lines.append(f"mkdir -p {quoted}")
        elif file.kind != "file":
            lines.append(f"ln -sfn {'' if file.kind == 'link' else SOLUTION + '/'}{other} {quoted}")
        else:
            try:
                yield _write(path, file.data.decode())
            except UnicodeDecodeError:
                yield _write(f"{path}.b64", base64.b64encode(file.data).decode())
                lines.append(f"base64 -d {quoted}.b64 > {quoted}; rm {quoted}.b64")
            if file.mode & 0o100 or file.path == b"solve.sh":
                lines.append(f"chmod +x {quoted}")
    env = {"DEBIAN_FRONTEND": "noninteractive", **task.options.variables(task.config.solution.env)}
    lines += [f"export {shlex.quote(f'{name}={value}')}" for name, value in env.items()]
    command = "\n".join([*lines, f"{SOLUTION}/solve.sh"])
    yield Action(name="bash", arguments={"command": command, "timeout_seconds": A_YEAR})


def _write(path: str, content: str) -> Action:
    return Action(name="write_file", arguments={"path": path, "content": content})
