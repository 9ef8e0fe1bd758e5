"""A submission's files."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

from tiltyard.core.errors import UsageError, WorkspaceError
from tiltyard.core.snapshot import File
from tiltyard.projects.context import session_path
from tiltyard.sandbox.tree import read_tree

_MAX_BYTES = 4 << 30


class Documents:
    """Files to submit. A file keeps its name; a folder gives its contents."""

    def __init__(
        self, paths: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None = None
    ) -> None:
        listed = [paths] if isinstance(paths, str | os.PathLike) else paths or ()
        self.paths = [Path(path) for path in listed]
        self._texts: tuple[File, ...] = ()

    @classmethod
    def from_text(cls, filename: str, content: str) -> Self:
        if os.path.isabs(filename) or ".." in Path(filename).parts or not Path(filename).name:
            raise UsageError(f"{filename!r} must be a file name inside the submission.")
        documents = cls()
        documents._texts = (File(path=os.fsencode(Path(filename)), data=content.encode()),)
        return documents

    @classmethod
    def from_dir(cls, directory: str | os.PathLike[str]) -> Self:
        return cls(directory)

    @property
    def dir(self) -> str:
        """The folder that holds them."""
        if len(self.paths) != 1 or not self.paths[0].is_dir():
            raise UsageError("These documents are not one folder, and not yet in a session.")
        return str(self.paths[0])

    def files(self) -> tuple[File, ...]:
        """Their content now. Links inside a folder stay links."""
        found = {file.path: file for file in self._texts}
        for path in self.paths:
            for file in _read(path):
                if file.path in found and {file.kind, found[file.path].kind} != {"folder"}:
                    raise UsageError(f"The submission has {os.fsdecode(file.path)!r} twice.")
                found[file.path] = file
        return tuple(found.values())

    def __repr__(self) -> str:
        names = [*map(str, self.paths), *(os.fsdecode(file.path) for file in self._texts)]
        return f"Documents({names!r})"


class SessionDocuments(Documents):
    """The submission as a setup or test receives it."""

    @property
    def dir(self) -> str:
        return str(session_path())


def _read(path: Path) -> tuple[File, ...]:
    try:
        if not path.is_dir():
            mode = path.stat().st_mode & 0o777
            return (File(path=os.fsencode(path.name), mode=mode, data=path.read_bytes()),)
        folder = os.open(path, os.O_RDONLY)
        try:
            return read_tree(folder, _MAX_BYTES)
        finally:
            os.close(folder)
    except (OSError, WorkspaceError) as error:
        reason = getattr(error, "strerror", error)
        raise UsageError(f"Cannot read the submission {path}: {reason}") from error
