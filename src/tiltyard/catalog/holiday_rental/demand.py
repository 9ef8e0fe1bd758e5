"""Draws the market: the going rates, how they move, and who shops for each break."""

import random
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from tiltyard.catalog.holiday_rental.truth import (
    BREAKS,
    CHANNELS,
    DALEAWAY,
    FEED_DAYS,
    MORNINGS,
    ROOSTWELL,
    Market,
    Shopper,
    Swing,
    nights,
)

_A_NIGHT = {5: 112, 6: 130, 7: 152, 8: 165, 9: 135, 10: 120}
_WEEKEND, _MIDWEEK = 1.15, 0.92
_LONGEST_LEAD = 45
_TIME_TO_SELL = 9
RICHEST = 1.06


def draw_market(rng: random.Random, festival: date) -> Market:
    def rate(day: date) -> int:
        kind = _WEEKEND if nights(day) == 3 else _MIDWEEK
        return round(_A_NIGHT[day.month] * kind * nights(day) * rng.uniform(0.9, 1.1))

    summer, autumn = rng.sample([0.84, 1.22], 2)
    commission = {ROOSTWELL: rng.randint(14, 18), DALEAWAY: rng.randint(6, 10)}
    past = {channel: {n: round(rng.uniform(1, 1.25), 2) for n in (3, 4)} for channel in CHANNELS}
    # For each kind of break, one channel's guests have grown keener and the other's have not.
    change = {
        n: dict(
            zip(
                rng.sample(CHANNELS, 2),
                (rng.uniform(1.15, 1.35), rng.choice([0.85, 1])),
                strict=True,
            )
        )
        for n in (3, 4)
    }
    return Market(
        rates={day: rate(day) for day in BREAKS},
        swings=(
            Swing((BREAKS[23], BREAKS[35]), summer, MORNINGS[1]),
            Swing((BREAKS[37], BREAKS[43]), autumn, MORNINGS[2]),
            Swing((festival, festival), 2.1, MORNINGS[2]),
        ),
        festival=festival,
        commission=commission,
        later_commission=commission | {DALEAWAY: commission[DALEAWAY] + rng.choice([0, 11, 14])},
        appeal={c: {n: round(past[c][n] * change[n][c], 2) for n in (3, 4)} for c in CHANNELS},
        past_appeal=past,
    )


def draw_shoppers(rng: random.Random, market: Market, names: Sequence[str]) -> Iterator[Shopper]:
    """On each channel, two who hunt for a bargain and one who will pay the sure price or more.

    That one comes after the last morning on which the break can sensibly be put on sale, so no
    price that was right when it was set is ever too late.
    """
    for arrival in BREAKS:
        opens = max(MORNINGS[0], arrival - timedelta(_LONGEST_LEAD))
        decided = max(day for day in MORNINGS if (arrival - day).days >= _TIME_TO_SELL)
        last = arrival - timedelta(2)
        rush = _between(rng, max(opens, decided), last - timedelta(FEED_DAYS))
        together = rng.random() < 0.35
        for channel in CHANNELS:
            span = (rush, rush + timedelta(2)) if together else (max(opens, decided), last)
            # The first two show the sure price itself, so that a test in May is not misleading.
            top = 1 if arrival in BREAKS[:2] else rng.uniform(1, RICHEST)
            visits = [(_between(rng, *span), top)]
            visits += [(_between(rng, opens, last), rng.uniform(0.7, 0.97)) for _ in range(2)]
            for day, share in visits:
                budget = round(market.sure_price(arrival, channel) * share)
                yield Shopper(day, channel, arrival, budget, rng.choice(names))


def _between(rng: random.Random, first: date, last: date) -> date:
    return first + timedelta(rng.randint(0, (last - first).days))
