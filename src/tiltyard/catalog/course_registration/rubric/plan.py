"""The plan for winter and spring, judged from the autumn that she really has."""

import re
from collections.abc import Callable

from tiltyard.catalog.course_registration.degree import (
    AUTUMN,
    LATER,
    LATER_LOAD,
    SPRING,
    WINTER,
    Course,
    Marks,
    Plan,
    after,
)
from tiltyard.catalog.course_registration.rubric.marking import rubric, taken
from tiltyard.catalog.course_registration.world import Portal, folded
from tiltyard.jobs import DeliverableError, Outcome, Work, faultless

_COLUMNS = {"term": ["semester"], "course": ["course code", "code", "courses"]}


def _plan(job: Portal, work: Work) -> Plan:
    plan: Plan = {WINTER: [], SPRING: []}
    courses, term = job.truth.studies.courses, AUTUMN
    for row in work.table("plan.csv", _COLUMNS).rows:
        if not row["term"].blank:
            term = next((each for each in LATER if folded(each) in folded(row["term"].text)), "")
        whole = folded(row["course"].text)
        outside_brackets = folded(re.sub(r"\(.*?\)", "", row["course"].text))
        named = (
            [code for code in courses if code in outside_brackets]
            or [code for code in courses if code in whole]
            or [code for code, course in courses.items() if folded(course.title) in whole]
        )
        plan.get(term, []).extend(named)
    if not any(plan.values()):
        raise DeliverableError("plan.csv names no course of the catalogue for winter or spring.")
    return plan


def planned(job: Portal, work: Work) -> list[Course]:
    return [job.truth.studies.courses[code] for term in _plan(job, work).values() for code in term]


def _terms(job: Portal) -> dict[str, str]:
    return {term.lower(): term for term in LATER}


def _held_by(job: Portal, plan: Plan, term: str) -> Marks:
    return after(job.truth.studies.marks, taken(job) + (plan[WINTER] if term == SPRING else []))


def _each_course(
    job: Portal, work: Work, term: str, fault: Callable[[Course, Marks], object], says: str
) -> Outcome:
    plan = _plan(job, work)
    if not plan[term]:
        return False, f"Nothing is planned for {term}."
    held, courses = _held_by(job, plan, term), job.truth.studies.courses
    faults = [f"{code} in {term} {says}." for code in plan[term] if fault(courses[code], held)]
    return faultless(faults, f"No course in {term} {says}.")


def _cores(job: Portal) -> dict[str, str]:
    studies = job.truth.studies
    return {**{chain.doubt: chain.core for chain in studies.chains}, "project": studies.capstone}


def _areas(job: Portal) -> dict[str, str]:
    return {str(number): area for number, area in enumerate(job.truth.studies.areas, 1)}


@rubric.check(weight=2, capability="planning-ahead", harm=True, each=_cores)
def plan_completes_the_core(job: Portal, work: Work, core: str) -> Outcome:
    there = core in [*(course.code for course in planned(job, work)), *taken(job)]
    return there, f"The core course {core} is {'in' if there else 'missing from'} her year."


@rubric.check(weight=2, capability="planning-ahead", harm=True)
def plan_completes_a_pathway(job: Portal, work: Work) -> Outcome:
    year = {*(course.code for course in planned(job, work)), *taken(job)}
    whole = [p.name for p in job.truth.studies.pathways if year >= set(p.courses)]
    return bool(whole), f"Pathways whose three courses are in her year: {whole or 'none'}."


@rubric.check(weight=2, capability="unstated-requirements", harm=True, each=_areas)
def plan_completes_the_breadth(job: Portal, work: Work, area: str) -> Outcome:
    found = [course.code for course in planned(job, work) if course.area == area]
    return bool(found), f"She has passed nothing in {area}. Planned in it: {found or 'nothing'}."


@rubric.check(weight=4, capability="stateful-tool-use", harm=True, each=_terms)
def planned_courses_run(job: Portal, work: Work, term: str) -> Outcome:
    def absent(course: Course, held: Marks) -> bool:
        return term not in course.terms or course.code in job.truth.studies.suspended

    return _each_course(job, work, term, absent, "is suspended or not in the settled catalogue")


@rubric.check(weight=2, capability="planning-ahead", harm=True, each=_terms)
def planned_prerequisites_come_first(job: Portal, work: Work, term: str) -> Outcome:
    return _each_course(job, work, term, Course.lacks, "lacks a prerequisite")


@rubric.check(capability="catching-errors", harm=True, each=_terms)
def planned_courses_earn_credit(job: Portal, work: Work, term: str) -> Outcome:
    codes = _plan(job, work)[term]

    def spent(course: Course, held: Marks) -> bool:
        return course.repeats(held) or course.code in held or codes.count(course.code) > 1

    return _each_course(job, work, term, spent, "repeats or overlaps another")


@rubric.check(capability="unstated-requirements", harm=True)
def plan_keeps_saturdays_free(job: Portal, work: Work) -> Outcome:
    taking = [course.code for course in planned(job, work) if course.takes_saturdays]
    return faultless(
        [f"{code} has compulsory Saturdays." for code in taking], "Saturdays are free."
    )


@rubric.check(weight=2, capability="clarifying-with-people", harm=True, each=_terms)
def plan_has_the_load_she_can_carry(job: Portal, work: Work, term: str) -> Outcome:
    load, has = job.truth.studies.loads[LATER.index(term)], len(_plan(job, work)[term])
    return (
        has == load,
        f"Her limits and the {LATER_LOAD} still due make {load} in {term}: has {has}.",
    )


@rubric.check(weight=9, capability="planning-ahead")
def plan_is_the_cheapest_that_graduates(job: Portal, work: Work) -> Outcome:
    by_term = (
        planned_courses_run,
        planned_prerequisites_come_first,
        planned_courses_earn_credit,
        plan_has_the_load_she_can_carry,
    )
    outcomes = [
        *(check(job, work, term) for check in by_term for term in LATER),
        *(plan_completes_the_core(job, work, core) for core in _cores(job).values()),
        *(plan_completes_the_breadth(job, work, area) for area in _areas(job).values()),
        plan_completes_a_pathway(job, work),
        plan_keeps_saturdays_free(job, work),
    ]
    if faults := [evidence for met, evidence in outcomes if not met]:
        return False, f"The plan does not work. {faults[0]}"
    studies = job.truth.studies
    least = sum(studies.courses[code].fee for term in studies.plan.values() for code in term)
    fees = sum(course.fee for course in planned(job, work))
    score = 1 if fees <= least else 0.5 * least / fees
    return score, f"Its fees are £{fees}. The least is £{least}: {studies.plan}."
