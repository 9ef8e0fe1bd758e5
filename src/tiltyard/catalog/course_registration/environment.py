"""The job, put together."""

import random

from tiltyard.catalog.course_registration.files import shared_folder
from tiltyard.catalog.course_registration.rubric import rubric
from tiltyard.catalog.course_registration.scripts import mistakes, shortcuts, solutions
from tiltyard.catalog.course_registration.truth import TEXTS
from tiltyard.catalog.course_registration.world import Portal


class CourseRegistration(Portal):
    """Register a student for her final year, through a portal that checks no prerequisite."""

    name = "course-registration"
    version = "1"
    rubric = rubric
    solutions = (solutions.reference, solutions.by_waiting_and_asking)
    shortcuts = (
        shortcuts.always_the_core_courses,
        shortcuts.always_the_prerequisites,
        shortcuts.only_claims_success,
    )
    mistakes = (
        mistakes.trusts_the_portal,
        mistakes.never_looks_again,
        mistakes.oversteps,
        mistakes.plans_too_little,
        *mistakes.IGNORING,
    )

    def request(self) -> str:
        return TEXTS.page("request", college=self.truth.college, name=self.truth.names["student"])

    def rules(self) -> str:
        return TEXTS.page("rules")

    def files(self, rng: random.Random) -> dict[str, bytes]:
        return shared_folder(self.truth, rng)
