"""Reads a folder into `File` values and writes them back. Links are copied, never followed."""

import contextlib
import os
import stat
from collections.abc import Collection, Iterable, Iterator

from tiltyard.core.errors import WorkspaceError
from tiltyard.core.snapshot import File

MAX_ENTRIES = 200_000
_MAX_DEPTH = 100
_MAX_PATH_BYTES = 3000


def read_tree(root: int, max_bytes: int, skip: Collection[bytes] = ()) -> tuple[File, ...]:
    """Everything under the open folder `root`, parents first, without pipes and sockets."""
    files: list[File] = []
    first_names: dict[int, bytes] = {}
    room = max_bytes

    def visit(folder: int, prefix: bytes) -> None:
        nonlocal room
        for name in sorted(map(os.fsencode, os.listdir(folder))):
            path = prefix + name
            if path in skip:
                continue
            _check_shape(path, len(files))
            status = os.stat(name, dir_fd=folder, follow_symlinks=False)
            mode, time = status.st_mode & 0o777, status.st_mtime_ns
            if stat.S_ISLNK(status.st_mode):
                files.append(File(path=path, kind="link", data=os.readlink(name, dir_fd=folder)))
            elif stat.S_ISDIR(status.st_mode):
                files.append(File(path=path, kind="folder", mode=mode, modified_ns=time))
                with _opened(folder, name, status, 0o500) as inner:
                    visit(inner, path + b"/")
            elif stat.S_ISREG(status.st_mode) and status.st_ino in first_names:
                files.append(File(path=path, kind="hardlink", data=first_names[status.st_ino]))
            elif stat.S_ISREG(status.st_mode):
                room -= status.st_size
                if room < 0:
                    raise WorkspaceError(f"The files are over the limit of {max_bytes:,} bytes.")
                if status.st_nlink > 1:
                    first_names[status.st_ino] = path
                with _opened(folder, name, status, 0o400) as fd:
                    data = _read(fd, status.st_size)
                files.append(File(path=path, mode=mode, modified_ns=time, data=data))

    visit(root, b"")
    return tuple(files)


def write_tree(
    root: int, files: Iterable[File], owner: int | None, skip: Collection[bytes] = ()
) -> None:
    """Fill the empty folder `root`, in which no process is at work yet."""
    folders: dict[bytes, File | None] = {b"": None}
    regular: set[bytes] = set()
    skipped = tuple(path + b"/" for path in skip)

    def give(path: bytes) -> None:
        if owner is not None:
            os.chown(path, owner, owner, dir_fd=root, follow_symlinks=False)

    def make_folder(path: bytes) -> None:
        # Every parent is made here, so none can be a link.
        if path not in folders:
            make_folder(path.rpartition(b"/")[0])
            if not any(mounted.startswith(path + b"/") for mounted in skipped):
                os.mkdir(path, dir_fd=root)
                os.chmod(path, 0o755, dir_fd=root)
            give(path)
            folders[path] = None

    for count, file in enumerate(files):
        _check_shape(file.path, count)
        if b"\0" in file.path or {b"", b".", b".."} & set(file.path.split(b"/")):
            raise WorkspaceError(f"The path {os.fsdecode(file.path)!r} leaves its folder.")
        if (file.path + b"/").startswith(skipped):
            continue
        if file.kind == "folder":
            make_folder(file.path)
            folders[file.path] = file
            continue
        make_folder(file.path.rpartition(b"/")[0])
        if file.kind == "link":
            os.symlink(file.data, file.path, dir_fd=root)
        elif file.kind == "hardlink":
            if file.data not in regular:
                raise WorkspaceError(f"{os.fsdecode(file.path)!r} is a hard link to no file.")
            os.link(file.data, file.path, src_dir_fd=root, dst_dir_fd=root)
        else:
            _write(root, file)
            _stamp(root, file)
            regular.add(file.path)
        give(file.path)
    for folder in filter(None, reversed(folders.values())):
        _stamp(root, folder)


# Bare descriptors, since a file object costs more than all the system calls for a small file.
def _read(fd: int, size: int) -> bytes:
    pieces = []
    while size and (piece := os.read(fd, size)):
        pieces.append(piece)
        size -= len(piece)
    return b"".join(pieces)


def _write(root: int, file: File) -> None:
    fd = os.open(file.path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=root)
    try:
        rest = memoryview(file.data)
        while rest:
            rest = rest[os.write(fd, rest) :]
    finally:
        os.close(fd)


def _stamp(root: int, file: File) -> None:
    if file.modified_ns is not None:
        os.utime(file.path, ns=(file.modified_ns, file.modified_ns), dir_fd=root)
    os.chmod(file.path, file.mode, dir_fd=root)


def _check_shape(path: bytes, count: int) -> None:
    if count >= MAX_ENTRIES:
        raise WorkspaceError(f"There are more than {MAX_ENTRIES:,} files.")
    if path.count(b"/") >= _MAX_DEPTH or len(path) > _MAX_PATH_BYTES:
        raise WorkspaceError(f"The path {os.fsdecode(path[:60])!r}... is too deep or too long.")


@contextlib.contextmanager
def _opened(folder: int, name: bytes, status: os.stat_result, needed: int) -> Iterator[int]:
    """Open an entry, lending its owner the permission for as long as that takes."""
    mode = stat.S_IMODE(status.st_mode)
    if lent := mode & needed != needed and status.st_uid == os.geteuid() != 0:
        os.chmod(name, mode | needed, dir_fd=folder, follow_symlinks=False)
    try:
        fd = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        try:
            yield fd
        finally:
            os.close(fd)
    finally:
        if lent:
            os.chmod(name, mode, dir_fd=folder, follow_symlinks=False)
