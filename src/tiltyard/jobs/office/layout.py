"""Sets a document on A4 pages, as marks that a PDF or a scan then draws.

Lengths are points, from the top left corner.
"""

import io
from collections.abc import Iterable
from typing import NamedTuple

from tiltyard.core.errors import UsageError
from tiltyard.jobs.office import markup
from tiltyard.jobs.office.fitting import PADDING, Line, columns, length, wrap
from tiltyard.jobs.office.fonts import width
from tiltyard.jobs.office.styles import Style

WIDTH, HEIGHT = 595, 842
_TOP, _BOTTOM = 52, HEIGHT - 62
_LEADING = 1.35
_INK, _RULE = "#000000", "#999999"


class Words(NamedTuple):
    x: float
    baseline: float
    text: str
    font: str
    size: float
    colour: str


class Stroke(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float
    colour: str


class Figure(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    data: bytes


Page = list[Words | Stroke | Figure]


def lay_out(
    blocks: Iterable[markup.Block], style: Style, letterhead: str, footer: str
) -> list[Page]:
    setter = _Typesetter(style)
    setter.letterhead(letterhead)
    for block in blocks:
        setter.add(block)
    setter.footers(footer)
    return setter.pages


def picture_size(data: bytes, widest: float) -> tuple[float, float]:
    """How large a picture is shown: at 130 dots an inch, or smaller to fit."""
    from PIL import Image

    try:
        across, down = Image.open(io.BytesIO(data), formats=("JPEG", "PNG")).size
    except OSError:
        raise UsageError("An image must be the bytes of a JPEG or PNG file.") from None
    scale = min(72 / 130, widest / across, 560 / down)
    return across * scale, down * scale


class _Typesetter:
    def __init__(self, style: Style) -> None:
        self.pages: list[Page] = [[]]
        self._style = style
        self._left, self._width = style.margin, WIDTH - 2 * style.margin
        self._y: float = _TOP

    def letterhead(self, text: str) -> None:
        if not text.strip():
            return
        style = self._style
        name, *details = text.strip().splitlines()
        self._text(name, 16, bold=True, colour=style.colour, align=style.letterhead)
        for line in details:
            self._text(line, style.size - 1, align=style.letterhead)
        self._rule(self._y + 8, style.colour)
        self._y += 22

    def add(self, block: markup.Block) -> None:
        size = self._style.size
        match block:
            case markup.Heading(text, level):
                self._make_room(6 * size)
                self._y += size / 2
                self._text(text, size + (5, 2, 0)[level - 1], bold=True, colour=self._style.colour)
            case markup.Paragraph(lines):
                for line in lines:
                    self._text(line, size)
            case markup.Bullet(text):
                self._make_room(size * _LEADING)
                self._put([("-", self._style.family.regular)], self._left + 4, self._y, size)
                self._text(text, size, indent=16)
                self._y -= size * 0.35
            case markup.Table():
                self._table(block)
            case markup.Picture(data):
                across, down = picture_size(data, self._width)
                self._make_room(down)
                self.pages[-1].append(Figure(self._left, self._y, across, down, data))
                self._y += down
            case markup.PageBreak():
                self._make_room(HEIGHT)
                return
        self._y += size * 0.7

    def footers(self, text: str) -> None:
        for number, page in enumerate(self.pages, 1):
            count = f"Page {number} of {len(self.pages)}" if len(self.pages) > 1 else ""
            lines = wrap(
                "  -  ".join(filter(None, (text, count))), self._style.family, self._width / 8
            )
            for index, line in enumerate(filter(None, lines)):
                words, y = "".join(piece for piece, _ in line), _BOTTOM + 24 + 10 * index
                page.append(Words(self._left, y, words, self._style.family.regular, 8, "#444444"))

    def _make_room(self, height: float) -> bool:
        """Start a new page unless `height` fits, and say whether one was started."""
        if self._y + height <= _BOTTOM or not self.pages[-1]:
            return False
        self.pages.append([])
        self._y = _TOP
        return True

    def _text(
        self,
        text: str,
        size: float,
        *,
        bold: bool = False,
        colour: str = _INK,
        align: str = "left",
        indent: float = 0,
    ) -> None:
        for line in wrap(text, self._style.family, (self._width - indent) / size, bold):
            self._make_room(size * _LEADING)
            spare = (self._width - size * length(line)) * {"centre": 0.5, "right": 1}.get(align, 0)
            self._put(line, self._left + indent + spare, self._y, size, colour)
            self._y += size * _LEADING

    def _put(self, line: Line, x: float, top: float, size: float, colour: str = _INK) -> None:
        for text, font in line:
            self.pages[-1].append(Words(x, top + size, text, font, size, colour))
            x += size * width(text, font)

    def _rule(self, y: float, colour: str = _RULE) -> None:
        self.pages[-1].append(Stroke(self._left, y, self._left + self._width, y, colour))

    def _table(self, table: markup.Table) -> None:
        size, widths = columns(table, self._style, self._width)
        family = self._style.family
        rows = [
            [
                wrap(cell, family, (room - 2 * PADDING) / size, table.has_header and not index)
                for cell, room in zip(row, widths, strict=True)
            ]
            for index, row in enumerate(table.rows)
        ]
        heights = [max(map(len, row)) * size * _LEADING + 7 for row in rows]
        if max(heights) + heights[0] > _BOTTOM - _TOP:
            raise UsageError("A table's row is taller than a page. Split it, or use paragraphs.")
        self._make_room(sum(heights[:2]))
        for index in range(len(rows)):
            repeat_header = self._make_room(heights[index]) and table.has_header
            for shown in (0, index) if repeat_header else (index,):
                top = self._y
                self._row(rows[shown], widths, size, table.right_aligned)
                self._y += heights[shown]
                self._borders(top, widths, is_header=table.has_header and not shown)

    def _row(
        self, cells: list[list[Line]], widths: list[float], size: float, right: frozenset[int]
    ) -> None:
        x = self._left + PADDING
        for column, lines in enumerate(cells):
            for index, line in enumerate(lines):
                spare = widths[column] - 2 * PADDING - size * length(line)
                top = self._y + 3 + index * size * _LEADING
                self._put(line, x + spare * (column in right), top, size)
            x += widths[column]

    def _borders(self, top: float, widths: list[float], is_header: bool) -> None:
        if is_header or self._style.tables != "open":
            self._rule(self._y, self._style.colour if is_header else _RULE)
        if self._style.tables == "grid":
            if not self._is_ruled(top):
                self._rule(top)
            for column in range(len(widths) + 1):
                x = self._left + sum(widths[:column])
                self.pages[-1].append(Stroke(x, top, x, self._y, _RULE))

    def _is_ruled(self, y: float) -> bool:
        return any(isinstance(mark, Stroke) and mark.y2 == y for mark in reversed(self.pages[-1]))
