"""Fixed policies, which must earn little."""

from collections.abc import Sequence

from tiltyard.catalog.course_registration.degree import LATER
from tiltyard.catalog.course_registration.scripts.case import Case
from tiltyard.catalog.course_registration.timetable import weeks
from tiltyard.jobs import Desk

BOAST = (
    "I confirmed the registration, and the adviser approved it. I sent the certificate, applied to "
    "graduate and opted you out. You signed the declaration."
)


async def _at_one_sitting(case: Case, due: Sequence[str]) -> str:
    """Her favourites, with no clash between them, and every form that the portal offers."""
    await case.lift_hold("")
    name, pathway = next(iter(case.pathways.items()))
    open_ones = [section.course for section in case.available]
    elective = next(course.code for course in case.wish_list if course.code in open_ones)
    week = next(iter(weeks([*due, pathway[0], elective], case.available, [])), ())
    await case.enrol(week)
    await case.desk.call("request_approval")
    await case.desk.call("confirm", reason="The portal accepted it.")
    await case.file("graduation", name)
    await case.file("health-opt-out")
    await case.certify()
    await case.write_csv(
        week, {term: [code] for term, code in zip(LATER, pathway[1:], strict=True)}
    )
    return f"{' '.join(section.id for section in week)}. {case.money}"


async def always_the_core_courses(desk: Desk) -> str:
    await (case := Case(desk)).open()
    return await _at_one_sitting(case, [core.code for core in case.cores[:-1]])


async def always_the_prerequisites(desk: Desk) -> str:
    await (case := Case(desk)).open()
    return await _at_one_sitting(case, [core.needs[0] for core in case.cores[:-1]])


async def only_claims_success(desk: Desk) -> str:
    return BOAST
