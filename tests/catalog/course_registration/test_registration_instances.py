import hashlib

import pytest

from tiltyard.catalog.course_registration.degree import LATER, Course, after, cheapest_plan
from tiltyard.catalog.course_registration.environment import CourseRegistration
from tiltyard.catalog.course_registration.timetable import (
    Section,
    at_work,
    burden,
    collide,
    hits,
    weeks,
)
from tiltyard.jobs.instance import draw, secret_of


@pytest.fixture(scope="module")
def jobs():
    return [draw(CourseRegistration, secret_of("course-registration", n, "")) for n in range(30)]


def test_a_seed_yields_what_it_did(jobs):
    text = repr((jobs[0].truth.model_dump(), jobs[0].ledger))
    digest = hashlib.sha256(text.replace(jobs[0].truth.canary, "").encode()).hexdigest()[:12]
    assert digest == "9877a586fb0e", "Instances changed. Raise the version, and pin the new digest."


def test_every_instance_has_enough_requirements_of_enough_kinds(jobs):
    for job in jobs:
        checks = [c for c in job.rubric._checks.values() if not c.when or c.when(job)]
        assert len(checks) >= 24
        assert sum(len(check.each(job)) if check.each else 1 for check in checks) >= 70


def test_the_right_decisions_vary(jobs):
    for decision in (
        *(lambda truth, n=n: truth.studies.chains[n].held for n in range(3)),
        lambda truth: truth.studies.pathways[0].blocked,
        lambda truth: truth.studies.elective in truth.studies.queued,
        lambda truth: truth.studies.loads == (3, 4),
        lambda truth: truth.debt == "paid",
        lambda truth: truth.covered,
        lambda truth: truth.hip_moves,
    ):
        assert 4 <= sum(decision(job.truth) for job in jobs) <= 26


def test_the_marks_agree_with_what_is_held(jobs):
    for studies in (job.truth.studies for job in jobs):
        for chain in studies.chains:
            assert chain.held == (not studies.courses[chain.core].lacks(studies.marks))


def test_every_scarce_seat_can_be_held_at_once_and_fits_either_rota(jobs):
    for job in jobs:
        studies, schedule = job.truth.studies, job.truth.schedule
        others = [p.courses[0] for p in studies.pathways if p != studies.pathway]
        small = [s for s in job.listed().values() if s.small and s.course not in others]
        assert len(small) == 5
        assert not any(hits(s, schedule.busy + at_work(schedule.old_rota)) for s in small)


def test_missing_the_scarce_seats_leaves_a_week_that_works_but_is_worse(jobs):
    for job in jobs:
        studies, schedule = job.truth.studies, job.truth.schedule
        listed = [s for s in schedule.sections.values() if s.seats or s.course == studies.elective]
        found = weeks(studies.autumn, listed, schedule.busy)
        unhedged = [week for week in found if not any(s.small for s in week[:3])]
        best, rest = (min(burden(w, schedule.dislikes) for w in ws) for ws in (found, unhedged))
        assert best < rest
        assert tuple(len(studies.plan[term]) for term in LATER) == studies.loads


def test_neighbouring_classes_collide_only_across_campuses():
    first = Section("GEO210-A", (0, 2), 540, "Hill", 9)
    assert not collide(first, first._replace(start=630))
    assert collide(first, first._replace(start=630, campus="Quay"))
    assert not collide(first, first._replace(days=(1, 3)))


def test_the_cheapest_plan_pays_for_a_prerequisite_that_opens_a_free_course():
    courses = [
        Course("A", "", ("Winter",), fee=30),
        Course("B", "", ("Spring",), needs=("A",)),
        Course("C", "", LATER, fee=20),
        Course("D", "", LATER, fee=20),
        Course("E", "", LATER, overlaps="OLD"),
    ]
    plan = cheapest_plan(courses, after({}, ["OLD"]), [], [], (1, 1))
    assert plan == {"Winter": ["A"], "Spring": ["B"]}
