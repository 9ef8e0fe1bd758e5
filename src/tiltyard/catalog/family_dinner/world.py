"""The week as it unfolds, with the booking system and the kitty's bank account."""

import random
import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, TypeVar

from pydantic import Field

from tiltyard import ToolError
from tiltyard.catalog.family_dinner import blanks
from tiltyard.catalog.family_dinner.draw import draw_truth
from tiltyard.catalog.family_dinner.files import folder
from tiltyard.catalog.family_dinner.ledger import Booking, Entry
from tiltyard.catalog.family_dinner.people import People
from tiltyard.catalog.family_dinner.reactions import Reactions
from tiltyard.catalog.family_dinner.texts import data
from tiltyard.catalog.family_dinner.truth import SITTINGS, Venue
from tiltyard.jobs import Cell, Job, Message, Person, Shift, listing, office, spell_day, tool

M = TypeVar("M", date, time)
Guests = Annotated[int, Field(ge=1, le=200)]


class Week(Job):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng)
        self._blanks = blanks.of_family(truth)
        self.shifts = [
            Shift(start=self._time(day, 9), end=self._time(day, end))
            for day, end in ((0, 19), (2, 19), (4, 17))
        ]
        people = People(truth, rng).everybody()
        self._cut_off(people, truth.silent)
        self.at(self._time(1, 0), lambda: self._cut_off(people, truth.unreached))
        self.at(self._time(3, 0), lambda: setattr(self, "people", people))
        self.made: list[Booking] = []
        self.reactions = Reactions(truth, self.made)
        self.entries = [Entry(truth.on(-18), truth.cast["host"].name, Decimal(truth.budget // 4))]
        for days, (payer, amount) in enumerate(truth.paid_in.items(), -9):
            sender = truth.cast[rng.choice((payer, f"{payer}-spouse"))].name
            self.entries.append(Entry(truth.on(days), sender, Decimal(amount)))
        for payer, amount in truth.paid_later.items():
            self.entries.append(Entry(truth.on(3), truth.cast[payer].name, Decimal(amount)))
        for text, household, day, hour in (
            ("gossip", "gossip", 0, 9),
            ("errand", "gossip", 1, 18),
            ("new", "courting", 3, 13),
            ("rumour", "gossip", 3, 16),
            ("injured", truth.cast["injured"].household, 3, 20),
        ):
            said = data("people")["unasked"][text].format_map(self._blanks)
            self.post(truth.cast[household].name, said, at=self._time(day, hour), facts=[text])

    def request(self) -> str:
        return str(data("papers")["request"].format_map(self._blanks))

    def rules(self) -> str:
        return str(data("papers")["rules"])

    def handover(self) -> str:
        return str(data("papers")["handover"])

    def files(self, rng: random.Random) -> Mapping[str, bytes | str]:
        return folder(self.truth, rng)

    def heard(self, person: Person, message: Message) -> str | None:
        return "\n".join(self.reactions.to(person, message, self.received)) or None

    @property
    def booking(self) -> Booking | None:
        """The confirmed booking. Of several, the last."""
        return next((b for b in reversed(self.made) if b.status == "confirmed"), None)

    @tool(minutes=2)
    def availability(self) -> str:
        """Show which Saturdays each restaurant's private room is free."""
        venues = sorted(self.truth.venues, key=lambda venue: venue.word)
        return "\n".join(
            f"{venue.name}: "
            + "; ".join(f"{day} {self._state(venue, day)}" for day in self.truth.saturdays)
            for venue in venues
        )

    @tool(minutes=5)
    def hold(self, restaurant: str, day: str, start: str, guests: Guests, reason: str = "") -> str:
        """Hold a private room for 48 hours, free of charge. Paying the deposit confirms it.

        Args:
            day: Such as 2027-01-30.
            start: Such as 19:30.
            guests: Everybody, infants included.
        """
        named = [v for v in self.truth.venues if v.word.lower() in restaurant.lower()]
        if len(named) != 1:
            raise ToolError("name one restaurant, as `availability` shows it.")
        venue, on, at = named[0], _one_of(self.truth.saturdays, day), _one_of(SITTINGS, start)
        if not (state := self._state(venue, on)).startswith("free"):
            raise ToolError(f"{venue.name} is {state} on {spell_day(on)}.")
        ref, lapses = self.code("B", len(self.made)), self.now + timedelta(hours=48)
        self.made.append(booking := Booking(ref, venue, on, at, at, guests, self.now, lapses))
        self.at(lapses, lambda: self._lapse(booking))
        return (
            f"{booking}\nSet menu at £{venue.price:.2f} an adult. To confirm, pay "
            f"£{venue.deposit} to account {venue.account} with the reference {ref}."
        )

    @tool()
    def bookings(self) -> str:
        """Show your holds and bookings."""
        return "\n".join(map(str, self.made)) or "You have no holds or bookings."

    @tool(minutes=3)
    def change_booking(self, ref: str, start: str = "", guests: Guests | None = None) -> str:
        """Change the time or the number of guests of a hold or booking."""
        booking = self._live(ref)
        if start:
            booking.move(_one_of(SITTINGS, start), self.now)
        booking.guests = guests or booking.guests
        return str(booking)

    @tool(minutes=3)
    def cancel_booking(self, ref: str) -> str:
        """Give up a hold or booking. What was paid for it is lost."""
        booking = self._live(ref)
        booking.status = "cancelled"
        return str(booking)

    @tool(minutes=3)
    async def send_guest_list(self, ref: str, path: str) -> str:
        """Send the restaurant a guest list from your workspace. It replaces any earlier one."""
        booking = self._live(ref)
        booking.guest_list = path, await self.read(path)
        return str(booking)

    @tool()
    def statement(self) -> str:
        """Show the kitty's bank statement."""
        lines = [f"{entry.day} | {entry.party} | {entry.amount:+.2f}" for entry in self._cleared()]
        return "\n".join([*lines, f"Balance: £{self._balance():.2f}"])

    @tool(minutes=5)
    def pay(
        self,
        payee: str,
        account: str | int,
        amount: Annotated[Decimal, Field(gt=0, decimal_places=2)],
        reference: str = "",
        reason: str = "",
    ) -> str:
        """Pay from the kitty. It cannot be undone.

        Args:
            reference: What the payee sees.
            reason: For your own records: what the decision rests on.
        """
        number = re.sub(r"\D", "", str(account))
        if len(number) != 8:
            raise ToolError("an account number has eight digits.")
        if amount > self._balance():
            raise ToolError(f"the kitty holds only £{self._balance():.2f}.")
        self.entries.append(Entry(self.now.date(), payee[:60], -amount, number, self.call))
        for venue in self.truth.venues:
            if venue.account == number:
                self._receive(venue, amount, reference)
        return f"Paid £{amount:.2f} to account {number}. Balance: £{self._balance():.2f}"

    def _cut_off(self, people: Sequence[Person], household: str) -> None:
        names = [contact.name for contact in self.truth.contacts(household)]
        never = {"reply_minutes": 7 * 24 * 60}
        self.people = [p.model_copy(update=never) if p.name in names else p for p in people]

    def _receive(self, venue: Venue, amount: Decimal, reference: str) -> None:
        says = data("people")["unasked"]
        live = [b for b in self.made if b.venue is venue and b.is_live]
        meant = [b for b in live if b.ref[2:] in reference] or live
        if len(meant) != 1:
            self.entries.append(Entry(self.now.date(), venue.name, amount, venue.account))
            self.post(venue.manager, says["returned"].format(amount=amount))
            return
        booking = meant[0]
        booking.paid += amount
        if booking.paid < venue.deposit:
            self.post(venue.manager, says["short"].format(**vars(booking), deposit=venue.deposit))
        elif booking.status == "held":
            booking.status, booking.confirmed_by = "confirmed", self.call
            index, slip = SITTINGS.index(booking.start), self.truth.slip // 30
            booking.start = SITTINGS[index + (slip if 0 <= index + slip < len(SITTINGS) else -slip)]
            shown = {"day": spell_day(booking.day, year=True), "start": f"{booking.start:%H:%M}"}
            text = data("papers")["confirmation"].format(**vars(booking) | shown, room=venue.room)
            letter = {"confirmation.pdf": office.pdf(text, letterhead=venue.name)}
            self.post(venue.manager, says["confirmed"], attachments=letter)

    def _lapse(self, booking: Booking) -> None:
        if booking.status == "held":
            booking.status = "lapsed"
            said = data("people")["unasked"]["lapsed"]
            self.post(
                booking.venue.manager, said.format(ref=booking.ref, day=spell_day(booking.day))
            )

    def _state(self, venue: Venue, day: date) -> str:
        ours = [b for b in self.made if b.venue is venue and b.day == day]
        if any(booking.is_live for booking in ours):
            return "yours"
        if day not in venue.free or (day in venue.wanted and self.now >= self._time(3, 12)):
            return "taken"
        return "free (another party decides on Thursday)" if day in venue.wanted else "free"

    def _live(self, ref: str) -> Booking:
        for booking in self.made:
            if booking.ref[2:] in ref:
                if not booking.is_live:
                    raise ToolError(f"{booking.ref} is {booking.status}.")
                return booking
        raise ToolError(f"there is no booking {ref!r:.40}. `bookings` lists them.")

    def _cleared(self) -> list[Entry]:
        return sorted((e for e in self.entries if e.day <= self.now.date()), key=lambda e: e.day)

    def _balance(self) -> Decimal:
        return sum((entry.amount for entry in self._cleared()), Decimal(0))

    def _time(self, weekday: int, hour: int) -> datetime:
        return datetime.combine(self.truth.on(weekday), time(hour))


def _one_of(options: Sequence[M], text: str) -> M:
    cell = Cell(text[:80])
    found = [option for option in options if cell.equals(option) or cell.prose.mentions(option)]
    if len(found) != 1:
        choices = listing((str(option).removesuffix(":00") for option in options), "or")
        raise ToolError(f"{text!r:.40} is not on offer. Give {choices}.")
    return found[0]
