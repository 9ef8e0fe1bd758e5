"""The requirements that are missed most often."""

import json
from collections import Counter, defaultdict
from typing import NamedTuple

from tiltyard.report.groups import Entrant, Terms


class Miss(NamedTuple):
    """`attempts` are those to which it applied."""

    kind: str
    missed: int
    attempts: int
    by: list[tuple[Entrant, int]]


def misses(terms: Terms) -> list[Miss]:
    applied: Counter[str] = Counter()
    by: dict[str, Counter[int]] = defaultdict(Counter)
    for number, entrant in enumerate(terms.entrants):
        where, values = entrant.where
        query = f"SELECT met, missed FROM figures WHERE {where}"
        for (met, missed), count in Counter(entrant.store.select(query, *values)).items():
            for kind in json.loads(met):
                applied[kind] += count
            for kind in json.loads(missed):
                applied[kind] += count
                by[kind][number] += count
    found = [
        Miss(
            kind, who.total(), applied[kind], [(terms.entrants[e], n) for e, n in who.most_common()]
        )
        for kind, who in by.items()
    ]
    return sorted(found, key=lambda miss: (-miss.missed, miss.attempts, miss.kind))
