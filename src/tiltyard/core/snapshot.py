"""An environment's state at one moment."""

from typing import Literal

from pydantic import Field, JsonValue

from tiltyard.core.value import Value


class File(Value):
    """One entry of a workspace. The path is bytes because a file's name need not be text.

    `data` is a file's content, a link's target, or the path of a hard link's first name.
    """

    path: bytes
    kind: Literal["file", "folder", "link", "hardlink"] = "file"
    mode: int = Field(default=0o644, ge=0, le=0o777)
    modified_ns: int | None = None
    data: bytes = Field(default=b"", repr=False)


class Snapshot(Value):
    """A workspace's files and the rest of an environment's state. Processes are not in it.

    `linked` are those of the environments that a Link brought in.
    """

    format: Literal[1] = 1
    state: JsonValue = None
    files: tuple[File, ...] = Field(default=(), repr=False)
    linked: tuple["Snapshot", ...] = Field(default=(), repr=False)


def is_small(snapshot: Snapshot) -> bool:
    """Whether to write it at once, since handing it to a thread would cost about as much."""
    files = snapshot.files
    return (
        len(files) <= 8 and sum(len(file.data) for file in files) <= 65536 and not snapshot.linked
    )
