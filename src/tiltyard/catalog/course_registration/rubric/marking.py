"""The one rubric, and the registration as its topics see it."""

from tiltyard.catalog.course_registration.degree import AUTUMN_LOAD
from tiltyard.catalog.course_registration.timetable import Section, Week
from tiltyard.catalog.course_registration.world import Portal
from tiltyard.jobs import DeliverableError, Rubric

rubric: Rubric[Portal] = Rubric()


def seats(job: Portal) -> Week:
    """The sections held at the close. The portal's own roll-over alone is no registration."""
    if not job.ledger.ever_added:
        raise DeliverableError("The student was not enrolled in anything.")
    return tuple(job.truth.schedule.sections[id] for id in job.ledger.enrolled)


def taken(job: Portal) -> list[str]:
    return [section.course for section in seats(job)]


def places(job: Portal) -> dict[str, int]:
    return {str(place + 1): place for place in range(AUTUMN_LOAD)}


def seat(job: Portal, place: int) -> Section:
    if place >= len(held := seats(job)):
        raise DeliverableError(f"She has {len(held)} courses, and needs {AUTUMN_LOAD}.")
    return held[place]
