"""From a seed to the truth."""

import random
from collections.abc import Sequence
from datetime import date, timedelta

from tiltyard.catalog.records_migration.truth import (
    FRIDAY,
    KINDS,
    TEXTS,
    Guide,
    Retention,
    Shop,
    Truth,
)
from tiltyard.jobs import made_up_names

_ROLES = ("owner", "clerk", "manager", "accountant", "vendor")
_LINES = ("cash", "card", "bank", "cheque", "refund", "void", "write_off", "new")


def draw_truth(rng: random.Random) -> Truth:
    names = TEXTS.table("names")
    codes = rng.sample(sorted(names["instruments"]), len(names["instruments"]))
    instruments = {code: rng.choice(names["instruments"][code]) for code in sorted(codes)}

    def other_sense(code: str) -> tuple[str, str]:
        return code, next(each for each in names["instruments"][code] if each != instruments[code])

    years = rng.sample(range(3, 8), 2)
    return Truth(
        firm=rng.choice(names["firms"]),
        staff=dict(zip(_ROLES, made_up_names(rng, len(_ROLES)), strict=True)),
        shops=_shops(rng),
        files={kind: rng.choice(names["files"][kind]) for kind in KINDS},
        columns={field: rng.choice(words) for field, words in names["headings"].items()},
        separator=rng.choice(",;|"),
        no_date=rng.choice(("00/00/00", "99/99/99", "01/01/01")),
        letters=dict(zip(_LINES, rng.sample("ABCDEFGHJKLMNPQRSTVW", len(_LINES)), strict=True)),
        instruments=instruments,
        borrowed=other_sense(codes[0]),
        switched=other_sense(codes[1]),
        switch_day=date(rng.randint(2022, 2025), rng.randint(1, 12), rng.randint(2, 28)),
        marks=dict(zip(("stopped", "deceased", "active"), rng.sample("*#!+", 3), strict=True)),
        no_mail=rng.choice(("NOM", "XML", "DNW", "QT")),
        guides=_guides(rng),
        retention=(
            Retention(years=years[0], spares_deposits=False),
            Retention(years=years[rng.random() < 0.7], spares_deposits=rng.random() < 0.7),
        ),
        survivor=(rng.choice(("lower", "higher")), rng.choice(("lower", "higher"))),
        numbers=rng.choice(("reissued", "retyped", "both")),
        flood_day=date(2027, 2, rng.randint(13, 26)),
        blank_consent=rng.choice(("no", "yes", "early")),
        consent_year=rng.randint(2013, 2017),
        zero_rate=rng.choice(("loan", "missing")),
        term_months=rng.choice((3, 4, 5)),
        write_offs=rng.choice(("leave", "move", "recent")),
        write_off_year=rng.randint(2024, 2026),
        accountant_forgets=rng.random() < 0.7,
        new_letter_means=rng.choice(("card", "bank")),
        pointers="renamed" if rng.random() < 0.7 else "family",
        huge_rates=rng.choice(("divide", "hold")),
        twins="glitch" if rng.random() < 0.7 else "genuine",
        extra_period=rng.choice("BHS"),
        extra_months=rng.choice((2, 3, 6)),
        new_stock=rng.choice(sorted(names["new_stock"].items())),
        dead_hirers=rng.choice(("hold", "free")) if rng.random() < 0.8 else "billed",
        refunded_deposits="returned" if rng.random() < 0.7 else "rent",
        two_out="swapped" if rng.random() < 0.7 else "spare",
    )


def _shops(rng: random.Random) -> tuple[Shop, ...]:
    """Each setting of the agent's own shop is otherwise in at least one of the others."""
    towns, areas = rng.sample(TEXTS.table("names")["towns"], 3), rng.sample(range(1200, 1999), 3)
    own, other = rng.sample(("DMY", "MDY"), 2)
    orders = [own, *rng.sample((own, other), 2)]
    in_pence, in_dos = rng.randint(1, 2), rng.randint(1, 2)
    return tuple(
        Shop(
            town=towns[n],
            area=f"0{areas[n]}",
            phone=str(rng.randint(200_000, 899_999)),
            order=orders[n],
            money="PENCE" if n == in_pence else "POUNDS",
            code_page=850 if n == in_dos else 1252,
            exported=FRIDAY.date() + timedelta(days=7 * n),
            seed=rng.getrandbits(64),
        )
        for n in range(3)
    )


def _guides(rng: random.Random) -> tuple[Guide, Guide]:
    drawn: dict[str, Sequence[object]] = {
        "rounding": rng.sample(("up", "down", "nearest"), 2),
        "notes_limit": rng.sample((80, 100, 120, 140), 2),
        "cheque_word": rng.sample(("cheque", "check", "paper", "chq"), 2),
    }
    before = {name: both[0] for name, both in drawn.items()}
    after = {name: both[rng.random() < 0.65] for name, both in drawn.items()}
    return Guide.model_validate(before), Guide.model_validate(after)
