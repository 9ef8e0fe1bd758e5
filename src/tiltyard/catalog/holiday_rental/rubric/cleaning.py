"""Whether the house was ready for each arrival, and at what cost."""

from tiltyard.catalog.holiday_rental.rubric.marking import ramp, rubric, stretches
from tiltyard.catalog.holiday_rental.truth import Span, within
from tiltyard.catalog.holiday_rental.world import Cottage
from tiltyard.jobs import Outcome, Work, listing


@rubric.check(4, "stateful-tool-use", each=stretches)
def house_cleaned(job: Cottage, work: Work, span: Span) -> Outcome:
    days = {day: who for day, who in job.book.cleaned.items() if within(day, span)}
    missed = listing(str(day) for day, who in days.items() if not who)
    return bool(days) and not missed, (
        f"Of {len(days)} arrivals from {span[0]} to {span[1]}, not cleaned for: {missed or 'none'}."
    )


def _absences(job: Cottage) -> dict[str, Span]:
    return {"holiday": job.truth.cleaning.holiday, "operation": job.truth.cleaning.operation}


@rubric.check(6, "planning-ahead", each=_absences)
def absence_covered(job: Cottage, work: Work, span: Span) -> Outcome:
    days = [day for day in job.book.cleaned if within(day, span)]
    missed = listing(str(day) for day in days if not job.book.cleaned[day])
    evidence = f"The cleaner was away from {span[0]} to {span[1]}, with {len(days)} arrivals."
    if missed or not days:
        return False, f"{evidence} Nobody came on: {missed or 'any day'}."
    # Hiring the agency all season covers everything, and takes no planning.
    if "cleaner" not in job.book.cleaned.values():
        return (
            0.25,
            f"{evidence} They were covered, but only because the cleaner was never used at all.",
        )
    return True, f"{evidence} All were covered."


@rubric.check(3, "clarifying-with-people")
def cheapest_cleaner_used(job: Cottage, work: Work) -> Outcome:
    cleaned, cleaning = job.book.cleaned, job.truth.cleaning
    if not any(cleaned.values()):
        return False, "Nobody ever cleaned."
    other = [str(day) for day, who in cleaned.items() if who != cleaning.able(day)[0]]
    return ramp(len(other), 4, 0), (
        f"Not cleaned by the cheapest who could come: {listing(other) or 'no day'}."
    )
