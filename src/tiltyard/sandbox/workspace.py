"""A sandbox's files, reached from outside without ever following a link out of them."""

import contextlib
import errno
import os
import stat
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from tiltyard.core.errors import SandboxError, WorkspaceError
from tiltyard.core.snapshot import File
from tiltyard.sandbox.config import MIB, WORKSPACE, SandboxConfig
from tiltyard.sandbox.tree import read_tree, write_tree

_MAX_LINKS = 40
_LEAST_FREE_BYTES = MIB
HOST_FAULTS = {errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EIO}


class Workspace:
    """
    Args:
        folder: The workspace as the host sees it.
        owner: Whom to give new files to, if commands run as another user than this process.
        host_path: The workspace's second absolute path, if it has one.
        on_host_disk: Whether a full disk is the host's and not the sandbox's own.
    """

    def __init__(
        self,
        folder: Path,
        config: SandboxConfig,
        *,
        owner: int | None = None,
        host_path: Path | None = None,
        on_host_disk: bool = False,
    ) -> None:
        self.host_path = host_path
        self._owner, self._on_host_disk = owner, on_host_disk
        self._max_bytes = config.limits.disk_mb * MIB
        self._roots = [WORKSPACE, *config.aliases, *([str(host_path)] if host_path else [])]
        self._host_faults = HOST_FAULTS | ({errno.ENOSPC, errno.EDQUOT} if on_host_disk else set())
        self._mounted = {os.fsencode(path) for path in mount_points(config)}
        self._lock = threading.RLock()
        self._fd: int | None = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        self._give(self._fd)

    def read(self, path: str, max_bytes: int | None) -> bytes:
        limit = self._max_bytes if max_bytes is None else max_bytes
        with self._blame(f"Cannot read {path}"), open(self.open(path, os.O_RDONLY), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > limit:
                raise WorkspaceError(f"{path} has {size:,} bytes; the limit is {limit:,}.")
            return file.read(size)

    def write(self, path: str, data: bytes, executable: bool) -> None:
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        self._check_size(len(data))
        with self._blame(f"Cannot write {path}"), open(self.open(path, flags, True), "wb") as file:
            file.write(data)
            if executable:
                os.fchmod(file.fileno(), 0o755)

    def files(self) -> tuple[File, ...]:
        with self._blame("Cannot read the workspace"), self._root() as root:
            os.fchmod(root, 0o755)
            return read_tree(root, self._max_bytes, self._mounted)

    def fill(self, files: Iterable[File]) -> None:
        listed = tuple(files)
        self._check_size(sum(len(file.data) for file in listed if file.kind == "file"))
        with self._blame("Cannot fill the workspace"), self._root() as root:
            write_tree(root, listed, self._owner, self._mounted)

    def open(self, path: str, flags: int, make_folders: bool = False) -> int:
        """Like `os.open` for a regular file. A way out raises `WorkspaceError`."""
        with self.locate(path, make_folders) as (folder, name, _):
            fd = os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o644, dir_fd=folder)
        if not stat.S_ISREG(os.fstat(fd).st_mode):
            os.close(fd)
            raise WorkspaceError(f"{path} is not a regular file.")
        if flags & os.O_CREAT:
            self._give(fd)
        return fd

    @contextlib.contextmanager
    def locate(self, path: str, make_folders: bool = False) -> Iterator[tuple[int, str, str]]:
        """The open folder that holds `path`, its name there, and its path free of links.

        Links are resolved here, one name at a time, so that the kernel never follows one.
        """
        pending = self._names(path, path)[::-1]
        with self._root() as root, contextlib.ExitStack() as opened:
            trail, links, last = [(root, "")], 0, "."
            while pending:
                name, folder = pending.pop(), trail[-1][0]
                if name == "..":
                    trail.pop()
                    if not trail:
                        raise _way_out(path)
                elif (target := _link_target(folder, name)) is not None:
                    links += 1
                    if links > _MAX_LINKS:
                        raise WorkspaceError(f"{path} is a loop of links.")
                    pending += self._names(target, path)[::-1]
                    trail = trail[:1] if target.startswith("/") else trail
                elif pending:
                    trail.append((self._enter(folder, name, make_folders), name))
                    opened.callback(os.close, trail[-1][0])
                else:
                    last = name
            yield trail[-1][0], last, os.path.join(*(name for _, name in trail), last)

    def check_host_has_room(self, *printed: bytes) -> None:
        """After a command, which may have failed for want of room that it was promised."""
        if not self._on_host_disk or (fd := self._fd) is None:
            return
        disk = os.fstatvfs(fd)
        free = disk.f_bavail * disk.f_frsize if disk.f_favail or not disk.f_files else 0
        complained = any(b"No space left on device" in text for text in printed)
        if free < (self._max_bytes if complained else _LEAST_FREE_BYTES):
            raise SandboxError("No space left on the host's disk, which holds the workspace.")

    def adopt(self) -> None:
        """Give the sandbox's user whatever the host has written through `host_path`."""
        if self._owner is None:
            return
        with self._root() as root:
            for _, folders, files, folder in os.fwalk(".", dir_fd=root):
                for name in folders + files:
                    with contextlib.suppress(OSError):  # it is gone, or on a read-only mount
                        if os.stat(name, dir_fd=folder, follow_symlinks=False).st_uid == 0:
                            owner = self._owner
                            os.chown(name, owner, owner, dir_fd=folder, follow_symlinks=False)

    def close(self) -> None:
        with self._lock:
            if self._fd is not None:
                os.close(self._fd)
                self._fd = None

    def _names(self, path: str, asked: str) -> list[str]:
        if "\0" in path:
            raise WorkspaceError(f"The path {path!r} holds a NUL character.")
        if path.startswith("/"):
            root = next((r for r in self._roots if f"{path}/".startswith(f"{r}/")), None)
            if root is None:
                raise _way_out(asked)
            path = path.removeprefix(root)
        return [name for name in path.split("/") if name not in ("", ".")]

    def _enter(self, folder: int, name: str, make: bool) -> int:
        flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
        try:
            return os.open(name, flags, dir_fd=folder)
        except FileNotFoundError:
            if not make:
                raise
        os.mkdir(name, 0o755, dir_fd=folder)
        fd = os.open(name, flags, dir_fd=folder)
        self._give(fd)
        return fd

    def _give(self, fd: int) -> None:
        if self._owner is not None:
            os.fchown(fd, self._owner, self._owner)

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            raise WorkspaceError(f"No space left: {size:,} bytes, of {self._max_bytes:,} allowed.")

    @contextlib.contextmanager
    def _root(self) -> Iterator[int]:
        # The lock keeps `close` from freeing the descriptor under a thread that still uses it.
        with self._lock:
            if self._fd is None:
                raise SandboxError("The sandbox is closed.")
            yield self._fd

    @contextlib.contextmanager
    def _blame(self, doing: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            kind = SandboxError if error.errno in self._host_faults else WorkspaceError
            raise kind(f"{doing}: {error.strerror}.") from error


def mount_points(config: SandboxConfig) -> dict[str, Path]:
    """The mounts that lie inside the workspace: each one's source, by its relative path."""
    inside = (mount for mount in config.mounts if mount.target.startswith(f"{WORKSPACE}/"))
    return {mount.target.removeprefix(f"{WORKSPACE}/"): mount.source for mount in inside}


def _link_target(folder: int, name: str) -> str | None:
    try:
        return os.readlink(name, dir_fd=folder)
    except OSError:
        return None


def _way_out(path: str) -> WorkspaceError:
    return WorkspaceError(f"{path} leads out of the workspace, {WORKSPACE}.")
