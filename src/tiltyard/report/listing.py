"""Lists of episodes, a page at a time."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from tiltyard.core.errors import NotFoundError
from tiltyard.report.groups import Entrant, Terms
from tiltyard.report.leads import Leads
from tiltyard.report.tally import Tally

PAGE = 50
MISSED = "missed:"
FILTERS = {
    "all": ("All", "1"),
    "solved": ("Full solves", "reward = 1"),
    "unsolved": ("Not solved", "reward < 1"),
    "error": ("Errors", "status = 'error'"),
    "unfinished": ("Unfinished", "status = 'unfinished'"),
    "marked": ("Canaries and faults", "reward NOT NULL AND canaries + faults > 0"),
}


class Listing(NamedTuple):
    """Each row is one of `figures`, with its `terms` and `entrant`. `counts` are by filter."""

    rows: list[dict[str, Any]]
    total: int
    counts: Counter[str]


def episodes(scope: Sequence[tuple[Terms, Entrant]], filter: str, page: int) -> Listing:
    """Agent by agent, and each one's lowest rewards first."""
    kind = filter.removeprefix(MISSED) if filter.startswith(MISSED) else None
    if kind is None and filter not in FILTERS:
        raise NotFoundError(f"There is no filter {filter!r}.")
    rows: list[dict[str, Any]] = []
    total, counts = 0, Counter[str]()
    for terms, entrant in scope:
        where, values = entrant.where
        counts.update(own := _counts(entrant.tally))
        if kind is None:
            where += f" AND {FILTERS[filter][1]}"
            count = own[filter]
        else:
            where += " AND EXISTS (SELECT 1 FROM json_each(missed) WHERE value = ?)"
            values += (kind,)
            query = f"SELECT count(*) FROM figures WHERE {where}"
            (count,) = entrant.store.select(query, *values).fetchone()
        skipped, room = max(0, (page - 1) * PAGE - total), PAGE - len(rows)
        if room and skipped < count:
            order = f"ORDER BY reward, length(seed), seed, attempt LIMIT {room} OFFSET {skipped}"
            found = entrant.store.named(f"SELECT * FROM figures WHERE {where} {order}", *values)
            rows += [{**row, "terms": terms, "entrant": entrant} for row in found]
        total += count
    for row in rows if kind is not None else ():
        row.update(_miss(row["entrant"], row["id"], kind))
    return Listing(rows, total, counts)


def _counts(tally: Tally) -> dict[str, int]:
    return {
        "all": tally.episodes,
        "solved": tally.solves,
        "unsolved": tally.graded - tally.solves,
        "error": tally.errors,
        "unfinished": tally.unfinished,
        "marked": tally.marked,
    }


def _miss(entrant: Entrant, id: str, kind: str | None) -> dict[str, Any]:
    grade = entrant.store.without_steps(id).grade
    missed = (r for r in grade.requirements if not r.met) if grade else ()
    requirement = next((r for r in missed if (r.kind or r.id) == kind), None)
    step = requirement and Leads(entrant.store.outline(id)).of(requirement)
    return {"requirement": requirement, "lead": step}
