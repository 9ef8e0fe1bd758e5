"""Reads the cells at an answer position.

This file is also the program that opens untrusted workbooks, in a sandbox. There it has
Python 3.9 or newer and openpyxl, and nothing of Tiltyard.
"""

from __future__ import annotations

import contextlib
import datetime
import json
import os
import re
import sys
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

MAX_UNPACKED_BYTES = 256 * 1024 * 1024
_KINDS = {
    bool: "boolean",
    int: "number",
    float: "number",
    str: "text",
    datetime.datetime: "datetime",
    datetime.time: "time",
    datetime.date: "date",
    datetime.timedelta: "duration",
}


def load(path: str | os.PathLike[str], formulas: bool = False) -> Any:
    import openpyxl

    # Not read-only, in which mode the cells that a merge hides would keep their values.
    with open(path, "rb") as file:
        return openpyxl.load_workbook(file, data_only=not formulas)


def cells_in(sheet: Any, area: Sequence[Any]) -> Iterator[Any]:
    _, top, left, bottom, right = area
    bottom, right = min(bottom, sheet.max_row), min(right, sheet.max_column)
    for column in sheet.iter_cols(left, right, top, bottom):
        yield from column


def values(
    book: Any, areas: Sequence[Sequence[Any]], names: Sequence[str] = ()
) -> dict[str, dict[str, tuple[str, str]]]:
    """The kind and text of each cell that is not empty, by sheet and address.

    `names` are those that the sheets had before LibreOffice, which changes some.
    """
    if len(names) != len(book.sheetnames):
        names = book.sheetnames
    found: dict[str, dict[str, tuple[str, str]]] = {}
    for area in areas:
        sheet = book[book.sheetnames[names.index(area[0])]] if area[0] in names else None
        if sheet in book.worksheets:
            found.setdefault(area[0], {}).update(
                (cell.coordinate, (_kind(cell), str(cell.value)))
                for cell in cells_in(sheet, area)
                if cell.value not in (None, "")
            )
    return found


def _kind(cell: Any) -> str:
    return "error" if cell.data_type == "e" else _KINDS[type(cell.value)]


def _screening(path: str) -> dict[str, Any]:
    """What is plain without unpacking. The sandbox's limits stop an archive that lies."""
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > MAX_UNPACKED_BYTES:
                return {"fault": f"unpacks to {size:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}"}
            return {"stale": _has_stale_values(archive)}
    except Exception:  # Each kind of damage has an error of its own.
        return {"fault": "is not an xlsx workbook"}


def _has_stale_values(archive: zipfile.ZipFile) -> bool:
    """Whether formulas were saved with values, and with a request not to believe those."""

    def holds(start: str, pattern: bytes) -> bool:
        names = (name for name in archive.namelist() if name.startswith(start))
        return any(re.search(pattern, archive.read(name)) for name in names)

    asks = holds("xl/workbook.xml", rb"fullCalcOnLoad=.(1|true)")
    return asks and holds("xl/worksheets/", rb"</f>\s*<v>[^<]")


def _reading(path: str, areas: Sequence[Sequence[Any]]) -> dict[str, Any]:
    reading: dict[str, Any] = {}
    names: Sequence[str] = ()
    try:
        book = load(path)
        names, reading["saved"] = book.sheetnames, values(book, areas)
        del book
    except Exception as error:
        reading["fault"] = f"cannot be read as a workbook ({error!r:.200})"
    with contextlib.suppress(Exception):  # LibreOffice wrote nothing, or nothing of use.
        reading["recalculated"] = values(load(f"recalculated/{path}"), areas, names)
    return reading


def main(step: str, paths: Sequence[str]) -> None:
    if step == "screen":
        print(json.dumps([_screening(path) for path in paths]))
        return
    areas = json.load(sys.stdin)
    for path in paths:
        reading = _reading(path, areas)
        with open(f"{path}.json", "w") as file:
            json.dump(reading, file)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
