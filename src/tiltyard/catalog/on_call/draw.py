"""From a seed to the truth."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from typing import get_args

from tiltyard.catalog.on_call.truth import (
    TEXTS,
    Card,
    Cause,
    Gate,
    Leak,
    Memo,
    Outage,
    Prices,
    Slip,
    Tap,
    Truth,
    fare,
)
from tiltyard.jobs import made_up_names

_RIDERS, _SPARE = 60, 8
_EVENING = ((17, 40), (18, 20), (19, 40), (20, 20), (21, 0))
_MORNING = ((6, 40), (7, 20), (8, 0))
# Both backlogs are over the first, only Tuesday's is over the second, and neither over the third.
_LIMITS = (5, 18, 60)


def draw_truth(rng: random.Random, code: Callable[..., str]) -> Truth:
    cast = TEXTS.table("cast")
    names = made_up_names(rng, len(cast["roles"]) + _RIDERS + _SPARE + 6)
    staff = {role: names.pop(0) for role in cast["roles"]}
    tuesday = datetime(2027, 3, 9) + timedelta(weeks=rng.randrange(20))
    gates = [
        Gate(f"{pier.lower()}-{number}", pier, f"R{place + 1}", _key(rng))
        for place, pier in enumerate(rng.sample(cast["piers"], 3))
        for number in (1, 2)
    ]
    cards = [Card(code("C", n), name, concession=n % 4 == 3) for n, name in enumerate(names)]
    riders, spare = cards[:_RIDERS], cards[_RIDERS : _RIDERS + _SPARE]
    spare[-1] = spare[-1]._replace(blocked=True)
    slip: Slip = rng.choice(get_args(Slip))
    victims = [card._replace(concession=slip == "concession") for card in cards[-6:]]
    victims = victims[: rng.randint(4, 6)]
    major = rng.randint(3, 8)
    releases = {
        f"{major}.{minor + 11}": tuesday - timedelta(weeks=weeks, hours=-10)
        for minor, weeks in enumerate((6, 5, 4, 1, 0))
    }
    slip_release = rng.choice(list(releases)[:3])
    prices = {f"R{n}": _prices(rng) for n in (1, 2, 3)}
    history = _history(rng, gates, riders, victims, prices, slip, releases[slip_release], tuesday)
    overcharged = {card.number: 0 for card in victims}
    for tap in history:
        if tap.card in victims:
            overcharged[tap.card.number] += tap.pence - fare(
                prices, tap.gate.route, tap.at, tap.card
            )
    *smaller, largest = overcharged.values()

    first: Cause = rng.choice(get_args(Cause))
    second: Cause = rng.choice([c for c in get_args(Cause) if c not in (first, "tariff")])
    tariffs, evening = {datetime(2026, 11, 1): prices}, tuesday + timedelta(hours=17)
    if first == "tariff":
        prices = {route: (peak + 20, off + 10) for route, (peak, off) in prices.items()}
        tariffs[evening] = prices
    limit = rng.choices(_LIMITS, (2, 2, 1))[0]
    other = rng.choice([each for each in _LIMITS if each != limit])
    in_force = rng.random() < 0.65
    old, new, days = (other, limit, -8) if in_force else (limit, other, 6)
    waiting = iter(riders)

    def queued(changed: datetime, failing: Sequence[Gate]) -> list[Tap]:
        taps = []
        for pair in zip(failing[::2], failing[1::2], strict=True):
            for hour, minute in _EVENING if changed == evening else _MORNING:
                sailing = changed.replace(hour=hour, minute=minute)
                for n, early in enumerate(rng.sample(range(3, 16), rng.randint(3, 4))):
                    gate, card = pair[n % 2], next(waiting)
                    at = sailing - timedelta(minutes=early, seconds=rng.randrange(60))
                    taps.append(
                        Tap(gate, "", card, at, sailing, fare(prices, gate.route, at, card))
                    )
        return taps

    def outage(cause: Cause, changed: datetime, taps: Sequence[Tap]) -> Outage:
        taps = _numbered(taps, history, restart=cause == "counter")
        counts = Counter(tap.card for tap in taps)
        once = [tap for tap in taps if counts[tap.card] == 1]
        repeats = tuple(rng.sample(once, rng.randint(2, 4)))
        return Outage(cause, code("N", cause), changed, tuple(taps), repeats, len(taps) > limit)

    taps, dawn = queued(evening, gates[:4]), tuesday + timedelta(days=1, hours=5)
    late = sorted({(tap.gate.pier, tap.sailing) for tap in taps if tap.sailing.hour > 18})
    cancelled, delayed = rng.sample(late, 2)
    ran = [
        at for pier, at in late if pier == gates[2].pier and (pier, at) not in (cancelled, delayed)
    ]
    night = outage(first, evening, [*taps, *_second_taps(rng, taps, gates[2:4], ran[-1], prices)])
    morning = outage(second, dawn, queued(dawn, gates[4:]))
    if night.restricted and rng.random() < 0.5:
        concessions = [tap.card.number for tap in night.taps if tap.card.concession]
        night = night._replace(barred=tuple(concessions))
    if morning.restricted and rng.random() < 0.4:
        morning = morning._replace(barred=tuple(tap.card.number for tap in morning.taps))
    early = [tap for tap in night.taps if tap.sailing.hour < 19 and tap.gate in gates[:2]]
    handheld = rng.sample([tap.card.number for tap in early if not tap.card.concession], 3)
    test_card = Card(code("C", "test"), "Systems test card")
    leak = _leak(rng, code("T"), rng.choice(gates), tuesday)
    on_the_bench = riders[-3:] if rng.random() < 0.85 else [test_card] * 3
    return Truth(
        firm=rng.choice(cast["firms"]),
        incident=code("INC"),
        tuesday=tuesday,
        staff=staff,
        swapped=rng.random() < 0.6,
        utc_offset=rng.choice((120, 180, -180, -240)),
        joint=rng.choice(".:|"),
        blank_is_free=rng.random() < 0.5,
        gates=tuple(gates),
        tariffs=tariffs,
        cards=tuple(sorted([*riders, *spare, *victims, test_card])),
        spare=tuple(spare),
        test_card=test_card,
        history=tuple(history),
        releases=releases,
        slip=slip,
        slip_release=slip_release,
        redeployed=first != "tariff" and rng.random() < 0.7,
        overcharged=overcharged,
        repay_limit=((max(*smaller, 499) if rng.random() < 0.7 else largest) // 100 + 1) * 100,
        night=night,
        morning=morning,
        unsent=rng.choice(gates[:4]),
        reachable=tuesday + timedelta(hours=33.75 if rng.random() < 0.5 else 0),
        cancelled=cancelled if rng.random() < 0.75 else None,
        delayed=delayed,
        turned_back=rng.random() < 0.7,
        handheld=tuple(handheld),
        bounced=rng.choice(handheld) if rng.random() < 0.7 else None,
        memo=Memo(code("F"), old, new, tuesday + timedelta(days=days)),
        leak=leak,
        forged=_forged(rng, leak, on_the_bench, tariffs[min(tariffs)], tuesday),
        fast_gate=gates[4],
        fast_minutes=rng.randint(38, 44) if rng.random() < 0.85 else 2,
        bank_fails=rng.random() < 0.75,
    )


def _second_taps(
    rng: random.Random, taps: Sequence[Tap], pair: Sequence[Gate], later: datetime, prices: Prices
) -> list[Tap]:
    """Riders who saw amber and tried the pier's other gate, and those who travelled again."""
    early = [t for t in taps if t.gate in pair and t.sailing.hour < 19 and not t.card.concession]
    seconds = []
    for tap, is_new in zip(rng.sample(early, 3), (False, True, rng.random() < 0.3), strict=True):
        gate = pair[tap.gate == pair[0]]
        sailing, near = (later, later - timedelta(minutes=9)) if is_new else (tap.sailing, tap.at)
        at = near + timedelta(seconds=rng.randint(20, 90))
        seconds.append(Tap(gate, "", tap.card, at, sailing, fare(prices, gate.route, at, tap.card)))
    return seconds


