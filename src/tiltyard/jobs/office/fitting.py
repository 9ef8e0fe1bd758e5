"""Fits text into lines, and tables into columns."""

import re

from tiltyard.core.errors import UsageError
from tiltyard.jobs.office import markup
from tiltyard.jobs.office.fonts import Family, width
from tiltyard.jobs.office.styles import Style

PADDING = 6  # points on each side of a cell
_SMALLEST = 4
_SLACK = 0.01  # for rounding errors

Line = list[tuple[str, str]]  # pieces of text, each with its font


def length(line: Line) -> float:
    return sum(width(text, font) for text, font in line)


def wrap(text: str, family: Family, room: float, bold: bool = False) -> list[Line]:
    """Lines no longer than `room` at size 1. Only a word that fills a whole line is split."""
    pieces, room = _pieces(text, family, bold), room + _SLACK
    if length(pieces) <= room:
        return [pieces]
    lines: list[Line] = [[]]
    used = 0.0
    for piece, font in pieces:
        for word in re.findall(r"[^ ]+ *| +", piece):
            for part in [word] if width(word.rstrip(), font) <= room else word:
                if used and used + width(part.rstrip(), font) > room and part.strip():
                    lines.append([])
                    used = 0
                line = lines[-1]
                before = line.pop()[0] if line and line[-1][1] == font else ""
                line.append((before + part, font))
                used += width(part, font)
    return lines


def columns(table: markup.Table, style: Style, across: float) -> tuple[float, list[float]]:
    """A type size, and widths that wrap the longest cells first and split no word."""
    count = len(table.rows[0])
    most, least = [1.0] * count, [1.0] * count
    for index, row in enumerate(table.rows):
        for column, cell in enumerate(row):
            pieces = _pieces(cell, style.family, table.has_header and not index)
            words = [width(word, font) for text, font in pieces for word in text.split(" ")]
            most[column] = max(most[column], length(pieces))
            least[column] = max([least[column], *words])
    room = across - 2 * PADDING * count
    unwrapped = min(style.size, room / sum(most))
    size = min(max(style.size - 1, unwrapped), room / sum(least))
    if size < _SMALLEST:
        raise UsageError(f"The table that begins {table.rows[0][:3]} is too wide. Drop a column.")
    wanted, cap = most, max(most)
    while size * sum(wanted) > room + _SLACK:
        cap *= 0.95
        wanted = [max(low, min(high, cap)) for low, high in zip(least, most, strict=True)]
    return size, [room * each / sum(wanted) + 2 * PADDING for each in wanted]


def _pieces(text: str, family: Family, bold: bool) -> Line:
    pieces = markup.runs(text)
    return [(piece, family.bold if bold or strong else family.regular) for piece, strong in pieces]
