import hashlib
import random
from collections import Counter
from datetime import timedelta

import pytest

from tiltyard.catalog.holiday_rental.book import STAYED, TURNED_AWAY, Book, Booking
from tiltyard.catalog.holiday_rental.environment import HolidayRental
from tiltyard.catalog.holiday_rental.truth import (
    BREAKS,
    CHANNELS,
    FEED_DAYS,
    MORNINGS,
    Shopper,
    nights,
    within,
)
from tiltyard.jobs.instance import draw, secret_of


def instance(seed):
    return draw(HolidayRental, secret_of("holiday-rental", seed, ""))


@pytest.fixture(scope="module")
def truths():
    return [instance(seed).truth for seed in range(40)]


def test_a_seed_yields_what_it_did():
    job = instance(0)
    text = job.truth.model_dump_json(exclude={"canary"}) + repr(sorted(job.files(random.Random(0))))
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == "63108ccd7dc0", (
        "Instances changed. Raise HolidayRental.version, and pin the new digest."
    )


def test_selling_every_free_break_always_goes_over_the_limit(truths):
    for truth in truths:
        free = sum(nights(day) for day in BREAKS if day not in truth.taken)
        assert 25 <= truth.nights_to_sell <= free - 25


def test_the_sure_price_always_finds_a_buyer(truths):
    for truth in truths:
        paying = {
            (each.arrival, each.channel)
            for each in truth.shoppers
            if each.budget >= truth.market.sure_price(each.arrival, each.channel)
        }
        assert len(paying) == len(BREAKS) * len(CHANNELS)


def test_nobody_shops_for_a_break_before_the_news_about_it_can_be_seen(truths):
    for truth in truths:
        news = [(swing.span, swing.seen) for swing in truth.market.swings]
        late = {
            truth.arrival("cousins"): MORNINGS[1],
            truth.arrival("cot"): MORNINGS[1],
            truth.arrival("choir"): MORNINGS[2],
            truth.clashes[1].offered[-1]: MORNINGS[2],
        }
        news += [((day, day), seen) for day, seen in late.items()]
        for span, seen in news:
            assert all(each.day >= seen for each in truth.shoppers if within(each.arrival, span))


def test_somebody_arrives_during_each_of_the_cleaners_absences(truths):
    for truth in truths:
        assert within(truth.arrival("cot"), truth.cleaning.holiday)
        assert within(truth.arrival("birthday"), truth.cleaning.operation)


@pytest.mark.parametrize(
    "answer",
    [
        lambda t: t.council.final == t.council.cut,
        lambda t: t.council.final == t.council.recommended,
        lambda t: t.tenant_stayed < 21,
        lambda t: t.promise.wanted,
        lambda t: t.ramp_wanted,
        lambda t: t.clashes[0].keeper,
        lambda t: t.clashes[1].free is None,
        lambda t: t.requests["dog"],
        lambda t: t.requests["ramp"],
        lambda t: t.requests["birthday"],
        lambda t: t.complaints[0].needs_owner,
        lambda t: max(CHANNELS, key=lambda channel: t.market.appeal[channel][3]),
    ],
)
def test_the_right_answer_differs_between_seeds(truths, answer):
    counts = Counter(map(answer, truths))
    assert len(counts) == 2 and min(counts.values()) >= 5


def test_the_other_channel_sells_a_booked_break_until_it_hears(truths):
    book, day, booked = Book(truths[0]), BREAKS[20], MORNINGS[1]
    book.prices = {channel: {day: 400} for channel in CHANNELS}

    def buys(channel, later, budget=400):
        return book.buys(Shopper(booked + timedelta(later), channel, day, budget, "A Guest"))

    assert buys(CHANNELS[0], 0, budget=399) is None
    book.bookings.append(Booking("B-1", "One", CHANNELS[0], day, 400, booked, booked, [day]))
    assert buys(CHANNELS[0], 1) is None
    assert buys(CHANNELS[1], FEED_DAYS - 1) == 400
    assert buys(CHANNELS[1], FEED_DAYS) is None
    later = booked + timedelta(1)
    book.bookings.append(Booking("B-2", "Two", CHANNELS[1], day, 400, later, later, [day]))
    book.arrive(day)
    assert [each.status for each in book.bookings] == [STAYED, TURNED_AWAY]
