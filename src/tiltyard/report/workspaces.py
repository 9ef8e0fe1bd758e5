"""An episode's deliverables, and what changed in its files between two checkpoints."""

import base64
import contextlib
import csv
import difflib
import io
import itertools
from typing import NamedTuple

from tiltyard.core.errors import InfrastructureError
from tiltyard.report.reader import Entry, Reader
from tiltyard.report.transcript import picture

MOST_FILES = 40

_MOST_DOWNLOAD, _MOST_READ = 500_000, 20_000_000
_SHEETS, _ROWS, _COLUMNS = 5, 100, 30
_DIFF_LINES, _MOST_COMPARED = 400, 20_000


class Preview(NamedTuple):
    """`download` is base64, and empty for a large file."""

    size: int
    download: str
    image: str = ""
    text: str | None = None
    sheets: list[list[list[str]]] = []
    remark: str = ""


class Change(NamedTuple):
    """`lines` are those of a unified diff, and `more` is how many are left out."""

    path: str
    what: str
    lines: list[str]
    more: int = 0


def deliverables(store: Reader, id: str) -> list[tuple[str, Entry]]:
    """The files at the last checkpoint, less those that a job gave and that are unchanged."""
    if not (checkpoints := store.checkpoints(id)):
        return []
    files, given = store.workspace(checkpoints[-1][0])
    made = (
        item for item in files.items() if not item[1].digest.startswith(given.get(item[0], "-"))
    )
    return sorted(made, key=lambda item: (item[0].startswith("."), item[0].count("/"), item[0]))


def preview(path: str, data: bytes) -> Preview:
    download = base64.b64encode(data).decode() if len(data) <= _MOST_DOWNLOAD else ""
    plain = Preview(len(data), download)
    if len(data) > _MOST_READ:
        return plain._replace(remark="It is too large to show.")
    if path.lower().endswith((".xlsx", ".docx", ".pdf")):
        return _document(plain, path, data)
    if (text := _as_text(data)) is not None:
        return _table(plain, text) if path.lower().endswith(".csv") else plain._replace(text=text)
    image = picture(data)
    return plain._replace(image=image, remark="" if image else "It is neither text nor a picture.")


def changes(store: Reader, before: int | None, after: int) -> tuple[list[Change], int]:
    """The first of the files that differ, and how many do."""
    old = store.workspace(before).files if before else {}
    new = store.workspace(after).files
    paths = sorted(
        (path for path in old.keys() | new.keys() if old.get(path) != new.get(path)),
        key=lambda path: (path.startswith("."), path),
    )
    return [_change(store, p, old.get(p), new.get(p)) for p in paths[:MOST_FILES]], len(paths)


def _change(store: Reader, path: str, old: Entry | None, new: Entry | None) -> Change:
    what = "changed" if old and new else "added" if new else "removed"
    first, second = (_as_text(store.content(entry)) if entry else "" for entry in (old, new))
    if first is None or second is None:
        return Change(path, f"{what}, not text", [])
    if max(first.count("\n"), second.count("\n")) > _MOST_COMPARED:
        return Change(path, f"{what}, too long to compare", [])
    diff = difflib.unified_diff(first.splitlines(), second.splitlines(), lineterm="")
    lines = [line[:500] for line in itertools.islice(diff, 2, None)]
    return Change(path, what, lines[:_DIFF_LINES], max(0, len(lines) - _DIFF_LINES))


def _table(plain: Preview, text: str) -> Preview:
    with contextlib.suppress(csv.Error):
        rows = list(itertools.islice(csv.reader(io.StringIO(text, newline="")), _ROWS + 1))
        if 0 < len(rows) <= _ROWS and max(map(len, rows)) <= _COLUMNS:
            return plain._replace(sheets=[rows])
    return plain._replace(text=text)


def _document(plain: Preview, path: str, data: bytes) -> Preview:
    """As a rubric reads it."""
    from tiltyard.jobs.reading.documents import document_text
    from tiltyard.jobs.reading.workbooks import sheets

    try:
        if not path.lower().endswith(".xlsx"):
            return plain._replace(text=document_text(data, path), remark="Its text alone is shown.")
        shown = [
            [row[:_COLUMNS] for row in itertools.islice(sheet, _ROWS)]
            for sheet in itertools.islice(sheets(data, path), _SHEETS)
        ]
    except InfrastructureError:
        raise
    except Exception as error:  # A parser can raise anything at a corrupt file.
        return plain._replace(remark=f"It cannot be read: {error}")
    remark = f"At most {_SHEETS} sheets, {_ROWS} rows and {_COLUMNS} columns are shown."
    return plain._replace(sheets=shown, remark=remark)


def _as_text(data: bytes) -> str | None:
    return None if b"\0" in data[:8000] else data.decode(errors="replace")
