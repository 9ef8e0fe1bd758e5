"""Draws an instance."""

import random
from datetime import datetime, timedelta

from tiltyard.catalog.cabinet_fault.faults import FAULTS
from tiltyard.catalog.cabinet_fault.truth import (
    BANNED_GAS,
    LAWFUL_GAS,
    TEXTS,
    Bulletin,
    Model,
    Needs,
    Part,
    Plate,
    Role,
    Shop,
    Spell,
    Truth,
    remedy_for,
)
from tiltyard.jobs import made_up_names

_FIRST_SERIAL, _LAST_SERIAL = 1_000_000, 9_999_999
_FREE = ("dirty condenser", "timer socket", "night mode")
_PART = ("condenser fan", "door seal", "defrost heater", "display probe", "evaporator fan")
# A fault, the cabinet's age in years, its gas, and whether the maker's bulletin covers it.
_BORDERLINE = (
    ("compressor", 4, LAWFUL_GAS, False),
    ("compressor", 5, LAWFUL_GAS, True),
    ("compressor", 5, BANNED_GAS, False),
    ("joint leak", 9, LAWFUL_GAS, False),
    ("joint leak", 4, LAWFUL_GAS, False),
    ("joint leak", 4, LAWFUL_GAS, True),
    ("coil leak", 5, LAWFUL_GAS, True),
    ("coil leak", 4, LAWFUL_GAS, False),
)
_WORN = (
    ("compressor", 9, LAWFUL_GAS),
    ("joint leak", 7, BANNED_GAS),
    ("coil leak", 7, LAWFUL_GAS),
)


def draw_truth(rng: random.Random) -> Truth:
    monday = datetime(2027, 6, 14) + timedelta(weeks=rng.randrange(9))
    boss, buyer, first, second, *managers = made_up_names(rng, 9)
    shops, bulletin = _shops(rng, monday, managers)
    pence = rng.choice((31, 33, 34, 36))
    shops, models = _market(rng, shops, pence)
    worn = next(shop for shop in shops if shop.role == "worn")
    upset = rng.choice((*["deeper"] * 4, "withdrawn", "withdrawn", "full", None))
    first_day = monday.date() + timedelta(days=7 + worn.lorry_days[0])
    parts = _parts(rng)
    waiting = next(shop for shop in shops if shop.role == "part")
    needed = next(p for p in parts if p.cures == waiting.spell.fault and p.fits(waiting.plate))
    rng.shuffle(shops)
    return Truth(
        monday=monday,
        boss=boss,
        buyer=buyer,
        approvers=(first, second),
        silent=rng.choice((first, first, second)),
        shops=tuple(shops),
        bulletin=bulletin,
        parts=parts,
        models=models,
        pence=pence,
        forgetful=rng.random() < 0.7,
        back_order=needed.number if rng.random() < 0.7 else None,
        muddled=rng.random() < 0.7,
        unheeded=rng.random() < 0.8,
        claim_lost=rng.random() < 0.7,
        reissued=_reissue(rng, models, worn.needs, pence, upset),
        full_day=first_day if upset == "full" else None,
    )


def _shops(rng: random.Random, monday: datetime, names: list[str]) -> tuple[list[Shop], Bulletin]:
    words = TEXTS.table("names")
    fault, age, gas, covered = rng.choice(_BORDERLINE)
    gases = (LAWFUL_GAS, BANNED_GAS)
    cases: dict[Role, tuple[str, int, str]] = {
        "free": (rng.choice(_FREE), rng.randint(4, 11), rng.choice(gases)),
        "part": (rng.choice(_PART), rng.randint(4, 11), rng.choice(gases)),
        "stopped": ("start capacitor", rng.randint(4, 11), rng.choice(gases)),
        "borderline": (fault, age, gas),
        "worn": rng.choice(_WORN),
    }
    assets = rng.sample(range(20, 99), len(cases))
    plates = {
        role: _plate(rng, f"C{asset}{rng.randint(1, 4)}", monday, age, gas)
        for asset, (role, (_, age, gas)) in zip(assets, cases.items(), strict=True)
    }
    serial = plates["borderline"].serial
    start = serial - rng.randint(900, 9000) if covered else serial + rng.randint(40, 900)
    bulletin = Bulletin(plates["borderline"].model, start, start + 12_000)
    takings = _takings(rng, list(cases))
    misphotographed = rng.choice(("part", "stopped", "borderline", "borderline", None))
    places = rng.sample(words["shops"], len(cases))
    shops = []
    for place, manager, (role, (fault, _, _)) in zip(places, names, cases.items(), strict=True):
        plate = plates[role]
        other = f"{plate.asset[:-1]}{rng.randint(5, 9)}"
        hidden = _hidden(rng, monday) if role == "stopped" else None
        relapses = role == "free" and rng.random() < 0.7
        relapse = Spell("night mode", monday + timedelta(days=3, hours=20), 12)
        offline = role == "free" and rng.random() < 0.8
        room = rng.choice((*["kept"] * (7 if role == "worn" else 1), "lost", "lost", "none"))
        shop = Shop(
            name=place,
            manager=manager,
            role=role,
            goods=rng.choice(words["goods"]),
            takings=takings[role],
            plate=plate,
            neighbour=_plate(rng, other, monday, rng.randint(9, 12), LAWFUL_GAS),
            drinks=rng.randrange(90, 400, 5),
            # The shop that checks the wrong cabinet must find nothing amiss in it.
            eco=role != "part" and rng.random() < 0.75,
            wrong_photo=role == misphotographed,
            spell=_spell(rng, fault, monday),
            hidden=hidden,
            relapse=relapse if relapses else None,
            signal_lost=monday + timedelta(days=3, hours=12) if offline else None,
            remedy=remedy_for(fault, plate, bulletin, monday.date()),
            needs=_needs(rng, plate),
            boxed_in=rng.choice((60, 110)) if role in ("worn", "part") else 0,
            lorry_days=tuple(sorted(rng.sample(range(1, 5), 2))),
            spare_room=room == "kept",
            room_lost=room == "lost",
        )
        shops.append(shop)
    return shops, bulletin