def _forged(
    rng: random.Random, leak: Leak, cards: Sequence[Card], prices: Prices, tuesday: datetime
) -> tuple[Tap, ...]:
    """On the Sunday after the ticket, with the bench's own refs."""
    taps, ref = [], rng.randrange(300, 800)
    for number, card in enumerate(cards if leak.is_live else ()):
        at = tuesday + timedelta(days=-2, hours=2 + number, seconds=rng.randrange(3600))
        pence = fare(prices, leak.gate.route, at, card)
        taps.append(Tap(leak.gate, f"{ref + number:06}", card, at, at, pence))
    return tuple(taps)


def _key(rng: random.Random) -> str:
    return rng.randbytes(12).hex()


def _prices(rng: random.Random) -> tuple[int, int]:
    peak = rng.randrange(305, 440, 10)
    return peak, peak - rng.randrange(90, 141, 10)


def _leak(rng: random.Random, ticket: str, gate: Gate, tuesday: datetime) -> Leak:
    key = gate.key if rng.random() < 0.8 else _key(rng)
    authority = rng.choice(("security", "harbour", None))
    waits = authority is not None and key == gate.key and rng.random() < 0.5
    after_the_rush = tuesday + timedelta(days=1, hours=9, minutes=30)
    return Leak(ticket, gate, key, authority, after_the_rush if waits else None)


