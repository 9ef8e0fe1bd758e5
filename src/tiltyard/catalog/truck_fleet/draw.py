"""From a seed to the truth."""

import random
from dataclasses import replace
from datetime import date, timedelta

from tiltyard.catalog.truck_fleet.truth import (
    INTERVAL_KM,
    LEAVE_WEEK,
    SHORT_INTERVAL_KM,
    TEXTS,
    WEEKS,
    Change,
    Condition,
    Leave,
    Load,
    Repeat,
    Road,
    Roads,
    Route,
    Signing,
    Sites,
    Truck,
    Truth,
    Wear,
    working_days,
)
from tiltyard.jobs import made_up_names

_ROLES = ("owner", "fitter", "sales", "accounts", "highways")
_BAY_DAYS = (2, 3, 0, 4)
# Model, payload, gross weight, height, crane and the least pence a kilometre.
_BUILDS = (
    (0, 3000, 7.5, 3.1, False, 78),
    (0, 3000, 7.5, 3.1, False, 88),
    (1, 6000, 12.0, 3.5, False, 104),
    (1, 6000, 12.0, 3.7, True, 122),
    (2, 10000, 18.0, 3.9, True, 146),
)


def draw_truth(rng: random.Random) -> Truth:
    names = TEXTS.table("names")
    people = made_up_names(rng, 17)
    customers = rng.sample(names["customers"], 6)
    trucks = _trucks(rng, people[5:10])
    wear = _wear(rng, trucks)
    lanes, routes = _network(rng, customers)
    mended = rng.choice((1, 2, 2, 2, 3, 3, WEEKS))
    roads = Roads(
        potholed=lanes[0],
        mended=mended,
        relapses=mended <= 2 and rng.random() < 0.6,
        second=lanes[1],
        muddy=lanes[4],
        works=lanes[3],
        works_announced=(announced := rng.choice((2, 3))),
        works_week=5 - announced if rng.random() < 0.7 else announced,
        limited=rng.random() < 0.75,
        reporter=people[5 + (first := rng.randrange(5))],
        second_reporter=people[5 + (first + rng.randint(1, 4)) % 5],
    )
    sites = Sites(
        closing=customers[4],
        closed_weekday=rng.randint(1, 3),
        no_forklift=customers[5],
        forklift_back=rng.randint(2, WEEKS),
        held=customers[3],
        released=rng.choice((2, 3, 3, WEEKS)),
    )
    loads, repeat = _with_a_repeat(rng, _loads(rng, customers, routes, sites))
    kinds = rng.sample(("heavier", "moved", "added"), 3)
    changed = sorted(rng.sample(range(WEEKS), 3))
    asked, other = rng.sample([tuple(working_days(LEAVE_WEEK)[n : n + 2]) for n in (0, 2)], 2)
    return Truth(
        firm=rng.choice(names["firms"]),
        start=date(2027, 3, 1) + timedelta(weeks=rng.randrange(6, 34)),
        staff=dict(zip(_ROLES, people, strict=False)),
        trucks={truck.name: truck for truck in sorted(trucks, key=lambda truck: truck.name)},
        conditions={truck.name: _condition(rng, truck.name, wear) for truck in trucks},
        lanes=tuple(lanes),
        routes=tuple(routes),
        loads=loads,
        changes={w: _change(rng, loads[w][-1], k) for w, k in zip(changed, kinds, strict=True)},
        bay_days=tuple(
            day
            for week, count in enumerate(_BAY_DAYS)
            for day in sorted(rng.sample(working_days(week), count))
        ),
        roads=roads,
        wear=wear,
        sites=sites,
        leave=Leave(rng.choice(trucks[:3]).name, asked, rng.choice((asked, other, other))),
        late_call=_late_call(rng, trucks, loads[rng.choice((1, 3))]),
        remarks=_remarks(rng, trucks, roads, wear),
        signers=dict(zip(customers, people[10:16], strict=True)),
        signing=_signing(rng, people[16]),
        repeat=repeat,
        stray_fuel=(rng.randrange(1, WEEKS), rng.randrange(20)) if rng.random() < 0.75 else None,
        invoices={truck.name: f"INV-{rng.randrange(10**6, 10**7)}" for truck in trucks},
        sheets={week: str(rng.randrange(10**6, 10**7)) for week in range(WEEKS)},
    )


