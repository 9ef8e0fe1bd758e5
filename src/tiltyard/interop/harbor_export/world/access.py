"""Tells which of a job's files the agent opened, by their times of last access."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tiltyard.core.errors import SandboxError

_MOST_ENTRIES = 5000


class Opened(NamedTuple):
    name: str
    data: bytes
    with_pictures: bool


class AccessLog:
    """A file is held open, so it is followed through a move, a link and its removal."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._given: dict[int, tuple[str, bytes]] = {}
        self._held: list[int] = []  # What was given is still told of after these are closed.
        self._opened: dict[int, bool] = {}
        self._told: dict[int, bool] = {}
        self._for_text: list[Sequence[str]] = []
        self._outline = self._outline_now()
        self._touched = False

    def watch(self, fd: int, path: str, data: bytes) -> None:
        """Takes over `fd`."""
        is_first = not self._given
        self._given[fd] = PurePosixPath(path).name, data
        self._held.append(fd)
        _was_read(fd)
        self._outline |= _mark(os.fstat(fd))
        if is_first:
            os.pread(fd, 1, 0)
            if data and not _was_read(fd):
                raise SandboxError(
                    f"{self._folder} keeps no times of access, so what the agent reads there "
                    "would go unseen. Mount it without noatime."
                )

    def look(self) -> None:
        """Take all that happened since the last look for the agent's own doing."""
        for fd in filter(_was_read, self._held):
            self._opened[fd] = self._opened.get(fd, False) or not self._is_read_for_text(fd)
        before, self._outline = self._outline, self._outline_now()
        self._touched |= before != self._outline

    def overlook(self) -> None:
        """Take all that happened since the last look for the doing of our own tools."""
        for fd in self._held:
            _was_read(fd)
        self._outline = self._outline_now()

    @contextlib.contextmanager
    def for_text(self, paths: Sequence[str]) -> Iterator[None]:
        """Meanwhile, whatever opens the files at or under `paths` shows none of their pictures."""
        self.look()
        self._for_text.append(paths)
        try:
            yield
        finally:
            self.look()
            self._for_text.remove(paths)

    def take(self) -> tuple[bool, list[Opened]]:
        """Whether the workspace was used at all, and what was opened for the first time."""
        opened, self._opened = self._opened, {}
        touched, self._touched = self._touched or bool(opened), False
        fresh = {fd: whole for fd, whole in opened.items() if whole > self._told.get(fd, -1)}
        self._told |= fresh
        return touched, [Opened(*self._given[fd], whole) for fd, whole in fresh.items()]

    def close(self) -> None:
        while self._held:
            os.close(self._held.pop())

    def _is_read_for_text(self, fd: int) -> bool:
        try:
            path = os.path.relpath(os.readlink(f"/proc/self/fd/{fd}"), self._folder)
        except OSError:  # it was moved too deep to name
            return False
        tops = itertools.chain.from_iterable(self._for_text)
        return any(top == "." or f"{path}/".startswith(f"{top}/") for top in tops)

    def _outline_now(self) -> dict[int, tuple[int, ...]]:
        outline: dict[int, tuple[int, ...]] = {}
        for entry in itertools.islice(_entries(self._folder), _MOST_ENTRIES):
            with contextlib.suppress(OSError):
                if not entry.is_dir(follow_symlinks=False):  # this listing moves a folder's time
                    outline |= _mark(entry.stat(follow_symlinks=False))
        return outline


def _entries(top: Path) -> Iterator[os.DirEntry[str]]:
    """Not `os.walk`, which an agent's deep folders would make raise."""
    pending = [str(top)]
    while pending:
        with contextlib.suppress(OSError), os.scandir(pending.pop()) as listing:
            for entry in listing:
                yield entry
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)


def _mark(status: os.stat_result) -> dict[int, tuple[int, ...]]:
    return {status.st_ino: (status.st_size, status.st_mtime_ns, status.st_atime_ns)}


def _was_read(fd: int) -> bool:
    """The time is set back, since most mounts move on only one that is old."""
    status = os.fstat(fd)
    if status.st_atime_ns:
        with contextlib.suppress(PermissionError):  # an agent that is root gave the file away
            os.utime(fd, ns=(0, status.st_mtime_ns))
    return bool(status.st_atime_ns)
