"""A job's prose, which is kept in data files, and the spelling of lists, days and names."""

import csv
import functools
import io
import random
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from tiltyard.core.errors import UsageError, suggest
from tiltyard.jobs.people import Fact

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Texts:
    """A folder of pages and tables. Each is read once, so do not change what you are given."""

    def __init__(self, folder: Path | str) -> None:
        self._folder = Path(folder)

    def page(self, name: str, /, **blanks: object) -> str:
        """The file `name`, or else `name`.md. Its blanks are filled if any are given."""
        text = _read(self._folder / (name if Path(name).suffix else f"{name}.md"))
        return text.format(**blanks) if blanks else text

    def table(self, name: str) -> dict[str, Any]:
        """The file `name`.toml."""
        return _parse(self._folder / f"{name}.toml")

    def line(self, key: str, /, **blanks: object) -> str:
        """An entry of `lines.toml`, with its blanks filled."""
        lines = self.table("lines")
        if key not in lines:
            raise UsageError(f"{self._folder}/lines.toml has no {key!r}. {suggest(key, lines)}")
        return str(lines[key]).format(**blanks)

    def fact(
        self,
        key: str,
        blanks: Mapping[str, object] | None = None,
        *,
        table: str = "facts",
        wording: str = "line",
        **fields: Any,
    ) -> Fact:
        """The entry `key` of a table, with the blanks of its `line`, `about` and `asks` filled.

        `wording` names another of its lines to say. `fields` go to the `Fact` as they are.
        """
        entries, blanks = self.table(table), blanks or {}
        if key not in entries:
            raise UsageError(f"{self._folder}/{table}.toml has no {key!r}. {suggest(key, entries)}")
        entry = entries[key]
        written = {name: entry[name] for name in ("cue", "heard_from") if name in entry}
        try:
            written["about"] = entry["about"].format_map(blanks)
            written["asks"] = tuple(ask.format_map(blanks) for ask in entry.get("asks", ()))
            if "line" not in fields:
                written["line"] = entry[wording].format_map(blanks)
        except KeyError as error:
            raise UsageError(f"{key!r} in {self._folder}/{table}.toml needs {error}.") from None
        return Fact(**{"id": key, **written, **fields})


@functools.cache
def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UsageError(f"Cannot read the text {path}: {error}") from None


@functools.cache
def _parse(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(_read(path))
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not TOML: {error}") from None


@functools.cache
def _words(kind: str) -> list[str]:
    return str(_parse(Path(__file__).with_name("words.toml"))[kind]).split()


def listing(items: Iterable[str], last: str = "and") -> str:
    """As in "a, b and c"."""
    *first, final = list(items) or [""]
    return f"{', '.join(first)} {last} {final}" if first else final


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """With LF line ends, for a tool's result or a script's file."""
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()


def markdown_table(rows: Iterable[Sequence[object]]) -> str:
    header, *body = rows
    lines = (header, ["---"] * len(header), *body)
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in lines)


def spell_day(day: date, year: bool = False) -> str:
    """As in "12 June" or "12 June 2027", in every locale."""
    return f"{day.day} {_words('months')[day.month - 1]}" + (f" {day.year}" if year else "")


def read_day(text: str, year: int | None = None) -> date:
    """The day that `spell_day` wrote. `year` is for a text without one."""
    try:
        day, month, written, *_ = *text.split(), str(year)
        return date(int(written), _words("months").index(month.capitalize()) + 1, int(day))
    except ValueError:
        raise ValueError(f"{text!r:.60} is not a day such as 12 June 2027.") from None


def made_up_names(rng: random.Random, count: int) -> list[str]:
    """Full names, all different. The first 60 share neither a given name nor a surname."""
    given, family = (rng.sample(words, len(words)) for words in map(_words, ("given", "family")))
    if count > (most := (size := len(given)) * size):
        raise UsageError(f"There are {most} made-up names, not {count}.")
    return [f"{given[n % size]} {family[(n + n // size) % size]}" for n in range(count)]