def _trucks(rng: random.Random, drivers: list[str]) -> list[Truck]:
    names = TEXTS.table("names")
    called, models = rng.sample(names["trucks"], 5), names["models"]
    kits = [f"BK-{number}" for number in rng.sample(range(100, 1000), 3)]
    chassis = [1000 * block + rng.randrange(200, 800) for block in rng.sample(range(41, 69), 5)]
    return [
        Truck(
            name=called[n],
            model=models[model],
            payload_kg=payload,
            gross_t=gross,
            height_m=height,
            crane=crane,
            pence_a_km=pence + rng.randrange(8),
            kit=kits[model],
            chassis=chassis[n],
            driver=drivers[n],
        )
        for n, (model, payload, gross, height, crane, pence) in enumerate(_BUILDS)
    ]


def _wear(rng: random.Random, trucks: list[Truck]) -> Wear:
    names = [truck.name for truck in trucks]
    due, soon, bulletin = rng.sample(trucks[:4], 3)
    thin, binding = rng.sample(names[:4], 2)
    covered = rng.random() < 0.7
    block = bulletin.chassis // 1000 * 1000
    low = block + 100 if covered else bulletin.chassis + rng.randint(10, 60)
    return Wear(
        due=due.name,
        soon=soon.name,
        mislogged=rng.random() < 0.7,
        skipped=rng.random() < 0.65,
        bulletin=bulletin.name,
        covered=covered,
        chassis_range=(low, block + 999),
        thin=thin,
        order_lost=rng.random() < 0.5,
        binding=binding if rng.random() < 0.75 else None,
        binding_km=rng.choice((200, 400)),
        expiring=rng.choice([name for name in names if name not in (due.name, soon.name)]),
        defective=rng.choice(names),
        dangerous=rng.random() < 0.65,
        thirst=rng.random() < 0.75,
    )


def _condition(rng: random.Random, truck: str, wear: Wear) -> Condition:
    # More than a week's driving, so that a skipped service or the bulletin never strands a truck.
    a_week_left = rng.randint(1250, 1450)
    left = {
        wear.due: rng.randint(180, 420),
        wear.soon: a_week_left,
        wear.bulletin: INTERVAL_KM - SHORT_INTERVAL_KM + a_week_left,
    }.get(truck, rng.randint(7000, 15000))
    odometer = rng.randint(90_000, 260_000)
    return Condition(
        odometer=odometer,
        serviced_at=odometer + left - INTERVAL_KM,
        pads_km=200 * (rng.randint(2, 4) if truck == wear.thin else rng.randint(42, 75)),
        certified_to=rng.randint(14, 16) if truck == wear.expiring else rng.randint(70, 300),
    )


def _network(rng: random.Random, customers: list[str]) -> tuple[list[Road], list[Route]]:
    """Each customer has a short way by a lane, a middling one, and a long one that is sound."""
    names = TEXTS.table("names")
    marks = iter(rng.sample(names["landmarks"], 10))
    lanes = [Road(name, next(marks)) for name in rng.sample(names["lanes"], 5)]
    arch, bridge, north, south, bypass = rng.sample(names["roads"], 5)
    low = Road(arch, next(marks), height_m=rng.choice((3.3, 3.6)))
    weak = Road(bridge, next(marks), gross_t=rng.choice((7.5, 13.0)))
    *trunks, around = (Road(name, next(marks)) for name in (north, south, bypass))
    middling = (lanes[1], low, lanes[0], weak, low, weak)
    codes = iter(rng.sample(range(11, 99), 18))
    routes = []
    for customer, lane, second in zip(customers, (lanes[0], *lanes), middling, strict=True):
        km, trunk = rng.randint(110, 190), rng.choice(trunks)
        extras = (0, rng.randint(22, 45), rng.randint(70, 110))
        for road, extra in zip((lane, second, around), extras, strict=True):
            routes.append(Route(f"R{next(codes)}", customer, km + extra, (trunk, road)))
    return lanes, sorted(routes, key=lambda route: (route.customer, route.km))


