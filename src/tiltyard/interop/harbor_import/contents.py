"""The files of a task's folders, and digests of them."""

import functools
import hashlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from tiltyard.core.errors import UsageError, WorkspaceError
from tiltyard.core.snapshot import File
from tiltyard.sandbox.tree import read_tree

MOST_BYTES = 1 << 30


def files_in(folder: Path) -> tuple[File, ...]:
    try:
        root = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            return read_tree(root, MOST_BYTES)
        finally:
            os.close(root)
    except (OSError, WorkspaceError) as error:
        raise UsageError(f"Cannot read {folder}: {error}") from None


def paths_under(path: Path) -> Iterator[Path]:
    """`path`, if it exists, and all below it. Only `path` itself is followed if it is a link."""
    if os.path.lexists(path):
        yield path
    for parent, folders, files in os.walk(path):
        folders.sort()
        yield from (Path(parent, name) for name in sorted(folders + files))


def digest(*paths: Path, also: object = "") -> str:
    """Of names, contents, modes and links, and not of where the paths lie or of times."""
    total = hashlib.sha256(repr(also).encode())
    for place, root in enumerate(paths):
        for path in paths_under(root):
            status = path.stat() if path == root else path.lstat()
            if stat.S_ISREG(status.st_mode):
                content = _of_file(path, (status.st_mtime_ns, status.st_ctime_ns, status.st_size))
            else:
                content = os.readlink(path) if stat.S_ISLNK(status.st_mode) else ""
            name = str(path.relative_to(root))
            total.update(repr((place, name, status.st_mode & 0o170111, content)).encode())
    return total.hexdigest()[:24]


@functools.lru_cache(maxsize=100_000)
def _of_file(path: Path, stamp: object) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
