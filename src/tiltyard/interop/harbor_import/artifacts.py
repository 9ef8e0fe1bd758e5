"""What a separate verifier gets of the agent's machine and its services."""

import contextlib
import fnmatch
import os
import posixpath
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from tiltyard.core.errors import WorkspaceError
from tiltyard.core.snapshot import File
from tiltyard.interop.harbor_import.config import MAIN, Artifact
from tiltyard.interop.harbor_import.machines.containers import ComposeMachine
from tiltyard.interop.harbor_import.machines.machine import Machine

PUBLISHED = "/logs/artifacts"


class Collection:
    """Laid out as in Harbor's folder of artifacts, where the first claim to a place holds."""

    def __init__(self, declared: Sequence[Artifact]) -> None:
        has_it = any(a.source.rstrip("/") == PUBLISHED and a.service == MAIN for a in declared)
        self._artifacts = [*([] if has_it else [Artifact(source=PUBLISHED)]), *declared]
        self._claimed: list[PurePosixPath] = []
        self._files: dict[PurePosixPath, File] = {}
        self.notes: list[str] = []

    @property
    def has_sidecars(self) -> bool:
        return any(artifact.service != MAIN for artifact in self._artifacts)

    async def gather(self, machine: Machine, *, from_main: bool) -> None:
        for artifact in (a for a in self._artifacts if (a.service == MAIN) == from_main):
            place, source = _place(artifact), posixpath.join("/", artifact.source)
            if any(place.is_relative_to(c) or c.is_relative_to(place) for c in self._claimed):
                continue
            self._claimed.append(place)
            try:
                if isinstance(machine, ComposeMachine) and not from_main:
                    files = await machine.take_from_service(artifact.service, source)
                else:
                    files = await machine.take(source)
            except WorkspaceError as error:  # The agent made it so, and is graded without it.
                self.notes.append(str(error))
                continue
            for file in files:
                name = os.fsdecode(file.path)
                if not _is_excluded(name, artifact.exclude):
                    self._files[place / name] = file

    async def deliver(self, machine: Machine) -> None:
        for artifact in self._artifacts:
            place, target = _place(artifact), PurePosixPath("/", artifact.source)
            root = self._files.get(place)
            if root and root.kind == "file":
                await machine.arrange("folder", "777", target.parent)
                await machine.put(str(target.parent), [_tamed(root, target.name)])
            elif root and root.kind == "folder":
                await machine.arrange("empty", "777", target)
                await machine.put(str(target), self._under(place))

    def _under(self, place: PurePosixPath) -> Iterable[File]:
        for path, file in self._files.items():
            if place in path.parents and not (file.kind == "link" and self._leaves(path, place)):
                yield _tamed(file, str(path.relative_to(place)))

    def _leaves(self, link: PurePosixPath, place: PurePosixPath) -> bool:
        """A link out of an artifact could pass the verifier's own answers off as the agent's."""
        here, pending = link.parent, [link.name]
        for _ in range(1000):
            if not pending:
                return False
            name = pending.pop()
            if name.startswith("/") or (name == ".." and here == place):
                return True
            here = here.parent if name == ".." else here / name
            with contextlib.suppress(KeyError):
                if self._files[here].kind == "link":
                    pending += PurePosixPath(os.fsdecode(self._files[here].data)).parts[::-1]
                    here = here.parent
        return True


def _place(artifact: Artifact) -> PurePosixPath:
    return PurePosixPath((artifact.destination or artifact.source).lstrip("/"))


def _tamed(file: File, name: str) -> File:
    mode = 0o755 if file.kind == "folder" else file.mode & 0o755 | 0o600
    return file.model_copy(update={"path": os.fsencode(name), "mode": mode})


def _is_excluded(name: str, patterns: Sequence[str]) -> bool:
    """As `tar --exclude`: a pattern may match any run of whole names in the path.

    >>> _is_excluded("a/cache/b.txt", ["cache"]), _is_excluded("a/b.txt", ["*.log", "b"])
    (True, False)
    """
    if not (name and patterns):
        return False
    names = [".", *name.split("/")]
    runs = ("/".join(names[a:b]) for b in range(2, len(names) + 1) for a in range(b))
    return any(fnmatch.fnmatchcase(run, pattern) for run in runs for pattern in patterns)
