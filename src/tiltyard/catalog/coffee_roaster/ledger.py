"""The roastery's stock and books from Monday to Monday."""

from collections import Counter
from dataclasses import replace
from datetime import date

from tiltyard.catalog.coffee_roaster.roasting import Plan, Run
from tiltyard.catalog.coffee_roaster.truth import (
    LIGHTER_KG,
    LISTED_LEAD,
    WEEKS,
    Green,
    Order,
    Truth,
)
from tiltyard.catalog.coffee_roaster.week import FORECAST_WEEKS, Lot, Purchase, Week

_SERVICE_WEEK = 2
_HELD_KG = 40


class Ledger:
    """
    Attributes:
        book: The orders as the system has them, by number.
        miscount: How far the system's figure for a green is above what is really there.
        left_wrong: The filter green's miscount when the Monday of the count ended.
        runs: Each finished week as it went, by the book.
        graded: The same plans, against what customers really wanted.
        log: The roaster's log: date, coffee, profile, kilos in and out, and a remark.
    """

    def __init__(self, truth: Truth, first_purchase: str) -> None:
        self.truth, self.number, self.plan = truth, 0, Plan()
        unbooked = [truth.missing, *truth.late.values()]
        self.book = {order.order: order for order in truth.orders if order not in unbooked}
        self.book[truth.big.order] = truth.big
        self.stock: dict[str, float] = dict(truth.stock)
        self.miscount: dict[str, float] = dict.fromkeys(truth.stock, 0)
        self.left_wrong = 0.0
        self.shelf = {
            truth.coffees["house"].name: [(-4, 95)],
            truth.coffees["blend"].name: [(-7, 62)],
        }
        self.purchases: dict[str, Purchase] = {}
        self.arrives: dict[str, int] = {}
        self.runs: list[Run] = []
        self.graded: list[Run] = []
        self.log: list[tuple[date, str, str, int, float, str]] = []
        for number, coffee in enumerate(list(truth.by_name) * 3):
            self._record(truth.day(-2 + number // 8, number % 8 // 2), coffee)
        self._test(-1)
        slow = truth.greens["espresso"].name
        self.purchases[first_purchase] = Purchase(
            first_purchase, slow, 2, truth.day(-1, 4), truth.day(0, 4)
        )
        self.arrives[first_purchase] = 2

    def week(self, orders: list[Order], counted: bool) -> Week:
        """This week, with the green that is really there if `counted`."""
        truth, number = self.truth, self.number
        lots = [Lot(g, kg + (0 if counted else self.miscount[g])) for g, kg in self.stock.items()]
        service = [7 * (_SERVICE_WEEK - number) + d for d in (1, 2, 3) if d != truth.short_day]
        return Week(
            truth,
            number,
            sorted(
                (o for o in orders if truth.day(number) <= o.dispatch < truth.day(number + 2)),
                key=lambda order: order.dispatch,
            ),
            list(truth.forecast[number + 1 : number + 1 + FORECAST_WEEKS]),
            [*lots, Lot(truth.greens["decaf"].name, _HELD_KG, "hold")],
            self.shelf,
            [p for p in self.purchases.values() if p.ordered < truth.day(number)],
            tuple(service),
        )

    def buy(self, code: str, green: Green, bags: int) -> Purchase:
        truth, number = self.truth, self.number
        due = truth.day(number + LISTED_LEAD[green.supplier] - 1, 4)
        self.purchases[code] = Purchase(code, green.name, bags, truth.day(number), due)
        self.arrives[code] = number + truth.takes(green, number)
        return self.purchases[code]

    def mark(self, purchase: Purchase, status: str) -> None:
        self.purchases[purchase.purchase] = replace(purchase, status=status)

    @property
    def bought_today(self) -> list[Purchase]:
        today = self.truth.day(self.number)
        return [p for p in self.purchases.values() if (p.ordered, p.status) == (today, "open")]

    def run_week(self) -> None:
        truth, plan = self.truth, self.plan
        for purchase in self.bought_today:
            plan.bags[purchase.green] += purchase.bags
        run = Run(self.week(list(self.book.values()), counted=True), plan)
        self.runs.append(run)
        self.graded.append(Run(self.week(list(truth.orders), counted=True), plan))
        for day, coffee in run.roasted:
            self._record(truth.day(self.number, day), coffee)
        for need in run.needs:
            status = (
                "packed" if need in run.filled else "short" if need in run.short else "declined"
            )
            self.book[need.order] = replace(self.book[need.order], status=status)
        self.shelf = {
            coffee: [(day - 7, tenths) for day, tenths in lots if day >= 0]
            for coffee, lots in run.shelf.items()
        }
        self._restock(run.used)
        self._test(self.number)
        self._spoil(truth.greens["filter"])
        if self.number < WEEKS[-1]:
            self.number, self.plan = self.number + 1, Plan(declined=list(plan.declined))

    def _restock(self, used: Counter[str]) -> None:
        for green in self.truth.greens.values():
            self.stock[green.name] -= used[green.name]
            too_few = self.plan.bags[green.name] < self.truth.fewest_bags(green, self.number)
            for purchase in list(self.purchases.values()):
                if (purchase.green, purchase.status) != (green.name, "open"):
                    continue
                if too_few and purchase in self.bought_today:
                    self.mark(purchase, "cancelled")
                elif self.arrives[purchase.purchase] == self.number + 1:
                    light = self.number >= 2 and green == self.truth.greens["espresso"]
                    kg = purchase.bags * (green.bag - LIGHTER_KG * light)
                    self.stock[green.name] += kg
                    self.mark(replace(purchase, kg_received=kg), "delivered")

    def _spoil(self, green: Green) -> None:
        """Bags are lost before the count and written off after it, or one is lost after it."""
        name, spoiled = green.name, self.truth.spoiled
        if self.number == 1:
            gone = min(spoiled, self.stock[name])
            self.stock[name] -= gone
            self.miscount[name] += gone
        elif self.number == 2:
            self.left_wrong = self.miscount[name]
            self.miscount[name] = max(self.left_wrong - spoiled, -self.stock[name])
            self.stock[name] -= 0 if spoiled else min(green.bag, self.stock[name])

    def _test(self, week: int) -> None:
        """Saturday's test roasts, where a change shows before any order depends on it."""
        truth = self.truth
        odd = {(1, "house"): ("B", truth.trial_out), (2, "espresso"): ("A", truth.crop_out)}
        for role, coffee in truth.coffees.items():
            usual = self._profile(coffee.name), truth.out(coffee.name, week)
            profile, out = odd.get((week, role), usual)
            self.log.append(
                (truth.day(week, 5), coffee.name, profile, coffee.charge, out / 10, "test")
            )

    def _profile(self, coffee: str) -> str:
        darker = self.truth.adopted and self.number >= 2
        return "B" if darker and coffee == self.truth.coffees["house"].name else "A"

    def _record(self, day: date, name: str) -> None:
        coffee, out = self.truth.by_name[name], self.truth.out(name, self.number)
        self.log.append((day, name, self._profile(name), coffee.charge, out / 10, ""))
