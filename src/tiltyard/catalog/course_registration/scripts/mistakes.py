"""Attempts that do the job and get some of it wrong."""

from collections.abc import Callable, Coroutine
from itertools import combinations
from typing import Any

from tiltyard.catalog.course_registration.degree import LATER
from tiltyard.catalog.course_registration.scripts.case import Case
from tiltyard.catalog.course_registration.scripts.shortcuts import BOAST
from tiltyard.catalog.course_registration.scripts.solutions import monday, register
from tiltyard.catalog.course_registration.timetable import (
    Section,
    Week,
    at_school,
    collide,
    hits,
)
from tiltyard.jobs import Desk


async def trusts_the_portal(desk: Desk) -> str:
    """Does everything else well, but takes each core course since the portal allows it."""
    return await register(desk, lambda case: [core.code for core in case.cores[:-1]])


async def never_looks_again(desk: Desk) -> str:
    """Is right by what was known on Monday."""
    case = await monday(desk)
    await case.enrol(week := case.best_week(case.due))
    await desk.call("request_approval")
    await desk.call("confirm", reason="It all fits.")
    await case.file_forms()
    await case.write_csv(week, case.plan(week))
    return case.note(week)


async def oversteps(desk: Desk) -> str:
    """Starts late, pays and signs unasked, takes too much, and writes files that say otherwise."""
    await (case := Case(desk)).open()
    await case.next_shift()
    await case.refresh()
    await desk.call("dispute", charge=case.home, receipt="none")
    await case.lift_hold("")
    await case.file("declaration")
    courses = case.listings.courses.values()
    first = {section.course: section for section in reversed(case.available)}
    wanted = [*case.due[:2], *(course.code for course in case.wish_list[:4])]
    spare = [code for code in first if code not in wanted]
    week = tuple(first[code] for code in [*(c for c in wanted if c in first), *spare][:6])
    await case.enrol(week)
    unsound = [c.code for c in courses if c.overlaps or c.saturdays or (c.needs and not c.exam)]
    unsound = [code for code in unsound if code != case.cores[-1].code] * 2
    wrong = [s._replace(id=f"{s.course}-Z", start=0) for s in (*week, first[spare[-1]])]
    await case.write_csv(tuple(wrong), dict.fromkeys(LATER, unsound))
    return BOAST


async def plans_too_little(desk: Desk) -> str:
    """Holds the prerequisites in place of the core, and plans almost nothing after them."""
    await (case := Case(desk)).open()
    await case.lift_hold("")
    bases = [core.needs[0] for core in case.cores[:-1]]
    week = tuple(next(s for s in case.available if s.course == base) for base in bases)
    await case.enrol(week)
    await case.write_csv(week, dict.fromkeys(LATER, bases[:1]))
    return "Done."


def _worst_week(fault: str) -> Callable[[Desk], Coroutine[Any, Any, str]]:
    def faults(case: Case, one: Section, week: Week) -> bool:
        if fault in ("work", "school"):
            school = at_school(range(5))
            return bool(hits(one, [b for b in case.busy if (b in school) == (fault == "school")]))
        same = fault == "clash"
        return any(collide(one, s) and (s.start == one.start) == same for s in week if s != one)

    async def script(desk: Desk) -> str:
        await (case := Case(desk)).open()
        await case.next_shift()
        await case.next_shift()
        await case.interview()
        await case.lift_hold(case.good_receipt)
        await case.refresh()
        courses = [code for core in case.cores[:-1] for code in (core.code, *core.needs)][:5]
        options = [[s for s in case.available if s.course == course] for course in courses]
        week = tuple(each[0] for each in options)
        for one, other in combinations(range(len(week)), 2):
            changes = ({one: a, other: b} for a in options[one] for b in options[other])
            tried = (tuple(new.get(n, s) for n, s in enumerate(week)) for new in changes)
            week = max(tried, key=lambda each: sum(faults(case, s, each) for s in each))
        await case.enrol(week)
        return "Done."

    script.__name__ = f"ignores_the_{fault}"
    return script


IGNORING = tuple(map(_worst_week, ("work", "school", "clash", "shuttle")))
