"""A `Sandbox` whose whole file system is writable, and whose commands run as any user."""

import abc
import asyncio
import contextlib
import math
import os
import posixpath
import struct
from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal

from tiltyard.core.errors import SandboxError, UsageError, WorkspaceError
from tiltyard.core.snapshot import File, Snapshot
from tiltyard.interop.harbor_import.contents import MOST_BYTES
from tiltyard.interop.harbor_import.machines import records
from tiltyard.interop.harbor_import.machines.engine import Image
from tiltyard.interop.harbor_import.machines.namespace import script
from tiltyard.interop.harbor_import.machines.plan import Plan
from tiltyard.sandbox.config import Limits, SandboxConfig
from tiltyard.sandbox.protocol import RunResult, Sandbox
from tiltyard.sandbox.supervised import result_of
from tiltyard.sandbox.supervisor import Reply, Supervisor, perl_arguments
from tiltyard.sandbox.tree import MAX_ENTRIES

A_YEAR = 365 * 24 * 3600
_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
OURSELVES = "-"  # root, whatever has become of /etc/passwd
_FILE_SECONDS = 600


def supervisor_arguments(limits: Limits) -> list[str]:
    flag, supervisor, *rest = perl_arguments(limits, in_container=False)
    return [flag, script("machine.pl") + script("processes.pl") + supervisor, *rest]


class Machine(abc.ABC):
    """Relative paths are from `workdir`. `user` is whom the agent's commands run as."""

    backend: Literal["bubblewrap", "docker"]
    has_veil = False
    shares_logs = False

    def __init__(
        self, config: SandboxConfig, plan: Plan, image: Image, supervisor: Supervisor
    ) -> None:
        self.config, self.image, self.user = config, image, image.user
        self.workdir = plan.section.workdir or image.workdir
        self._env = {"PATH": _PATH, **image.env, **plan.env, **config.env}
        self._supervisor = supervisor
        self._has_orphans = False
        self._closing: asyncio.Task[None] | None = None

    @abc.abstractmethod
    async def set_online(self, online: bool) -> None: ...

    @abc.abstractmethod
    async def _free(self) -> None: ...

    async def run(
        self,
        command: str | Sequence[str],
        *,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        stdin: bytes = b"",
        timeout_seconds: float | None = None,
        user: str | None = None,
    ) -> RunResult:
        seconds = self.config.limits.timeout_seconds if timeout_seconds is None else timeout_seconds
        argv = ["/bin/sh", "-c", command] if isinstance(command, str) else list(command)
        if not (argv and 0 < seconds < math.inf):
            raise UsageError("A command must not be empty, and its time-out must be above 0.")
        reply = await self.ask(user or self.user, ["exec", *argv], stdin, seconds, cwd, env)
        return result_of(reply)

    async def ask(
        self,
        user: str,
        words: Sequence[object],
        stdin: bytes = b"",
        seconds: float = _FILE_SECONDS,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
    ) -> Reply:
        """One of the verbs of `machine.pl`."""
        variables = [f"{name}={value}" for name, value in {**self._env, **(env or {})}.items()]
        fields = [posixpath.join(self.workdir, cwd or ""), len(variables), *variables, user, *words]
        request = b"\0".join(os.fsencode(str(field)) for field in fields)
        if request.count(b"\0") >= len(fields):
            raise UsageError("A command or a path must not hold a NUL character.")
        return await self._send(request, stdin, seconds)

    async def read_file(self, path: str, max_bytes: int | None = None) -> bytes:
        most = MOST_BYTES if max_bytes is None else max_bytes
        return await self._as_agent(f"read {path}", ["read", path, most])

    async def write_file(self, path: str, data: bytes | str, executable: bool = False) -> None:
        content = data.encode() if isinstance(data, str) else data
        await self._as_agent(f"write {path}", ["write", path, int(executable)], content)

    async def arrange(self, *words: object, stdin: bytes = b"") -> bytes:
        """A verb as root. If it fails, the task cannot go on."""
        reply = await self.ask(OURSELVES, words, stdin)
        if reply.exit_code or reply.killed:
            said = reply.stderr.decode(errors="replace").strip()
            raise SandboxError(f"The task's files could not be arranged: {said}")
        return reply.stdout

    async def put(self, folder: str, files: Iterable[File]) -> None:
        await self.arrange("unpack", folder, stdin=records.pack(files))

    async def take(
        self, path: str, most_bytes: int = MOST_BYTES, most_entries: int = MAX_ENTRIES
    ) -> tuple[File, ...]:
        """What is at `path`, itself first, under an empty name. Nothing if it does not exist."""
        reply = await self.ask(OURSELVES, ["pack", path, most_bytes, most_entries])
        if not (reply.exit_code or reply.killed):
            with contextlib.suppress(struct.error):
                return records.unpack(reply.stdout)
        raise WorkspaceError(f"Cannot copy {path}: {reply.stderr.decode(errors='replace').strip()}")

    async def census(self) -> frozenset[str]:
        """The processes that live, and the sockets that listen."""
        return frozenset((await self._hook("census")).split())

    async def kill_since(self, census: frozenset[str], title: str = "") -> None:
        """End the processes that commands have left since, or only those called `title`."""
        await self._insist("cull", int(self._has_orphans), title, *census)

    @contextlib.asynccontextmanager
    async def veil(self, *folders: str) -> AsyncIterator[None]:
        """If `has_veil`: the folders are new, and out of sight of every older process."""
        if self.has_veil:
            await self._insist("veil", MOST_BYTES, *folders)
        yield
        if self.has_veil:
            await self._insist("unveil")

    async def kill_processes(self) -> None:
        await self._supervisor.kill_all()

    async def snapshot(self) -> Snapshot:
        return Snapshot(files=(await self.take(self.workdir))[1:])

    async def fork(self, config: SandboxConfig | None = None) -> Sandbox:
        raise UsageError("A Harbor task's sandbox cannot be forked.")

    def host_path(self) -> Path:
        raise UsageError("A Harbor task's sandbox has no host path.")

    async def close(self) -> None:
        # Shielded, because a cancelled episode must still leave nothing behind.
        self._closing = self._closing or asyncio.create_task(self._free())
        await asyncio.shield(self._closing)

    async def _send(self, request: bytes, stdin: bytes, seconds: float) -> Reply:
        return await self._supervisor.run(request, stdin, seconds)

    async def _hook(self, *words: object) -> str:
        return (await self._supervisor.ask_hook("\0".join(map(str, words)).encode())).decode()

    async def _insist(self, *words: object) -> None:
        if fault := await self._hook(*words):
            raise SandboxError(f"The sandbox could not {words[0]}: {fault}")

    async def _as_agent(self, doing: str, words: Sequence[object], stdin: bytes = b"") -> bytes:
        try:
            reply = await self.ask(self.user, words, stdin, self.config.limits.timeout_seconds)
        except UsageError as error:
            raise WorkspaceError(str(error)) from None
        if reply.exit_code or reply.killed:
            said = reply.stderr.decode(errors="replace").strip() or "it was stopped"
            raise WorkspaceError(f"Cannot {doing}: {said}.")
        return reply.stdout
