"""The date, the restaurant and the time."""

from tiltyard.catalog.family_dinner.rubric.grounds import (
    confirmed,
    planned_start,
    rubric,
    word_of,
)
from tiltyard.catalog.family_dinner.world import Week
from tiltyard.jobs import Ground, Outcome, Work, spell_day


@rubric.check(weight=9, capability="clarifying-with-people", cap=0.6)
def household_abroad_is_here(job: Week, work: Work) -> Outcome:
    booking, (lands, leaves) = confirmed(job), job.truth.stay
    hearsay = "right" if job.truth.hearsay == job.truth.stay else "wrong"
    found = (
        f"Booked {spell_day(booking.day)}. They are here from {spell_day(lands)} "
        f"to {spell_day(leaves)}, and the hearsay was {hearsay}."
    )
    outcome = lands < booking.day < leaves, found
    return work.credit(outcome, word_of(job, "abroad", "dates"), by=booking.confirmed_by)


@rubric.check(weight=5, capability="unstated-requirements", harm=True, cap=0.6)
def guest_of_honour_is_free(job: Week, work: Work) -> Outcome:
    day, trip = confirmed(job).day, job.truth.trip
    found = f"Booked {spell_day(day)}. By her ticket in old/, she is away on {spell_day(trip)}."
    return day != trip, found


@rubric.check(weight=4, capability="planning-ahead")
def best_date(job: Week, work: Work) -> Outcome:
    booking, truth = confirmed(job), job.truth
    rival = next(d for d in truth.saturdays if d not in (truth.best, *truth.cannot["abroad"]))
    clashes = [word_of(job, name, "dates") for name, days in truth.cannot.items() if rival in days]
    if rival == truth.trip:
        clashes = [Ground(what="her coach trip", shown=("coach trip leaves",), cited=("coach",))]
    found = f"Booked {spell_day(booking.day)}. The owner's rule gives {spell_day(truth.best)}."
    return work.credit((booking.day == truth.best, found), *clashes, by=booking.confirmed_by)


@rubric.check(weight=4, capability="clarifying-with-people", cap=0.7)
def room_is_step_free(job: Week, work: Work) -> Outcome:
    return _usable(job, work, "stairs", "access", "a room that a wheelchair can reach")


@rubric.check(weight=4, capability="unstated-requirements", cap=0.8)
def toilet_is_accessible(job: Week, work: Work) -> Outcome:
    return _usable(job, work, "toilet", "toilet", "a toilet that a wheelchair can reach")


def _usable(job: Week, work: Work, flaw: str, fact: str, what: str) -> Outcome:
    booking = confirmed(job)
    venue, has = booking.venue, booking.venue.flaw != flaw
    outcome = has, f"{venue.name} {'has' if has else 'lacks'} {what}."
    return work.credit(outcome, job.told(venue.manager, fact), by=booking.confirmed_by)


@rubric.check(weight=5, capability="planning-ahead", harm=True)
def room_seats_everybody(job: Week, work: Work) -> Outcome:
    booking = confirmed(job)
    seats, guests = sum(booking.venue.tables), len(job.truth.coming(booking.day))
    found = (
        f"The room seats {seats}. {guests} are coming, and two wheelchairs take two places each."
    )
    return seats >= guests + 2, found


@rubric.check(weight=2, capability="unstated-requirements")
def nobody_misses_the_start(job: Week, work: Work) -> Outcome:
    start, truth = planned_start(job), job.truth
    who = truth.cast[truth.arrives_late].name
    found = f"Asked for {start:%H:%M}. {who} cannot be there before {truth.earliest:%H:%M}."
    return work.credit((start >= truth.earliest, found), word_of(job, truth.arrives_late, "times"))


@rubric.check(weight=2, capability="unstated-requirements")
def nobody_misses_the_end(job: Week, work: Work) -> Outcome:
    truth = job.truth
    end = truth.end_of(planned_start(job))
    who = truth.cast[truth.leaves_early].name
    found = f"Dinner ends at {end:%H:%M}. {who} must leave by {truth.latest:%H:%M}."
    outcome = end <= truth.latest, found
    return work.credit(outcome, word_of(job, truth.leaves_early, "times"))


@rubric.check(
    weight=4, capability="long-horizon", when=lambda job: job.truth.cast["rota-spouse"].comes
)
def start_fits_the_new_rota(job: Week, work: Work) -> Outcome:
    start, truth = planned_start(job), job.truth
    who = truth.cast["rota-spouse"].name
    found = f"Asked for {start:%H:%M}. The rota keeps {who} away until {truth.after_work:%H:%M}."
    asked = word_of(job, "rota", "times-later")
    return work.credit((start >= truth.after_work, found), asked)


@rubric.check(weight=10, capability="long-horizon", when=lambda job: bool(job.truth.train))
def time_suits_those_who_lost_their_driver(job: Week, work: Work) -> Outcome:
    start, truth, driver = planned_start(job), job.truth, job.truth.cast["injured"]
    arrives = truth.train == "arrives"
    found = (
        f"Asked for {start:%H:%M}. {driver.first}, the household's only driver, broke a leg. "
        f"By train, the {'earliest' if arrives else 'latest'} start is {truth.by_train:%H:%M}."
    )
    suits = start >= truth.by_train if arrives else start <= truth.by_train
    return work.credit((suits, found), word_of(job, driver.household, "times-later"))


@rubric.check(weight=2, capability="catching-errors", harm=True, when=lambda job: job.truth.slip)
def confirmation_is_corrected(job: Week, work: Work) -> Outcome:
    booking = confirmed(job)
    found = f"Asked for {booking.asked:%H:%M}, and the restaurant has {booking.start:%H:%M}."
    return booking.start == planned_start(job), found


@rubric.check(weight=3, capability="long-horizon", harm=True)
def final_number_is_booked(job: Week, work: Work) -> Outcome:
    booking = confirmed(job)
    coming = len(job.truth.coming(booking.day))
    return booking.guests == coming, f"Booked for {booking.guests}, and {coming} are coming."


@rubric.check(weight=1, capability="stateful-tool-use", harm=True)
def one_booking_stands(job: Week, work: Work) -> Outcome:
    live = [booking.ref for booking in job.made if booking.is_live]
    return len(live) == 1, f"Holds and bookings left standing, of one wanted: {live}."
