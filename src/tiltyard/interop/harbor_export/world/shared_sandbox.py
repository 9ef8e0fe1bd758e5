"""The agent's sandbox, as a workspace that is shared with Harbor's container for the agent."""

import asyncio
import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Self

from tiltyard.core.errors import WorkspaceError
from tiltyard.core.snapshot import Snapshot
from tiltyard.interop.harbor_export.world.access import AccessLog, Opened
from tiltyard.interop.harbor_export.world.contents import contents
from tiltyard.interop.harbor_export.world.shell_service import ShellService
from tiltyard.jobs.elsewhere import WorkElsewhere
from tiltyard.jobs.journal import Picture
from tiltyard.jobs.shell_line import SOCKET
from tiltyard.sandbox.backends import Opener
from tiltyard.sandbox.config import SandboxConfig
from tiltyard.sandbox.protocol import RunResult
from tiltyard.sandbox.supervised import Started, SupervisedSandbox
from tiltyard.sandbox.workspace import Workspace, mount_points

_TRIES = 5
_EMPTY = "chmod -R u+rwx /workspace /tmp; find /workspace /tmp /dev/shm -mindepth 1 -delete"


class SharedSandbox(SupervisedSandbox):
    """
    Attributes:
        piped: Whether the call under way came from the agent's own shell.
        unreadable: Why the files could not be read as the episode ended.
    """

    def __init__(self, config: SandboxConfig, started: Started, usual: Opener, folder: Path):
        super().__init__(config, started, usual)
        self.access = AccessLog(folder)
        self.piped = False
        self.unreadable: str | None = None
        self._frozen: Snapshot | None = None
        self._reading = asyncio.Lock()
        self._ours, self._is_closed = 0, False

    @classmethod
    async def open(
        cls,
        config: SandboxConfig,
        snapshot: Snapshot | None,
        usual: Opener,
        shell: ShellService,
        folder: Path,
    ) -> Self:
        supervisor = await shell.supervisor(config.limits)
        shell.tool_socket = next((m.source for m in config.mounts if m.target == SOCKET), None)
        for path, source in mount_points(config).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, folder / path)
        workspace = Workspace(folder, config)
        workspace.fill(snapshot.files if snapshot else ())
        return cls(config, Started(supervisor, workspace), usual, folder)

    async def run(
        self,
        command: str | Sequence[str],
        *,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        stdin: bytes = b"",
        timeout_seconds: float | None = None,
    ) -> RunResult:
        with self._as_ours():
            return await super().run(
                command, cwd=cwd, env=env, stdin=stdin, timeout_seconds=timeout_seconds
            )

    async def read_file(self, path: str, max_bytes: int | None = None) -> bytes:
        with self._as_ours():
            return await super().read_file(path, max_bytes)

    async def write_file(self, path: str, data: bytes | str, executable: bool = False) -> None:
        with self._as_ours():
            await super().write_file(path, data, executable)

    async def snapshot(self) -> Snapshot:
        if self._frozen is not None:
            return self._frozen
        with self._as_ours():
            # The agent's own processes cannot be paused, so a file may go as it is read.
            for _ in range(_TRIES - 1):
                with contextlib.suppress(WorkspaceError):
                    return await super().snapshot()
            return await super().snapshot()

    async def freeze(self) -> None:
        """Nothing that the agent does from now on counts."""
        await self.kill_processes()
        try:
            self._frozen = await self.snapshot()
        except WorkspaceError as error:
            self._frozen, self.unreadable = Snapshot(), str(error)
        self.access.close()

    def watch(self, path: str, data: bytes) -> None:
        with contextlib.suppress(WorkspaceError):  # the agent has put something else there
            self.access.watch(self._workspace.open(path, os.O_RDONLY), path, data)

    def take_work(self) -> WorkElsewhere:
        """All the work between two calls is charged as one command, which it could have been."""
        if self._frozen is None:
            self._look()
        touched, opened = self.access.take()
        seen = asyncio.ensure_future(self._contents(opened)) if opened else None
        return WorkElsewhere(commands=int(touched), seen=seen, piped=self.piped)

    async def close(self) -> None:
        """It leaves the folder empty, as a Setup opens a second sandbox there."""
        if not self._is_closed:
            self._is_closed = True
            self.access.close()
            await self.kill_processes()
            await super().run(_EMPTY)
            self._workspace.close()

    async def _contents(self, opened: Sequence[Opened]) -> tuple[Picture, ...]:
        async with self._reading:
            return await contents(opened)

    @contextlib.contextmanager
    def _as_ours(self) -> Iterator[None]:
        """The job sees for itself what its own tools show."""
        self._look()
        self._ours += 1
        try:
            yield
        finally:
            self._ours -= 1
            self.access.overlook()

    def _look(self) -> None:
        if not self._ours:  # a command of ours may call a tool that reads a file
            self.access.look()
