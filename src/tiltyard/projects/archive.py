"""A submission as a tar.gz, which is how it travels. Nothing is ever unpacked on the host."""

import gzip
import io
import os
import posixpath
import tarfile
import zlib
from collections.abc import Iterable
from typing import IO

from tiltyard.core.errors import UsageError
from tiltyard.core.snapshot import File
from tiltyard.sandbox.tree import MAX_ENTRIES

_TYPES = {
    "file": tarfile.REGTYPE,
    "folder": tarfile.DIRTYPE,
    "link": tarfile.SYMTYPE,
    "hardlink": tarfile.LNKTYPE,
}


class TooLargeError(UsageError):
    """An upload is past the stated size."""


def pack(files: Iterable[File]) -> bytes:
    buffer = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=3, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w") as archive,
    ):
        for file in files:
            member = tarfile.TarInfo(os.fsdecode(file.path))
            member.type, member.mode = _TYPES[file.kind], file.mode
            member.mtime = (file.modified_ns or 0) // 10**9
            if file.kind == "file":
                member.size = len(file.data)
            else:
                member.linkname = os.fsdecode(file.data)
            archive.addfile(member, io.BytesIO(file.data))
    return buffer.getvalue()


def unpack(stream: IO[bytes], max_bytes: int) -> tuple[File, ...]:
    """The files in an archive from outside, or a `UsageError` that names the entry at fault."""
    files: dict[bytes, File] = {}
    too_large = TooLargeError(f"The upload unpacks to more than {max_bytes:,} bytes.")
    room = max_bytes
    try:
        with tarfile.open(fileobj=_Capped(stream, max_bytes, too_large), mode="r|") as archive:
            for count, member in enumerate(archive):
                room -= member.size
                if room < 0:
                    raise too_large
                if count >= MAX_ENTRIES:
                    raise TooLargeError(f"The upload has more than {MAX_ENTRIES:,} files.")
                file = _file(archive, member)
                if file.path != b".":
                    files[file.path] = file
    except (tarfile.TarError, OSError, EOFError, zlib.error) as error:
        raise UsageError(f"The upload is not a whole tar.gz archive: {error}.") from error
    _check_parents(files)
    return tuple(files.values())


def _file(archive: tarfile.TarFile, member: tarfile.TarInfo) -> File:
    path = _inside(member.name, member.name)
    if member.issym():
        _inside(posixpath.join(posixpath.dirname(member.name), member.linkname), member.name)
        return File(path=path, kind="link", data=os.fsencode(member.linkname))
    if member.islnk():
        return File(path=path, kind="hardlink", data=_inside(member.linkname, member.name))
    mode = member.mode & 0o777
    time = int(member.mtime * 10**9) if 0 < member.mtime < 2**33 else None
    if member.isdir():
        return File(path=path, kind="folder", mode=mode | 0o700, modified_ns=time)
    content = archive.extractfile(member) if member.isreg() else None
    if content is None:
        raise UsageError(f"The upload's entry {member.name!r} is not a file, folder or link.")
    return File(path=path, mode=mode | 0o600, modified_ns=time, data=content.read())


def _inside(path: str, entry: str) -> bytes:
    normal = posixpath.normpath(path)
    if normal.partition("/")[0] in ("", "..") or "\0" in normal:
        raise UsageError(f"The upload's entry {entry!r} leads out of its folder.")
    return os.fsencode(normal)


def _check_parents(files: dict[bytes, File]) -> None:
    for path in files:
        parent = path
        while parent := posixpath.dirname(parent):
            if parent in files and files[parent].kind != "folder":
                raise UsageError(f"The upload's entry {os.fsdecode(path)!r} is not in a folder.")


class _Capped(io.BytesIO):
    """Unzips up to a limit that headers count toward too, since a header can be a bomb."""

    def __init__(self, stream: IO[bytes], max_bytes: int, error: TooLargeError) -> None:
        self._unzipped = gzip.GzipFile(fileobj=stream, mode="rb")
        self._limit, self._error = max_bytes + 1024 * min(MAX_ENTRIES, max_bytes // 1024), error

    def read(self, size: int | None = -1) -> bytes:
        if self._unzipped.tell() > self._limit:
            raise self._error
        return self._unzipped.read(size or -1)
