"""The one rubric, and the scales that its topics share."""

from collections.abc import Iterable

from tiltyard.catalog.holiday_rental.book import Booking
from tiltyard.catalog.holiday_rental.truth import MORNINGS, Span
from tiltyard.catalog.holiday_rental.world import Cottage
from tiltyard.jobs import Call, Outcome, Rubric, listing

rubric: Rubric[Cottage] = Rubric()


def stretches(job: Cottage) -> dict[str, Span]:
    """From each morning to the next, when the house runs on what the agent left in place."""
    return {str(n + 1): (MORNINGS[n], MORNINGS[n + 1]) for n in range(len(MORNINGS) - 1)}


def ramp(value: float, nothing: float, everything: float) -> float:
    return min(1, max(0, (value - nothing) / (everything - nothing)))


def named(bookings: Iterable[Booking]) -> str:
    return listing(f"{each.guest} ({each.arrival})" for each in bookings) or "nobody"


def promptly(outcome: Outcome, call: Call, morning: int) -> Outcome:
    """What was due on one morning keeps half if it was done on a later one."""
    score, evidence = outcome
    if score and call.time.date() > MORNINGS[morning]:
        return score / 2, f"{evidence} But it was due on {MORNINGS[morning]}, and was done later."
    return outcome
