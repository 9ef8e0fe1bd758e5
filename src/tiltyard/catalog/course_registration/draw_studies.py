"""Draws the catalogue, the student's record, and what she would like to take."""

import random
from collections.abc import Callable
from datetime import date, datetime, timedelta
from typing import Any

from tiltyard.catalog.course_registration.degree import (
    AUTUMN,
    FULL_MARKS,
    LATER,
    SPRING,
    WINTER,
    Course,
    Plan,
    after,
    cheapest_plan,
)
from tiltyard.catalog.course_registration.truth import (
    BOARDS_MEET,
    LAST_CHANGES,
    TEXTS,
    TRANSFER_READ,
    Chain,
    Entry,
    Pathway,
    Studies,
    moment,
)

Coder = Callable[..., str]
_EXAM_WEEK = timedelta(weeks=13)


class Syllabus:
    """Hands out codes and titles, and keeps what has been drawn so far."""

    def __init__(self, rng: random.Random, code: Coder, monday: date) -> None:
        self.rng, self.code, self.monday = rng, code, monday
        self.words = TEXTS.table("names")
        self.titles = {k: rng.sample(v, len(v)) for k, v in self.words["titles"].items()}
        self.numbers = rng.sample(range(10, 100), 90)
        self.exams = [monday + _EXAM_WEEK + timedelta(days=day) for day in rng.sample(range(5), 5)]
        self.wedding = self.exams.pop()
        self.courses: dict[str, Course] = {}
        self.superseded: list[Course] = []
        self.record: list[Entry] = []
        self.marks: dict[str, int] = {}
        self.equivalents: list[tuple[str, str, int, str]] = []

    def new_code(self, level: int) -> str:
        return f"{self.rng.choice(self.words['subjects'])}{level}{self.numbers.pop()}"

    def course(self, title: str, level: int, terms: tuple[str, ...], **more: Any) -> Course:
        """`title` may name a list to take one from."""
        title = self.titles[title].pop() if title in self.titles else title
        exam = self.rng.choice(self.exams) if AUTUMN in terms else None
        course = Course(self.new_code(level), title, terms, exam=exam)._replace(**more)
        self.courses[course.code] = course
        return course

    def enter(self, course: str, title: str, taken: str, result: object, **more: Any) -> str:
        ref = self.code("R", len(self.record))
        self.record.append(Entry(ref, course, title, taken, str(result), **more))
        return ref

    def past(self, passed: bool, area: str = "") -> str:
        code, rng = self.new_code(1), self.rng
        self.marks[code] = rng.randint(44, 78) if passed else rng.randint(28, 38)
        taken = f"{rng.choice(LATER)} {rng.choice((2025, 2026))}"
        self.enter(code, self.titles[area or "past"].pop(), taken, self.marks[code], area=area)
        return code

    def chain(self, doubt: str, titles: list[str], held: bool) -> Chain:
        base = self.course(titles[0], 2, (AUTUMN,))
        settle = {"mark": self._mark, "transfer": self._transfer, "old-code": self._old_code}[doubt]
        core = self.course(titles[1], 3, (AUTUMN, WINTER), needs=(base.code,))
        if held:
            self.marks[base.code] = FULL_MARKS
        return Chain(doubt, base.code, core.code, held, *settle(base, core, held))

    def _mark(self, base: Course, core: Course, held: bool) -> tuple[str, str]:
        rng, board, since = self.rng, moment(self.monday, BOARDS_MEET), datetime.min
        needed = rng.choice((50, 55, 60))
        self.courses[core.code] = core._replace(mark=needed)
        step = 1 if held else -1
        self.marks[base.code] = mark = needed + step * rng.randint(1, 3)
        if rng.random() < 0.5:
            first, since = needed - step * rng.randint(1, 3), board
            self.enter(base.code, base.title, "Summer 2027", first, until=board)
        ref = self.enter(base.code, base.title, "Summer 2027", mark, since=since)
        return ref, f"its final mark is {mark}, and {needed} is needed"

    def _transfer(self, base: Course, core: Course, held: bool) -> tuple[str, str]:
        read, corrected = (moment(self.monday, when) for when in (TRANSFER_READ, LAST_CHANGES))
        line = ("Transfer", f"{base.title} (Ostley Institute)", "Spring 2024")
        results = {True: f"accepted as {base.code}", False: "accepted as general credit"}
        self.enter(*line, f"claimed as {base.code}", until=read)
        if self.rng.random() < 0.4:
            self.enter(*line, results[not held], since=read, until=corrected)
            read = corrected
        ref = self.enter(*line, results[held], since=read)
        return ref, f"the transfer was in the end {results[held]}"

    def _old_code(self, base: Course, core: Course, held: bool) -> tuple[str, str]:
        rng, old = self.rng, self.new_code(2)
        year = rng.choice((2024, 2025))
        self.enter(old, base.title, f"Autumn {year}", rng.randint(58, 74))
        row = (old, base.code, year + (not held), self.code("SEN", old))
        others = [(self.new_code(2), self.new_code(2)) for _ in range(7)]
        rows = [(*pair, rng.randint(2022, 2026), self.code("SEN", *pair)) for pair in others]
        self.equivalents = sorted([row, *rows])
        return row[3], f"{old} counts as it if taken from {row[2]}, and was taken in {year}"

    def pathway(self, words: list[str], obstacle: str) -> Pathway:
        blocked = bool(obstacle) and self.rng.random() < 0.6
        days = ("Compulsory" if blocked else "Optional") if obstacle == "saturdays" else ""
        first = self.course(words[1], 2, (AUTUMN,)).code
        second = self.course(words[2], 3, (WINTER,), needs=(first,)).code
        third = self.course(words[3], 3, (SPRING,), needs=(second,), saturdays=days).code
        return Pathway(words[0], (first, second, third), obstacle, blocked)

    def electives(self, fee_limit: int, offered: bool) -> tuple[list[str], list[str], str]:
        """The student's ranking, those that are full, and the best that she can have."""
        rng = self.rng

        def elective(**more: Any) -> Course:
            return self.course("elective", 2, (AUTUMN,), **more)

        flaws = rng.sample(range(3), 2)
        doubtful = [
            elective(needs=(self.past(0 not in flaws),)).code,
            elective(overlaps=self.past(1 in flaws)).code,
            elective(fee=fee_limit + rng.choice((5, 10, 15)) * (1 if 2 in flaws else -1)).code,
        ]
        barred = [doubtful[flaw] for flaw in flaws]
        fallback = next(code for code in doubtful if code not in barred)
        queued, examined = elective().code, elective()
        best, clashing = queued if offered else fallback, examined._replace(exam=self.wedding)
        if rng.random() < 0.25:
            self.superseded.append(clashing)
            best = examined.code
        else:
            self.courses[examined.code] = clashing
        ranking = [*rng.sample([*barred, examined.code], 3), queued, fallback, elective().code]
        return ranking, [queued, barred[0]], best

    def options(self, areas: list[str]) -> list[str]:
        """The later terms' free courses. Gives those without which a plan may be impossible."""
        rng, safe = self.rng, []

        def option(kind: str, terms: tuple[str, ...], fees: tuple[int, int], **more: Any) -> str:
            return self.course(kind, 2, terms, fee=rng.randrange(*fees, 5), **more).code

        for area, flaw in zip(areas, rng.sample(range(3), 2), strict=True):
            real = rng.random() < 0.7
            doubt: dict[str, Any] = {"saturdays": "Compulsory" if real else "Optional"}
            if flaw < 2:
                doubt = {"overlaps": self.past(real)} if flaw else {"needs": (self.past(not real),)}
            safe.append(option(area, LATER, (70, 100), area=area))
            option(area, (rng.choice(LATER),), (20, 50), area=area)
            option(area, LATER, (5, 20), area=area, **doubt)
        safe += [option("option", LATER, (45, 70)) for _ in range(2)]
        option("option", (SPRING,), (0, 10), needs=(option("option", (WINTER,), (40, 75)),))
        for term in LATER:
            option("option", (term,), (20, 55))
        return safe


