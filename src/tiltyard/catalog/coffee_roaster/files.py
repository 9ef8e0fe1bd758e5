"""The office folder."""

import random

from tiltyard.catalog.coffee_roaster.people import blanks
from tiltyard.catalog.coffee_roaster.truth import CONTRACTS, LISTED_LEAD, STANDING, TEXTS, Truth
from tiltyard.jobs import WEEKDAYS, office


def office_folder(truth: Truth, rng: random.Random) -> dict[str, bytes]:
    filled = blanks(truth)
    return {
        **office.clutter(rng, 5, firm=truth.firm, before=truth.start, folders=("admin",)),
        "office/handbook.docx": office.docx(
            TEXTS.page("handbook", **filled), letterhead=truth.firm, style=rng.randrange(6)
        ),
        "office/planner brief.md": TEXTS.page("brief", **filled).encode(),
        **coffee_list(truth, 0),
        "office/price list.csv": _sheet(
            ("Green", "Supplier", "Contact", "Bag kg", "Price per kg", "Lead weeks"),
            [
                (g.name, firm.name, firm.contact, g.bag, f"{g.price:.2f}", LISTED_LEAD[g.supplier])
                for g in truth.greens.values()
                for firm in [truth.suppliers[g.supplier]]
            ],
        ),
        "office/customers.csv": _sheet(
            ("Customer", "Contact", "Terms", "Coffee", "Dispatch day", "Usual kg a week"),
            [
                (firm.name, firm.contact, terms, truth.coffees[coffee].name, WEEKDAYS[day % 7], kg)
                for role, coffee, day, kg in STANDING
                for firm in [truth.customers[role]]
                for terms in ["contract" if role in CONTRACTS else "casual"]
            ],
        ),
        **whiteboard(truth, 0),
    }


def coffee_list(truth: Truth, week: int) -> dict[str, bytes]:
    rows: list[tuple[object, ...]] = [
        (coffee.name, truth.rest(coffee.name, week), green, kg)
        for coffee in truth.coffees.values()
        for green, kg in coffee.recipe.items()
    ]
    header = ("Coffee", "Days of rest", "Green", "Kg in a batch")
    return {"office/coffees.csv": _sheet(header, rows)}


def whiteboard(truth: Truth, version: int) -> dict[str, bytes]:
    filled, rng = blanks(truth), random.Random(truth.unseen_seed + version)
    until = filled[("first_until", "last_until")[version]]
    lines = TEXTS.line("whiteboard", until=until, **filled).upper().splitlines()
    taken = truth.day(2 * version, -3)
    return {f"roastery/IMG_{taken:%Y%m%d}.jpg": office.photo(lines, rng, "whiteboard")}


def _sheet(header: tuple[str, ...], rows: list[tuple[object, ...]]) -> bytes:
    """Sorted, so that a row's place says nothing of its part in the job."""
    return office.csv([header, *sorted(tuple(map(str, row)) for row in rows)])
