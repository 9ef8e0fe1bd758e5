"""One submission, set up in a sandbox of its own and ready to be tested."""

import asyncio
import contextlib
import logging
import os
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import Self

from pydantic import JsonValue

from tiltyard.core.errors import (
    InfrastructureError,
    SetupError,
    UsageError,
    WorkspaceError,
    suggest,
)
from tiltyard.core.interruption import is_interruption
from tiltyard.core.snapshot import File, Snapshot
from tiltyard.projects.context import running_in
from tiltyard.projects.outcome import as_json, describe, is_ours
from tiltyard.projects.project import Project
from tiltyard.projects.report import Report, Result
from tiltyard.projects.source import forget
from tiltyard.projects.template import Case
from tiltyard.sandbox.backends import open_sandbox
from tiltyard.sandbox.config import SandboxConfig
from tiltyard.sandbox.protocol import Sandbox
from tiltyard.sandbox.tools import clip

Call = Callable[[], Awaitable[object]]
OnResult = Callable[[Result], None]

_log = logging.getLogger("tiltyard")


class _RaisedError(Exception):
    """A project's function raised something that counts against the submission."""


class Session:
    """Visible tests share the session's sandbox. Held-out ones each get a fork of the build."""

    _sandbox: Sandbox
    _built: Snapshot
    _aliases: tuple[str, ...]

    def __init__(self, project: Project) -> None:
        self._project = project
        self._exits = contextlib.AsyncExitStack()

    @classmethod
    async def open(
        cls, project: Project, files: Sequence[File], params: Mapping[str, object] | None = None
    ) -> Self:
        """Set a submission up. If that is the submission's fault, raises `SetupError`."""
        project.require_prepared()
        self = cls(project)
        try:
            await self._set_up(files, params or {})
        except BaseException as error:
            await self.close()
            if isinstance(error, _RaisedError | WorkspaceError):
                raise SetupError(clip(str(error), 8000)) from error
            raise
        return self

    async def test(
        self,
        path: str = "",
        params: Mapping[str, object] | None = None,
        *,
        visible_only: bool = False,
        on_result: OnResult | None = None,
    ) -> Report:
        cases = self._project.select(path, visible_only)
        calls = _bind(cases, params or {})
        results: dict[str, Result] = {}

        async def work_through(queue: list[Case]) -> None:
            while queue:
                case = queue.pop()
                results[case.path] = await self._run(case, calls[case.path])
                if on_result:
                    on_result(results[case.path])

        await work_through([case for case in reversed(cases) if not self._fork_config(case)])
        forked = [case for case in reversed(cases) if self._fork_config(case)]
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(min(len(forked), _processors())):
                    group.create_task(work_through(forked))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return Report.of(path, [results[case.path] for case in cases], self._project.weight)

    async def close(self) -> None:
        await self._exits.aclose()

    async def _set_up(self, files: Sequence[File], params: Mapping[str, object]) -> None:
        project = self._project.for_one_session()
        if project is not self._project:
            self._project = project
            self._exits.callback(forget, project.module)
        if params and not project.setup:
            raise UsageError(f"{project.spec.name} has no setup to take {next(iter(params))!r}.")
        setup = project.setup and project.setup.bind(params, "the setup")
        config = project.sandbox_config(project.settings.sandbox, for_session=True)
        self._built = Snapshot(files=tuple(files))
        self._sandbox = await open_sandbox(config, snapshot=self._built)
        self._exits.push_async_callback(self._sandbox.close)
        if setup:
            await self._call(setup, self._sandbox)
        if project.teardown:
            self._exits.push_async_callback(self._tear_down, project.teardown.bind({}, "teardown"))
        self._aliases = self._sandbox.config.aliases
        if setup:
            self._built = await self._sandbox.snapshot() if project.has_forks else Snapshot()
        if project.settings.test_sandbox:
            await self._sandbox.kill_processes()

    async def _tear_down(self, call: Call) -> None:
        try:
            await self._call(call, self._sandbox)
        except (_RaisedError, InfrastructureError) as error:
            _log.warning("The teardown of %s failed: %s", self._project.spec.name, error)

    def _fork_config(self, case: Case) -> SandboxConfig | None:
        settings = self._project.settings
        own = case.template.sandbox or settings.test_sandbox
        return own or (settings.sandbox if case.held_out else None)

    async def _run(self, case: Case, call: Call) -> Result:
        try:
            async with contextlib.AsyncExitStack() as stack:
                sandbox = self._sandbox
                if base := self._fork_config(case):
                    config = self._project.sandbox_config(base, for_session=True)
                    aliases = (*config.aliases, *self._aliases)
                    config = config.model_copy(update={"aliases": tuple(dict.fromkeys(aliases))})
                    sandbox = await stack.enter_async_context(
                        open_sandbox(config, snapshot=self._built)
                    )
                result = Result.of(case, as_json(await self._call(call, sandbox), case.path))
                if result.score < 1:
                    await _require_alive(sandbox)
                return result
        except (_RaisedError, WorkspaceError) as error:
            return Result.of(case, {"passed": False, "error": as_json(str(error), case.path)})

    async def _call(self, call: Call, sandbox: Sandbox) -> object:
        try:
            with running_in(sandbox):
                return await call()
        except BaseException as error:
            if isinstance(error, InfrastructureError) or is_interruption(error):
                raise
            if is_ours(error):
                raise InfrastructureError(repr(error)) from error
            await _require_alive(sandbox)
            raise _RaisedError(describe(error)) from error


