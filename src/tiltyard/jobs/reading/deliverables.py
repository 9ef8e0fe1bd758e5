"""The files that an agent handed in."""

from collections.abc import Callable, Hashable, Mapping
from pathlib import PurePosixPath
from typing import TypeVar, cast

from tiltyard.jobs.reading.cell import spellings
from tiltyard.jobs.reading.decoding import check_size
from tiltyard.jobs.reading.documents import document_text
from tiltyard.jobs.reading.errors import DeliverableError, quote
from tiltyard.jobs.reading.prose import MAX_CHARACTERS, Prose
from tiltyard.jobs.reading.table import Columns, Table

T = TypeVar("T")

_TABLES = (".csv", ".tsv", ".xlsx", ".json", ".md")
_PROSE = (".md", ".txt", ".docx", ".eml", ".pdf")


class Deliverables:
    """Reads files by the path that the job asked for. Each is parsed once.

    A file that is missing, huge or corrupt raises `DeliverableError`, and nothing else does.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files
        self._read: dict[Hashable, object] = {}

    def data(self, path: str) -> bytes:
        return check_size(self._files[self._find(path, ())], path)

    def table(self, path: str, columns: Columns) -> Table:
        spelled = spellings(columns)

        def read() -> Table:
            found = self._find(path, _TABLES)
            return Table(self._files[found], {n: w[1:] for n, w in spelled.items()}, _name(found))

        return self._once((path, repr(spelled)), read)

    def prose(self, path: str) -> Prose:
        def read() -> Prose:
            found = self._find(path, _PROSE)
            name = _name(found)
            text = document_text(check_size(self._files[found], name), name)
            if len(text) > MAX_CHARACTERS:
                raise DeliverableError(f"{name} has more than {MAX_CHARACTERS:,} characters.")
            return Prose(text)

        return self._once(path, read)

    def _once(self, what: Hashable, read: Callable[[], T]) -> T:
        if what not in self._read:
            try:
                self._read[what] = read()
            except DeliverableError as error:
                self._read[what] = DeliverableError(str(error))
        result = self._read[what]
        if isinstance(result, DeliverableError):
            raise DeliverableError(str(result))
        return cast(T, result)

    def _find(self, path: str, siblings: tuple[str, ...]) -> str:
        if path in self._files:
            return path
        wanted = _plain(path)
        forms = [wanted, *(wanted.with_suffix(suffix) for suffix in siblings)]
        files = {name: _plain(name) for name in sorted(self._files)}
        for anywhere in (False, True):
            for form in forms:
                found = [
                    name
                    for name, plain in files.items()
                    if plain == form or (anywhere and plain.name == form.name)
                ]
                if any(self._files[name] != self._files[found[0]] for name in found[1:]):
                    names = quote(", ".join(found))
                    raise DeliverableError(f"{path} is missing, and several could be it: {names}")
                if found:
                    return found[0]
        raise DeliverableError(f"{path} is missing.")


def _plain(path: str) -> PurePosixPath:
    return PurePosixPath(path.casefold().replace("-", "_").replace(" ", "_"))


def _name(path: str) -> str:
    """A file's name may hold bytes that are not text."""
    return path.encode(errors="replace").decode()[-200:]
