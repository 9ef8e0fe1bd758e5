"""Seeds as people write them."""

import itertools
import re
from collections.abc import Iterable
from typing import Annotated

from pydantic import BeforeValidator, Field

_MOST_SEEDS = 10_000_000


def read_seeds(given: object) -> tuple[int, ...]:
    """
    >>> read_seeds("1-3, 7")
    (1, 2, 3, 7)
    """
    text = ",".join(map(str, given)) if isinstance(given, list | tuple | range) else str(given)
    seeds: dict[int, None] = {}
    for piece in text.split(","):
        found = re.fullmatch(r"\s*([0-9]+)\s*(?:[-\u2013]\s*([0-9]+)\s*)?", piece)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (1, 0)
        if first > last:
            raise ValueError(f"{piece!r} is not a seed or a range. Write them as 0-9 or 1,4,7")
        if len(seeds) + last - first >= _MOST_SEEDS:
            raise ValueError(f"a run takes at most {_MOST_SEEDS:,} seeds")
        seeds.update(dict.fromkeys(range(first, last + 1)))
    return tuple(seeds)


def spell_seeds(seeds: Iterable[int]) -> str:
    """
    >>> spell_seeds([1, 2, 3, 7])
    '1-3,7'
    """
    groups = itertools.groupby(enumerate(seeds), lambda pair: pair[1] - pair[0])
    runs = ([seed for _, seed in group] for _, group in groups)
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


Seeds = Annotated[tuple[int, ...], BeforeValidator(read_seeds), Field(min_length=1)]
