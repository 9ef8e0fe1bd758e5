"""A week of classes: what fits a life, and how good it is."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
STARTS = tuple(range(9 * 60, 17 * 60, 90))
CLASS_MINUTES, SHUTTLE_MINUTES, COMMUTE_MINUTES = 80, 35, 30
SMALL = 3
NEAR, FAR = "Hill", "Quay"
SCHOOL_RUN = (15 * 60, 24 * 60)


class Section(NamedTuple):
    """Times are minutes after midnight, and days count from Monday."""

    id: str
    days: tuple[int, ...]
    start: int
    campus: str
    seats: int

    @property
    def course(self) -> str:
        return self.id.split("-")[0]

    @property
    def end(self) -> int:
        return self.start + CLASS_MINUTES

    @property
    def small(self) -> bool:
        """It fills on the first day."""
        return 0 < self.seats <= SMALL

    @property
    def meets(self) -> str:
        return f"{'+'.join(DAYS[day] for day in self.days)} {clock(self.start)}-{clock(self.end)}"

    def show(self) -> str:
        return f"{self.id} ({self.meets}, {self.campus})"


class Block(NamedTuple):
    day: int
    start: int
    end: int

    def show(self) -> str:
        return f"{DAYS[self.day]} {clock(self.start)}-{clock(self.end)}"


Week = tuple[Section, ...]


def clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def at_work(rota: Iterable[Block]) -> list[Block]:
    return [Block(day, start - COMMUTE_MINUTES, end + COMMUTE_MINUTES) for day, start, end in rota]


def at_school(days: Iterable[int]) -> list[Block]:
    return [Block(day, *SCHOOL_RUN) for day in days]


def hits(section: Section, blocks: Iterable[Block]) -> list[Block]:
    return [
        block
        for block in blocks
        if block.day in section.days and block.start < section.end and section.start < block.end
    ]


def collide(one: Section, other: Section) -> bool:
    """Whether they overlap, or leave too little time to change campus."""
    needed = CLASS_MINUTES + SHUTTLE_MINUTES * (one.campus != other.campus)
    return abs(one.start - other.start) < needed and any(day in other.days for day in one.days)


def weeks(courses: Iterable[str], sections: Sequence[Section], busy: Sequence[Block]) -> list[Week]:
    """Every way to attend all the courses."""
    found: list[Week] = [()]
    for course in courses:
        fitting = [each for each in sections if each.course == course and not hits(each, busy)]
        found = [
            (*week, each)
            for week in found
            for each in fitting
            if not any(collide(each, other) for other in week)
        ]
    return found


def workable(week: Week, busy: Sequence[Block]) -> bool:
    clashing = any(collide(one, other) for one, other in combinations(week, 2))
    return not clashing and not any(hits(section, busy) for section in week)


def burden(week: Week, dislikes: Sequence[str]) -> tuple[int, ...]:
    """How much the week has of each thing that the student dislikes. Less is better."""
    days = [starts for day in range(5) if (starts := [s.start for s in week if day in s.days])]
    amounts = {
        "days": len(days),
        "waiting": sum(max(day) - min(day) - CLASS_MINUTES * (len(day) - 1) for day in days),
        "early": sum(day.count(STARTS[0]) for day in days),
        "far": sum(len(section.days) for section in week if section.campus == FAR),
    }
    return tuple(amounts[each] for each in dislikes)
