"""The `Sandbox` that every backend yields: a supervisor for commands, a workspace for files."""

import asyncio
import contextlib
import math
import os
import posixpath
from collections.abc import Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tiltyard.core.errors import SandboxError, UsageError
from tiltyard.core.snapshot import Snapshot
from tiltyard.sandbox import host_path
from tiltyard.sandbox.config import WORKSPACE, SandboxConfig
from tiltyard.sandbox.protocol import RunResult, Sandbox
from tiltyard.sandbox.supervisor import Reply, Supervisor
from tiltyard.sandbox.workspace import Workspace

_VARIABLES = {"HOME": "/tmp", "LANG": "C.UTF-8", "TERM": "dumb"}


class Started(NamedTuple):
    """What a backend provides.

    Attributes:
        clean_up: Removes what it put on the host.
        has_bash: Whether /bin/bash is known to be there.
    """

    supervisor: Supervisor
    workspace: Workspace
    clean_up: Callable[[], Awaitable[None]] | None = None
    has_bash: bool = False


def result_of(reply: Reply) -> RunResult:
    return RunResult(
        exit_code=-1 if reply.killed else reply.exit_code,
        stdout=reply.stdout.decode(errors="replace"),
        stderr=reply.stderr.decode(errors="replace"),
        stdout_bytes=reply.stdout,
        stderr_bytes=reply.stderr,
        timed_out=reply.killed,
        truncated=reply.truncated,
    )


class SupervisedSandbox:
    """See `Sandbox` for what each method does."""

    def __init__(
        self,
        config: SandboxConfig,
        started: Started,
        open_another: Callable[[SandboxConfig, Snapshot], Awaitable[Sandbox]],
    ) -> None:
        self.config = config
        self._supervisor, self._workspace, self._clean_up, self.has_bash = started
        self._open_another = open_another
        self._pausing = asyncio.Lock()
        self._commands = self._commands_killed = 0
        self._host_path: Path | None = None
        self._closing: asyncio.Task[None] | None = None

    async def run(
        self,
        command: str | Sequence[str],
        *,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        stdin: bytes = b"",
        timeout_seconds: float | None = None,
    ) -> RunResult:
        seconds = self.config.limits.timeout_seconds if timeout_seconds is None else timeout_seconds
        if not 0 < seconds < math.inf:
            raise UsageError(f"timeout_seconds must be a number above 0, not {seconds!r}.")
        argv = ["/bin/sh", "-c", command] if isinstance(command, str) else list(command)
        variables = [
            f"{k}={v}" for k, v in {**_VARIABLES, **self.config.env, **(env or {})}.items()
        ]
        fields = [posixpath.join(WORKSPACE, cwd or ""), str(len(variables)), *variables, *argv]
        request = b"\0".join(map(os.fsencode, fields))
        if not argv or request.count(b"\0") >= len(fields):
            raise UsageError("A command must not be empty or hold a NUL character.")
        if self._host_path:
            await asyncio.to_thread(self._workspace.adopt)
        self._commands += 1
        reply = await self._supervisor.run(request, stdin, seconds)
        self._workspace.check_host_has_room(reply.stdout, reply.stderr)
        return result_of(reply)

    async def read_file(self, path: str, max_bytes: int | None = None) -> bytes:
        return await asyncio.to_thread(self._workspace.read, os.fspath(path), max_bytes)

    async def write_file(self, path: str, data: bytes | str, executable: bool = False) -> None:
        content = data.encode() if isinstance(data, str) else data
        await asyncio.to_thread(self._workspace.write, os.fspath(path), content, executable)

    async def snapshot(self) -> Snapshot:
        async with self._pausing, contextlib.AsyncExitStack() as stack:
            if self._commands > self._commands_killed or not self._supervisor.is_alive:
                stack.push_async_callback(self._go_on)
                await self._supervisor.signal_all("STOP")
            return Snapshot(files=await asyncio.to_thread(self._workspace.files))

    async def fork(self, config: SandboxConfig | None = None) -> Sandbox:
        return await self._open_another(config or self.config, await self.snapshot())

    async def kill_processes(self) -> None:
        begun = self._commands
        await self._supervisor.kill_all()
        self._commands_killed = begun

    def host_path(self) -> Path:
        if self._workspace.host_path is None:
            raise UsageError("This sandbox has no host path; open it with host_path=True.")
        if self._host_path is None:
            self._host_path = host_path.guard(self._workspace.host_path, self._workspace)
            # A build may now keep that path in its files, so it has to hold in forks too.
            aliases = (*self.config.aliases, str(self._host_path))
            self.config = self.config.model_copy(update={"aliases": aliases})
        return self._host_path

    async def close(self) -> None:
        # Shielded, because a cancelled episode must still leave nothing behind.
        self._closing = self._closing or asyncio.create_task(self._close())
        await asyncio.shield(self._closing)

    async def _go_on(self) -> None:
        # The next use tells of its death. Here that would take the place of a cancellation.
        with contextlib.suppress(SandboxError):
            await self._supervisor.signal_all("CONT")

    async def _close(self) -> None:
        try:
            await self._supervisor.close()
        finally:
            self._workspace.close()
            if self._host_path:
                host_path.release(self._host_path)
        if self._clean_up:
            await self._clean_up()
