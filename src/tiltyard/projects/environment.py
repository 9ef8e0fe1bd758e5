"""A project as an `Environment`: the agent's workspace is the submission."""

import asyncio
import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from tiltyard.core.agent import Agent
from tiltyard.core.environment import Attempt, EnvironmentFactory, check_snapshot
from tiltyard.core.errors import ToolError, UsageError, WorkspaceError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Action, Observation, Task, Text
from tiltyard.core.snapshot import File, Snapshot
from tiltyard.core.tools import Toolbox
from tiltyard.core.value import Value
from tiltyard.projects.documents import Documents
from tiltyard.projects.feedback import feedback
from tiltyard.projects.project import Project
from tiltyard.projects.reference import ReferenceAgent
from tiltyard.projects.session import check_call, failed_report, test_submission
from tiltyard.projects.source import Source
from tiltyard.sandbox.backends import open_sandbox
from tiltyard.sandbox.protocol import Sandbox
from tiltyard.sandbox.tools import ShellTools

_SUBMITTED = Observation(parts=(Text(text="Submitted."),), ending="submitted")
_ROLES: tuple[Literal["solution", "shortcut", "mistake"], ...] = ("solution", "shortcut", "mistake")


class _State(Value):
    """What a snapshot holds besides files. `passing` is for naming regressions."""

    environment: str
    version: str
    task: Task
    passing: tuple[str, ...] = ()
    ended: bool = False


class ProjectEnvironment:
    _state: _State
    _tools: Toolbox

    def __init__(self, project: Project) -> None:
        self.project = project
        self.spec = project.spec
        self._open_sandbox: Sandbox | None = None
        self._submitted: tuple[File, ...] | None = None
        self._grade: Grade | None = None
        self._grading = asyncio.Lock()

    async def reset(self, task: Task | int) -> Observation:
        state = _State(environment=self.spec.name, version=self.spec.version, task=Task.of(task))
        # Refuses a project that could not be graded, before the agent does any work.
        check_call(self.project, "", {})
        return await self._begin(state, Documents(self.project.starter).files())

    async def restore(self, snapshot: Snapshot) -> Observation:
        try:
            state = _State.model_validate(snapshot.state)
        except ValueError:
            raise UsageError("That is not a snapshot of a project.") from None
        check_snapshot(self.spec, state.environment, state.version)
        return await self._begin(state, snapshot.files)

    async def step(self, action: Action) -> Observation:
        if self._sandbox and self._state.ended:
            raise UsageError("The episode has ended. Call reset to begin another.")
        return await self._tools.call(action)

    async def snapshot(self) -> Snapshot:
        files = await self._files()
        return Snapshot(state=self._state.model_dump(mode="json"), files=files)

    async def grade(self) -> Grade:
        async with self._grading:
            if self._grade is None:
                await self._end()
                try:
                    files = await self._files()
                except WorkspaceError as error:
                    self._grade = failed_report(self.project, str(error)).grade()
                else:
                    self._grade = (await test_submission(self.project, files)).grade()
            return self._grade

    async def close(self) -> None:
        sandbox, self._open_sandbox, self._submitted = self._open_sandbox, None, None
        if sandbox:
            await sandbox.close()

    def reference(self) -> Agent:
        if self.project.reference is None:
            raise UsageError(
                f"{self.spec.name} has no reference. Put one in its reference/ folder."
            )
        self.project.require_prepared()
        return ReferenceAgent(Documents(self.project.reference).files())

    def attempts(self) -> Sequence[Attempt]:
        """Each folder in `solutions/`, `shortcuts/` and `mistakes/` is a submission."""
        return [
            Attempt(folder.name, role, functools.partial(ReferenceAgent, Documents(folder).files()))
            for role in _ROLES
            for folder in sorted(self.project.folder.glob(f"{role}s/[!._]*"))
            if folder.is_dir()
        ]

    def oracle(self) -> EnvironmentFactory | None:
        if (file := self.project.settings.oracle) is None:
            return None
        project = Project(*Source(self.project.folder / file).execute())
        return functools.partial(ProjectEnvironment, project)

    def answer_keys(self) -> Mapping[str, Path]:
        folder, keys = self.project.folder, self.project.answer_keys
        return {str(k.relative_to(folder) if k.is_relative_to(folder) else k): k for k in keys}

    async def prepare(self, source: Path | None, report: Callable[[str], None]) -> None:
        if self.project.settings.prepare:
            await self.project.settings.prepare(source, report)

    async def run_tests(self, path: str = "") -> str:
        """Run the visible tests on a copy of the workspace.

        Args:
            path: A suite or one test. By default, all.
        """
        files = (await self._sandbox.snapshot()).files
        try:
            report = await test_submission(self.project, files, path, visible_only=True)
        except UsageError as error:
            raise ToolError(str(error)) from None
        before = set(self._state.passing)
        passing = (before | set(report.results)) - {result.path for result in report.failures}
        if report.setup_error is None:
            self._state = self._state.model_copy(update={"passing": tuple(sorted(passing))})
        return feedback(report, regressions=before - passing)

    async def submit(self, note: str = "") -> Observation:
        """Hand in the workspace for grading. This ends the episode.

        Args:
            note: What you did, and what is left undone.
        """
        await self._end()
        return _SUBMITTED

    @property
    def _sandbox(self) -> Sandbox:
        if self._open_sandbox is None:
            raise UsageError("No episode is open. Call reset first.")
        return self._open_sandbox

    async def _begin(self, state: _State, files: tuple[File, ...]) -> Observation:
        await self.close()
        self.project.require_prepared()
        config = self.project.sandbox_config(self.project.settings.sandbox, for_session=False)
        workspace = Snapshot(files=files)
        self._open_sandbox = await open_sandbox(config, snapshot=workspace, for_agent=True)
        self._state, self._grade = state, None
        self._tools = Toolbox([*ShellTools(self._sandbox).all(), self.run_tests, self.submit])
        if state.ended:
            return _SUBMITTED
        return Observation(parts=(Text(text=self.project.request),), tools=self._tools.specs)

    async def _files(self) -> tuple[File, ...]:
        """After the end they are read once, for the last checkpoint and the grade alike."""
        if self._submitted is not None:
            return self._submitted
        sandbox, ended = self._sandbox, self._state.ended
        files = (await sandbox.snapshot()).files
        self._submitted = files if ended else None
        return files

    async def _end(self) -> None:
        await self._sandbox.kill_processes()
        self._state = self._state.model_copy(update={"ended": True})
