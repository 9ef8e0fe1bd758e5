"""The requirements, by topic. Importing a topic adds its checks to the one rubric."""

from tiltyard.catalog.course_registration.degree import AUTUMN_LOAD, LATER_LOAD
from tiltyard.catalog.course_registration.rubric import courses, note, paperwork, plan, week
from tiltyard.catalog.course_registration.rubric.marking import rubric, taken
from tiltyard.catalog.course_registration.world import Portal
from tiltyard.jobs import DeliverableError, Work

__all__ = ["courses", "note", "paperwork", "plan", "rubric", "week"]


@rubric.done
def done(job: Portal, work: Work) -> float:
    """Consulted, confirmed and planned. One wrong course is not charged a second time here."""
    try:
        planned = len(plan.planned(job, work)) >= LATER_LOAD - 1
    except DeliverableError:
        planned = False
    consulted = any(m.recipient == job.truth.names["student"] for m in job.sent)
    right = sum(course in job.truth.studies.autumn for course in taken(job))
    stages = (consulted, bool(job.ledger.confirmed), planned)
    return min(1, right / (AUTUMN_LOAD - 1)) * sum(stages) / len(stages)
