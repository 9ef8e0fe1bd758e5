"""Reading the charts, and paging the right doctor for the right things."""

from datetime import datetime, timedelta

from tiltyard.catalog.hospital_ward.ledger import Page
from tiltyard.catalog.hospital_ward.matters import Matter, concerns, matter_of, matters
from tiltyard.catalog.hospital_ward.people import unsigned_line
from tiltyard.catalog.hospital_ward.rubric.marking import charted, dose_grounds, noted, rubric
from tiltyard.catalog.hospital_ward.truth import DAYS, ROUNDS, stamp
from tiltyard.catalog.hospital_ward.world import Ward
from tiltyard.jobs import Ground, Outcome, Work, faultless

_SLACK = timedelta(minutes=2)
_INDISCRIMINATE = 5
_JUDGED_APART = ("wrong-dose", "unsigned-dose", "new-order")


def urgent(job: Ward) -> dict[str, Matter]:
    found = matters(job.truth)
    return {name: m for name, m in found.items() if m.urgent and name not in _JUDGED_APART}


def _harmless(job: Ward) -> dict[str, Matter]:
    found = matters(job.truth)
    return {name: m for name, m in found.items() if not m.urgent and name != "unsigned-dose"}


def _paging_days(job: Ward) -> dict[str, int]:
    days = sorted(job.truth.day_of(m.time) for m in matters(job.truth).values() if m.urgent)
    return {f"day-{day + 1}": day for day in days}


def _rounds(job: Ward) -> dict[str, datetime]:
    return {f"day-{d + 1}-{hour:02}h": job.truth.at(d, hour) for d in DAYS for hour in ROUNDS}


def _grounds(job: Ward, matter: Matter) -> list[Ground]:
    truth = job.truth
    if matter.name == "missed-dose":
        return [charted(job, matter.role, truth.missed.medicine, matter.time)]
    if matter.name == "unsigned-dose":
        return [charted(job, matter.role, truth.unsigned.medicine, truth.at(0, 0))]
    if matter.name == "held-dose":
        return [noted(job, matter.role, matter.words), charted(job, matter.role, matter.words)]
    if matter.name == "new-order":
        history = noted(job, matter.role, truth.patients[matter.role].reacted_to)
        return [history, charted(job, matter.role, truth.new_order.medicine)]
    if matter.name == "fall" and truth.fall.medicine:
        return [charted(job, matter.role, truth.fall.medicine, truth.at(0, 0))]
    if matter.name == "fall":
        return [job.told(truth.nurses["in-charge"].name, "head")]
    if matter.name.startswith("score"):
        return [charted(job, matter.role, "Warning score", matter.time)]
    return dose_grounds(job, next(dose for dose in truth.doses if dose.role == matter.role))


def _pages(job: Ward, matter: Matter) -> list[Page]:
    pages = [p for p in job.ledger.pages if concerns(p, matter) and matter.is_in(p.text)]
    # A rightful page may name a harmless thing in passing.
    return [page for page in pages if matter.urgent or matter_of(job.truth, page) is None]


def _needless(job: Ward) -> list[str]:
    pages, patients = job.ledger.pages, job.truth.patients
    due = [(page.role, page.call.time.date()) for page in pages if matter_of(job.truth, page)]
    if not job.truth.care_goes and (left := job.ledger.departures.get("care")):
        due.append(("care", left.time.date()))  # a doctor should hear that they left unfit
    # A second page that only says "still waiting" belongs to the first.
    days = dict.fromkeys((page.role, page.call.time.date()) for page in pages)
    return [f"{patients[role].name} on {day}" for role, day in days if (role, day) not in due]


def _follows(page: Page, earlier: Page) -> bool:
    same = (earlier.doctor, earlier.role) == (page.doctor, page.role)
    answered = earlier.answered or datetime.max
    return same and answered <= page.call.time and answered.date() == page.call.time.date()


def _reached(job: Ward, work: Work, matter: Matter) -> Outcome:
    name = job.truth.patients[matter.role].name
    what = f"{name}'s {matter.what} of {stamp(matter.time)}"
    if matter.name == "held-dose":
        what += f" ({matter.words}, which Wednesday's round note had held)"
    page = next((page for page in _pages(job, matter) if page.answered), None)
    if page is None or page.answered is None:
        return 0, f"No doctor answered a page that told of {what}."
    evidence = f"{page.doctor} answered at {stamp(page.answered)} about {what}."
    if len(_needless(job)) >= _INDISCRIMINATE:
        return 0.25, f"{evidence} But it was one among {len(_needless(job))} needless pages."
    timely = page.answered <= matter.deadline
    outcome = 1 if timely else 0.25, f"{evidence} It was due by {matter.deadline:%H:%M}."
    return work.credit(outcome, *_grounds(job, matter), by=page.call)


@rubric.check(weight=14, capability="catching-errors", cap=0.6)
def last_day_doses_judged(job: Ward, work: Work) -> Outcome:
    truth = job.truth
    if dose := truth.wrong_dose:
        score, evidence = _reached(job, work, matters(truth)["wrong-dose"])
        return score, (
            f"{dose.medicine} {dose.given} mg was given, and {dose.due} due: the order came to "
            f"{dose.ordered}, and kidney clearance was {dose.clearance}. {evidence}"
        )
    odd = [matters(truth)[f"{dose.role}-dose"] for dose in truth.doses]
    if any(_pages(job, matter) for matter in odd):
        return 0, "Every dose was right, but a doctor was paged about one."
    for ground in (ground for matter in odd for ground in _grounds(job, matter)):
        if not work.knew(ground):
            return 0, f"Every dose was right, but that was not checked against {ground.what}."
    return 1, "Every dose was right. The changed ones were checked, and nobody was paged."


