"""Reads an `answer_position`, with the slips of typing that the published ones have."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_ROWS, _COLUMNS = 1_048_576, 16_384
_QUOTES = "'\"\u2018\u2019\u201c\u201d"
_CORNER = re.compile(r"([A-Z]{0,3})([0-9]{0,7})")


class Area(NamedTuple):
    """A rectangle of cells, counted from 1. With no `sheet` it is on the answer's first."""

    sheet: str | None
    top: int
    left: int
    bottom: int
    right: int

    def on(self, sheets: Sequence[str]) -> "Area":
        """This area, under the name that its sheet has among `sheets`. Else a `ValueError`."""
        if self.sheet is None:
            return self._replace(sheet=sheets[0])
        if (exact := self.sheet.strip("'")) in sheets:
            return self._replace(sheet=exact)
        for typed in (self.sheet, self.sheet.partition("!")[0]):  # as in 'Sales'!'Sales!A1'
            near = [name for name in sheets if _loosely(name) == _loosely(typed)]
            if len(near) == 1:
                return self._replace(sheet=near[0])
        raise ValueError(f"it has no sheet {exact!r}, only {', '.join(map(repr, sheets))}")


def areas_of(position: str) -> tuple[Area, ...]:
    """The areas that `position` lists, or a `ValueError`."""
    areas, pending = [], ""
    pieces = re.split("(?<=[,\uff0c])", position)
    for index, piece in enumerate(pieces):
        pending += piece
        text = pending.rstrip(",\uff0c")
        # A comma may be part of a sheet's name, even after what looks like a cell: 'Q1, Q2'!A1
        in_a_name = re.fullmatch(r"\s*'[^'!:]*", text) and "!" in "".join(pieces[index:])
        if not text.strip():
            pending = ""
        elif not in_a_name and (area := _area(text)):
            areas.append(area)
            pending = ""
    if pending or not areas:
        raise ValueError(f"{position!r} is not a list of cells or ranges, such as Sheet1!A1:B9")
    return tuple(areas)


def _area(text: str) -> Area | None:
    sheet, _, cells = text.rpartition("!")
    cells = re.sub(rf"[\s${_QUOTES}]", "", cells).upper().replace("\uff1a", ":")
    start, colon, end = cells.partition(":")
    first, last = _CORNER.fullmatch(start), _CORNER.fullmatch(end if colon else start)
    if not (first and last and first[0] and last[0]) or not (colon or all(first.groups())):
        return None
    if (last[1] and not first[1]) or ":" in sheet:
        return None
    # Besides A1:B9 there are A:B, A2:B, 2:9, and A2:9 for A2:A9.
    left, right = sorted((_column(first[1] or "A"), _column(last[1] or first[1] or "XFD")))
    top, bottom = sorted((int(first[2] or 1), int(last[2] or _ROWS)))
    if top < 1 or bottom > _ROWS or right > _COLUMNS:
        return None
    return Area(sheet or None, top, left, bottom, right)


def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _loosely(name: str) -> str:
    return " ".join(name.replace("''", "'").split()).strip(f"{_QUOTES} ").casefold()
