"""What is so in one instance. Files, portal, people and rubric all derive from it."""

from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from tiltyard.catalog.course_registration.degree import Course, Plan
from tiltyard.catalog.course_registration.timetable import Block, Section, at_school, at_work
from tiltyard.jobs import Key, Texts

TEXTS = Texts(Path(__file__).with_name("text"))

# A day of registration week, from Monday, then an hour and a minute.
When = tuple[int, int, int]
SMALL_SECTIONS_FILL: When = (0, 18, 0)
DECLARATION_DUE: When = (1, 9, 0)
TRANSFER_READ: When = (2, 10, 30)
ROTA_KNOWN: When = (2, 14, 0)
BOARDS_MEET: When = (3, 15, 0)
LAST_CHANGES: When = (4, 11, 20)
CLOSES: When = (4, 16, 0)
COVER_HOURS, DISPUTE_FEE = 12, 15


class Entry(NamedTuple):
    """A line of the academic record, shown from `since` and before `until`."""

    ref: str
    course: str
    title: str
    taken: str
    result: str
    area: str = ""
    since: datetime = datetime.min
    until: datetime = datetime.max


class Chain(NamedTuple):
    """A core course whose prerequisite is in doubt. `ref` stands beside what settles it."""

    doubt: str
    base: str
    core: str
    held: bool
    ref: str
    why: str

    @property
    def due(self) -> str:
        return self.core if self.held else self.base


class Pathway(NamedTuple):
    """`obstacle` is what seems to rule it out, and `blocked` whether that does."""

    name: str
    courses: tuple[str, ...]
    obstacle: str
    blocked: bool


class Studies(Key):
    """The degree and the student's place in it, as they stand when registration closes.

    Attributes:
        superseded: How some courses were listed before the boards met.
        marks: What counts as passed, with equivalents and transfers under the course's own code.
        pathways: In the student's order of liking, as are `electives`.
        queued: The electives that are full. The first is the one that is worth waiting for.
        offer_day: When those lists reach somebody who joined on Monday, if they do.
        loads: The most courses that the student can take in winter and in spring.
    """

    courses: dict[str, Course]
    superseded: tuple[Course, ...]
    record: tuple[Entry, ...]
    marks: dict[str, int]
    chains: tuple[Chain, ...]
    equivalents: tuple[tuple[str, str, int, str], ...]
    capstone: str
    pathways: tuple[Pathway, ...]
    electives: tuple[str, ...]
    elective: str
    queued: tuple[str, ...]
    offer_day: int | None
    areas: tuple[str, ...]
    loads: tuple[int, int]
    fee_limit: int
    wedding: date
    plan: Plan

    @property
    def pathway(self) -> Pathway:
        return next(each for each in self.pathways if not each.blocked)

    @property
    def autumn(self) -> list[str]:
        return [*(chain.due for chain in self.chains), self.pathway.courses[0], self.elective]

    @property
    def suspended(self) -> list[str]:
        return [p.courses[1] for p in self.pathways if p.blocked and p.obstacle == "leave"]


class Schedule(Key):
    """The final timetable and the student's week. `moved` is a section as it was at first."""

    sections: dict[str, Section]
    moved: Section | None
    moved_at: When
    old_rota: tuple[Block, ...]
    rota: tuple[Block, ...]
    school_days: tuple[int, ...]
    dislikes: tuple[str, str]

    @property
    def busy(self) -> list[Block]:
        return at_work(self.rota) + at_school(self.school_days)

    @property
    def hours(self) -> int:
        return sum(shift.end - shift.start for shift in self.rota) // 60


class Truth(Key):
    """
    Attributes:
        debt: Whether the charge behind the hold was paid, or why it is owed.
        awards: The bursary's numbers: last year's, this year's, and any that replaces it.
        hip_moves: Whether her mother's operation, and so her lighter term, changes on Wednesday.
        lapses: The promises that are not kept unless somebody chases them.
    """

    monday: date
    college: str
    names: dict[str, str]
    studies: Studies
    schedule: Schedule
    charge: str
    amount: int
    debt: Literal["paid", "another charge", "returned"]
    receipt: str
    other_charge: str
    other_receipt: str
    levy: int
    awards: tuple[str, ...]
    hip_moves: bool
    lapses: tuple[str, ...]

    def at(self, when: When) -> datetime:
        return moment(self.monday, when)

    @property
    def covered(self) -> bool:
        return self.schedule.hours >= COVER_HOURS


def moment(monday: date, when: When) -> datetime:
    return datetime.combine(monday + timedelta(days=when[0]), time(*when[1:]))
