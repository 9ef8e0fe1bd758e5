"""The share of the points that code decides."""

import math
from collections.abc import Sequence

from tiltyard.audit.report import Check, count
from tiltyard.core.grade import Grade


def code_share(grades: Sequence[Grade]) -> Check:
    """`grades` has one for each seed."""
    if not grades:
        return Check(name="code-share", ok=None, detail="Not checked: no attempt was graded.")
    shares = [_share(grade) for grade in grades]
    sizes = [len(grade.requirements) + len(grade.unjudged) for grade in grades]
    kinds = [len({r.kind or r.id for r in g.requirements} | g.unjudged.keys()) for g in grades]
    figures = {"share": min(shares), "requirements": min(sizes), "kinds": min(kinds)}
    percents = _span([math.floor(round(share * 1000, 6)) / 10 for share in shares])
    detail = (
        f"Code decides {percents}% of the points. An instance has "
        f"{_counted(sizes, 'requirement')} of {_counted(kinds, 'kind')}."
    )
    return Check(name="code-share", ok=True, detail=detail, figures={**figures})


def _share(grade: Grade) -> float:
    by_code = math.fsum(r.weight for r in grade.requirements if r.decided_by == "code")
    return by_code / math.fsum([*(r.weight for r in grade.requirements), *grade.unjudged.values()])


def _span(values: Sequence[float]) -> str:
    return " to ".join(f"{value:g}" for value in sorted({min(values), max(values)}))


def _counted(values: Sequence[int], noun: str) -> str:
    return count(values[0], noun) if len(set(values)) == 1 else f"{_span(values)} {noun}s"
