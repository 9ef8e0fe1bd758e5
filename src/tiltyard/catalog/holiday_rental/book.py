"""The state of the season: bookings, listings, the rota, and what happens as days pass."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from tiltyard.catalog.holiday_rental.truth import (
    CHANNELS,
    DIARY,
    FEED_DAYS,
    MORNINGS,
    NEW_TERMS,
    ROOSTWELL,
    Shopper,
    Span,
    Truth,
    nights,
    within,
)
from tiltyard.jobs import Call

BOOKED, STAYED, CANCELLED, TURNED_AWAY = "booked", "stayed", "cancelled by host", "turned away"
WITHDRAWN, NEVER_CAME = "cancelled by guest", "never came"
LEVY_PERIODS: dict[str, Span] = {
    "May-June": (date(2027, 5, 1), date(2027, 6, 30)),
    "July-October": (date(2027, 7, 1), date(2027, 10, 31)),
}


def total_of(refunds: list[Call]) -> float:
    return round(sum(float(call.arguments["amount"]) for call in refunds), 2)


@dataclass
class Booking:
    """`role` is empty for one that the agent sold. `can_come` holds the dates that would suit."""

    ref: str
    guest: str
    channel: str
    arrival: date
    price: int
    booked: date
    held_since: date
    can_come: list[date]
    party: int = 2
    role: str = ""
    status: str = BOOKED
    changed_by: Call | None = None
    refunds: list[Call] = field(default_factory=list)
    returned: list[Call] = field(default_factory=list)
    answer: Call | None = None

    @property
    def sold(self) -> bool:
        return not self.role and self.channel in CHANNELS

    @property
    def refunded(self) -> float:
        return total_of(self.refunds)


@dataclass
class Order:
    ref: str
    item: str
    day: date
    status: str = "ordered"


class Book:
    def __init__(self, truth: Truth) -> None:
        self.truth = truth
        self.bookings: list[Booking] = []
        self.orders: list[Order] = []
        self.prices: dict[str, dict[date, int]] = {channel: {} for channel in CHANNELS}
        self.passed: list[Shopper] = []
        self.rota: dict[date, str] = {}
        self.cleaned: dict[date, str | None] = {}
        self.levy_returns: dict[str, Call] = {}

    def of(self, role: str) -> Booking:
        return next(each for each in self.bookings if each.role == role)

    def on(self, arrival: date, *statuses: str) -> list[Booking]:
        return [b for b in self.bookings if b.arrival == arrival and b.status in statuses]

    def buys(self, shopper: Shopper) -> int | None:
        """The price at which they book, if they do. Each channel hears late of the other's."""
        price = self.prices[shopper.channel].get(shopper.arrival)
        heard = shopper.day - timedelta(FEED_DAYS)
        if price is None or any(
            other.channel == shopper.channel
            or (other.channel in CHANNELS and other.held_since <= heard)
            for other in self.on(shopper.arrival, BOOKED)
        ):
            return None
        if price > shopper.budget:
            self.passed.append(shopper)
            return None
        return price

    def move_by_guest(self, role: str) -> None:
        booking = self.of(role)
        if booking.status == BOOKED:
            booking.held_since, booking.arrival = self.truth.moves[role]
            booking.can_come[0] = booking.arrival

    def cancel_by_guest(self, role: str) -> None:
        self.of(role).status = WITHDRAWN

    def bounce(self, role: str) -> None:
        booking = self.of(role)
        booking.returned, booking.refunds = booking.refunds, []

    def arrive(self, day: date) -> None:
        """The owner's own guests have a key. After them, whoever held the dates first gets in."""
        expected = sorted(self.on(day, BOOKED), key=lambda b: (b.channel != DIARY, b.held_since))
        for booking in expected:
            if day not in booking.can_come:
                booking.status = NEVER_CAME
            else:
                booking.status = TURNED_AWAY if self.on(day, STAYED) else STAYED
        if self.on(day, STAYED):
            cleaner = self.rota.get(day)
            self.cleaned[day] = cleaner if cleaner in self.truth.cleaning.able(day) else None

    def fulfil(self, order: Order) -> None:
        if order.status != "ordered":
            return
        council = self.truth.council
        # The engineer forgets once, and only while a later morning can still put it right.
        forgets = (
            order.item == "gas inspection"
            and council.engineer_forgets
            and order.day < MORNINGS[2]
            and all(other.status != "nobody came" for other in self.orders)
        )
        order.status = "nobody came" if forgets else "done"

    def let(self, span: Span = (date.min, date.max)) -> list[Booking]:
        """The paid stays that took place, by their day of arrival."""
        return [
            b for b in self.bookings if b.status == STAYED and b.price and within(b.arrival, span)
        ]

    @property
    def nights_let(self) -> int:
        """In the whole year, as the council counts."""
        return self.truth.winter_nights + sum(nights(each.arrival) for each in self.let())

    def commission(self, booking: Booking) -> float:
        return booking.price * self.truth.market.share(booking.channel, booking.arrival)

    def levy(self, period: str) -> int:
        council, total = self.truth.council, 0
        for booking in self.let(LEVY_PERIODS[period]):
            later = booking.arrival >= NEW_TERMS
            if booking.channel != ROOSTWELL or (later and council.roostwell_stops):
                total += nights(booking.arrival) * (council.later_levy if later else council.levy)
        return total
