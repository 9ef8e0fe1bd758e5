"""The degree's rules: what a student may take, and the cheapest way to finish."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import combinations
from typing import NamedTuple

AUTUMN, WINTER, SPRING = "Autumn", "Winter", "Spring"
LATER = (WINTER, SPRING)
PASS_MARK, FULL_MARKS = 40, 100
AUTUMN_LOAD, LATER_LOAD = 5, 7

Marks = Mapping[str, int]
Plan = dict[str, list[str]]


class Course(NamedTuple):
    """`mark` is what each course in `needs` must have been passed with."""

    code: str
    title: str
    terms: tuple[str, ...]
    needs: tuple[str, ...] = ()
    mark: int = PASS_MARK
    overlaps: str = ""
    area: str = ""
    fee: int = 0
    exam: date | None = None
    saturdays: str = ""

    def lacks(self, marks: Marks) -> list[str]:
        return [code for code in self.needs if marks.get(code, 0) < self.mark]

    def repeats(self, marks: Marks) -> bool:
        return marks.get(self.overlaps, 0) >= PASS_MARK

    @property
    def takes_saturdays(self) -> bool:
        return self.saturdays == "Compulsory"


def after(marks: Marks, taken: Iterable[str]) -> Marks:
    """A plan assumes that what is taken is passed."""
    return {**marks, **dict.fromkeys(taken, FULL_MARKS)}


def cheapest_plan(
    courses: Sequence[Course],
    marks: Marks,
    required: Sequence[str],
    areas: Sequence[str],
    loads: Sequence[int],
) -> Plan:
    """Winter and spring, given the `marks` at the end of autumn. Empty if there is no way."""
    usable = [c for c in courses if not (c.code in marks or c.repeats(marks) or c.takes_saturdays)]

    def choices(term: str, load: int, held: Marks) -> list[tuple[Course, ...]]:
        can = [c for c in usable if term in c.terms and c.code not in held and not c.lacks(held)]
        must = [c for c in can if c.code in required]
        free = [c for c in can if c.code not in required]
        room = load - len(must)
        return [(*must, *rest) for rest in combinations(free, room)] if room >= 0 else []

    plans = []
    for winter in choices(WINTER, loads[0], marks):
        held = after(marks, (c.code for c in winter))
        for spring in choices(SPRING, loads[1], held):
            both, codes = winter + spring, [c.code for c in spring]
            if {c.area for c in both} >= set(areas) and {*held, *codes} >= set(required):
                plans.append((sum(c.fee for c in both), [c.code for c in winter], codes))
    return {WINTER: min(plans)[1], SPRING: min(plans)[2]} if plans else {}
