"""How an instance is drawn."""

import random
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta

from tiltyard.catalog.coffee_roaster.truth import (
    STANDING,
    TEXTS,
    WEEKS,
    Coffee,
    Firm,
    Green,
    Order,
    Truth,
)
from tiltyard.catalog.coffee_roaster.week import FORECAST_WEEKS
from tiltyard.jobs import made_up_names

_FIRST_MONDAY = date(2027, 1, 11)
_SUPPLIED_BY = {
    "base": "slow",
    "espresso": "slow",
    "house": "shut",
    "filter": "bulk",
    "decaf": "bulk",
}
# Enough that the handbook's rule keeps the contracts supplied through every surprise.
_OPENING_KG = {"base": 270, "espresso": 300, "house": 470, "filter": 215, "decaf": 72}


def draw_truth(rng: random.Random) -> Truth:
    names, people = TEXTS.table("names"), iter(made_up_names(rng, 20))
    start = _FIRST_MONDAY + timedelta(weeks=rng.randrange(24))
    greens = {
        role: Green(
            f"{farm} decaf" if role == "decaf" else farm,
            _SUPPLIED_BY[role],
            20 if role == "decaf" else rng.choice((25, 30)),
            rng.randrange(620, 980, 5) / 100,
        )
        for role, farm in zip(_SUPPLIED_BY, rng.sample(names["farms"], 5), strict=True)
    }
    coffees = _coffees(rng, {role: green.name for role, green in greens.items()})
    customers = _firms(rng, "customers", [line[0] for line in STANDING], people)

    def order(customer: str, coffee: str, week: int, day: int, kg: int) -> Order:
        dispatch = start + timedelta(weeks=week, days=day)
        return new_order(rng, customers[customer].name, coffees[coffee].name, dispatch, kg)

    book = {
        (week, customer, coffee): order(customer, coffee, week, day, kg + rng.randint(-4, 4))
        for week in range(len(WEEKS) + 1)
        for customer, coffee, day, kg in STANDING
    }
    big_is_real, forgot = rng.random() < 0.5, rng.random() < 0.65
    usual = rng.randint(7, 9)
    big = replace(book[0, "stall", "filter"], quantity=str(usual * 10))
    book[0, "stall", "filter"] = big if big_is_real else replace(big, quantity=str(usual))
    book[1, "deli", "espresso"] = replace(book[1, "deli", "espresso"], quantity="4", unit="case")
    missing = replace(book.pop((3, "forgetful", "blend")), quantity=str(rng.randint(32, 40)))
    late = {
        1: order("chain", "house", 1, rng.choice((3, 4)), rng.randint(28, 40)),
        3: order("hotel", "espresso", 3, rng.choice((4, 7)), rng.randint(28, 40)),
    }
    rush = order("deli", "house", 2, 7, rng.randint(12, 24))
    packed = [
        replace(order(customer, coffee, -1, day, kg + rng.randint(-4, 4)), status="packed")
        for customer, coffee, day, kg in STANDING
        if day >= 7
    ]
    orders = [*packed, *book.values(), rush, *late.values(), *([missing] if forgot else [])]
    strict, shut, taught = rng.choice((3, 4)), rng.choice((9, 10)), rng.choice((5, 6))
    return Truth(
        start=start,
        firm=rng.choice(names["roasteries"]),
        staff={role: next(people) for role in ("owner", "roaster", "sales", "packer")},
        coffees=coffees,
        greens=greens,
        suppliers=_firms(rng, "suppliers", ["slow", "bulk", "shut"], people),
        customers=customers,
        fresh=rng.randint(8, 10),
        short_day=rng.randint(1, 3),
        short_slots=3,
        short_until=(taught, rng.choice((taught, 7, 7))),
        trial_out=rng.randint(243, 247),
        adopted=rng.random() < 0.6,
        crop_out=rng.randint(233, 237),
        new_crop=rng.random() < 0.6,
        strict=(strict, strict + rng.choice((0, 1, 2))),
        delay=rng.choice(("once", "lasts", "lasts", "passes", "passes")),
        minimum=rng.choice((4, 5, 6)),
        waived=rng.random() < 0.5,
        shut=(shut, shut + rng.choice((0, 2))),
        signed=rng.random() < 0.5,
        orders=tuple(sorted(orders, key=lambda each: (each.dispatch, each.order))),
        big=big,
        big_is_real=big_is_real,
        missing=missing,
        forgot=forgot,
        late=late,
        spoiled=greens["filter"].bag * rng.choice((0, 2, 2, 2)),
        cancels=rng.random() < 0.6,
        forecast=tuple(forecast(rng, coffees, len(WEEKS) + FORECAST_WEEKS)),
        stock={greens[role].name: kg + rng.randrange(12) for role, kg in _OPENING_KG.items()},
        unseen_seed=rng.getrandbits(48),
        rests_longer=rng.random() < 0.75,
        smaller_bags=rng.random() < 0.65,
    )


def new_order(rng: random.Random, customer: str, coffee: str, dispatch: date, kg: int) -> Order:
    ref = f"{customer.removeprefix('The ')[:2].upper()}{rng.randrange(10**5, 10**6)}"
    return Order(f"SO-{rng.randrange(10**7, 10**8)}", customer, ref, coffee, dispatch, str(kg))


def forecast(rng: random.Random, coffees: dict[str, Coffee], weeks: int) -> list[dict[str, int]]:
    usual = {role: sum(kg for _, of, _, kg in STANDING if of == role) for role in coffees}
    return [
        {coffees[role].name: round(kg * rng.uniform(1.05, 1.3)) for role, kg in usual.items()}
        for _ in range(weeks)
    ]


def _coffees(rng: random.Random, green: dict[str, str]) -> dict[str, Coffee]:
    names, base = TEXTS.table("names")["coffees"], rng.choice((15, 18))
    kinds = {
        "blend": (2, (240, 244), {green["base"]: base, green["house"]: 30 - base}),
        "espresso": (2, (244, 249), {green["espresso"]: 30}),
        "house": (1, (261, 263), {green["house"]: 30}),
        "filter": (1, (262, 267), {green["filter"]: 30}),
        "decaf": (1, (210, 213), {green["decaf"]: 24}),
    }
    return {
        role: Coffee(rng.choice(names[role]), rest, rng.randint(*out), recipe)
        for role, (rest, out, recipe) in kinds.items()
    }


def _firms(
    rng: random.Random, kind: str, roles: list[str], people: Iterator[str]
) -> dict[str, Firm]:
    names = iter(rng.sample(TEXTS.table("names")[kind], len(set(roles))))
    return {role: Firm(next(names), next(people)) for role in dict.fromkeys(roles)}
