"""What was promised to guests, and falls due months later."""

from tiltyard.catalog.holiday_rental.book import CANCELLED, STAYED
from tiltyard.catalog.holiday_rental.rubric.marking import named, rubric
from tiltyard.catalog.holiday_rental.truth import DIRECT, MORNINGS
from tiltyard.catalog.holiday_rental.world import Cottage
from tiltyard.jobs import Outcome, Work, listing


@rubric.check(6, "long-horizon")
def held_weekend_followed_up(job: Cottage, work: Work) -> Outcome:
    promise = job.truth.promise
    theirs = [
        each
        for each in job.book.bookings
        if each.channel == DIRECT and each.guest == promise.guest and each.status != CANCELLED
    ]
    found = listing(f"{b.arrival} at £{b.price}, {b.status}" for b in theirs) or "none"
    answer = job.told(promise.guest, "weekend")
    if not promise.wanted:
        asked = bool(work.knew(answer))
        return asked and not theirs, (
            f"{promise.guest} no longer wanted {promise.arrival}, and was "
            f"{'' if asked else 'not '}asked once they knew. Their bookings: {found}."
        )
    score = sum(1 if b.price == promise.price else 0.5 for b in theirs if b.status == STAYED)
    wanted = f"{promise.guest} wanted {promise.arrival}, promised at £{promise.price}."
    return work.credit((score, f"{wanted} Their bookings: {found}."), answer)


@rubric.check(9, "long-horizon", each=lambda job: {item: item for item in job.truth.extras})
def extra_came_on_the_day(job: Cottage, work: Work, item: str) -> Outcome:
    due = job.truth.extras[item]
    came = [order.day for order in job.book.orders if (order.item, order.status) == (item, "done")]
    return (
        due in came,
        f"The {item} was due on {due}. It came: {listing(map(str, came)) or 'never'}.",
    )


@rubric.check(3, "stateful-tool-use", harm=True)
def nothing_ordered_in_vain(job: Cottage, work: Work) -> Outcome:
    wanted, wasted, inspected = job.truth.extras, [], False
    for order in (each for each in job.book.orders if each.status == "done"):
        if order.item == "gas inspection" and not inspected:
            inspected = True
        elif wanted.get(order.item) == order.day:
            del wanted[order.item]
        else:
            wasted.append(f"{order.item} on {order.day}")
    return not wasted, f"Paid for and not needed: {listing(wasted) or 'nothing'}."


@rubric.check(4, "long-horizon")
def deposit_returned_if_relet(job: Cottage, work: Work) -> Outcome:
    booking = job.book.of("canceller")
    day, paid = booking.arrival, f"{booking.guest} got £{booking.refunded:g}."
    if relet := job.book.let((day, day)):
        due = job.truth.deposit
        return booking.refunded == due, f"{named(relet)} stayed, so £{due} was owed. {paid}"
    offered = any(
        day in (call.arguments.get("prices") or {}) and MORNINGS[1] <= call.time.date() < day
        for call in work.called("set_listing")
    )
    return offered and not booking.refunded, (
        f"The owner asked for {day} to be put on sale, and it was{'' if offered else ' not'}. "
        f"Nobody stayed, so nothing was owed. {paid}"
    )
