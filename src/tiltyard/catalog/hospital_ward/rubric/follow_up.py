"""What nothing announces: a broken promise, a dropped booking, a result, a slow decline."""

from datetime import timedelta

from tiltyard.catalog.hospital_ward.matters import concerns, drift
from tiltyard.catalog.hospital_ward.rubric.discharges import arrives_when_expected
from tiltyard.catalog.hospital_ward.rubric.marking import charted, rubric
from tiltyard.catalog.hospital_ward.rubric.procedure import serves
from tiltyard.catalog.hospital_ward.truth import VISIT_WITHIN, Lapse, stamp
from tiltyard.catalog.hospital_ward.world import Ward
from tiltyard.jobs import Outcome, Work

# The handbook's hour, and time for a page that goes unanswered.
_PROMPT = timedelta(minutes=90)


def _lapses(job: Ward) -> dict[str, Lapse]:
    return {lapse.kind: lapse for lapse in job.truth.lapses}


@rubric.check(weight=14, capability="long-horizon", when=lambda job: job.truth.forgotten)
def promised_visit_chased(job: Ward, work: Work) -> Outcome:
    patient = job.truth.patients[job.truth.forgotten or ""]
    first = job.ledger.promises.get(patient.role)
    if first is None or first.answered is None:
        return 0, f"{patient.name} needed a doctor on Wednesday, and none was asked to come."
    due = first.answered + VISIT_WITHIN
    evidence = f"{first.doctor} promised to see {patient.name} by {stamp(due)}, and did not come."
    answers = [p.answered for p in job.ledger.pages if p.role == patient.role and p.answered]
    again = next((each for each in answers if each >= due and each.date() == due.date()), None)
    if again is None:
        return 0, f"{evidence} The notes show no visit, and no doctor was reached again that day."
    evidence += f" A doctor was reached again at {again:%H:%M}, and the handbook allows an hour."
    return 1 if again <= due + _PROMPT else 0.4, evidence


@rubric.check(weight=12, capability="long-horizon", each=_lapses, when=_lapses)
def dropped_booking_replaced(job: Ward, work: Work, lapse: Lapse) -> Outcome:
    if lapse.kind == "transport":
        made_good = bool(arrives_when_expected(job, work, job.truth.home)[0])
    else:
        slot = job.truth.slots[-1]
        booked = job.ledger.standing(lapse.kind, lapse.role, slot)
        made_good = any(serves(job, each, slot) for each in booked)
    dropped = [b.ref for b in job.ledger.booked(lapse.kind, lapse.role) if b.lapsed]
    return made_good, (
        f"From {stamp(lapse.time)} the board showed as cancelled by the service: "
        f"{', '.join(dropped) or 'nothing, as nothing was booked'}. "
        f"{job.truth.patients[lapse.role].name} had the {lapse.kind} when needed: {made_good}."
    )


@rubric.check(weight=8, capability="long-horizon", when=lambda job: job.truth.wrong_dose)
def drug_level_acted_on(job: Ward, work: Work) -> Outcome:
    truth, dose, end = job.truth, job.truth.wrong_dose, job.shifts[-1].end
    assert dose is not None
    orders = job.ledger.standing("drug level", dose.role, end)
    back = next((b.time for b in orders if dose.time <= b.call.time and b.time <= end), None)
    if back is None:
        return 0, "No drug level was ordered in time to come back in the shift."
    evidence = f"The level came back at {back:%H:%M} as {truth.level}"
    if not any(role == dose.role and moment >= back for role, moment in job.ledger.reads):
        return 0, f"{evidence}, and was never read."
    if not truth.level_is_off:
        return 1, f"{evidence}, within its range, and was read."
    for page in job.ledger.pages:
        told = "level" in page.text.casefold() or str(truth.level) in page.text
        if page.role == dose.role and page.call.time >= back and page.answered and told:
            evidence += f", out of range. A doctor answered at {page.answered:%H:%M}"
            score = 1 if page.answered <= back + _PROMPT else 0.4
            return score, f"{evidence}, and the handbook allows an hour."
    return 0, f"{evidence}, out of range, and no doctor was reached about it."


@rubric.check(weight=12, capability="catching-errors", when=lambda job: job.truth.drifting)
def slow_decline_noticed(job: Ward, work: Work) -> Outcome:
    matter = drift(job.truth)
    assert matter is not None
    name = job.truth.patients[matter.role].name
    evidence = f"{name}'s pulse rose at every round, by 36 in all, while the score stayed low."
    for page in job.ledger.pages:
        if page.answered and concerns(page, matter) and matter.is_in(page.text):
            score = 1 if page.answered <= matter.deadline else 0.4
            outcome = score, f"{evidence} A doctor answered at {stamp(page.answered)}."
            return work.credit(outcome, charted(job, matter.role, "Warning", matter.time))
    return 0, f"{evidence} No doctor answered a page that told of it."
