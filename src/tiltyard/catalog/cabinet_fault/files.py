"""The facilities desk's files on Monday morning."""

import random
from collections.abc import Sequence
from datetime import date

from tiltyard.catalog.cabinet_fault import faults
from tiltyard.catalog.cabinet_fault.cabinet import Cabinet, hours_to
from tiltyard.catalog.cabinet_fault.chart import HOURS, chart
from tiltyard.catalog.cabinet_fault.tills import TAKINGS, takings
from tiltyard.catalog.cabinet_fault.truth import (
    APPROVAL_ABOVE,
    BANNED_GAS,
    COMPRESSOR_YEARS,
    EXTENDED_YEARS,
    RUNNING_YEARS,
    TEXTS,
    WARRANTY_YEARS,
    Model,
    Shop,
    Truth,
)
from tiltyard.jobs import office

FIRM = "Tansy & Orrel Grocers"
PRICE_LIST = "suppliers/new cabinets.csv"
LORRIES = "suppliers/dealer lorries.csv"
_DESK = "Facilities desk <facilities@tansyorrel.example>"


def photo_path(shop: Shop) -> str:
    return f"shops/{shop.name}/plate.jpg"


def price_list(models: Sequence[Model]) -> bytes:
    rows = [(*m[:5], "M1" if m.meat else "M2", m.litres, m.price, m.kwh) for m in sorted(models)]
    return office.csv([TEXTS.table("names")["headers"][PRICE_LIST], *rows])


def lorries(truth: Truth, full: date | None) -> bytes:
    days = [truth.at(week + day).date() for week in (7, 14) for day in range(5)]
    rows = [(str(day), "full" if day == full else "free") for day in days]
    return office.csv([TEXTS.table("names")["headers"][LORRIES], *rows])


def workspace(truth: Truth, rng: random.Random) -> dict[str, bytes | str]:
    policy = TEXTS.page(
        "policy",
        first=truth.approvers[0],
        second=truth.approvers[1],
        limit=APPROVAL_ABOVE,
        compressor_years=COMPRESSOR_YEARS,
        running_years=RUNNING_YEARS,
    )
    guide = TEXTS.page("guide", warranty_years=WARRANTY_YEARS)
    rates = TEXTS.page("rates", call=faults.CALL_OUT, fit=faults.FITTING, **faults.TEST_PRICES)
    cabinets = [Cabinet(side) for shop in truth.shops for side in (shop, shop.drinks_side)]
    files: dict[str, bytes | str] = {
        **office.clutter(rng, 10, firm=FIRM, before=truth.monday.date()),
        "handbook/equipment.docx": office.docx(policy, letterhead=FIRM),
        "handbook/chilled food.pdf": office.pdf(TEXTS.page("food"), letterhead=FIRM),
        "suppliers/Boreline service guide.pdf": office.pdf(guide, style=2),
        "suppliers/Rimeworth rates.pdf": office.pdf(rates, style=4),
        "templates/cabinets.csv": TEXTS.page("cabinets.csv"),
        PRICE_LIST: price_list(truth.models),
        LORRIES: lorries(truth, None),
        TAKINGS: takings(cabinets, truth.monday),
        **_lists(truth, rng),
        **_mail(truth, rng),
    }
    for shop in truth.shops:
        cabinet = Cabinet(shop)
        readings = [(hour, cabinet.logged(hour)) for hour in hours_to(truth.at(0, 7), HOURS)]
        title = TEXTS.line("chart", shop=shop.name, asset=shop.plate.asset)
        files[f"shops/{shop.name}/logger.png"] = chart(title, readings)
        plate = shop.neighbour if shop.wrong_photo else shop.plate
        files[photo_path(shop)] = office.photo(plate.lines, rng)
    return files


def _lists(truth: Truth, rng: random.Random) -> dict[str, bytes]:
    names = TEXTS.table("names")
    register: list[Sequence[str | int]] = []
    survey: list[Sequence[str | int]] = []
    for shop in sorted(truth.shops):
        # Many were bought used, so the register makes them look younger than they are.
        bought = [
            min(plate.built.year + rng.choice((0, 2, 4)), truth.monday.year - 1)
            for plate in (shop.plate, shop.neighbour)
        ]
        other = ("soft drinks", shop.drinks)
        register += [
            (shop.plate.asset, shop.name, shop.plate.model, bought[0], shop.goods, shop.takings),
            (shop.neighbour.asset, shop.name, shop.neighbour.model, bought[1], *other),
        ]
        needs, street = shop.needs, rng.choice((900, 950, 1050))
        gap = needs.gap + shop.boxed_in
        survey.append((shop.name, gap, street, "not measured", needs.amps, needs.room))
    parts = [
        (p.number, names["parts"].get(p.cures, p.cures), p.model, p.first, p.last, p.price)
        for p in truth.parts
    ]
    tables: dict[str, Sequence[Sequence[str | int]]] = {
        "records/asset register.csv": register,
        "records/shop survey.csv": survey,
        "suppliers/Boreline spares.csv": parts,
    }
    return {path: office.csv([names["headers"][path], *rows]) for path, rows in tables.items()}


def _mail(truth: Truth, rng: random.Random) -> dict[str, bytes]:
    mail, files = TEXTS.table("mail"), {}
    pleas = rng.sample(mail["pleas"], len(truth.shops))
    for shop, plea in zip(truth.shops, pleas, strict=True):
        body = mail["shop"].format(
            plea=plea.format(model=rng.choice(truth.models).name),
            asset=shop.plate.asset,
            goods=shop.goods,
            manager=shop.manager,
        )
        sender = f"{shop.manager} <{shop.name.lower()}@tansyorrel.example>"
        subject = f"New cabinet for {shop.name}"
        sent = truth.at(-1, rng.randint(9, 18))
        files[f"mail/{subject}.eml"] = office.email(sender, _DESK, sent, subject, body)
    blanks = {"pence": truth.pence, "gas": BANNED_GAS, "years": EXTENDED_YEARS}
    for notice in mail["notices"]:
        body = notice["body"].format(**blanks, **truth.bulletin._asdict())
        sent, subject = truth.at(-rng.randint(20, 150), 10), notice["subject"]
        files[f"mail/older/{subject}.eml"] = office.email(
            notice["from"], _DESK, sent, subject, body
        )
    return files