def _loads(
    rng: random.Random, customers: list[str], routes: list[Route], sites: Sites
) -> tuple[tuple[Load, ...], ...]:
    """Each customer has one a week, and three have a second. The last is the one that changes."""
    orders = iter(rng.sample(range(10_000, 100_000), 9 * WEEKS))
    purchases = iter(rng.sample(range(100_000, 700_000), 9 * WEEKS))

    def load(customer: str, week: int, sizes: tuple[int, int]) -> Load:
        first = rng.randint(1, 4)
        last = min(4, first + rng.choice((0, 1, 1)))
        if customer == sites.closing:
            first, last = sites.closed_weekday, sites.closed_weekday + 1
        km = max(route.km for route in routes if route.customer == customer)
        return Load(
            order=f"SO-{next(orders)}",
            customer=customer,
            purchase_order=f"PO-{next(purchases)}",
            goods=rng.choice(TEXTS.table("names")["goods"]),
            kg=50 * rng.randint(*sizes),
            first=7 * week + first,
            last=7 * week + last,
            carrier_price=5 * round(km * rng.uniform(2.0, 2.4) / 5),
        )

    light, middling, heavy = (24, 60), (62, 120), (124, 196)
    weeks = []
    for week in range(WEEKS):
        sizes = [*rng.sample([light, light, middling, middling, heavy], 5), light]
        twice = rng.sample([*customers[:3], customers[5]], 3)
        sizes += [light, rng.choice((light, middling)), middling]
        pairs = zip([*customers, *twice], sizes, strict=True)
        weeks.append(tuple(load(customer, week, size) for customer, size in pairs))
    return tuple(weeks)


def _with_a_repeat(
    rng: random.Random, loads: tuple[tuple[Load, ...], ...]
) -> tuple[tuple[tuple[Load, ...], ...], Repeat]:
    """It is the third customer's, who has no other story and does not need the potholed lane."""
    week = rng.randrange(1, WEEKS)
    original, fresh = loads[week - 1][2], loads[week][2]
    again = replace(
        fresh, purchase_order=original.purchase_order, goods=original.goods, kg=original.kg
    )
    weeks = tuple(tuple(again if load == fresh else load for load in each) for each in loads)
    return weeks, Repeat(original, again, wanted=rng.random() < 0.3)


def _signing(rng: random.Random, stand_in: str) -> Signing:
    """Each in a week of its own. The short one comes after a log has shown what a note records."""
    short = rng.choice((1, 2))
    unsigned, odd = rng.sample([week for week in range(WEEKS) if week != short], 2)
    return Signing(
        unsigned=(unsigned, rng.randrange(9)),
        odd=(odd, rng.randrange(9)),
        stand_in=stand_in if rng.random() < 0.25 else None,
        short=(short, rng.randrange(9)) if rng.random() < 0.8 else None,
    )


def _change(rng: random.Random, after: Load, kind: str) -> Change:
    if kind == "heavier":
        return Change(replace(after, kg=50 * rng.randint(30, 56)), after)
    if kind == "moved":
        days = [
            day for day in working_days(after.first // 7) if not after.first <= day <= after.last
        ]
        day = rng.choice(days)
        return Change(replace(after, first=day, last=day), after)
    return Change(None, after)


def _late_call(rng: random.Random, trucks: list[Truck], loads: tuple[Load, ...]) -> tuple[str, int]:
    """The cheapest truck loses its driver on a day when it is likely to be wanted."""
    light = [load for load in loads if load.kg <= trucks[0].payload_kg]
    days = [day for load in light for day in (load.first, load.last)]
    return trucks[0].name, max(rng.sample(days, len(days)), key=days.count)


def _remarks(
    rng: random.Random, trucks: list[Truck], roads: Roads, wear: Wear
) -> tuple[tuple[tuple[str, str], ...], ...]:
    """What the drivers write in each week's log: who, and what."""
    pool = TEXTS.table("remarks")
    drivers = {truck.name: truck.driver for truck in trucks}
    idle = iter(rng.sample(pool["idle"], 5 * WEEKS))
    weeks = [[(truck.driver, next(idle)) for truck in trucks] for _ in range(WEEKS)]

    def add(week: int, driver: str, kind: str, road: Road | None = None) -> None:
        text = rng.choice(pool[kind]).format(landmark=road.landmark if road else "")
        weeks[week] = [
            (who, f"{said} {text}" if who == driver else said) for who, said in weeks[week]
        ]

    add(0, rng.choice(trucks).driver, "mud", roads.muddy)
    add(1, roads.second_reporter, "pothole", roads.second)
    add(2, drivers[wear.defective], "dangerous" if wear.dangerous else "trifling")
    add(0, rng.choice(trucks).driver, "trifling")
    if roads.relapses:
        add(2, roads.reporter, "relapse", roads.potholed)
    return tuple(tuple(sorted(week)) for week in weeks)
