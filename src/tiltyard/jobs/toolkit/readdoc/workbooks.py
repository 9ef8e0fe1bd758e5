"""Workbooks, a row to a line."""

from __future__ import annotations

import datetime
import io
import itertools
import re
import warnings
from collections.abc import Iterator
from typing import Any

import openpyxl


def parts(data: bytes) -> Iterator[str]:
    warnings.simplefilter("ignore")
    book: Any = openpyxl.load_workbook(io.BytesIO(data))
    computed = None
    for sheet in book.worksheets:
        hidden = "" if sheet.sheet_state == "visible" else " (hidden)"
        yield f"--- sheet: {sheet.title}{hidden} ---"
        # `iter_rows` would make every empty cell up to the farthest full one.
        cells: list[Any] = [cell for _, cell in sorted(sheet._cells.items())]
        for _, row in itertools.groupby(cells, lambda cell: cell.row):
            texts, notes = {}, []
            for cell in row:
                if cell.value is not None:
                    texts[cell.column] = _shown(cell)
                if cell.data_type == "f":
                    computed = computed or openpyxl.load_workbook(io.BytesIO(data), data_only=True)
                    if (result := computed[sheet.title][cell.coordinate]).value is not None:
                        texts[cell.column] = f"{_shown(result)} ({cell.value})"
                if cell.comment:
                    notes.append(f"  [comment on {cell.coordinate}: {cell.comment.text}]")
            if texts:
                yield " | ".join(texts.get(column + 1, "") for column in range(max(texts)))
            yield from notes


def _shown(cell: Any) -> str:
    """The value, with its format's decimal places unless they would hide a digit."""
    value = cell.value
    if isinstance(value, datetime.datetime):
        has_time = value.time() != datetime.time() or "h" in cell.number_format.lower()
        return str(value).removesuffix(":00") if has_time else str(value.date())
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        percent = "%" if "%" in cell.number_format else ""
        number = float(f"{value * (100 if percent else 1):.15g}")
        places = re.search(r"\.(0+)", cell.number_format)
        fixed = f"{number:.{len(places[1]) if places else 0}f}"
        currency = "".join(re.findall(r"[£€]|(?<!\[)\$", cell.number_format)[:1])
        return f"{currency}{fixed if float(fixed) == number else number}{percent}"
    return " / ".join(str(value).splitlines())
