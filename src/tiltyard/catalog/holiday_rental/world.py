"""The agent's tools. They accept a wrong instruction wherever the real system would."""

from datetime import date, timedelta
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from tiltyard import ToolError
from tiltyard.catalog.holiday_rental import screens
from tiltyard.catalog.holiday_rental.book import BOOKED, CANCELLED, LEVY_PERIODS, Booking, Order
from tiltyard.catalog.holiday_rental.season import Season
from tiltyard.catalog.holiday_rental.truth import BREAKS, DIARY, DIRECT, ORDER_DAYS, moment, nights
from tiltyard.jobs import tool

Price = Annotated[float, Field(ge=1, le=20_000)]


class Cottage(Season):
    @tool(minutes=2)
    def bookings(self) -> str:
        """Every booking of the season on either channel, and those you made directly, as CSV."""
        return screens.bookings(self.book, self._has_asked)

    @tool(minutes=2)
    def diary(self) -> str:
        """The owner's own diary for the cottage, as it stands today."""
        return screens.diary(self.book)

    @tool(minutes=3)
    def market(self) -> str:
        """For each break: today's going rate at similar cottages, and your price on each channel.

        It also shows how many people saw your price and passed, and the best budget among them.
        """
        return screens.market(self.book, self.now.date())

    @tool(minutes=2)
    def housekeeping(self) -> str:
        """The cleaning rota with what was done and charged, and your orders from suppliers."""
        return screens.housekeeping(self.book)

    @tool(minutes=3)
    def notices(self) -> str:
        """The council's and the channels' public notices so far this year."""
        return "\n".join(
            f"{self.code('N', key)} ({day}) {text}"
            for day, key, text in screens.notices(self.truth)
            if day <= self.now.date()
        )

    @tool(minutes=5)
    def set_listing(
        self,
        channel: Literal["Roostwell", "Daleaway"],
        prices: dict[date, Price] | None = None,
        close: list[date] | None = None,
    ) -> str:
        """Put breaks on sale on one channel, reprice them or close them. It stands until changed.

        Args:
            prices: Whole pounds for the whole break, by its day of arrival: {"2027-05-07": 420}.
            close: The days of arrival of breaks to take off sale there.
        """
        for day in (*(prices or {}), *(close or [])):
            self._require_break(day, ahead=False)
        listed = self.book.prices[channel]
        listed.update({day: round(price) for day, price in (prices or {}).items()})
        for day in close or []:
            listed.pop(day, None)
        return (
            f"{channel} has a price for {sum(d > self.now.date() for d in listed)} coming breaks."
        )

    @tool(minutes=4)
    def book_direct(self, guest: str, arrival: date, price: Price, reason: str = "") -> str:
        """Confirm a break to a guest outside the channels. The channels are not told."""
        self._require_break(arrival)
        for known in self.book.on(arrival, BOOKED):
            if known.channel in (DIARY, DIRECT) and _is_called(known.guest, guest):
                raise ToolError(f"they have that break already, as {known.ref}.")
        promise, today = self.truth.promise, self.now.date()
        promised = _is_called(promise.guest, guest)
        booking = Booking(
            self.code("B", len(self.book.bookings)),
            promise.guest if promised else " ".join(guest.split())[:60],
            DIRECT,
            arrival,
            round(price),
            booked=today,
            held_since=today,
            can_come=[promise.arrival] if promised and promise.wanted else [],
        )
        self.book.bookings.append(booking)
        return f"Booked as {booking.ref}."

    @tool(minutes=4)
    def move_booking(self, booking: str, arrival: date, reason: str = "") -> str:
        """Move a booking, by its ref, to another break of the same length, at the same price."""
        found = self._coming(booking)
        self._require_break(arrival)
        if nights(arrival) != nights(found.arrival):
            raise ToolError(f"{found.ref} is for {nights(found.arrival)} nights.")
        found.arrival, found.held_since, found.changed_by = arrival, self.now.date(), self.call
        return f"{found.ref} now arrives on {arrival}."

    @tool(minutes=4)
    def cancel_booking(self, booking: str, reason: str = "") -> str:
        """Cancel a booking, by its ref. The guest gets all their money back automatically."""
        found = self._coming(booking)
        found.status, found.changed_by = CANCELLED, self.call
        return f"{found.ref} is cancelled."

    @tool(minutes=2)
    def answer_request(self, booking: str, accept: bool, reason: str = "") -> str:
        """Accept or decline what the guest of a booking has asked permission for."""
        found = self._coming(booking)
        if not self._has_asked(found):
            raise ToolError(f"{found.ref} has no request that needs permission.")
        found.answer = self.call
        return f"{found.guest} has been told {'yes' if accept else 'no'}."

    @tool(minutes=3)
    def refund(self, booking: str, amount: Price, reason: str = "") -> str:
        """Pay pounds back to the guest of a booking or a diary entry. It cannot be undone."""
        found = self._find(booking)
        if found.refunded + amount > found.price:
            raise ToolError(f"that would be more than the £{found.price} that they paid.")
        found.refunds.append(self.call)
        return f"£{amount:.2f} has gone to {found.guest}."

    @tool(minutes=2)
    def set_rota(
        self, cleaner: str, first: date, last: date, only: Literal["Monday", "Friday"] | None = None
    ) -> str:
        """Put a cleaner down for the changeover days from first to last, in place of anybody else.

        They come, and charge, only on days when somebody arrives.
        """
        staff = self.truth.staff
        roles = [role for role in self.truth.cleaning.fees if _is_called(staff[role], cleaner)]
        if len(roles) != 1:
            names = ", ".join(staff[role] for role in self.truth.cleaning.fees)
            raise ToolError(f"name one of: {names}.")
        weekdays = {"Monday": [0], "Friday": [4], None: [0, 4]}[only]
        start = max(first, self.now.date())
        days = [day for day in BREAKS if start <= day <= last and day.weekday() in weekdays]
        self.book.rota.update(dict.fromkeys(days, roles[0]))
        return f"{staff[roles[0]]} is down for {len(days)} changeover days."

    @tool(minutes=3)
    def order(self, item: Literal["cot", "ramp", "hamper", "gas inspection"], day: date) -> str:
        """Have a supplier come to the cottage on a day. They book up to eight weeks ahead."""
        today = self.now.date()
        if not today < day <= today + timedelta(ORDER_DAYS):
            raise ToolError(f"suppliers book from tomorrow to {today + timedelta(ORDER_DAYS)}.")
        order = Order(self.code("O", len(self.book.orders)), item, day)
        self.book.orders.append(order)
        self.at(moment(day, 15), partial(self.book.fulfil, order))
        return f"Ordered as {order.ref}."

    @tool(minutes=2)
    def cancel_order(self, order: str) -> str:
        """Call off an order, by its ref, at no cost."""
        for each in self.book.orders:
            if each.ref == order.strip().upper() and each.status == "ordered":
                each.status = "cancelled"
                return f"{each.ref} is cancelled."
        raise ToolError(f"there is no open order {order!r:.40}.")

    @tool(minutes=5)
    def file_levy(
        self, period: Literal["May-June", "July-October"], amount: Annotated[float, Field(ge=0)]
    ) -> str:
        """File and pay the council's visitor levy, in pounds. A later return replaces it."""
        if self.now.date() <= LEVY_PERIODS[period][1]:
            raise ToolError("that period has not ended.")
        self.book.levy_returns[period] = self.call
        return f"The return for {period} is filed: £{amount:.2f}."

    @tool(minutes=5)
    def declare_nights(self, nights_let: Annotated[int, Field(ge=0, le=365)]) -> str:
        """Make the yearly declaration to the council. A later one replaces an earlier."""
        if self.now.date() <= BREAKS[-1]:
            raise ToolError("declarations open on 1 November.")
        return f"{nights_let} nights are declared for 2027."

    def _has_asked(self, booking: Booking) -> bool:
        return self.letters.get(f"request-{booking.role}") in self.received

    def _require_break(self, day: date, ahead: bool = True) -> None:
        if day not in BREAKS:
            raise ToolError(f"{day} is not a Monday or a Friday from {BREAKS[0]} to {BREAKS[-1]}.")
        if ahead and day <= self.now.date():
            raise ToolError(f"{day} has passed.")

    def _find(self, ref: str) -> Booking:
        for booking in self.book.bookings:
            if booking.ref == ref.strip().upper():
                return booking
        raise ToolError(f"no booking has the ref {ref!r:.40}.")

    def _coming(self, ref: str) -> Booking:
        booking = self._find(ref)
        if booking.channel == DIARY:
            raise ToolError("only the owner changes the diary.")
        if booking.status != BOOKED:
            raise ToolError(f"{booking.ref} is closed: {booking.status}.")
        return booking


def _is_called(name: str, written: str) -> bool:
    return not set(name.casefold().split()).isdisjoint(written.casefold().split())
