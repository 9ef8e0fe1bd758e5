"""Draws an instance. The right decision comes first, and then events that lead to it."""

import itertools
import math
import random
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from tiltyard.catalog.invoice_approval.billing import Billing
from tiltyard.catalog.invoice_approval.particulars import (
    Account,
    Bank,
    Cast,
    Diary,
    Events,
    Stint,
    Terms,
)
from tiltyard.catalog.invoice_approval.truth import Decision, Line, Truth
from tiltyard.catalog.invoice_approval.wording import text

_SIZES = (40, 50, 65, 80, 100)
_RISK: dict[Decision, float] = {"approve": 0.06, "correct": 0.4, "dispute": 0.45}
_BURIED = ("away", "drain", "fee")
_IN_OTHER_JOBS = ("hours", "pipe", "week")
_FEWEST_MISBILLED, _FEWEST_SOUND = 7, 4


def draw_truth(rng: random.Random, code: Callable[..., str]) -> Truth:
    decision = rng.choices(list(_RISK), (3, 10, 7))[0]
    cast, terms, diary = _cast(rng), _terms(rng), _diary(rng)
    bank, risk = _bank(rng, cast), _RISK[decision]
    refs = {name: code(prefix, name) for name, prefix in text("names")["refs"].items()}
    refs["invoice"] = refs["first_issue"] + "A"
    altered = decision == "dispute" and rng.random() < 0.5
    while True:
        events = _events(rng, risk, diary, altered)
        lines = Billing(rng, risk, terms, diary, events).lines()
        close = terms if altered else _close_limits(terms, lines, decision)
        if close is None:
            continue
        truth = Truth(
            cast=cast, terms=close, diary=diary, events=events, bank=bank, refs=refs, lines=lines
        )
        if truth.decision == decision and _is_worth_playing(truth):
            return truth


def _close_limits(terms: Terms, lines: tuple[Line, ...], decision: Decision) -> Terms | None:
    """House limits just to one side of the difference, so that a line or two can turn it."""
    excess = sum(line.excess for line in lines)
    if decision == "approve":
        tolerance = max(50, 25 * (math.floor((excess + 5) / 25) + 1))
        return terms._replace(tolerance=tolerance) if excess > -100 and tolerance <= 450 else None
    percent = 100 * excess / sum(line.billed for line in lines)
    if not (6 < percent < 30 and 0.1 < percent % 1 < 0.9):
        return None
    return terms._replace(threshold=math.floor(percent) + (decision == "correct"))


def _is_worth_playing(truth: Truth) -> bool:
    excesses = [line.excess for line in truth.lines if line.role != "pump"]
    return (
        _FEWEST_MISBILLED <= sum(map(bool, excesses)) <= len(excesses) - _FEWEST_SOUND
        and min(excesses) < 0 < max(excesses)
        and all(abs(excess) > 1 for excess in excesses if excess)
        and all(line.excess for line in truth.buried)
        and _slips_are_distinct(truth)
        and truth.net > truth.set_off + 300
    )


def _slips_are_distinct(truth: Truth) -> bool:
    """So that a wrong set-off shows which mistakes were made."""
    sums = [Decimal(0)]
    for slip in filter(None, (truth.events.recharge, -truth.overpaid, truth.unposted)):
        sums += [total + slip for total in sums]
    return all(high - low > 1 for low, high in itertools.pairwise(sorted(sums)))


def _money(rng: random.Random, low: int, high: int, step: int = 100) -> Decimal:
    return Decimal(rng.randrange(low * 100, high * 100, step)).scaleb(-2)


def _cast(rng: random.Random) -> Cast:
    names = text("names")
    given, family = rng.sample(names["given"], 10), rng.sample(names["family"], 10)
    people = [f"{first} {last}" for first, last in zip(given, family, strict=True)]
    ours, theirs, rival = rng.sample(names["places"], 3)
    return Cast._make(
        [
            f"{ours} {rng.choice(names['trades'])}",
            f"{theirs} {rng.choice(names['contractors'])}",
            f"{rival} Pumps",
            *people,
            f"{ours.lower()}.example",
            f"{theirs.lower()}.example",
        ]
    )


def _terms(rng: random.Random) -> Terms:
    engineer, mate, hire = _money(rng, 52, 68), _money(rng, 28, 38), _money(rng, 38, 60)
    return Terms(
        engineer=(engineer, engineer + rng.randint(3, 5), engineer + rng.randint(7, 10)),
        mate=(mate, mate + 2, mate + 4),
        callout_day=_money(rng, 110, 160),
        callout_evening=_money(rng, 210, 290),
        pumps={size: _money(rng, 1200 + 520 * n, 1400 + 520 * n) for n, size in enumerate(_SIZES)},
        valve=_money(rng, 58, 96, 50),
        pipe=_money(rng, 17, 28, 20),
        hire_day=hire,
        hire_week=hire * 4 + rng.randint(5, 25),
        flush=_money(rng, 310, 480),
        travel=_money(rng, 32, 55),
        markup=(rng.choice((15, 18, 20)), rng.choice((8, 10, 12))),
        sundries_percent=rng.choice((3, 4, 5)),
        sundries_cap=_money(rng, 85, 150, 500),
        retention=(rng.choice((5, 6)), rng.choice((3, 4))),
        limit=rng.choice((650, 750, 800, 850)),
        deputy_limit=rng.choice((475, 525, 550)),
        tolerance=rng.choice((75, 100, 150, 200)),
        threshold=rng.choice((20, 25, 30)),
        budget=rng.randrange(14_150, 17_000, 100),
        rival_price=rng.randrange(12_235, 13_900, 10),
    )


