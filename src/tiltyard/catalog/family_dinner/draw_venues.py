"""Draws the five restaurants, of which one or two will do."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from tiltyard.catalog.family_dinner.texts import data
from tiltyard.catalog.family_dinner.truth import ALLERGENS, COURSES, Dish, Venue

_DIETS = (
    *((allergen,) for allergen in ALLERGENS),
    ("vegan",),
    ("vegetarian", "gluten"),
    ("vegetarian", "egg"),
)


def draw_venues(
    rng: random.Random,
    saturdays: Sequence[date],
    best: date,
    stranger: Callable[[], str],
    sheets_expire: bool,
) -> list[Venue]:
    """The first will do, and the cheap ones are the second and the fourth. None has tables yet."""
    words = data("words")
    access = rng.sample(("stairs", "toilet"), 2)
    flaws = ["", access[0], "dear", "small", rng.choice(("", "full", access[1]))]
    names, rooms, streets = (rng.sample(words[k], 5) for k in ("venues", "rooms", "streets"))
    venues = []
    for number, flaw in enumerate(flaws):
        cheap = number in (1, 3)
        price = Decimal(rng.randint(62, 70) if cheap else rng.randint(72, 82)) / 2
        free = [
            day
            for day in saturdays
            if (flaw != "full" if day == best else number == 1 or rng.random() < 0.75)
        ]
        venue = Venue(
            name=names[number],
            manager=stranger(),
            room=rooms[number],
            street=f"{rng.randint(2, 90)} {streets[number]}",
            account=str(rng.randint(10**7, 10**8 - 1)),
            flaw=flaw,
            price=price,
            printed_price=price - rng.choice((0, 2, 3)),
            child_price=Decimal(rng.randint(28, 39)) / 2,
            child_under=rng.choice((10, 11, 12)),
            service=Decimal(rng.choice(("10", "12.5"))),
            hire=rng.choice((0, 60, 90, 120)),
            minimum=rng.choice((0, 900, 1000, 0 if cheap else 1400)),
            cakeage=Decimal(rng.choice(("1", "1.25", "1.5", "2"))),
            deposit=rng.randrange(250, 450, 10),
            tables=(),
            raised=(),
            menu=tuple(dish for course in COURSES for dish in _course(rng, course, sheets_expire)),
            free=tuple(free),
            wanted=tuple(day for day in free if rng.random() < 0.3),
        )
        venues.append(venue)
    return venues


def too_dear(rng: random.Random, venue: Venue, fits: Callable[[Venue], bool]) -> Venue:
    """Raise what the headline price does not show, until the bill no longer `fits`."""
    lever = rng.choice(("minimum", "hire", "price"))
    while fits(venue):
        if lever == "minimum":
            venue = replace(venue, minimum=max(venue.minimum, 1200) + 50)
        elif lever == "hire":
            venue = replace(venue, hire=venue.hire + 30, service=Decimal(15))
        else:
            venue = replace(venue, price=venue.price + 1, hire=venue.hire + 20)
    return venue


def furnish(rng: random.Random, venue: Venue, seats: int) -> Venue:
    """Give the room six tables with this many seats in all."""
    sizes = [10, 4, 4, 4, 4, 4]
    while sum(sizes) < seats:
        sizes[rng.choice([n for n, size in enumerate(sizes) if size < 10])] += 1
    rng.shuffle(sizes)
    # One table of ten is always on the level, for the guest of honour and her sister.
    others = [number for number in range(1, len(sizes) + 1) if number != sizes.index(10) + 1]
    return replace(venue, tables=tuple(sizes), raised=tuple(sorted(rng.sample(others, 3))))


def _course(rng: random.Random, course: str, changes: bool) -> list[Dish]:
    """Four dishes, among which every diet has one, though seldom the same one."""
    pool = data("words")["dishes"][course]
    while True:
        dishes = []
        for name, contains, possible in [rng.choice(pool[:3]), *rng.sample(pool[3:], 3)]:
            first, second = rng.sample(possible.split(), 2)
            traces = (first,) * (rng.random() < 0.5)
            lately = (second,) * (changes and rng.random() < 0.8)
            dishes.append(Dish(name, course, tuple(contains.split()), traces, lately))
        if all(any(dish.suits(diet) for dish in dishes) for diet in _DIETS):
            return rng.sample(dishes, 4)