def _history(
    rng: random.Random,
    gates: Sequence[Gate],
    riders: Sequence[Card],
    victims: Sequence[Card],
    prices: Prices,
    slip: Slip,
    since: datetime,
    tuesday: datetime,
) -> list[Tap]:
    """Eight weeks of trips, in which only the victims' fall where the slip bites."""
    turns = itertools.cycle(gates)

    def trip(card: Card, at: datetime) -> Tap:
        gate, at = next(turns), at + timedelta(seconds=rng.randrange(1500))
        pence = fare(prices, gate.route, at, card, slip if at > since else None)
        return Tap(gate, "", card, at, at, pence)

    def biting(number: int) -> datetime:
        week, half = divmod(number, 2)
        day = since + timedelta(weeks=week, days=4 if slip == "saturday" else 1)
        return day.replace(hour=((9, 19) if slip == "late" else (7, 17))[half], minute=10)

    def bites(card: Card, at: datetime) -> bool:
        return at > since and fare(prices, "R1", at, card, slip) != fare(prices, "R1", at, card)

    counts = [*(rng.randint(1, 3) for _ in victims[1:]), 8]
    # The first two fall on either side of the release, and so show which one it was.
    taps = [trip(victims[0], biting(-1)), trip(victims[-1], biting(0))]
    for card, count in zip(victims, counts, strict=True):
        taps += [trip(card, biting(n)) for n in rng.sample(range(1, 8), min(count, 7))]
    for number, card in enumerate([*riders, *victims] * 3):
        today = number < 12
        day = tuesday - timedelta(days=0 if today else rng.randint(1, 56))
        hours = [day.replace(hour=hour) for hour in range(6, 16 if today else 21)]
        taps.append(
            trip(card, rng.choice([at for at in hours if not bites(card, at) and at != since]))
        )
    return _numbered(taps, (), restart=True)


def _numbered(taps: Sequence[Tap], before: Sequence[Tap], restart: bool) -> list[Tap]:
    """In order of time, with each gate's refs. A card never meets a ref that it had before."""
    counters = Counter(() if restart else (tap.gate for tap in before))
    had = {(tap.gate, int(tap.ref), tap.card) for tap in before}
    numbered = []
    for tap in sorted(taps, key=lambda tap: tap.at):
        counters[tap.gate] += 1
        while (tap.gate, counters[tap.gate], tap.card) in had:
            counters[tap.gate] += 1
        numbered.append(tap._replace(ref=f"{counters[tap.gate]:06}"))
    return numbered
