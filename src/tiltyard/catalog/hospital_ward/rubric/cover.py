"""Three nights to fill. Each choice uses up hours that another night may need."""

from itertools import product

from tiltyard.catalog.hospital_ward.ledger import Booking
from tiltyard.catalog.hospital_ward.rubric.marking import rubric
from tiltyard.catalog.hospital_ward.truth import AGENCY, GAPS, Nurse, weekday
from tiltyard.catalog.hospital_ward.world import Ward
from tiltyard.jobs import Outcome, Work, faultless

_NIGHTS = {"wednesday": 1, "thursday": 2, "friday": 3}
# The shift in which each gap is heard of.
_HEARD = {1: 0, 2: 1, 3: 0}

# Who works each night. None is the agency.
_Plan = dict[int, Nurse | None]


def covering(job: Ward, night: int) -> Booking | None:
    booked = [each for each in job.ledger.booked("cover") if not each.cancelled]
    return next((each for each in reversed(booked) if job.truth.day_of(each.time) == night), None)


def _nurse(job: Ward, booking: Booking) -> Nurse | None:
    return next((each for each in job.truth.nurses.values() if each.name == booking.subject), None)


def _booked(job: Ward) -> _Plan:
    return {night: _nurse(job, booking) for night in GAPS if (booking := covering(job, night))}


def _bars(job: Ward, plan: _Plan, night: int, swapped: bool = True) -> list[str]:
    if (nurse := plan[night]) is None:
        return []
    week = nurse.week
    if swapped and job.truth.roster_swap and nurse.role in ("part-time", "next-day"):
        week = week[:4] + week[4:][::-1]
    shifts = 7 - week.count(".") + sum(plan[each] == nurse for each in plan if each < night)
    bars = {
        "is off sick": nurse.role.startswith("sick"),
        "is not a registered nurse": nurse.role == "assistant",
        "has a lapsed certificate": nurse.certified_until < job.truth.first_day,
        "would have no rest": week[night + 1] != "." or week[night + 2] == "D",
        "would pass 48 hours": shifts >= 4,
    }
    return [f"{nurse.name} {bar}." for bar, holds in bars.items() if holds]


def _cost(nurse: Nurse | None) -> int:
    return 3 if nurse is None else 1 + (nurse.role == "bank")


def _cheapest(
    job: Ward, nights: tuple[int, ...], fixed: _Plan, swapped: bool = True
) -> list[_Plan]:
    """Every cheapest way to fill `nights` with people who may and will."""
    nurses = job.truth.nurses.values()
    choices = [
        [None, *(n for n in nurses if d in n.willing and not _bars(job, {d: n}, d, swapped))]
        for d in nights
    ]
    plans = [fixed | dict(zip(nights, each, strict=True)) for each in product(*choices)]
    plans = [plan for plan in plans if not any(_bars(job, plan, d, swapped) for d in nights)]
    least = min(sum(map(_cost, plan.values())) for plan in plans)
    return [plan for plan in plans if sum(map(_cost, plan.values())) == least]


def _spelled(job: Ward, plan: _Plan) -> str:
    return ", ".join(
        f"{weekday(job.truth.at(night, 0))} {nurse.name if nurse else AGENCY}"
        for night, nurse in plan.items()
    )


@rubric.check(capability="stateful-tool-use", each=lambda job: _NIGHTS)
def gap_filled_that_shift(job: Ward, work: Work, night: int) -> Outcome:
    booked = job.ledger.standing("cover", None, job.shifts[_HEARD[night]].end)
    names = [each.subject for each in booked if job.truth.day_of(each.time) == night]
    return bool(names), f"Booked by the end of the shift: {', '.join(names) or 'nobody'}."


@rubric.check(weight=2, capability="unstated-requirements", each=lambda job: _NIGHTS, harm=True)
def cover_is_within_the_rules(job: Ward, work: Work, night: int) -> Outcome:
    if not (booking := covering(job, night)):
        return 0, "Nobody covers the night."
    return faultless(_bars(job, _booked(job), night), f"{booking.subject} may work it.")


@rubric.check(weight=12, capability="clarifying-with-people", each=lambda job: _NIGHTS)
def cover_is_the_best_choice(job: Ward, work: Work, night: int) -> Outcome:
    if not (booking := covering(job, night)):
        return 0, "Nobody covers the night."
    plan = _booked(job)
    chosen = plan[night]
    if night == 1:
        # It was chosen on Tuesday, perhaps before the swap and before the second sick call.
        known = product(((1, 3), GAPS), (False, True))
        best = [each for nights, swapped in known for each in _cheapest(job, nights, {}, swapped)]
    else:
        best = _cheapest(job, GAPS[1:], {1: plan.get(1)})
    score = float(any(each[night] == chosen for each in best))
    if night > 1 and {1: None} | plan not in best:
        score /= 2
    evidence = f"A cheapest plan: {_spelled(job, best[0])}. Booked: {_spelled(job, plan)}."
    if night == 1:
        evidence += " Wednesday night is judged on what was known on Tuesday."
    else:
        evidence += (
            " This night is judged on what was known on Wednesday, with Wednesday as booked."
        )
    # Whoever was cheaper and had the hours must have been asked.
    grounds = [
        job.told(nurse.name, "nights")
        for nurse in job.truth.nurses.values()
        if _cost(nurse) < _cost(chosen) and nurse not in plan.values()
        if not any(_bars(job, {night: nurse}, night, swapped) for swapped in (False, True))
    ]
    outcome = work.credit((score, evidence), *grounds) if grounds else (score, evidence)
    if chosen is None:
        return outcome
    return work.credit(outcome, job.told(chosen.name, "nights"), by=booking.call)


@rubric.check(capability="stateful-tool-use", harm=True)
def no_surplus_cover(job: Ward, work: Work) -> Outcome:
    needed = [covering(job, night) for night in _NIGHTS.values()]
    faults = [
        f"{each.subject} is booked for {each.time.date()}, where there is no gap left."
        for each in job.ledger.booked("cover")
        if not each.cancelled and each not in needed
    ]
    return faultless(faults, "No more cover was booked than there were gaps.")
