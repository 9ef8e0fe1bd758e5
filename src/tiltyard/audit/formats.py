"""Reads a deliverable as a JSON value, and writes such a value back in the same format."""

import csv
import html
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

_MOST_BYTES = 130_000
_WORD_TEXT = re.compile(r"(<w:t(?: [^>]*)?>)([^<]*)")
_MARKDOWN_TABLE = re.compile(r"^(\|.*)\n\|[-:| ]+\n((?:\|.*\n?)+)", re.MULTILINE)


class Reading(NamedTuple):
    value: Any
    write: Callable[[Any], bytes]


def readings(path: str, data: bytes) -> Iterator[Reading]:
    """A table is a list of rows by heading. Prose is a string, and its tables are read too."""
    if len(data) > _MOST_BYTES:
        return
    if path.endswith(".xlsx"):
        yield from _sheets(data)
        return
    if path.endswith(".docx") and zipfile.is_zipfile(io.BytesIO(data)):
        yield _document(data)
        return
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return
    try:
        yield Reading(json.loads(text), lambda value: json.dumps(value, indent=1).encode())
        return
    except ValueError:
        pass
    if path.endswith((".csv", ".tsv")) and text.strip():
        yield _separated(text)
        return
    yield Reading(text, str.encode)
    yield from (_markdown(text, found) for found in _MARKDOWN_TABLE.finditer(text))


def _table(grid: Sequence[Sequence[Any]], write: Callable[[list[list[Any]]], bytes]) -> Reading:
    """What lies above the first row of full width, such as a title, stays as it is."""
    widths = [sum(cell not in (None, "") for cell in row) for row in grid]
    top = widths.index(max(widths))
    names = [str(cell) for cell in grid[top]]
    keys = [f"{name} {n}" if names.count(name) > 1 else name for n, name in enumerate(names)]

    def write_rows(rows: list[dict[str, Any]]) -> bytes:
        kept = [key for key in keys if not rows or any(key in row for row in rows)]
        headings = [names[keys.index(key)] for key in kept]
        body = [[row.get(key, "") for key in kept] for row in rows]
        return write([*map(list, grid[:top]), headings, *body])

    return Reading([dict(zip(keys, row, strict=False)) for row in grid[top + 1 :]], write_rows)


def _separated(text: str) -> Reading:
    separator = max(",;\t|", key=text.count)

    def write(grid: list[list[Any]]) -> bytes:
        written = io.StringIO()
        csv.writer(written, delimiter=separator, lineterminator="\n").writerows(grid)
        return written.getvalue().encode()

    return _table(list(csv.reader(text.splitlines(keepends=True), delimiter=separator)), write)


def _markdown(text: str, found: re.Match[str]) -> Reading:
    def write(grid: list[list[Any]]) -> bytes:
        rows = [grid[0], ["---"] * len(grid[0]), *grid[1:]]
        table = "".join(f"| {' | '.join(map(str, row))} |\n" for row in rows)
        return (text[: found.start()] + table + text[found.end() :]).encode()

    rows = [found[1], *found[2].splitlines()]
    return _table([[c.strip() for c in row.strip().strip("|").split("|")] for row in rows], write)


def _document(data: bytes) -> Reading:
    """A list of its runs of text."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    body = parts.get("word/document.xml", b"").decode(errors="replace")

    def write(runs: list[str]) -> bytes:
        texts, written = iter(runs), io.BytesIO()
        changed = _WORD_TEXT.sub(lambda m: m[1] + html.escape(next(texts, "")), body)
        with zipfile.ZipFile(written, "w") as archive:
            for name, part in {**parts, "word/document.xml": changed.encode()}.items():
                archive.writestr(name, part)
        return written.getvalue()

    return Reading([html.unescape(text) for _, text in _WORD_TEXT.findall(body)], write)


def _sheets(data: bytes) -> Iterator[Reading]:
    import openpyxl

    def reading(name: str, grid: list[list[Any]]) -> Reading:
        def write(rows: list[list[Any]]) -> bytes:
            book, written = openpyxl.load_workbook(io.BytesIO(data)), io.BytesIO()
            for merged in list(book[name].merged_cells):
                book[name].unmerge_cells(str(merged))
            book[name].delete_rows(1, len(grid))
            for number, row in enumerate(rows, 1):
                for column, value in enumerate(row, 1):
                    book[name].cell(number, column, value)
            book.save(written)
            return written.getvalue()

        return _table(grid, write)

    try:
        sheets = openpyxl.load_workbook(io.BytesIO(data)).worksheets
    except Exception:  # Whatever is no workbook is still mutated as bytes.
        return
    for sheet in sheets:
        plain = (str, int, float, type(None))
        if grid := [[c if isinstance(c, plain) else str(c) for c in row] for row in sheet.values]:
            yield reading(sheet.title, grid)
