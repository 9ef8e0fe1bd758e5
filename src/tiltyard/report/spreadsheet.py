"""Every episode as a row of CSV."""

import csv
import io
from collections.abc import Iterator

from tiltyard.report.folder import Folder
from tiltyard.report.wording import visible

_BEGINS_A_FORMULA = ("=", "+", "-", "@")


def as_csv(folder: Folder) -> Iterator[str]:
    """A line at a time. It has the columns of `Store.table`, and the store's name."""
    line = io.StringIO()
    writer, has_headings = csv.writer(line), False
    for store in folder.stores.values():
        for row in store.table():
            if not has_headings:
                has_headings = bool(writer.writerow([*row, "store"]))
            writer.writerow(map(_as_cell, [*row.values(), store.name]))
            yield line.getvalue()
            line.seek(0)
            line.truncate()


def _as_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = visible(value)
    return f"'{text}" if text.lstrip().startswith(_BEGINS_A_FORMULA) else text
