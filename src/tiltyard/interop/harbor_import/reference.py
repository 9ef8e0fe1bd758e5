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


class Reference:
    def __init__(self, tasks: Sequence[HarborTask]) -> None:
        self._tasks = tasks
        self._task = tasks[0] if len(tasks) == 1 else None
        self._number = 0
        self._actions: Iterator[Action] | None = None

    async def act(self, observation: Observation) -> Action:
        if self._actions is None or observation.new_shift:
            digest, number = (LABEL.findall(observation.text) or [("", "")])[-1]
            named = (task for task in self._tasks if task.digest[:12] == digest)
            self._task = next(named, self._task)
            if self._task is None:
                raise UsageError("The reference was not shown which of the tasks this is.")
            self._number = int(number or min(self._number + 1, len(self._task.steps)))
            self._actions = _solve(self._task, self._task.steps[self._number - 1])
        return next(self._actions, Action(name="submit"))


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
