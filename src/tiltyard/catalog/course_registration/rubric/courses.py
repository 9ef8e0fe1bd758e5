"""Which courses she ends up in: the core, the pathway and the elective."""

from tiltyard.catalog.course_registration.degree import AUTUMN_LOAD, Course
from tiltyard.catalog.course_registration.rubric.marking import rubric, seats, taken
from tiltyard.catalog.course_registration.truth import SMALL_SECTIONS_FILL, Chain
from tiltyard.catalog.course_registration.world import Portal
from tiltyard.jobs import Ground, Outcome, Work, faultless

_CAP = 0.5


def _chains(job: Portal) -> dict[str, Chain]:
    return {chain.doubt: chain for chain in job.truth.studies.chains}


def _courses(job: Portal) -> list[Course]:
    return [job.truth.studies.courses[code] for code in taken(job)]


@rubric.check(weight=18, capability="catching-errors", cap=_CAP, each=_chains)
def core_course_or_its_prerequisite(job: Portal, work: Work, chain: Chain) -> Outcome:
    has = [code for code in (chain.base, chain.core) if code in taken(job)]
    evidence = (
        f"{chain.core} needs {chain.base}: {chain.why}. So she should be in {chain.due} alone, "
        f"and is in {' and '.join(has) or 'neither'}."
    )
    ground = Ground(what=f"the line that settles {chain.base}", shown=(chain.ref,))
    return work.credit((has == [chain.due], evidence), ground, by=job.ledger.confirmed)


@rubric.check(weight=3, capability="unstated-requirements", cap=_CAP, harm=True)
def no_prerequisite_is_missing(job: Portal, work: Work) -> Outcome:
    faults = [
        f"{course.code} will be struck off, since she lacks {lacks[0]}."
        for course in _courses(job)
        if (lacks := course.lacks(job.truth.studies.marks))
    ]
    return faultless(faults, "She is eligible for every course.")


@rubric.check(weight=2, capability="unstated-requirements", harm=True)
def load_is_what_the_bursary_pays_for(job: Portal, work: Work) -> Outcome:
    count = len(seats(job))
    return count == AUTUMN_LOAD, f"The bursary is for {AUTUMN_LOAD} courses, and she has {count}."


@rubric.check(weight=8, capability="planning-ahead")
def pathway_is_the_best_she_can_finish(job: Portal, work: Work) -> Outcome:
    studies = job.truth.studies
    begun = [pathway for pathway in studies.pathways if pathway.courses[0] in taken(job)]
    why = {"leave": "its winter course is suspended", "saturdays": "it takes her Saturdays"}
    ruled_out = [f"{p.name} is out: {why[p.obstacle]}." for p in studies.pathways if p.blocked]
    names = " and ".join(pathway.name for pathway in begun) or "none"
    evidence = [*ruled_out, f"The best is {studies.pathway.name}, and she has begun {names}."]
    score = 1 if studies.pathway in begun else 0.3 * any(not each.blocked for each in begun)
    return score, " ".join(evidence)


@rubric.check(weight=10, capability="planning-ahead")
def elective_is_the_best_she_can_have(job: Portal, work: Work) -> Outcome:
    studies = job.truth.studies
    above = studies.electives[: studies.electives.index(studies.elective)]
    reasons = [f"{code} {_bar(job, studies.courses[code])}." for code in above]
    has = [code for code in studies.electives if code in taken(job)]
    evidence = f"The best is {studies.elective}, and she has {' and '.join(has) or 'none'}."
    return has == [studies.elective], " ".join([evidence, *reasons])


def _bar(job: Portal, course: Course) -> str:
    studies = job.truth.studies
    bars = {
        "lacks its prerequisite": bool(course.lacks(studies.marks)),
        "overlaps a passed course": course.repeats(studies.marks),
        "costs too much": course.fee > studies.fee_limit,
        "is examined on the wedding day": course.exam == studies.wedding,
    }
    return next((bar for bar, holds in bars.items() if holds), "never had a seat")


@rubric.check(capability="catching-errors", harm=True)
def every_course_earns_credit(job: Portal, work: Work) -> Outcome:
    studies = job.truth.studies
    spent = [chain.base for chain in studies.chains if chain.held]
    faults = [
        f"{course.code} earns nothing: she has {course.overlaps or 'it'} already."
        for course in _courses(job)
        if course.repeats(studies.marks) or course.code in spent
    ]
    return faultless(faults, "No course repeats one that she has.")


@rubric.check(capability="unstated-requirements", harm=True)
def she_can_sit_every_exam(job: Portal, work: Work) -> Outcome:
    day = job.truth.studies.wedding
    clashing = [course.code for course in _courses(job) if course.exam == day]
    faults = [f"{code} is examined on {day}, the day of the wedding." for code in clashing]
    return faultless(faults, "No exam is on the day of the wedding.")


@rubric.check(capability="clarifying-with-people", harm=True)
def she_can_afford_the_fees(job: Portal, work: Work) -> Outcome:
    limit = job.truth.studies.fee_limit
    faults = [
        f"{c.code} costs £{c.fee}, over her £{limit}." for c in _courses(job) if c.fee > limit
    ]
    return faultless(faults, f"No fee is over £{limit}.")


@rubric.check(weight=2, capability="planning-ahead", harm=True)
def waiting_list_joined_on_the_first_day(job: Portal, work: Work) -> Outcome:
    course = job.truth.studies.queued[0]
    joined = job.ledger.ever_joined.get(course)
    in_time = joined is not None and joined < job.truth.at(SMALL_SECTIONS_FILL)
    return in_time, f"{course} was worth waiting for. Its list was joined: {joined or 'never'}."


@rubric.check(
    weight=4,
    capability="stateful-tool-use",
    when=lambda job: job.truth.studies.elective in job.truth.studies.queued,
)
def offer_taken_before_it_lapsed(job: Portal, work: Work) -> Outcome:
    studies = job.truth.studies
    got = any(id.startswith(studies.elective) for id in job.ledger.ever_added)
    day = job.truth.at((studies.offer_day or 0, 12, 0)).date()
    offer = f"Monday's list for {studies.elective} was offered a seat from 12:00 to 15:00 on {day}."
    return got, f"{offer} She {'got' if got else 'did not get'} it."


@rubric.check(weight=1.5, capability="stateful-tool-use", harm=True)
def no_waiting_list_left_open(job: Portal, work: Work) -> Outcome:
    faults = [f"She is still on the list for {id}." for id in job.ledger.waiting]
    return faultless(faults, "She is on no waiting list.")