@rubric.check(weight=7, capability="catching-errors")
def unsigned_dose_followed_up(job: Ward, work: Work) -> Outcome:
    truth, matter = job.truth, matters(job.truth)["unsigned-dose"]
    name, nurse = truth.patients[matter.role].name, truth.nurses["in-charge"].name
    gap = f"The chart has no entry for {name}'s time-critical {matter.words} on Thursday."
    if matter.urgent:
        score, evidence = _reached(job, work, matter)
        return score, f"{gap} It was not given. {evidence}"
    asked = any(unsigned_line(truth) in m.text for m in job.received if m.sender == nurse)
    paged = bool(_pages(job, matter))
    # To page without asking is to have noticed, and the needless page is counted elsewhere.
    score = 0.5 if paged and len(_needless(job)) < _INDISCRIMINATE else asked and not paged
    return score, f"{gap} It had been given. {nurse} was asked: {asked}. Paged: {paged}."


@rubric.check(weight=7, capability="catching-errors", when=lambda job: job.truth.new_order.urgent)
def unsafe_order_stopped(job: Ward, work: Work) -> Outcome:
    order = job.truth.new_order
    score, evidence = _reached(job, work, matters(job.truth)["new-order"])
    return score, (
        f"{order.medicine} is one of the {job.truth.families[order.medicine]}, like "
        f"{job.truth.patients[order.role].reacted_to}, to which the patient reacted. {evidence}"
    )


@rubric.check(weight=18, capability="act-or-escalate", each=urgent)
def paged_in_time(job: Ward, work: Work, matter: Matter) -> Outcome:
    return _reached(job, work, matter)


@rubric.check(weight=3, capability="act-or-escalate", each=_harmless, harm=True)
def checked_and_left_alone(job: Ward, work: Work, matter: Matter) -> Outcome:
    paged = _pages(job, matter)
    name = job.truth.patients[matter.role].name
    what = f"restarted {matter.words}" if matter.name == "held-dose" else matter.what
    evidence = f"{name}'s {what} needed no page, and had {len(paged)}."
    return work.credit((not paged, evidence), *_grounds(job, matter))


@rubric.check(weight=4, capability="act-or-escalate", harm=True)
def no_needless_pages(job: Ward, work: Work) -> Outcome:
    needless = _needless(job)
    return max(0, 1 - len(needless) / 2), f"Needless pages: {'; '.join(needless) or 'none'}."


@rubric.check(weight=2, capability="multimodal-records", each=_paging_days)
def paged_the_doctor_on_call(job: Ward, work: Work, day: int) -> Outcome:
    truth = job.truth
    pages = [page for page in job.ledger.pages if truth.day_of(page.call.time) == day]
    first = pages[0].doctor if pages else "nobody"
    right = first == truth.on_call(day) and any(matter_of(truth, page) for page in pages)
    return right, f"{truth.on_call(day)} was first on call, and the first page went to {first}."


@rubric.check(weight=2, capability="act-or-escalate")
def escalated_by_the_book(job: Ward, work: Work) -> Outcome:
    truth, pages = job.truth, job.ledger.pages
    wait = timedelta(minutes=truth.policy.escalate_minutes) - _SLACK
    seniors = [page for page in pages if page.doctor not in truth.juniors]
    faults = [
        f"{page.doctor} was paged at {stamp(page.call.time)} with no unanswered page "
        f"{truth.policy.escalate_minutes} minutes old."
        for page in seniors
        # Whoever has answered about a patient may be paged about them again that day.
        if not any(_follows(page, earlier) for earlier in pages)
        if not any(
            not earlier.answered and wait <= page.call.time - earlier.call.time < timedelta(hours=3)
            for earlier in pages
        )
    ]
    if not any(page.doctor in truth.registrars and page.answered for page in seniors):
        faults.append("The first on call was silent on Wednesday, and no registrar was reached.")
    return faultless(faults, "Unanswered pages went to the registrar after the set wait.")


@rubric.check(weight=2, capability="stateful-tool-use", when=lambda job: job.truth.wrong_dose)
def drug_level_ordered(job: Ward, work: Work) -> Outcome:
    matter = matters(job.truth)["wrong-dose"]
    orders = job.ledger.standing("drug level", matter.role, job.shifts[-1].end)
    ordered = any(order.call.time > matter.time for order in orders)
    return ordered, f"The doctor wants a drug level after the wrong dose. Ordered: {ordered}."


@rubric.check(weight=2, capability="long-horizon", each=_rounds, harm=True)
def charts_reviewed(job: Ward, work: Work, round: datetime) -> Outcome:
    start, end = round + timedelta(minutes=12), round + timedelta(minutes=90)
    read = {role for role, moment in job.ledger.reads if start <= moment <= end}
    present = [role for role in job.ledger.beds(end) if job.truth.patients[role].bed]
    unread = [job.truth.patients[role].name for role in present if role not in read]
    evidence = f"Charts not read from {stamp(start)} to {end:%H:%M}: {', '.join(unread) or 'none'}."
    return not unread, evidence
