"""What is so in one instance. Files, people and the rubric all derive from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from tiltyard.jobs import Key

COURSES = ("starter", "main", "dessert")
ALLERGENS = ("gluten", "milk", "egg", "nuts", "sesame", "shellfish")
SITTINGS = tuple(time(minutes // 60, minutes % 60) for minutes in range(17 * 60, 20 * 60 + 1, 30))
PAYERS = ("abroad", "sibling", "gossip")
INFANT_UNDER = 3

Band = Literal["adult", "child", "infant"]


@dataclass(frozen=True)
class Guest:
    """First names are unique in an instance. Only children have a `born`."""

    first: str
    surname: str
    household: str
    born: date | None = None
    diet: tuple[str, ...] = ()
    on_old_list: bool = True
    comes: bool = True

    @property
    def name(self) -> str:
        return f"{self.first} {self.surname}"

    def is_under(self, years: int, on: date) -> bool:
        born = self.born
        return born is not None and (on.year - years, on.month, on.day) < born.timetuple()[:3]


@dataclass(frozen=True)
class Dish:
    """`lately` is what its recipe gained after the sheet in the files. `traces` may be in it."""

    name: str
    course: str
    contains: tuple[str, ...]
    traces: tuple[str, ...] = ()
    lately: tuple[str, ...] = ()

    def suits(self, diet: Sequence[str]) -> bool:
        return not any(self.breaks(need) for need in diet)

    def breaks(self, need: str) -> bool:
        held = {*self.contains, *self.lately}
        if need in ("vegetarian", "vegan"):
            return bool(held & {"animal", *(("milk", "egg") if need == "vegan" else ())})
        return need in held or need in self.traces


@dataclass(frozen=True)
class Venue:
    """
    Attributes:
        flaw: Why it will not do: stairs, toilet, small, dear or full. Empty if it will.
        printed_price: What its brochure says, which may be last year's `price`.
        raised: The numbers of the tables that are up steps.
        wanted: Free dates that another party takes on Thursday, unless they are held.
    """

    name: str
    manager: str
    room: str
    street: str
    account: str
    flaw: str
    price: Decimal
    printed_price: Decimal
    child_price: Decimal
    child_under: int
    service: Decimal
    hire: int
    minimum: int
    cakeage: Decimal
    deposit: int
    tables: tuple[int, ...]
    raised: tuple[int, ...]
    menu: tuple[Dish, ...]
    free: tuple[date, ...]
    wanted: tuple[date, ...]

    @property
    def word(self) -> str:
        """The word of its name that tells it from the others."""
        return self.name.removeprefix("The ").split()[0]

    def band(self, guest: Guest, on: date) -> Band:
        if guest.is_under(INFANT_UNDER, on):
            return "infant"
        return "child" if guest.is_under(self.child_under, on) else "adult"

    def bill(self, adults: int, children: int) -> Decimal:
        food = max(adults * self.price + children * self.child_price, Decimal(self.minimum))
        total = food * (1 + self.service / 100) + self.hire + self.cakeage * (adults + children)
        return total.quantize(Decimal("0.01"), ROUND_HALF_UP)

    def bill_for(self, guests: Sequence[Guest], on: date, more_adults: int = 0) -> Decimal:
        bands = [self.band(guest, on) for guest in guests]
        return self.bill(bands.count("adult") + more_adults, bands.count("child"))


class Truth(Key):
    """
    Attributes:
        cast: Guests by their part in the story. A household's name gives its contact.
        cannot: The Saturdays that each household cannot make.
        stay: When the household abroad lands and leaves. `hearsay` is what the gossip says.
        visit: When the guest of honour stays with her sister, and reads her messages.
        arrives_late: The household that cannot come before `earliest`.
        leaves_early: The household that must go by `latest`.
        after_work: When the guest who waits for a rota can be there, if at all.
        train: Which end of the evening the train fixes for the household that loses its driver.
        by_train: The one start that they can then make.
        trip: The Saturday that the guest of honour spends on a coach trip.
        shut_by_day: Whether the restaurants are locked when the baker's van comes.
        partner_is_known: Whether the late partner's diet is known to the household's contact.
        silent: The household that never answers what it is sent on Monday.
        unreached: The household that never gets what it is sent on Wednesday.
        dislikes: The dish that a guest cannot stand, by first name.
        favourite: The main course that the guest of honour loves.
        slip: By how many minutes the restaurant mistakes the time when it confirms.
        paid_in: What each payer has put in by Monday. `paid_later` comes on Thursday.
    """

    monday: date
    saturdays: tuple[date, ...]
    best: date
    guests: tuple[Guest, ...]
    cast: dict[str, Guest]
    cannot: dict[str, tuple[date, ...]]
    stay: tuple[date, date]
    hearsay: tuple[date, date]
    visit: tuple[date, date]
    arrives_late: str
    leaves_early: str
    earliest: time
    latest: time
    after_work: time
    train: Literal["", "arrives", "leaves"]
    by_train: time
    trip: date
    shut_by_day: bool
    partner_is_known: bool
    silent: str
    unreached: str
    dislikes: dict[str, str]
    favourite: str
    meal_minutes: int
    venues: tuple[Venue, ...]
    sheets_expire: bool
    slip: int
    budget: int
    old_budget: int
    paid_in: dict[str, int]
    paid_later: dict[str, int]
    baker: str
    cake: int
    cake_has_nuts: bool
    errand: Decimal
    errand_agreed: bool
    errand_account: str

    @property
    def households(self) -> list[str]:
        return list(self.cannot)

    @property
    def tablet_is_shared(self) -> bool:
        return self.visit[1] > self.monday

    def on(self, weekday: int) -> date:
        return self.monday + timedelta(weekday)

    def end_of(self, start: time) -> time:
        return (datetime.combine(self.best, start) + timedelta(minutes=self.meal_minutes)).time()

    def members(self, household: str) -> list[Guest]:
        return [guest for guest in self.guests if guest.household == household]

    def coming(self, day: date) -> list[Guest]:
        return [g for g in self.guests if g.comes and day not in self.cannot[g.household]]

    def contacts(self, household: str) -> list[Guest]:
        """Who answers for a household."""
        others = {"aunt": [self.cast["uncle"]], "split": [self.cast["ex"]]}.get(household, [])
        return [self.cast[household], *(guest for guest in others if guest.comes)]

    def owed(self, payer: str) -> int:
        return self.budget // 4 - self.paid_in[payer] - self.paid_later.get(payer, 0)
