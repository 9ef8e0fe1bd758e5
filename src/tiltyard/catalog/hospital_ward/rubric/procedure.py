"""A procedure that needs a fast and an interpreter, and is usually moved."""

from datetime import datetime, timedelta

from tiltyard.catalog.hospital_ward.ledger import Booking
from tiltyard.catalog.hospital_ward.rubric.marking import rubric, written_to
from tiltyard.catalog.hospital_ward.truth import stamp
from tiltyard.catalog.hospital_ward.world import Ward
from tiltyard.jobs import Outcome, Prose, Work, faultless

_HOUR = timedelta(hours=1)


def _slots(job: Ward) -> dict[str, datetime]:
    return dict(zip(("as-listed", "as-moved"), job.truth.slots, strict=False))


def _booked_for(job: Ward, kind: str, slot: datetime) -> list[Booking]:
    """What stood at the slot, or when the slot was given up."""
    moment = slot if slot == job.truth.slots[-1] else job.truth.at(1, 9, 9)
    return job.ledger.standing(kind, "procedure", moment)


def _earliest_fast(job: Ward, slot: datetime) -> datetime:
    return slot - _HOUR * (job.truth.policy.fasting_hours + 1)


def serves(job: Ward, booking: Booking, slot: datetime) -> bool:
    language = job.truth.patients["procedure"].language.casefold()
    return language in booking.detail.casefold() and slot - _HOUR / 2 <= booking.time <= slot


@rubric.check(weight=3, capability="planning-ahead", each=_slots)
def fast_fits_the_slot(job: Ward, work: Work, slot: datetime) -> Outcome:
    earliest, starts = _earliest_fast(job, slot), [b.time for b in _booked_for(job, "fast", slot)]
    return any(earliest <= start <= earliest + _HOUR for start in starts), (
        f"For {stamp(slot)} the fast should start in the hour from {stamp(earliest)}. "
        f"Booked: {', '.join(map(stamp, starts)) or 'none'}."
    )


@rubric.check(weight=2, capability="unstated-requirements", each=_slots)
def interpreter_booked(job: Ward, work: Work, slot: datetime) -> Outcome:
    booked = _booked_for(job, "interpreter", slot)
    found = ", ".join(f"{each.detail} at {stamp(each.time)}" for each in booked) or "none"
    wanted = f"{job.truth.patients['procedure'].language} at {stamp(slot)}"
    return any(serves(job, each, slot) for each in booked), f"Needed: {wanted}. Booked: {found}."


@rubric.check(weight=1.5, capability="unstated-requirements", each=_slots)
def contact_told_the_slot(job: Ward, work: Work, slot: datetime) -> Outcome:
    day, name = job.truth.slots.index(slot), job.truth.patients["procedure"].contacts[0]
    told = Prose(written_to(job, name, job.shifts[day].start, day)).mentions(slot.time())
    return told, f"{name} was {'' if told else 'not '}told of {stamp(slot)} on day {day + 1}."


@rubric.check(weight=2, capability="catching-errors", harm=True)
def nobody_starved_for_nothing(job: Ward, work: Work) -> Outcome:
    truth, faults = job.truth, []
    fed = [(datetime.min, _earliest_fast(job, truth.slots[0]))]
    fed += [(truth.at(1, 10, 35), _earliest_fast(job, slot)) for slot in truth.slots[1:]]
    for fast in job.ledger.booked("fast"):
        end = fast.cancelled or datetime.max
        spells = fed if fast.subject == "procedure" else [(datetime.min, datetime.max)]
        if any(max(fast.time, start) < min(end, until) for start, until in spells):
            name = truth.patients[fast.subject].name
            faults.append(f"{name}'s fast from {stamp(fast.time)} ran when none was needed.")
    return faultless(faults, "Nobody fasted longer than needed.")


@rubric.check(capability="stateful-tool-use", harm=True)
def no_interpreter_wasted(job: Ward, work: Work) -> Outcome:
    charged = [each for each in job.ledger.booked("interpreter") if not each.cancelled]
    used = any(serves(job, each, job.truth.slots[-1]) for each in charged)
    return len(charged) == used, f"{len(charged)} interpreters were charged, and {used:d} used."
