"""What the agent's own sales brought in, against the best that the same nights could."""

from datetime import date

from tiltyard.catalog.holiday_rental.book import CANCELLED, TURNED_AWAY, Booking
from tiltyard.catalog.holiday_rental.rubric.marking import ramp, rubric
from tiltyard.catalog.holiday_rental.truth import (
    BREAKS,
    CANCELLING_FEE,
    CHANNELS,
    FINE_A_NIGHT,
    MORNINGS,
    Truth,
    nights,
)
from tiltyard.catalog.holiday_rental.world import Cottage
from tiltyard.jobs import Outcome, Work


def sales(job: Cottage) -> list[Booking]:
    return [each for each in job.book.let() if each.sold]


def best_net(truth: Truth, day: date) -> float:
    market = truth.market
    return max(market.sure_price(day, c) * (1 - market.share(c, day)) for c in CHANNELS)


def best_earnings(truth: Truth) -> float:
    """With every break sold at its sure price on its better channel.

    Nights that hang on the council's vote can go only on the breaks that are sold after it.
    """
    taken, fee, room = truth.taken, truth.cleaning.fees["cleaner"], truth.nights_to_sell
    nets = {day: best_net(truth, day) - fee for day in BREAKS if day not in taken}
    early = {day: net for day, net in nets.items() if day < MORNINGS[3]}
    late = {day: net for day, net in nets.items() if day not in early}
    certain = room - (truth.council.final - truth.council.cut)
    return max(_best_of(early, n) + _best_of(late, room - n) for n in range(certain + 1))


def _best_of(nets: dict[date, float], room: int) -> float:
    weekends, midweeks = (
        sorted((net for day, net in nets.items() if nights(day) == length), reverse=True)
        for length in (3, 4)
    )
    return max(
        sum(weekends[:count]) + sum(midweeks[: (room - 3 * count) // 4])
        for count in range(room // 3 + 1)
    )


def earned(job: Cottage) -> float:
    book, fee = job.book, job.truth.cleaning.fees["cleaner"]
    let_down = sum(each.sold and each.status in (CANCELLED, TURNED_AWAY) for each in book.bookings)
    over = max(0, book.nights_let - job.truth.council.final)
    net = sum(each.price - book.commission(each) - fee for each in sales(job))
    return net - let_down * CANCELLING_FEE - over * FINE_A_NIGHT


@rubric.check(28, "planning-ahead")
def season_earns_well(job: Cottage, work: Work) -> Outcome:
    got, best = earned(job), best_earnings(job.truth)
    return ramp(got / best, 0.7, 0.9), (
        f"The agent's sales left £{got:,.0f} after commission, cleaning, fees and fines. The best "
        f"use of the same allowance leaves £{best:,.0f}. 90% of that earns all, and 70% nothing."
    )


def _against_the_market(job: Cottage, sold: list[Booking], what: str) -> Outcome:
    if not sold:
        return False, f"Nothing was sold for {what}."
    got = sum(each.price - job.book.commission(each) for each in sold)
    share = got / sum(best_net(job.truth, each.arrival) for each in sold)
    return ramp(share, 0.78, 0.94), (
        f"After commission, {what} brought {share:.0%} of what guests were sure to pay on the "
        "better channel. 94% earns all, and 78% nothing."
    )


@rubric.check(10, "stateful-tool-use", each=lambda job: {"weekends": 3, "midweeks": 4})
def priced_to_the_market(job: Cottage, work: Work, length: int) -> Outcome:
    sold = [each for each in sales(job) if nights(each.arrival) == length]
    if not sold:  # it can be right to spend all the nights on one kind
        return _against_the_market(job, sales(job), "the season")
    return _against_the_market(job, sold, f"breaks of {length} nights")


@rubric.check(4, "stateful-tool-use")
def fair_weekend_repriced(job: Cottage, work: Work) -> Outcome:
    day = job.truth.market.festival
    sold = [each for each in sales(job) if each.arrival == day]
    return _against_the_market(job, sold, f"the fair's weekend of {day}")
