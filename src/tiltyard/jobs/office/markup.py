"""The small Markdown-like language in which documents are written."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tiltyard.core.errors import UsageError, suggest

_WRAPPED_AT = 60


@dataclass(frozen=True)
class Heading:
    text: str
    level: int


@dataclass(frozen=True)
class Paragraph:
    lines: list[str]


@dataclass(frozen=True)
class Bullet:
    text: str


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]
    has_header: bool
    right_aligned: frozenset[int]


@dataclass(frozen=True)
class Picture:
    data: bytes


@dataclass(frozen=True)
class PageBreak:
    pass


Block = Heading | Paragraph | Bullet | Table | Picture | PageBreak


def parse(text: str, images: Mapping[str, bytes] | None = None) -> Iterator[Block]:
    lines = _unwrap(text)
    while lines:
        line = lines.pop(0)
        if block := _one_line(line, images or {}):
            yield block
        elif line.startswith("|"):
            rows = [line]
            while lines and lines[0].startswith("|"):
                rows.append(lines.pop(0))
            yield _table(rows)
        elif line:
            together = [line]
            while lines and lines[0][:1] not in ("", "|") and not _one_line(lines[0], images or {}):
                together.append(lines.pop(0))
            yield Paragraph(together)


def runs(text: str) -> list[tuple[str, bool]]:
    """The pieces of `text`, each with whether it is bold."""
    pieces = re.split(r"\*\*(?=[^\s*])(.+?)\*\*", text) if "**" in text else [text]
    return [(piece, bool(index % 2)) for index, piece in enumerate(pieces) if piece]


def _unwrap(text: str) -> list[str]:
    """Join prose that an editor wrapped, and keep the line breaks of addresses and forms."""
    lines: list[str] = []
    previous = ""
    for line in map(str.strip, text.splitlines()):
        if len(previous) >= _WRAPPED_AT and previous[0] not in "|#!" and line[:1].islower():
            lines[-1] += f" {line}"
        else:
            lines.append(line)
        previous = line
    return lines


def _one_line(line: str, images: Mapping[str, bytes]) -> Block | None:
    if line == "---":
        return PageBreak()
    if line.startswith(("- ", "* ")):
        return Bullet(line[2:])
    if heading := re.fullmatch(r"(#{1,3}) +(.*)", line):
        return Heading(heading[2], len(heading[1]))
    if picture := re.fullmatch(r"!\[(.*)\]", line):
        if (name := picture[1]) not in images:
            raise UsageError(
                f"The text shows {line}, which `images` lacks. {suggest(name, images)}"
            )
        return Picture(images[name])
    return None


def _table(lines: list[str]) -> Table:
    rows = [_cells(line) for line in lines]
    ruled = len(rows) > 1 and all(re.fullmatch(r":?-{2,}:?|-:", cell) for cell in rows[1])
    rule = rows.pop(1) if ruled else []
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    right = frozenset(index for index, cell in enumerate(rule) if cell.endswith(":"))
    if ruled and len(rows) > 1 and not any(rows[0]):
        return Table(rows[1:], False, right)
    return Table(rows, ruled, right)


def _cells(line: str) -> list[str]:
    inner = re.sub(r"(?<!\\)\|$", "", line[1:])
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]
