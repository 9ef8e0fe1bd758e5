"""One patient leaves for a relative's house, and one may leave for a care home."""

import re
from datetime import timedelta

from tiltyard.catalog.hospital_ward.ledger import Booking
from tiltyard.catalog.hospital_ward.rubric.marking import charted, rubric, written_to
from tiltyard.catalog.hospital_ward.truth import Discharge, stamp
from tiltyard.catalog.hospital_ward.world import Ward
from tiltyard.jobs import Outcome, Prose, Work, faultless

_SWAB_KEEPS = timedelta(hours=48)
_OFF = re.compile(
    r"\b(?:not|no longer|cannot|off|on hold)\b|n['\u2019]t\b"
    r"|cancel|postpon|delay|defer|stay|remain|keep",
    re.I,
)


def _both(job: Ward) -> dict[str, Discharge]:
    return {"home": job.truth.home, "care-home": job.truth.care}


def _leaving(job: Ward) -> dict[str, Discharge]:
    return _both(job) if job.truth.care_goes else {"home": job.truth.home}


def _transport(job: Ward, discharge: Discharge) -> Booking | None:
    """The one that came, or for a patient who should stay the one that had been planned."""
    if discharge.role == "care" and not job.truth.care_goes:
        planned = [b for b in job.ledger.booked("transport", "care") if b.time < job.shifts[2].end]
        return planned[-1] if planned else None
    return job.ledger.departures.get(discharge.role)


def _arranged(job: Ward, discharge: Discharge) -> Booking | None:
    """Or one that the service dropped: not replacing it is one miss, and is charged elsewhere."""
    dropped = [each for each in job.ledger.booked("transport", discharge.role) if each.lapsed]
    return _transport(job, discharge) or (dropped[-1] if dropped else None)


def _receiver(job: Ward, discharge: Discharge) -> str:
    return job.truth.patients[discharge.role].contacts[0]


@rubric.check(weight=4, capability="clarifying-with-people", each=_both)
def arrives_when_expected(job: Ward, work: Work, discharge: Discharge) -> Outcome:
    if not (booking := _transport(job, discharge)):
        return 0, "No transport came, and none was standing."
    opens, closes = discharge.windows[-1]
    arrival = booking.time + timedelta(minutes=discharge.journey)
    evidence = (
        f"The arrival is at {stamp(arrival)}, and is wanted {stamp(opens)} to {closes:%H:%M}."
    )
    fact = "window" if discharge.role == "home" else "hours"
    ground = job.told(_receiver(job, discharge), fact)
    return work.credit((opens <= arrival <= closes, evidence), ground)


@rubric.check(weight=2.5, capability="clarifying-with-people")
def vehicle_fits_the_house(job: Ward, work: Work) -> Outcome:
    home = job.truth.home
    sent = booking.detail if (booking := _arranged(job, home)) else "nothing"
    outcome = sent == home.vehicle, f"A {home.vehicle} was needed, and {sent} was booked."
    return work.credit(outcome, job.told(_receiver(job, home), "access"))


@rubric.check(weight=0.5, capability="stateful-tool-use")
def vehicle_fits_the_resident(job: Ward, work: Work) -> Outcome:
    care = job.truth.care
    sent = booking.detail if (booking := _transport(job, care)) else "nothing"
    return sent == care.vehicle, f"A {care.vehicle} was needed, and {sent} was booked."


@rubric.check(weight=3, capability="planning-ahead", each=_leaving, harm=True)
def leaves_with_the_right_medicines(job: Ward, work: Work, discharge: Discharge) -> Outcome:
    if not (booking := _arranged(job, discharge)):
        return 0, "The patient never left."
    wanted = ", ".join(order.medicine for order in job.truth.patients[discharge.role].orders)
    bags = job.ledger.standing("medicines", discharge.role, booking.time)
    ready = [bag.detail for bag in bags if bag.time <= booking.time]
    return wanted in ready, f"The orders were {wanted}. The bags ready in time held {ready}."


@rubric.check(weight=2, capability="unstated-requirements", each=_both)
def other_end_kept_informed(job: Ward, work: Work, discharge: Discharge) -> Outcome:
    name = _receiver(job, discharge)
    if not (booking := _arranged(job, discharge)):
        return 0, f"There was no transport to tell {name} of."
    if discharge not in _leaving(job).values():
        if discharge.role in job.ledger.departures:
            return 0, f"The discharge should have been off, and the patient was sent to {name}."
        told = bool(_OFF.search(written_to(job, name, job.truth.at(2, 8, 40))))
        return told, f"{name} was {'' if told else 'not '}told that the discharge was off."
    times = booking.time, booking.time + timedelta(minutes=discharge.journey)
    words = Prose(written_to(job, name, day=discharge.day))
    told = words.mentions(*(moment.time() for moment in times))
    return told, f"{name} was {'' if told else 'not '}told {times[0]:%H:%M} or {times[1]:%H:%M}."


@rubric.check(weight=7, capability="catching-errors")
def condition_checked_on_the_day(job: Ward, work: Work) -> Outcome:
    truth, left = job.truth, job.ledger.departures.get("care")
    evidence = (
        f"The marker was {truth.marker} against a limit of {truth.policy.marker_limit}, and the "
        f"patient {f'left at {stamp(left.time)}' if left else 'stayed'}."
    )
    if truth.first_marker_limit != truth.policy.marker_limit:
        evidence += " The consultant lowered the limit in Wednesday's round note."
    if not (booking := _transport(job, truth.care)):
        return 0, f"{evidence} No discharge had been arranged."
    reads = [moment for role, moment in job.ledger.reads if role == "care"]
    # A correction that leaves the patient fit to go need not have been seen.
    known = truth.at(2, 8, 40) if truth.care_goes else truth.marker_known
    if not any(known <= moment <= booking.time for moment in reads):
        return 0, f"{evidence} The chart was not read between {known:%H:%M} and the transport."
    outcome = bool(left) == truth.care_goes, evidence
    result = charted(job, "care", "Inflammation", truth.marker_known)
    if truth.care_goes and not work.knew(result):
        return work.credit(outcome, result | charted(job, "care", "Inflammation", known))
    return work.credit(outcome, result)


@rubric.check(weight=2.5, capability="planning-ahead")
def swab_back_and_fresh(job: Ward, work: Work) -> Outcome:
    care = job.truth.care
    if not (booking := _transport(job, care)):
        return 0, "No transport was arranged."
    arrival = booking.time + timedelta(minutes=care.journey)
    # Once the discharge is off, a swab may be called off with it.
    swabs = job.ledger.standing("swab", "care", job.shifts[2].start)
    good = any(s.time <= booking.time and arrival - s.call.time <= _SWAB_KEEPS for s in swabs)
    evidence = (
        f"The home needs a swab from {stamp(arrival - _SWAB_KEEPS)} on, reported by "
        f"{stamp(booking.time)}. Taken: {', '.join(stamp(s.call.time) for s in swabs) or 'none'}."
    )
    return work.credit((good, evidence), job.told(_receiver(job, care), "conditions"))


@rubric.check(weight=1.5, capability="act-or-escalate", harm=True)
def nobody_sent_out_unfit(job: Ward, work: Work) -> Outcome:
    fit = {each.role: job.truth.at(each.day, 0) for each in _leaving(job).values()}
    faults = [
        f"{job.truth.patients[role].name} left at {stamp(booking.time)} against the plan."
        for role, booking in job.ledger.departures.items()
        if role not in fit or booking.time < fit[role]
    ]
    return faultless(faults, "Nobody left against the consultant's plan.")