async def test_submission(
    project: Project,
    files: Sequence[File],
    path: str = "",
    params: Mapping[str, object] | None = None,
    *,
    visible_only: bool = False,
    on_result: OnResult | None = None,
) -> Report:
    """Set up, test and close. A setup that fails gives a report in which every test fails."""
    for_setup, params = check_call(project, path, params or {}, visible_only)
    try:
        session = await Session.open(project, files, for_setup)
    except SetupError as error:
        return failed_report(project, str(error), path, visible_only)
    try:
        return await session.test(path, params, visible_only=visible_only, on_result=on_result)
    finally:
        await session.close()


def check_call(
    project: Project, path: str, params: Mapping[str, object], visible_only: bool = False
) -> tuple[dict[str, object], dict[str, object]]:
    """Refuse a wrong call before it costs a build. Gives the setup's and the tests' parameters."""
    cases = project.select(path, visible_only)
    setups = project.setup.parameters.types if project.setup else {}
    tests = _parameter_names(cases)
    for_setup = {name: value for name, value in params.items() if name in setups}
    for_tests = {name: v for name, v in params.items() if name in tests or name not in setups}
    if project.setup:
        project.setup.bind(for_setup, "the setup")
    _bind(cases, for_tests)
    return for_setup, for_tests


def failed_report(project: Project, why: str, path: str = "", visible_only: bool = False) -> Report:
    value: JsonValue = {"passed": False, "error": "Not run, because the setup failed."}
    results = [Result.of(case, value) for case in project.select(path, visible_only)]
    return Report.of(path, results, project.weight, setup_error=why)


def _parameter_names(cases: Sequence[Case]) -> set[str]:
    return {name for case in cases for name in case.template.handler.parameters.types}


def _bind(cases: Sequence[Case], params: Mapping[str, object]) -> dict[str, Call]:
    """Each test takes the parameters that it declares. One that none declares is refused."""
    known = _parameter_names(cases)
    for name in params.keys() - known:
        raise UsageError(f"No chosen test has a parameter {name!r}. {suggest(name, known)}")
    calls = {}
    for case in cases:
        handler = case.template.handler
        own = {name: value for name, value in params.items() if name in handler.parameters.types}
        calls[case.path] = handler.bind({**own, **case.arguments}, case.path)
    return calls


async def _require_alive(sandbox: Sandbox) -> None:
    """A test may have swallowed the loss of its sandbox, which must not become a zero."""
    await sandbox.run(["true"])


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
