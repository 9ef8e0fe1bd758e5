"""Guards the path by which an environment's own Python reaches into a workspace.

A submission can leave a link to a host file where a test expects its output.
"""

import contextlib
import functools
import os
import stat
import sys
from pathlib import Path, PosixPath
from typing import Any, Self

from tiltyard.core.errors import WorkspaceError
from tiltyard.sandbox.workspace import Workspace

_guarded: dict[str, Workspace] = {}


class WorkspacePath(PosixPath):
    """A path whose `open`, and so `read_text` and the like, cannot be led out, even in a race."""

    def open(self, *args: Any, **kwargs: Any) -> Any:
        workspace = _workspace_of(str(self))
        if workspace is None:
            return super().open(*args, **kwargs)
        kwargs["opener"] = workspace.open
        return open(self, *args, **kwargs)

    def resolve(self, strict: bool = False) -> Self:
        workspace = _workspace_of(str(self))
        if workspace is None or workspace.host_path is None:
            return super().resolve(strict)
        try:
            with workspace.locate(str(self)) as (_, _, relative):
                resolved = type(self)(workspace.host_path, relative)
        except OSError:
            resolved = self
        if strict:
            resolved.lstat()
        return resolved


def guard(path: Path, workspace: Workspace) -> Path:
    """Check every opening of a file under `path`, by any function, until `release`."""
    _install_hook()
    _guarded[str(path)] = workspace
    return WorkspacePath(path)


def release(path: Path) -> None:
    _guarded.pop(str(path), None)


def _workspace_of(path: str) -> Workspace | None:
    while path and path not in _guarded:
        path = path.rpartition("/")[0]
    return _guarded.get(path)


def _require_plain(workspace: Workspace, path: str) -> None:
    with workspace.locate(path) as (folder, name, _):
        mode = os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode
    if not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):  # opening a pipe would block for ever
        raise WorkspaceError(f"{path} is not a regular file.")


@functools.cache
def _install_hook() -> None:
    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if _guarded and event in ("open", "os.listdir", "os.scandir"):
            path = arguments[0]
            if isinstance(path, str | bytes | os.PathLike) and (
                workspace := _workspace_of(os.fsdecode(path))
            ):
                with contextlib.suppress(OSError):
                    _require_plain(workspace, os.fsdecode(path))

    sys.addaudithook(check)
