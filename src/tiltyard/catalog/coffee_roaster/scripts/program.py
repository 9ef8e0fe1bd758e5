"""Plans one week's roasting and buying from its export: python3 planner.py weeks/DATE"""

import csv
import json
import math
import os
import sys
from datetime import date
from typing import Any

from tiltyard.catalog.coffee_roaster.search import DAYS, Means, Need, best_plan

Tables = dict[str, list[dict[str, str]]]
Known = dict[str, Any]

EXPORT = ("orders", "green", "shelf", "on_order", "calendar", "forecast")
TENTHS = {"kg": 10, "case": 60, "250g": 2.5}


def plan(tables: Tables, known: Known, early: bool = False) -> dict[str, list[list[Any]]]:
    """The rows of the three files. `known` holds all that the export does not."""
    dates = [row["date"] for row in tables["calendar"]]
    needs, declined = read_orders(tables, known)
    means = read_means(tables, known)
    best = best_plan(needs, means, early)
    declined += [[need.order, "no room or no green"] for need in (best.declined if best else needs)]
    roasts: list[list[Any]] = [
        [dates[day], coffee, days[day]]
        for day in range(DAYS)
        for coffee, days in (best.batches if best else {}).items()
        if days[day]
    ]
    return {
        "roasts": [["date", "coffee", "batches"], *roasts],
        "purchases": [["green", "bags"], *purchases(tables, known, means, roasts)],
        "declined": [["order", "reason"], *declined],
    }


def day_of(text: str, tables: Tables) -> int:
    return (date.fromisoformat(text) - date.fromisoformat(tables["calendar"][0]["date"])).days


def read_orders(tables: Tables, known: Known) -> tuple[list[Need], list[list[str]]]:
    later = [row for row in tables["calendar"][DAYS:] if row["roaster"] == "open"]
    reopens = day_of(later[0]["date"], tables) if later else 14
    lines = {(row["customer"], row["customer_ref"], row["coffee"]): row for row in tables["orders"]}
    needs, unreadable = [], []
    for row in (row for row in lines.values() if row["status"] == "open"):
        if row["coffee"] not in known["coffees"] or not row["quantity"].isdigit():
            unreadable.append([row["order"], "the line cannot be read"])
            continue
        due, customer = day_of(row["dispatch"], tables), row["customer"]
        first = due - known["oldest"].get(customer, known["fresh"])
        last = due - known["coffees"][row["coffee"]]["rest"]
        tenths = round(int(row["quantity"]) * TENTHS[row["unit"]])
        contract = customer in known["contracts"]
        if 0 <= last < reopens:
            needs.append(Need(row["order"], row["coffee"], first, last, tenths, contract))
    return needs, unreadable


def read_means(tables: Tables, known: Known) -> Means:
    shelf: dict[str, list[tuple[int, int]]] = {}
    for row in tables["shelf"]:
        lot = day_of(row["roasted"], tables), round(float(row["kg"]) * 10)
        shelf.setdefault(row["coffee"], []).append(lot)
    green = dict.fromkeys(known["greens"], 0.0)
    for row in tables["green"]:
        green[row["green"]] += float(row["kg"]) if row["status"] == "ok" else 0
    short, slots = known["short"], []
    for day, row in enumerate(tables["calendar"][:DAYS]):
        is_short = day == short["day"] and row["date"] <= short["until"]
        slots.append((short if is_short else known)["slots"] if row["roaster"] == "open" else 0)
    out = {name: coffee["out"] for name, coffee in known["coffees"].items()}
    recipes = {name: coffee["recipe"] for name, coffee in known["coffees"].items()}
    return Means(shelf, out, recipes, green, tuple(slots), known["cleaned"])


def purchases(
    tables: Tables, known: Known, means: Means, roasts: list[list[Any]]
) -> list[list[Any]]:
    rows = []
    for name, green in known["greens"].items():
        shut_in = day_of(green["shut"], tables) if green["shut"] else None
        ahead = tables["forecast"][: green["lead"] + 1 + (shut_in == 7)]
        batches = [(coffee, count) for _, coffee, count in roasts]
        batches += [(c, int(week[c]) * 10 / out) for week in ahead for c, out in means.out.items()]
        coming = [row for row in tables["on_order"] if row["status"] == "open"]
        lack = sum(count * means.recipes[coffee].get(name, 0) for coffee, count in batches)
        lack -= means.green[name]
        lack -= sum(int(row["bags"]) * green["bag"] for row in coming if row["green"] == name)
        if lack > 0 and shut_in != 0:
            rows.append([name, max(math.ceil(lack / green["bag"]), green["minimum"])])
    return rows


def load_known() -> Known:
    with open(os.path.join(os.path.dirname(__file__), "known.json")) as file:
        return dict(json.load(file))


def main(folder: str) -> None:
    tables = {}
    for name in EXPORT:
        with open(os.path.join(folder, f"{name}.csv"), newline="") as file:
            tables[name] = list(csv.DictReader(file))
    for name, rows in plan(tables, load_known()).items():
        with open(os.path.join(folder, f"{name}.csv"), "w", newline="") as file:
            csv.writer(file).writerows(rows)


if __name__ == "__main__":
    main(sys.argv[1])
