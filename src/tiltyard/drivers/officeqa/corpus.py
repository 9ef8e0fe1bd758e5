"""Finds the parsed bulletins, and reads them in pieces."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path

from tiltyard import UsageError

VARIABLE = "TILTYARD_OFFICEQA_CORPUS"
FOLDER = "treasury_bulletins_parsed/transformed"
PREFIX = "treasury_bulletin_"
LONGEST_LINE = 6000
PAGE = 16_000


class Corpus:
    """The text files in one folder, by name."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files = {p.stem: p for p in sorted(folder.glob("*.txt")) if p.name[0] != "."}

    @classmethod
    def near(cls, questions: Path) -> "Corpus":
        """That which the variable names, or else the nearest to the folder `questions`."""
        named = os.environ.get(VARIABLE)
        root = Path(named).expanduser().resolve() if named else questions
        places = [root / FOLDER, root / "transformed", root, root.parent / FOLDER]
        for folder in places:
            if any(folder.glob(f"{PREFIX}*.txt")):
                return cls(folder)
        for depth in ("*", "*/*", "*/*/*"):
            if first := min(root.glob(f"{depth}/{PREFIX}*.txt"), default=None):
                return cls(first.parent)
        archive = min(root.glob(f"{FOLDER}/*.zip"), default=None)
        advice = f"Unzip {archive}" if archive else f"Put upstream's {FOLDER} there"
        raise UsageError(
            f"There is no {PREFIX}*.txt in {root}{f', which {VARIABLE} names' if named else ''}. "
            f"{advice}, or set {VARIABLE} to the folder of the bulletins."
        )

    def lines(self, name: str) -> Sequence[str]:
        path = self.files[name]
        try:
            return _lines(path, path.stat().st_mtime_ns)
        except OSError as error:
            raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise UsageError(f"{path} is not UTF-8 text. Download it again.") from None

    def page(self, name: str, first: int, count: int) -> str:
        """Numbered lines from `first` on. A piece of a table comes under the table's heading."""
        lines = self.lines(name)
        shown = [numbered(lines, at) for at in heading(lines, first - 1)]
        shown += ["..."] if shown else []
        room, last = PAGE - sum(map(len, shown)), first
        for at in range(first - 1, min(first - 1 + count, len(lines))):
            room -= len(lines[at])
            if room < 0 and at >= first:
                break
            shown += [numbered(lines, at)] if lines[at].strip() else []
            last = at + 1
        more = f"Read on from line {last + 1}." if last < len(lines) else "That is the end."
        return "\n".join([f"{name}, lines {first}-{last} of {len(lines)}:", *shown, f"[{more}]"])


def is_row(line: str) -> bool:
    return line.startswith("|")


def is_top(lines: Sequence[str], at: int) -> bool:
    """Whether that line names a table's columns."""
    return is_row(lines[at]) and not (at and is_row(lines[at - 1]))


def numbered(lines: Sequence[str], at: int) -> str:
    return f"{at + 1}: {lines[at]}"


def heading(lines: Sequence[str], at: int) -> list[int]:
    """The places of the title, the units and the column names of the table that `at` is in."""
    if not is_row(lines[at]):
        return []
    top = at
    while not is_top(lines, top):
        top -= 1
    above: list[int] = []
    for place in range(top - 1, max(top - 8, -1), -1):
        if is_row(lines[place]) or len(lines[place]) > 300:
            break
        if lines[place].strip():
            above.insert(0, place)
    return above if top == at else [*above, top]


@functools.lru_cache(maxsize=32)
def _lines(path: Path, edition: int) -> tuple[str, ...]:
    """A line too long for a page is cut into several, which stay rows if it was one."""
    lines = []
    for line in path.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n"):
        lines.append(line[:LONGEST_LINE])
        for start in range(LONGEST_LINE, len(line), LONGEST_LINE):
            lines.append(("|... " if is_row(line) else "") + line[start : start + LONGEST_LINE])
    return tuple(lines)
