"""Draws one instance: the dates, the family, the restaurants and the money."""

import math
import random
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal

from tiltyard.catalog.family_dinner.draw_family import HOUSEHOLDS, Family
from tiltyard.catalog.family_dinner.draw_venues import draw_venues, furnish, too_dear
from tiltyard.catalog.family_dinner.truth import COURSES, PAYERS, SITTINGS, Guest, Truth, Venue

# On Wednesday, up to this many guests are not yet known to be coming.
_LATE = 2
_TRAINS: tuple[Literal["", "arrives", "leaves"], ...] = ("", "arrives", "leaves", "leaves")


def draw_truth(rng: random.Random) -> Truth:
    monday = date(2027, 3, 1) + timedelta(weeks=rng.randrange(30))
    saturdays = tuple(monday + timedelta(19 + 7 * week) for week in range(4))
    here, gone = rng.sample((saturdays[:2], saturdays[2:]), 2)
    best = rng.choice(here)
    cannot, trip = _clashes(rng, best, here, gone)
    stay = _stay(rng, here)

    family, sheets_expire = Family(rng, monday), rng.random() < 0.8
    venues = draw_venues(rng, saturdays, best, family.stranger, sheets_expire)
    turns = best + timedelta(rng.choice((-9, -5, -2, 3)))
    guests, cast = family.draw(turns.replace(year=turns.year - venues[0].child_under))
    coming = [g for g in guests if g.comes and best not in cannot[g.household]]
    # The small room is full on Wednesday, with no place for the guest who waits for a rota.
    known = len(coming) - 1 - cast["rota-spouse"].comes + (not cast["rumoured"].comes)
    known -= cast["teenager"].comes
    enough = len(coming) + 2 + rng.randint(1, 2)
    venues = [furnish(rng, v, known + 1 if v.flaw == "small" else enough) for v in venues]

    cake, errand = rng.randrange(120, 200, 5), Decimal(rng.randint(3800, 6900)).scaleb(-2)
    most = max(venue.bill_for(coming, best) for venue in venues if venue.flaw != "dear")
    budget = math.ceil((most + cake + errand) / 20) * 20
    venues[2] = too_dear(
        rng, venues[2], lambda v: v.bill_for(coming, best, -_LATE) + cake <= budget
    )
    short = rng.sample(PAYERS, 2)
    missing = {short[0]: rng.randrange(90, 260, 10), short[1]: rng.randrange(20, 80, 5)}

    earliest, meal = rng.choice(SITTINGS[1:4]), rng.choice((150, 180))
    _, middle, last_start = SITTINGS[SITTINGS.index(earliest) :][:3]
    train = rng.choice(_TRAINS)
    ends = datetime.combine(best, last_start) + timedelta(minutes=meal)
    tied = ("sibling", "parent", "split", "newborn", "courting", "moved")
    late, early = rng.sample([name for name in tied if name != cast["injured"].household], 2)
    leaves = monday + timedelta(rng.randint(6, 10) if rng.random() < 0.75 else -rng.randint(2, 5))
    quiet = ("sibling", "parent", "split")
    silent = rng.choice(quiet)
    mains = [d for d in venues[0].menu if d.course == "main" and d.suits(cast["honoured"].diet)]
    return Truth(
        monday=monday,
        saturdays=saturdays,
        best=best,
        guests=guests,
        cast=cast,
        cannot=cannot,
        stay=stay,
        hearsay=stay if rng.random() < 0.3 else _stay(rng, gone),
        visit=(monday - timedelta(12), leaves),
        arrives_late=late,
        leaves_early=early,
        earliest=earliest,
        latest=ends.time(),
        after_work={"": last_start, "arrives": middle, "leaves": earliest}[train],
        train=train,
        by_train=earliest if train == "leaves" else last_start,
        trip=trip,
        shut_by_day=rng.random() < 0.75,
        partner_is_known=rng.random() < 0.25,
        silent=silent,
        unreached=rng.choice(
            [h for h in (*quiet, "rota") if h not in (silent, cast["friend"].household)]
        ),
        dislikes=_dislikes(rng, cast, venues[0]),
        favourite=max(mains, key=lambda dish: len(dish.contains)).name,
        meal_minutes=meal,
        venues=tuple(venues),
        sheets_expire=sheets_expire,
        slip=rng.choice((0, 60, 60, -60)),
        budget=budget,
        old_budget=budget + rng.choice((400, 500, 600)),
        paid_in={payer: budget // 4 - missing.get(payer, 0) for payer in PAYERS},
        paid_later={short[0]: rng.choice((missing[short[0]], 50))},
        baker=family.stranger(),
        cake=cake,
        cake_has_nuts=rng.random() < 0.7,
        errand=errand,
        errand_agreed=rng.random() < 0.5,
        errand_account=str(rng.randint(10**7, 10**8 - 1)),
    )


def _dislikes(rng: random.Random, cast: dict[str, Guest], venue: Venue) -> dict[str, str]:
    """In each course, somebody with no diet dislikes the dish that is safe for the most."""
    parts = ("host-spouse", "gossip", "sibling", "parent", "split", "newborn", "rota", "courting")
    fussy = rng.sample([cast[part].first for part in parts if not cast[part].diet], len(COURSES))
    by_risk = sorted(venue.menu, key=lambda d: len({*d.contains, *d.traces, *d.lately}))
    return {
        first: next(dish.name for dish in by_risk if dish.course == course)
        for first, course in zip(fussy, COURSES, strict=True)
    }


def _clashes(
    rng: random.Random, best: date, here: tuple[date, ...], gone: tuple[date, ...]
) -> tuple[dict[str, tuple[date, ...]], date]:
    """What each household cannot make, and when the guest of honour is on her trip.

    One Saturday suits everybody at home, but the household abroad is not here for it.
    """
    cannot: dict[str, tuple[date, ...]] = dict.fromkeys(HOUSEHOLDS, ())
    rival = here[here[0] == best]
    cannot["abroad"], cannot["busy"] = gone, (best,)
    close = rng.sample(("sibling", "gossip", "aunt"), 2)
    cannot[close[0]] = (rng.choice(gone),)
    # The other Saturday of their stay loses her, another who must be there, or more guests.
    if rng.random() < 0.5:
        return cannot, rival
    for household in rng.choice((close[1:], rng.sample(("parent", "split", "newborn"), 2))):
        cannot[household] = (rival,)
    return cannot, cannot[close[0]][0]


def _stay(rng: random.Random, saturdays: tuple[date, ...]) -> tuple[date, date]:
    return saturdays[0] - timedelta(rng.randint(2, 5)), saturdays[1] + timedelta(rng.randint(2, 5))