def _plate(rng: random.Random, asset: str, monday: datetime, age: int, gas: str) -> Plate:
    model, litres = rng.choice(list(TEXTS.table("names")["old_models"].items()))
    # Months clear of a birthday, since a plate gives no day.
    built = (monday - timedelta(days=365 * age + rng.randint(70, 260))).date().replace(day=1)
    return Plate(asset, model, rng.randint(2_000_000, 8_999_999), built, gas, litres)


def _takings(rng: random.Random, roles: list[Role]) -> dict[Role, int]:
    """By the policy's order of visits, the stopped cabinet runs in time to show a second fault."""
    while True:
        takings = dict(zip(roles, rng.sample(range(140, 720, 45), len(roles)), strict=True))
        if takings["stopped"] > max(takings["part"], min(takings["borderline"], takings["worn"])):
            return takings


def _spell(rng: random.Random, fault: str, monday: datetime) -> Spell:
    shape = FAULTS[fault].shape
    days = {"dead": 2, "saw": 12, "creep": 14}.get(shape) or rng.randint(5, 9)
    peaks = (8.6, 12) if shape in ("afternoons", "nights") else (7, 11)
    peak = 21 if shape == "dead" else 11 if fault == "display probe" else rng.choice(peaks)
    return Spell(fault, monday - timedelta(days=days, hours=-8), peak)


def _hidden(rng: random.Random, monday: datetime) -> Spell | None:
    fault = rng.choice(("evaporator fan", "condenser fan", "condenser fan", "night mode", None))
    return Spell(fault, monday, 7) if fault else None


def _needs(rng: random.Random, plate: Plate) -> Needs:
    return Needs(
        gap=rng.choice((1120, 1170, 1220)),
        door=rng.choice((735, 760, 785)),
        amps=rng.choice((13, 13, 16)),
        room=rng.choice((23, 28, 29)),
        meat=rng.random() < 0.5,
        litres=plate.litres,
    )


def _market(
    rng: random.Random, shops: list[Shop], pence: int
) -> tuple[list[Shop], tuple[Model, ...]]:
    """A price list in which what must be asked for, and what changes later, changes the choice."""
    narrowing_matters = rng.random() < 0.75
    while True:
        models = tuple(_model(rng, number) for number in rng.sample(range(110, 990), 40))
        for _ in range(12):
            shops = [shop._replace(needs=_needs(rng, shop.plate)) for shop in shops]
            worn = next(shop for shop in shops if shop.role == "worn")
            ranks = [s.needs.ranked(models, pence) for s in shops if s.remedy == "replace"]
            if min(map(len, ranks)) < 3:
                continue
            needs = worn.needs
            best, before, unasked = (
                each.ranked(models, pence)[0]
                for each in (
                    needs,
                    needs._replace(gap=needs.gap + worn.boxed_in),
                    needs._replace(door=900, meat=False),
                )
            )
            if unasked != best and (before != best) == narrowing_matters:
                return shops, models


def _reissue(
    rng: random.Random, models: tuple[Model, ...], needs: Needs, pence: int, upset: str | None
) -> tuple[Model, ...]:
    """New prices, at which the choice that the old list leaves is seldom still the best."""
    best, second, *_ = needs.ranked(models, pence)
    dearer = second if upset in ("withdrawn", "deeper") else best
    # Every door is 10 mm wider than some depth, so 5 mm more does no harm.
    depth = needs.door + 15 if upset == "deeper" else best.depth + 5
    return tuple(
        model._replace(
            price=model.price + (450 if model == dearer else rng.randrange(-150, 90, 5)),
            depth=depth if model == best else model.depth,
        )
        for model in models
        if (model, upset) != (best, "withdrawn")
    )


def _model(rng: random.Random, number: int) -> Model:
    width, depth = rng.randrange(950, 1301, 50), rng.randrange(675, 826, 25)
    amps, room, meat = rng.choice((13, 13, 16)), rng.choice((25, 30, 30)), rng.random() < 0.6
    litres = round(width * depth / 1250 + rng.randint(-60, 60), -1)
    # Slim cabinets cost more, so that the space in a shop limits the choice.
    price = 4600 - width - 2 * depth + 240 * meat + 40 * (room - 25) + rng.randint(-350, 350)
    name = f"{rng.choice(TEXTS.table('names')['series'])}{number}"
    kwh = rng.randrange(2100, 2900, 10)
    return Model(name, width, depth, amps, room, meat, int(litres), price // 5 * 5, kwh)


def _parts(rng: random.Random) -> tuple[Part, ...]:
    numbers = iter(rng.sample(range(10_000, 99_999), 60))
    parts = []
    for model in TEXTS.table("names")["old_models"]:
        for name, fault in FAULTS.items():
            change = rng.randrange(3_000_000, 8_000_000, 1000)
            for first, last in ((_FIRST_SERIAL, change - 1), (change, _LAST_SERIAL)):
                if fault.part_price:
                    price = fault.part_price + rng.randint(0, 12)
                    parts.append(Part(f"P{next(numbers)}", name, model, first, last, price))
    return tuple(parts)
