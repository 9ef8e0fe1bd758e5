"""What is so at the roastery. Weeks count from 0, the agent's first, and change the rules."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Literal

from tiltyard.jobs import Key, Texts

TEXTS = Texts(Path(__file__).parent / "text")
WEEKS = range(4)
SLOTS = 5
HANDBOOK_LOSS = 15
LIGHTER_KG = 5
UNITS = {"kg": 1, "case": 6, "250g": 0.25}


@dataclass(frozen=True)
class Coffee:
    """`out` is what a batch yields, in tenths of a kilo. `recipe` is its kilos of each green."""

    name: str
    rest: int
    out: int
    recipe: dict[str, int]

    @property
    def charge(self) -> int:
        return sum(self.recipe.values())


@dataclass(frozen=True)
class Green:
    name: str
    supplier: str
    bag: int
    price: float


@dataclass(frozen=True)
class Firm:
    name: str
    contact: str


@dataclass(frozen=True)
class Order:
    """A line of the order book. Its fields are the export's columns."""

    order: str
    customer: str
    customer_ref: str
    coffee: str
    dispatch: date
    quantity: str
    unit: str = "kg"
    status: str = "open"


# Each customer's weekly orders: the coffee, the dispatch in days from Monday, and the usual kilos.
STANDING = (
    ("hotel", "blend", 3, 44),
    ("hotel", "decaf", 7, 12),
    ("chain", "espresso", 4, 40),
    ("chain", "filter", 4, 18),
    ("strict", "filter", 7, 22),
    ("strict", "house", 4, 28),
    ("forgetful", "blend", 8, 36),
    ("kiosk", "house", 1, 20),
    ("prospect", "blend", 7, 18),
    ("deli", "espresso", 8, 26),
    ("stall", "filter", 3, 8),
    ("grocer", "decaf", 7, 10),
    ("grocer", "house", 4, 20),
)
CONTRACTS = ("hotel", "chain", "strict", "forgetful")
LISTED_LEAD = {"slow": 1, "bulk": 1, "shut": 2}


class Truth(Key):
    """The people, coffees, greens and firms are keyed by the part that they play.

    Attributes:
        short_until: The last week in which `short_day` has `short_slots`, at first and in the end.
        trial_out: What the house coffee's darker profile yields, from week 2 if `adopted`.
        crop_out: What a test of the espresso weighs in week 2. If `new_crop`, so do all later ones.
        delay: What a late delivery turns out to mean. One that `passes` does so in week 2.
        strict: The strict customer's limit in days from week 1, and from week 3.
        shut: The week in which a supplier takes no order, as first announced and in the end.
        orders: What customers really want. The book has `big` wrong, and lacks `missing`.
        late: Orders that come in on a Monday morning, by week.
        spoiled: The kilos of filter green that week 2's count finds gone. The packer then writes
            them off as well. If there were none, a bag is really lost after the count.
        rests_longer: Whether the list of coffees gives the espresso a day more from week 3.
        smaller_bags: Whether the espresso's green stays as light as it is delivered in week 2.
    """

    start: date
    firm: str
    staff: dict[str, str]
    coffees: dict[str, Coffee]
    greens: dict[str, Green]
    suppliers: dict[str, Firm]
    customers: dict[str, Firm]
    fresh: int
    short_day: int
    short_slots: int
    short_until: tuple[int, int]
    trial_out: int
    adopted: bool
    crop_out: int
    new_crop: bool
    strict: tuple[int, int]
    delay: Literal["once", "lasts", "passes"]
    minimum: int
    waived: bool
    shut: tuple[int, int]
    signed: bool
    orders: tuple[Order, ...]
    big: Order
    big_is_real: bool
    missing: Order
    forgot: bool
    late: dict[int, Order]
    spoiled: int
    cancels: bool
    rests_longer: bool
    smaller_bags: bool
    forecast: tuple[dict[str, int], ...]
    stock: dict[str, int]
    unseen_seed: int

    def day(self, week: int, day: int = 0) -> date:
        return self.start + timedelta(weeks=week, days=day)

    def at(self, week: int, hour: int, minute: int = 0) -> datetime:
        return datetime.combine(self.day(week), time(hour, minute))

    @property
    def by_name(self) -> dict[str, Coffee]:
        return {coffee.name: coffee for coffee in self.coffees.values()}

    def out(self, coffee: str, week: int) -> int:
        if self.adopted and week >= 2 and coffee == self.coffees["house"].name:
            return self.trial_out
        if self.new_crop and week >= 3 and coffee == self.coffees["espresso"].name:
            return self.crop_out
        return self.by_name[coffee].out

    def rest(self, coffee: str, week: int) -> int:
        longer = self.rests_longer and week >= 3 and coffee == self.coffees["espresso"].name
        return self.by_name[coffee].rest + longer

    def bag(self, green: Green, week: int) -> int:
        """The kilos in a bag that is still to come, as far as it can be known on that Monday."""
        smaller = self.smaller_bags and week >= 3 and green == self.greens["espresso"]
        return green.bag - LIGHTER_KG * smaller

    def slots(self, week: int, day: int) -> int:
        short = day == self.short_day and week <= self.short_until[1]
        return self.short_slots if short else SLOTS

    def cleaned(self, week: int) -> str:
        """The coffee after which the drum is cleaned, which takes a slot."""
        return self.coffees["decaf"].name if week >= 1 else ""

    def oldest(self, customer: str, week: int) -> int:
        strict = customer == self.customers["strict"].name and week >= 1
        return self.strict[week >= 3] if strict else self.fresh

    def contracts(self, week: int) -> list[str]:
        roles = (*CONTRACTS, "prospect") if self.signed and week >= len(WEEKS) else CONTRACTS
        return [self.customers[role].name for role in roles]

    def takes(self, green: Green, week: int) -> int:
        """The weeks that an order placed in `week` really takes."""
        slow = self.delay == "lasts" or (self.delay == "passes" and week < 2)
        return LISTED_LEAD[green.supplier] + (green.supplier == "slow" and slow)

    def lead(self, green: Green, week: int) -> int:
        """The lead as far as it can be known on that Monday, which is from the week before."""
        return self.takes(green, week - 1) if week else LISTED_LEAD[green.supplier]

    def fewest_bags(self, green: Green, week: int) -> int:
        waived = self.waived and week >= 3 and green == self.greens["decaf"]
        return self.minimum if green.supplier == "bulk" and week >= 2 and not waived else 1

    def is_shut(self, green: Green, week: int) -> bool:
        return green.supplier == "shut" and week == self.shut[1]
