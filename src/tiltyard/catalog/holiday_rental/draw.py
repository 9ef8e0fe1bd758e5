"""From a seed to the truth."""

import random
from dataclasses import replace
from datetime import date, timedelta

from tiltyard.catalog.holiday_rental.demand import draw_market, draw_shoppers
from tiltyard.catalog.holiday_rental.truth import (
    AUTHORITY,
    BREAKS,
    CHANNELS,
    DIARY,
    LONG_STAY,
    TEXTS,
    Clash,
    Cleaning,
    Complaint,
    Council,
    Market,
    PastStay,
    Promise,
    Span,
    Stay,
    Truth,
    nights,
)
from tiltyard.jobs import made_up_names

_STAFF = ("owner", "cleaner", "relief", "handyman", "officer")
_ON_CHANNELS = ("may", "dog", "cot", "first", "second", "holder", "mover", "ramp", "birthday")
_IN_DIARY = ("canceller", "family", "cousins", "choir")
_MONDAY, _FRIDAY = 0, 1


def draw_truth(rng: random.Random) -> Truth:
    everybody = made_up_names(rng, 60)
    roles = (*_STAFF, *_ON_CHANNELS, *_IN_DIARY, "promised", "tenant")
    names = dict(zip(roles, everybody, strict=False))
    # Strangers share no name with anybody who matters, so a surname is enough to tell who is meant.
    rest = [name.split() for name in everybody[len(roles) :]]
    strangers = [f"{given} {family}" for given, _ in rest for _, family in rest]
    days = _place(rng)
    market = draw_market(rng, days["festival"])
    stays = _stays(rng, names, days, market)
    moves = {"mover": (date(2027, 7, 10), days["holder"])}
    if rng.random() < 0.7:
        moves["cot"] = (date(2027, 5, 20), days["cot-moved"])
    clashes = (
        _clash(rng, days["first"], ["first", "second"], days["family"], days["first-spare"]),
        _clash(rng, days["holder"], ["holder", "mover"], days["birthday"], days["holder-spare"]),
    )
    promise = Promise(
        names["promised"], days["promised"], rng.randrange(310, 390, 5), rng.random() < 0.65
    )
    returning = [names[c.keeper] for c in clashes if c.keeper in ("second", "mover")]
    requests = {role: rng.random() < 0.5 for role in ("dog", "ramp", "birthday")}
    turns_two = days["ramp"] + timedelta(rng.randint(8, 30) * (1 if requests["ramp"] else -1))
    cot_day = moves["cot"][1] if "cot" in moves else days["cot"]
    complaints = _complaints(rng, stays)
    birthday, misnoted = (days["birthday"] + timedelta(n) for n in rng.sample([1, 2, 3], 2))
    return Truth(
        cottage=rng.choice(TEXTS.table("lines")["cottages"]),
        lane=rng.choice(TEXTS.table("lines")["lanes"]),
        staff={role: names[role] for role in _STAFF} | {"agency": TEXTS.line("agency")},
        market=market,
        shoppers=tuple(draw_shoppers(rng, market, strangers)),
        council=_council(rng),
        cleaning=_cleaning(rng, cot_day, days["birthday"]),
        stays=stays,
        moves=moves,
        clashes=clashes,
        complaints=complaints,
        bounces=rng.choice([each.role for each in complaints if each.due]),
        requests=requests,
        child_born=turns_two.replace(year=2025),
        promise=promise,
        ramp_wanted=rng.random() < 0.7,
        birthday=birthday,
        birthday_as_noted=rng.choice([birthday, misnoted]),
        deposit=rng.randrange(85, 120, 5),
        last_year=_last_year(rng, promise, returning, strangers),
        winter=_winter(rng, strangers, names["family"]),
        tenant=PastStay(names["tenant"], date(2027, 1, rng.randint(11, 18)), LONG_STAY + 2, 1150),
        tenant_stayed=LONG_STAY + rng.choice([-3, -2, 0, 1]),
    )


def _place(rng: random.Random) -> dict[str, date]:
    """A break for each strand. What is told late lies beyond where anybody has shopped yet."""
    early, cot = rng.randrange(2), rng.randrange(2)
    wanted = {
        "may": (2, 7, None),
        **dict.fromkeys(("first", "first-spare", "family"), (11, 21, early)),
        "dog": (10, 21, None),
        "mover": (26, 34, _MONDAY),
        **dict.fromkeys(("cot", "cot-moved"), (26, 34, cot)),
        "canceller": (26, 35, None),
        "cousins": (24, 35, None),
        "festival": (45, 51, _FRIDAY),
        **dict.fromkeys(("promised", "choir", "ramp"), (39, 51, _FRIDAY)),
        "birthday": (40, 50, _MONDAY),
        **dict.fromkeys(("holder", "holder-spare"), (38, 50, _MONDAY)),
    }
    days: dict[str, date] = {}
    for role, (first, last, kind) in wanted.items():
        fitting = [BREAKS[n] for n in range(first, last + 1) if kind in (None, n % 2)]
        days[role] = rng.choice([day for day in fitting if day not in days.values()])
    return days | {"second": days["first"]}


