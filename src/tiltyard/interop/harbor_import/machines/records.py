"""Files as `machine.pl` sends and takes them, and as Docker sends them."""

import io
import os
import struct
import tarfile
import time
from collections.abc import Iterable
from typing import Literal

from tiltyard.core.snapshot import File

_HEAD = struct.Struct(">cIqII")
_LETTERS = {"file": b"f", "hardlink": b"f", "folder": b"d", "link": b"l"}
_KINDS: dict[bytes, Literal["file", "folder", "link"]] = {
    b"f": "file",
    b"d": "folder",
    b"l": "link",
}
_SECOND = 10**9


def pack(files: Iterable[File]) -> bytes:
    pieces: list[bytes] = []
    earlier: dict[bytes, File] = {}
    for file in files:
        earlier[file.path] = content = earlier[file.data] if file.kind == "hardlink" else file
        when = (time.time_ns() if content.modified_ns is None else content.modified_ns) // _SECOND
        head = (_LETTERS[file.kind], content.mode, when, len(file.path), len(content.data))
        pieces += [_HEAD.pack(*head), file.path, content.data]
    return b"".join(pieces)


def unpack(data: bytes) -> tuple[File, ...]:
    files, stream = [], io.BytesIO(data)
    while head := stream.read(_HEAD.size):
        letter, mode, when, name, size = _HEAD.unpack(head)
        path, content, kind = stream.read(name), stream.read(size), _KINDS[letter]
        files.append(
            File(path=path, kind=kind, mode=mode, modified_ns=when * _SECOND, data=content)
        )
    return tuple(files)


def from_tar(data: bytes) -> tuple[File, ...]:
    """An archive of one file or folder, as `Machine.take` would give it."""
    files = []
    with tarfile.open(fileobj=io.BytesIO(data)) as archive:
        for member in archive:
            kind: Literal["file", "folder", "link"]
            if member.isdir() or member.issym():
                kind, content = "folder" if member.isdir() else "link", os.fsencode(member.linkname)
            elif stream := archive.extractfile(member):
                kind, content = "file", stream.read()
            else:
                continue
            path, mode = os.fsencode(member.name.partition("/")[2]), member.mode & 0o777
            when = int(member.mtime) * _SECOND
            files.append(File(path=path, kind=kind, mode=mode, modified_ns=when, data=content))
    return tuple(files)
