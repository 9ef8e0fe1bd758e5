"""The job's words, which are kept in `data/`, and how it spells dates and lists."""

import functools
import tomllib
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any


@functools.cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text("utf-8"))


def day_of(day: date) -> str:
    """12 June, in every locale."""
    return f"{day.day} {data('words')['months'][day.month - 1]}"


def in_full(day: date) -> str:
    return f"{day_of(day)} {day.year}"


def listing(items: Iterable[str], last: str = "and") -> str:
    *first, final = items
    return f"{', '.join(first)} {last} {final}" if first else final