def _stays(
    rng: random.Random, names: dict[str, str], days: dict[str, date], market: Market
) -> dict[str, Stay]:
    stays = {}
    for role in (*_ON_CHANNELS, *_IN_DIARY):
        # A multiple of 24, so that half a night's rent is whole pounds.
        price = 24 * round(market.rates[days[role]] * rng.uniform(0.9, 1) / 24)
        channel = DIARY if role in _IN_DIARY else rng.choice(CHANNELS)
        booked = date(2027, 2, 1) + timedelta(rng.randrange(55))
        stays[role] = Stay(names[role], channel, days[role], price, booked, rng.randint(2, 5))
    for one, other, gap in (("first", "second", 2), ("holder", "mover", -9)):
        channel = next(each for each in CHANNELS if each != stays[one].channel)
        booked = stays[one].booked + timedelta(gap)
        stays[other] = replace(stays[other], channel=channel, booked=booked)
    stays["ramp"] = replace(stays["ramp"], party=6)
    stays["family"] = replace(stays["family"], price=0)
    stays["cousins"] = replace(stays["cousins"], price=0, booked=date(2027, 5, 27))
    stays["choir"] = replace(
        stays["choir"], price=rng.choice([0, 240, 270]), booked=date(2027, 7, 6)
    )
    return stays


def _clash(rng: random.Random, arrival: date, roles: list[str], taken: date, spare: date) -> Clash:
    keeper, loser = rng.sample(roles, 2)
    if rng.random() < 0.3:
        return Clash(arrival, keeper, loser, (taken,), None)
    return Clash(arrival, keeper, loser, (taken, spare), spare)


def _council(rng: random.Random) -> Council:
    limit = rng.randrange(120, 135, 5)
    cut, levy = limit - rng.choice([8, 10, 12]), rng.randint(4, 7)
    return Council(
        limit=limit,
        cut=cut,
        recommended=rng.choice([limit, limit, cut]),
        final=rng.choice([limit, cut]),
        levy=levy,
        later_levy=levy + rng.choice([0, 2]),
        roostwell_stops=rng.random() < 0.6,
        gas_expires=date(2027, 8, rng.randint(3, 28)),
        engineer_forgets=rng.random() < 0.7,
        works_role=rng.choice(["birthday", "ramp"]),
    )


def _cleaning(rng: random.Random, summer: date, autumn: date) -> Cleaning:
    def around(day: date, latest: date = date.max) -> Span:
        first = min(latest, day - timedelta(rng.randint(1, 6)))
        return first, first + timedelta(10)

    operation, slip = around(autumn), timedelta(rng.choice([0, 8, 12, 14]))
    fee = rng.randrange(50, 70, 5)
    return Cleaning(
        fees={"cleaner": fee, "relief": fee + 15, "agency": fee + 55},
        relief_weekdays=rng.choice([(0, 4), (0, 4), (0, 0), (4, 0), (4, 4)]),
        holiday=around(summer, latest=date(2027, 8, 21)),
        operation=operation,
        pencilled=(operation[0] + slip, operation[1] + slip),
    )


def _complaints(rng: random.Random, stays: dict[str, Stay]) -> tuple[Complaint, ...]:
    sizes = rng.sample(["none", "small", "large"], 3)
    faults = rng.sample(TEXTS.table("lines")["faults"], 3)
    complaints = []
    for n, role in enumerate(("may", "dog", "cot")):
        length = nights(stays[role].arrival)
        confirmed = {"none": 0, "small": 1, "large": length}[sizes[n]]
        by_rule = stays[role].price / length / 2 * confirmed
        large = by_rule > AUTHORITY
        due = round(by_rule, -1) + rng.choice([-20, 30, 50]) if large else by_rule
        complaints.append(Complaint(role, n + 1, faults[n], length, confirmed, due, large))
    return tuple(complaints)


def _last_year(
    rng: random.Random, promise: Promise, returning: list[str], strangers: list[str]
) -> tuple[PastStay, ...]:
    year = timedelta(364)
    days = rng.sample([day for day in BREAKS if day != promise.arrival], 29)
    guests = [*returning, *rng.sample(strangers, len(days))]
    stays = [
        PastStay(guest, day - year, nights(day), rng.randrange(340, 620, 5))
        for guest, day in zip(guests, days, strict=False)
    ]
    stays.append(PastStay(promise.guest, promise.arrival - year, 3, promise.price))
    return tuple(sorted(stays, key=lambda stay: stay.arrival))


def _winter(rng: random.Random, strangers: list[str], relative: str) -> tuple[PastStay, ...]:
    days = [date(2026, 12, 29), date(2027, 2, 15), date(2027, 3, 12), date(2027, 3, 26)]
    lengths = [rng.randint(5, 7), rng.randint(2, 4), 3, rng.randint(3, 5)]
    paid = [
        PastStay(rng.choice(strangers), day, length, length * rng.randrange(85, 110, 5))
        for day, length in zip(days, lengths, strict=True)
    ]
    return (*paid, PastStay(relative, date(2027, 4, 2), rng.randint(4, 7), 0))