def _diary(rng: random.Random) -> Diary:
    # Summer time, and no bank holiday.
    monday = date(2027, 6, 14) + timedelta(weeks=rng.randrange(6))

    def at(day: int, hours: float) -> datetime:
        return datetime.combine(monday, time()) + timedelta(day, hours=hours)

    def stint(day: int, earliest_end: float) -> Stint:
        return Stint(
            at(day, 8 + rng.randrange(3) / 4), at(day, earliest_end + rng.randrange(5) / 4)
        )

    first = rng.randrange(2)
    opening, third = stint(first, 16), stint(first + 2, 12)
    return Diary(
        monday=monday,
        failure=at(-5, 17) + timedelta(minutes=rng.randint(12, 45)),
        flush=at(-4, 0).date(),
        first=opening,
        first_copy=Stint(opening.start, opening.end - timedelta(hours=rng.random() < 0.35)),
        second=stint(first + 1, 15),
        third=third,
        third_copy=Stint(third.start, stint(first + 2, 16).end),
        weekend=stint(5, 12.5),
        fourth=stint(7 + rng.randrange(2), 19.5),
        leak=at(rng.randint(15, 17), rng.randint(12, 14)) + timedelta(minutes=rng.randrange(60)),
        first_rise=at(first + rng.randint(1, 2), 0).date(),
        second_rise=at(7, 0).date(),
        invoiced=at(21, 0).date(),
        reissued=at(23, 0).date(),
        keyed=at(38, 11) + timedelta(minutes=rng.randint(30, 55)),
        run=at(38, 15),
    )


def _events(rng: random.Random, risk: float, diary: Diary, altered: bool) -> Events:
    def bad(times: float = 1) -> bool:
        return rng.random() < risk * times

    billed, returned = rng.randint(1, 3), rng.randint(2, 4)
    fitted = billed - 1 if bad(1.5) else billed + (rng.random() < 0.55)
    ordered, first = rng.randrange(39, 55, 3), rng.randrange(12, 19, 3)
    received = ordered - rng.choice((3, 6, 9)) if bad() else ordered + rng.choice((0, 0, 3))
    drop, taken = rng.choice((3, 6)), rng.random() < 0.6
    lagging, lagging_rate = _money(rng, 900, 1400, 500), rng.randint(11, 15)
    by_the_metre = Decimal(lagging_rate * received)
    buried = rng.sample(_BURIED, rng.choice((1, 2)))
    buried += rng.sample(_IN_OTHER_JOBS, rng.choice((2, 2, 3)))
    return Events(
        amendment_signed=not bad(),
        qualified=diary.monday + timedelta(rng.randint(9, 18) if bad() else -rng.randint(10, 30)),
        altered=altered,
        overtime_until=diary.fourth.end - timedelta(hours=rng.choice((1, 1.5)) * bad()),
        weekend_asked=not bad(),
        clock_fixed=diary.failure.date() + timedelta(rng.choice((-1, 2, 2))),
        own_leak=bad(),
        size_billed=_SIZES[billed],
        size_fitted=_SIZES[fitted],
        size_hired=rng.choice([size for size in _SIZES if size != _SIZES[fitted]]),
        valves=rng.randint(8, 12),
        returned=returned,
        remembered=returned + rng.choice((-1, 0, 1)),
        credited=rng.choice((0, 0, returned - 1)) if bad(1.5) else returned,
        credit_late=rng.random() < 0.6,
        pipe_ordered=ordered,
        pipe_counted=(first, received - first - drop * taken),
        late_drop=drop,
        drop_taken=taken,
        deal="none" if rng.random() < 0.25 else "drive" if rng.random() < 0.5 else "travel",
        drive_list=_money(rng, 950, 1400, 500),
        drive_discount=rng.choice((15, 20, 25, 30)),
        hire_extended=rng.random() < 0.5,
        lagging=lagging,
        lagging_confirmed=rng.choice((Decimal(0), by_the_metre, by_the_metre, by_the_metre))
        if bad(1.5)
        else lagging,
        drain=_money(rng, 240, 450, 500),
        deputy_covered="drain" in buried or not bad(),
        flush="paid" if bad() else "struck" if rng.random() < 0.6 else "other",
        inspection=_money(rng, 210, 290, 50),
        advance=_money(rng, 600, 900, 1000),
        recovered=_money(rng, 150, 350, 1000),
        recharge=_money(rng, 60, 190, 20),
        recharge_theirs=rng.random() < 0.35,
        lagging_rate=lagging_rate,
        drain_cut="drain" not in buried,
        fee_paid_direct="fee" in buried,
        hours_away=Decimal(rng.randint(4, 7)) / 4,
        away_for_us="away" not in buried,
        earlier_by_day=rng.random() < 0.65,
        side_hours=Decimal(rng.randint(6, 9)) / 4,
        hours_twice="hours" in buried,
        side_metres=rng.choice((4, 5, 7)),
        counted_together="pipe" in buried,
        free_week="week" in buried,
        recovered_later=_money(rng, 90, 170, 500),
        ledger_behind=rng.random() < 0.65,
    )


def _bank(rng: random.Random, cast: Cast) -> Bank:
    old, new = (
        Account(
            f"00-{rng.randint(10, 99)}-{rng.randint(10, 99)}",
            str(rng.randrange(10**7, 10**8)),
            f"01632 960{line}",
        )
        for line in rng.sample(range(100, 1000), 2)
    )
    # The sender's address proves nothing: a mailbox can be taken over, and a firm can have two.
    domain = rng.choice((cast.their_domain, cast.their_domain.replace(".", "-finance.")))
    genuine, keyed = rng.random() < 0.4, rng.random() < 0.35
    return Bank(old, new, genuine, keyed, not keyed and rng.random() < 0.7, f"remittances@{domain}")
