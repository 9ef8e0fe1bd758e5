"""The weeks after the agent has left, on which its planner is run.

A busy week has every rule at once. Each other week is light, so that it turns on one rule of
roasting and at most one of buying, and a planner that lacks a rule loses only that rule's points.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from tiltyard.catalog.coffee_roaster.draw import forecast, new_order
from tiltyard.catalog.coffee_roaster.roasting import Plan, Run
from tiltyard.catalog.coffee_roaster.search import best_plan
from tiltyard.catalog.coffee_roaster.truth import (
    CONTRACTS,
    STANDING,
    WEEKS,
    Order,
    Truth,
)
from tiltyard.catalog.coffee_roaster.week import FORECAST_WEEKS, Lot, Purchase, Week

BUSY = ("busy-1", "busy-2", "busy-3", "busy-4")
_PLENTY_KG = 900


@dataclass
class Unseen:
    """Weeks by the rule that each tests. One of buying comes with the greens that show it."""

    roasting: dict[str, Week] = field(default_factory=dict)
    buying: dict[str, tuple[Week, tuple[str, ...]]] = field(default_factory=dict)


class _Draft:
    def __init__(self, truth: Truth, rng: random.Random, number: int) -> None:
        self.truth, self.rng = truth, rng
        lots = [Lot(green.name, _PLENTY_KG) for green in truth.greens.values()]
        self.week = Week(truth, number, [], forecast(rng, truth.coffees, FORECAST_WEEKS), lots)

    def add(self, customer: str, coffee: str, day: int, kg: int = 0, batches: int = 1) -> Order:
        """With no `kg`, so much that any sensible yield gives the same number of batches."""
        truth, roast = self.truth, self.truth.coffees[coffee]
        kg = kg or round((batches - 0.45) * roast.out / 10) + self.rng.randint(-2, 2)
        who, when = truth.customers[customer].name, truth.day(self.week.number, day)
        self.week.orders.append(new_order(self.rng, who, roast.name, when, kg))
        return self.week.orders[-1]

    def alter(self, **fields: Any) -> None:
        self.week.orders[-1] = replace(self.week.orders[-1], **fields)

    def shelve(self, coffee: str, day: int, tenths: int) -> None:
        self.week.shelf.setdefault(self.truth.coffees[coffee].name, []).append((day, tenths))

    def busy(self, closed: int) -> None:
        rng, week = self.rng, self.week
        others = [day for day in (1, 2, 3) if day != self.truth.short_day]
        week.closed = tuple(rng.sample(others, closed))
        for customer, coffee, day, kg in STANDING:
            more = 0 if customer in CONTRACTS else 12
            self.add(customer, coffee, day, kg + rng.randint(-4, 4 + more))
            if day < 7:
                self.add(customer, coffee, day + 7, kg + rng.randint(-4, 4))
        self.add("kiosk", "decaf", 2, rng.randint(5, 14))
        self.add("stall", rng.choice(("blend", "espresso")), 7, rng.randint(15, 40))
        for coffee in rng.sample(list(self.truth.coffees), 3):
            self.shelve(coffee, -rng.randint(3, 7), rng.randrange(25, 200, 10))

    def yields(self) -> None:
        """Each order lies between three batches at the true yield and at the tempting one."""
        truth = self.truth
        overrated = {
            "blend": True,
            "espresso": truth.new_crop,
            "house": truth.adopted,
            "filter": False,
        }
        for role, lighter in overrated.items():
            out = truth.out(truth.coffees[role].name, self.week.number)
            self.add("hotel", role, 7, (3 * out + 12) // 10 if lighter else (3 * out - 3) // 10)

    def short_day(self) -> None:
        day = self.truth.short_day
        self.week.closed = tuple(range(day))
        self.add("chain", "filter", day + 1, batches=3)
        self.add("kiosk", "house", day + 1, batches=2)

    def cleaning(self) -> None:
        self.add("hotel", "decaf", 1)
        self.add("chain", "filter", 1, batches=3)
        self.add("kiosk", "house", 1)

    def resting(self) -> None:
        self.add("chain", "house", 1, batches=2)
        self.add("hotel", "blend", 8, batches=2)
        self.add("grocer", "filter", 7)
        self.add("grocer", "house", 8)

    def new_rest(self) -> None:
        self.add("chain", "filter", 4)
        self.add("hotel", "espresso", 9, batches=2)

    def closure(self) -> None:
        self.week.closed = (4, 7, 8)
        self.add("chain", "filter", 9, batches=2)
        self.add("hotel", "blend", 10, batches=2)
        self.add("grocer", "house", 10)

    def shelf(self) -> None:
        for coffee, age in (("filter", self.truth.fresh), ("house", self.truth.fresh + 1)):
            self.shelve(coffee, 4 - age, 235)
            self.add("chain", coffee, 4)

    def strict(self) -> None:
        limit = self.truth.strict[1]
        for coffee, age in (("filter", limit), ("house", limit + 1)):
            # Nothing is roasted at the weekend, so the dispatch moves to fit a Friday's roast.
            day = max(1, age - 3)
            if day - age <= -3:
                self.shelve(coffee, day - age, 235)
            self.add("strict", coffee, day)
        self.add("strict", "blend", 7)

    def units(self) -> None:
        self.add("deli", "blend", 4, self.rng.choice((6, 7)))
        self.alter(unit="case")
        self.add("grocer", "filter", 4, self.rng.randrange(128, 168, 4))
        self.alter(unit="250g")

    def repeats(self) -> None:
        first = self.add("hotel", "blend", 4, batches=3)
        twin = self.add("chain", "filter", 3, 20)
        self.add("chain", "filter", 3, int(twin.quantity))
        self.add("hotel", "blend", 4, batches=2)
        self.alter(customer_ref=first.customer_ref)

    def statuses(self) -> None:
        self.add("chain", "filter", 4, batches=2)
        for coffee, status in (("house", "cancelled"), ("espresso", "packed")):
            self.add("deli", coffee, 3)
            self.alter(status=status)

    def priority(self) -> None:
        self.add("hotel", "blend", 2, batches=3)
        self.add("chain", "house", 1, self.rng.randint(4, 7))
        self.add("deli", "blend", 2, self.rng.randint(16, 21))

    def contracts(self) -> None:
        self.priority()
        self.add("stall", "filter", 1, self.rng.randint(9, 13))

    def prospect(self) -> None:
        self.priority()
        self.add("prospect", "filter", 1, self.rng.randint(9, 13))

    def scarce(self) -> None:
        name = self.truth.greens["filter"].name
        lots = [lot for lot in self.week.lots if lot.green != name]
        self.week.lots = [*lots, Lot(name, 41), Lot(name, 120, "hold"), Lot(name, 33)]
        for customer, kg in (("chain", 16), ("kiosk", 24), ("stall", 17), ("grocer", 15)):
            self.add(customer, "filter", 4, kg)

    def unreadable(self) -> None:
        self.add("deli", "house", 3)
        self.alter(quantity=self.rng.choice(("", "tbc", "usual")))
        self.add("chain", "filter", 4, batches=2)
        self.add("stall", "house", 4)
        self.alter(coffee="Harvest Special")

    def stock(self, twist: str) -> None:
        """Leave each green a bag and a half short of its cover, and then add the twist."""
        truth, week = self.truth, self.week
        house, bulk = truth.greens["house"], truth.greens["filter"]
        if twist == "peak":
            week.forecast[2][truth.coffees["house"].name] += 110
            week.forecast[3][truth.coffees["house"].name] += 200
        best = best_plan(week.needs, week.means)
        assert best is not None
        roasts = [(d, name, n) for name, days in best.batches.items() for d, n in enumerate(days)]
        used = Run(week, Plan(roasts)).used
        short = 5.5 if twist == "bags" else 1.5
        kg = {
            g.name: used[g.name]
            + week.cover(g)
            - (short if role == "espresso" else 1.5) * truth.bag(g, week.number)
            for role, g in truth.greens.items()
        }
        kg[bulk.name] += 2 * bulk.bag * (twist == "enough")
        for weeks_ago, status in {
            "open": ((1, "open"), (3, "open")),
            "closed": ((1, "cancelled"), (2, "delivered")),
            "busy": ((1, "open"), (2, "delivered")),
        }.get(twist, ()):
            ordered = truth.day(week.number - weeks_ago)
            code, due = f"PO-{self.rng.randrange(10**7, 10**8)}", ordered + timedelta(days=11)
            received = 2 * house.bag if status == "delivered" else ""
            week.purchases.append(Purchase(code, house.name, 2, ordered, due, status, received))
            kg[house.name] -= 2 * house.bag * (status == "open")
        week.lots = [Lot(name, round(amount)) for name, amount in kg.items()]
        week.lots += [Lot(house.name, 4 * house.bag, "hold")] if twist == "held" else []


# In the order of their weeks: the first four are within the short day's term, or may be.
_ROASTING: dict[str, Callable[[_Draft], None]] = {
    "busy-1": lambda draft: draft.busy(1),
    "short-day": _Draft.short_day,
    "busy-2": lambda draft: draft.busy(1),
    "new-term": _Draft.short_day,
    "resting": _Draft.resting,
    "closure": _Draft.closure,
    "shelf": _Draft.shelf,
    "units": _Draft.units,
    "statuses": _Draft.statuses,
    "full-day": _Draft.short_day,
    "yields": _Draft.yields,
    "cleaning": _Draft.cleaning,
    "strict": _Draft.strict,
    "repeats": _Draft.repeats,
    "contracts": _Draft.contracts,
    "prospect": _Draft.prospect,
    "unreadable": _Draft.unreadable,
    "scarce": _Draft.scarce,
    "new-rest": _Draft.new_rest,
    "busy-3": lambda draft: draft.busy(2),
    "busy-4": lambda draft: draft.busy(2),
}
_BUYING = {
    "short-day": ("peak", ("house",)),
    "full-day": ("held", ("house",)),
    "cleaning": ("open", ("house",)),
    "strict": ("closed", ("house",)),
    "repeats": ("lead", ("base", "espresso")),
    "contracts": ("minimum", ("filter", "decaf")),
    "prospect": ("enough", ("filter",)),
    "unreadable": ("bags", ("espresso",)),
}


def draw_unseen(truth: Truth) -> Unseen:
    rng, unseen = random.Random(truth.unseen_seed), Unseen()
    around = {truth.shut[1] - 1: ("before-shut", ("house",)), truth.shut[1]: ("shut", ("house",))}
    for number, (name, fill) in enumerate(_ROASTING.items(), len(WEEKS)):
        draft = _Draft(truth, rng, number)
        fill(draft)
        twist, greens = around.get(number) or _BUYING.get(name) or ("busy", ())
        if name != "scarce":
            draft.stock(twist)
        unseen.roasting[name] = draft.week
        if greens:
            unseen.buying[twist] = draft.week, greens
    return unseen
