"""The sandbox protocol."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from pydantic import Field

from tiltyard.core.snapshot import Snapshot
from tiltyard.core.value import Value
from tiltyard.sandbox.config import SandboxConfig


class RunResult(Value):
    """How a command ended. `exit_code` is 128 + N after signal N, and -1 after a time-out."""

    exit_code: int
    stdout: str
    stderr: str
    stdout_bytes: bytes = Field(default=b"", repr=False)
    stderr_bytes: bytes = Field(default=b"", repr=False)
    timed_out: bool = False
    truncated: bool = False


class Sandbox(Protocol):
    """A workspace and the processes that work in it. Paths are relative to the workspace."""

    config: SandboxConfig

    async def run(
        self,
        command: str | Sequence[str],
        *,
        cwd: str | None = None,
        env: Mapping[str, str] | None = None,
        stdin: bytes = b"",
        timeout_seconds: float | None = None,
    ) -> RunResult:
        """Run a line of `sh`, or a list of arguments. Commands may run side by side."""

    async def read_file(self, path: str, max_bytes: int | None = None) -> bytes:
        """A regular file's content, or `WorkspaceError`. No link out is ever followed."""

    async def write_file(self, path: str, data: bytes | str, executable: bool = False) -> None:
        """Write a file and the folders above it, or raise `WorkspaceError`."""

    async def snapshot(self) -> Snapshot:
        """The workspace's files, read while every process is paused."""

    async def fork(self, config: SandboxConfig | None = None) -> "Sandbox":
        """A new sandbox with a copy of this workspace. The caller closes it."""

    async def kill_processes(self) -> None:
        """End every process. The files stay and new commands can run."""

    def host_path(self) -> Path:
        """The workspace's path that holds inside and on the host; see `SandboxConfig`."""

    async def close(self) -> None:
        """End every process and delete the workspace. Safe to call twice."""
