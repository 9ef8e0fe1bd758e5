"""One week as it stands on its Monday: its export, what it owes, and what it should buy."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import astuple, dataclass, field, fields
from datetime import date

from tiltyard.catalog.coffee_roaster.search import DAYS, Means, Need
from tiltyard.catalog.coffee_roaster.truth import UNITS, Green, Order, Truth
from tiltyard.jobs import office

FORECAST_WEEKS = 6


@dataclass(frozen=True)
class Lot:
    green: str
    kg: float
    status: str = "ok"


@dataclass(frozen=True)
class Purchase:
    purchase: str
    green: str
    bags: int
    ordered: date
    due: date
    status: str = "open"
    kg_received: int | str = ""


@dataclass
class Week:
    """Days count from its Monday. `shelf` has each coffee's roast days and tenths of a kilo."""

    truth: Truth
    number: int
    orders: list[Order]
    forecast: list[dict[str, int]]
    lots: list[Lot] = field(default_factory=list)
    shelf: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    purchases: list[Purchase] = field(default_factory=list)
    closed: tuple[int, ...] = ()

    @property
    def monday(self) -> date:
        return self.truth.day(self.number)

    @property
    def folder(self) -> str:
        return f"weeks/{self.monday}"

    @property
    def live(self) -> list[Order]:
        """The open orders. A later line with the same reference and coffee replaces an earlier."""
        last = {(o.customer, o.customer_ref, o.coffee): o for o in self.orders}
        return [order for order in last.values() if order.status == "open"]

    @property
    def unreadable(self) -> list[Order]:
        coffees = self.truth.by_name
        return [o for o in self.live if o.coffee not in coffees or not o.quantity.isdigit()]

    @property
    def needs(self) -> list[Need]:
        """The orders that no later roasting could fill."""
        truth, unreadable, found = self.truth, self.unreadable, []
        reopens = next(day for day in range(7, 15) if day % 7 < DAYS and day not in self.closed)
        for order in (order for order in self.live if order not in unreadable):
            due = (order.dispatch - self.monday).days
            first = due - truth.oldest(order.customer, self.number)
            last = due - truth.rest(order.coffee, self.number)
            tenths = round(int(order.quantity) * UNITS[order.unit] * 10)
            contract = order.customer in truth.contracts(self.number)
            if 0 <= last < reopens:
                found.append(Need(order.order, order.coffee, first, last, tenths, contract))
        return found

    @property
    def means(self) -> Means:
        truth, number = self.truth, self.number
        return Means(
            self.shelf,
            {name: truth.out(name, number) for name in truth.by_name},
            {name: coffee.recipe for name, coffee in truth.by_name.items()},
            {green.name: self.usable(green.name) for green in truth.greens.values()},
            tuple(0 if day in self.closed else truth.slots(number, day) for day in range(DAYS)),
            truth.cleaned(number),
        )

    def usable(self, green: str) -> float:
        return sum(lot.kg for lot in self.lots if lot.green == green and lot.status == "ok")

    def cover(self, green: Green) -> float:
        """The kilos that the forecast takes, until a week after the next order could be used."""
        truth = self.truth
        lead = truth.lead(green, self.number)
        weeks = self.forecast[: lead + 1 + truth.is_shut(green, self.number + 1)]
        return sum(
            kg * 10 / truth.out(name, self.number) * truth.by_name[name].recipe.get(green.name, 0)
            for week in weeks
            for name, kg in week.items()
        )

    def bags(self, green: Green, used: float, slack: float = 0) -> int:
        """What to order, if this week takes `used` kilos and the cover is out by `slack`."""
        coming = sum(p.bags for p in self.purchases if (p.green, p.status) == (green.name, "open"))
        bag = self.truth.bag(green, self.number)
        lack = used + self.cover(green) * (1 + slack) - self.usable(green.name) - coming * bag
        if lack <= 0 or self.truth.is_shut(green, self.number):
            return 0
        return max(math.ceil(lack / bag), self.truth.fewest_bags(green, self.number))

    def export(self) -> dict[str, bytes]:
        truth, number, coffees = self.truth, self.number, list(self.truth.by_name)
        days = [day for day in range(12) if day % 7 < DAYS]
        tables: Mapping[str, Iterable[Iterable[object]]] = {
            "orders": [[f.name for f in fields(Order)], *map(astuple, self.orders)],
            "green": [
                ("green", "kg", "status"),
                *((x.green, f"{x.kg:g}", x.status) for x in self.lots),
            ],
            "shelf": [
                ("coffee", "roasted", "kg"),
                *(
                    (coffee, truth.day(number, day), tenths / 10)
                    for coffee, lots in self.shelf.items()
                    for day, tenths in lots
                ),
            ],
            "on_order": [[f.name for f in fields(Purchase)], *map(astuple, self.purchases)],
            "calendar": [
                ("date", "roaster"),
                *((truth.day(number, d), "closed" if d in self.closed else "open") for d in days),
            ],
            "forecast": [
                ("week", *coffees),
                *(
                    (truth.day(number + ahead), *(week[coffee] for coffee in coffees))
                    for ahead, week in enumerate(self.forecast, 1)
                ),
            ],
        }
        return {
            f"{self.folder}/{name}.csv": office.csv([[str(cell) for cell in row] for row in rows])
            for name, rows in tables.items()
        }
