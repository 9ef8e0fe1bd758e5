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
                with _opened(folder, name, status, 0o400) as fd, open(fd, "rb", closefd=False) as f:
                    data = f.read(status.st_size) or b""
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
            make_folder(os.path.dirname(path))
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
        make_folder(os.path.dirname(file.path))
        if file.kind == "link":
            os.symlink(file.data, file.path, dir_fd=root)
        elif file.kind == "hardlink":
            if file.data not in regular:
                raise WorkspaceError(f"{os.fsdecode(file.path)!r} is a hard link to no file.")
            os.link(file.data, file.path, src_dir_fd=root, dst_dir_fd=root)
        else:
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
            with open(os.open(file.path, flags, 0o600, dir_fd=root), "wb") as stream:
                stream.write(file.data)
            _stamp(root, file)
            regular.add(file.path)
        give(file.path)
    for folder in filter(None, reversed(folders.values())):
        _stamp(root, folder)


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
    with contextlib.ExitStack() as stack:
        if status.st_mode & needed != needed and status.st_uid == os.geteuid() != 0:
            mode = stat.S_IMODE(status.st_mode)
            os.chmod(name, mode | needed, dir_fd=folder, follow_symlinks=False)
            stack.callback(os.chmod, name, mode, dir_fd=folder, follow_symlinks=False)
        fd = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        stack.callback(os.close, fd)
        yield fd