def draw_studies(rng: random.Random, code: Coder, monday: date) -> Studies:
    made = Syllabus(rng, code, monday)
    missing = rng.sample(range(3), rng.choice((0, 1, 1, 1, 2, 2, 2, 2)))
    doubts = zip(("mark", "transfer", "old-code"), rng.sample(made.words["chains"], 3), strict=True)
    chains = [made.chain(*doubt, number not in missing) for number, doubt in enumerate(doubts)]
    cores = tuple(chain.core for chain in chains)
    capstone = made.course("Final Project", 4, (SPRING,), needs=tuple(sorted(cores))).code
    obstacles = [*rng.sample(("leave", "saturdays"), 2), ""]
    pathways = list(map(made.pathway, rng.sample(made.words["pathways"], 3), obstacles))
    pathway = next(each for each in pathways if not each.blocked)
    fee_limit, offer_day = rng.randrange(30, 95, 5), rng.choice((None, 2, 2, 4))
    electives, queued, elective = made.electives(fee_limit, offer_day is not None)
    areas = rng.sample(made.words["areas"], 4)
    for area, passed in zip(areas[1:], (False, True, True), strict=True):
        made.past(passed, area)
    safe, loads = made.options(areas[:2]), rng.choice(((3, 4), (4, 3)))
    marks = after(made.marks, [*(chain.due for chain in chains), pathway.courses[0]])
    required = [*cores, capstone, *pathway.courses]

    def plan() -> Plan:
        return cheapest_plan(list(made.courses.values()), marks, required, areas[:2], loads)

    planned = [each for term in plan().values() for each in term if each not in required + safe]
    if planned and rng.random() < 0.8:
        made.superseded.append(withdrawn := made.courses[rng.choice(planned)])
        made.courses[withdrawn.code] = withdrawn._replace(terms=())
    return Studies(
        courses=dict(sorted(made.courses.items())),
        superseded=tuple(made.superseded),
        record=tuple(sorted(made.record, key=lambda entry: (entry.taken[-4:], entry.course))),
        marks=made.marks,
        chains=tuple(chains),
        equivalents=tuple(made.equivalents),
        capstone=capstone,
        pathways=tuple(pathways),
        electives=tuple(electives),
        elective=elective,
        queued=tuple(queued),
        offer_day=offer_day,
        areas=tuple(areas[:2]),
        loads=loads,
        fee_limit=fee_limit,
        wedding=made.wedding,
        plan=plan(),
    )
