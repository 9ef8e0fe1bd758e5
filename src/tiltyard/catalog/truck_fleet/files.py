"""The transport office's folder."""

import random
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tiltyard.catalog.truck_fleet.truth import (
    NEW_LIMIT_T,
    REVISION_WEEK,
    TEXTS,
    Condition,
    Truth,
    millimetres,
)
from tiltyard.jobs import office, spell_day

REPORT = "fleet-return.csv"
REPORT_COLUMNS = ("truck", "km_run", "loads", "next_service_km", "pads_mm", "certificate_until")
_ROUTES = "transport/routes.xlsx"
_MISLOGGED_KM = 4_000


def office_folder(truth: Truth, rng: random.Random) -> dict[str, bytes]:
    roads, style = truth.roads, rng.randrange(6)
    handbook = TEXTS.page("handbook", **truth.staff)
    return {
        "transport/handbook.docx": office.docx(handbook, letterhead=truth.firm, style=style),
        "transport/fleet register.xlsx": office.xlsx({"Trucks": _register(truth)}),
        _ROUTES: office.xlsx(_route_book(truth, 0)),
        "transport/fleet-return template.csv": office.csv([list(REPORT_COLUMNS)]),
        "post/county notice.pdf": _notice(truth, "roadworks", roads.works_announced),
        board_path(truth, 0): pad_board(truth, 0, truth.conditions, rng),
        **{
            f"workshop/invoices/{name}.pdf": office.pdf(_invoice(truth, name))
            for name in truth.trucks
        },
        **office.clutter(rng, 6, firm=truth.firm, before=truth.start, folders=("post", "admin")),
    }


def revisions(truth: Truth) -> dict[str, bytes]:
    """What turns up in the folder before week 3, with no word to anybody."""
    roads, files = truth.roads, {}
    if roads.limited:
        files[_ROUTES] = office.xlsx(_route_book(truth, REVISION_WEEK))
    if roads.works_week != roads.works_announced:
        files["post/county notice 2.pdf"] = _notice(truth, "roadworks-moved", roads.works_week)
    return files


def _notice(truth: Truth, page: str, week: int) -> bytes:
    first, last = (truth.spell(7 * week + n) for n in (0, 4))
    text = TEXTS.page(page, road=truth.roads.works.name, first=first, last=last)
    return office.pdf(text, letterhead=TEXTS.line("county"))


def board_path(truth: Truth, week: int) -> str:
    return f"workshop/board {truth.date(7 * week - 2)}.jpg"


def reading(name: str, condition: Condition) -> str:
    return f"{name.upper()}  {millimetres(condition.pads_km):.1f} mm"


def pad_board(
    truth: Truth, week: int, conditions: Mapping[str, Condition], rng: random.Random
) -> bytes:
    day = spell_day(truth.date(7 * week - 2))
    head = TEXTS.line("board", day=day, sheet=truth.sheets[week]).splitlines()
    lines = [reading(name, conditions[name]) for name in truth.trucks]
    return office.photo([*head, *lines], rng, "whiteboard")


def _register(truth: Truth) -> list[list[Any]]:
    rows: list[list[Any]] = [TEXTS.table("lines")["register"]]
    for name, truck in truth.trucks.items():
        state = truth.conditions[name]
        slip = _MISLOGGED_KM * (truth.wear.mislogged and name == truth.wear.soon)
        build = [truck.payload_kg, truck.gross_t, truck.height_m, "yes" if truck.crane else "no"]
        upkeep = [truck.kit, state.serviced_at + slip, truth.date(state.certified_to)]
        rows.append(
            [name, truck.model, truck.chassis, truck.driver, *build, truck.pence_a_km, *upkeep]
        )
    return rows


def _route_book(truth: Truth, week: int) -> dict[str, list[list[Any]]]:
    heads = TEXTS.table("lines")
    roads = {road.name: road for route in truth.routes for road in route.roads}
    roads |= {
        name: replace(roads[name], gross_t=NEW_LIMIT_T) for name in truth.roads.too_weak(week)
    }
    return {
        "Routes": [
            heads["routes"],
            *([r.code, r.customer, r.km, ", ".join(x.name for x in r.roads)] for r in truth.routes),
        ],
        "Roads": [
            heads["roads"],
            *([name, r.landmark, r.height_m, r.gross_t] for name, r in sorted(roads.items())),
        ],
    }


def _invoice(truth: Truth, name: str) -> str:
    state, truck = truth.conditions[name], truth.trucks[name]
    days_ago = (state.odometer - state.serviced_at) // 700 * 7 + 4
    return TEXTS.page(
        "invoice",
        number=truth.invoices[name],
        day=spell_day(truth.date(-days_ago), year=True),
        firm=truth.firm,
        truck=name,
        model=truck.model,
        odometer=f"{state.serviced_at:,}",
    )
