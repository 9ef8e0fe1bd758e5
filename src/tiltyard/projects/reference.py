"""Hands in a project's reference submission, by the actions that any agent has."""

import base64
import os
import shlex
from collections.abc import Iterator, Sequence

from tiltyard.core.interaction import Action, Observation
from tiltyard.core.snapshot import File
from tiltyard.projects.archive import pack

_MOST_FILES_ONE_BY_ONE = 20
_ARCHIVE = ".reference.b64"


class ReferenceAgent:
    def __init__(self, files: Sequence[File]) -> None:
        self._actions = _actions(files)

    async def act(self, observation: Observation) -> Action:
        return next(self._actions, Action(name="submit"))


def _actions(files: Sequence[File]) -> Iterator[Action]:
    regular = [file for file in files if file.kind != "folder"]
    if len(regular) <= _MOST_FILES_ONE_BY_ONE and all(map(_is_text, regular)):
        for file in regular:
            yield _write(os.fsdecode(file.path), file.data.decode())
        if programs := [os.fsdecode(file.path) for file in regular if file.mode & 0o100]:
            yield _bash(shlex.join(["chmod", "+x", "--", *programs]))
    else:
        yield _write(_ARCHIVE, base64.b64encode(pack(files)).decode())
        yield _bash(f"base64 -d {_ARCHIVE} | tar xz && rm {_ARCHIVE}")


def _is_text(file: File) -> bool:
    text = file.path + file.data
    return file.kind == "file" and text.decode(errors="replace").encode() == text


def _write(path: str, content: str) -> Action:
    return Action(name="write_file", arguments={"path": path, "content": content})


def _bash(command: str) -> Action:
    return Action(name="bash", arguments={"command": command})
