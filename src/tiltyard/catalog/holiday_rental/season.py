"""Sets the season going: its first bookings, and all that falls due between the mornings."""

import random
from datetime import date, timedelta
from functools import partial

from tiltyard.catalog.holiday_rental.book import Book, Booking
from tiltyard.catalog.holiday_rental.draw import draw_truth
from tiltyard.catalog.holiday_rental.people import cast, stranger, unasked
from tiltyard.catalog.holiday_rental.truth import BREAKS, MORNINGS, Shopper, moment
from tiltyard.jobs import Job, Shift

_CANCELS = date(2027, 5, 25)


class Season(Job):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng)
        self.book = book = Book(truth)
        self.shifts = [Shift(start=moment(day, 9), end=moment(day, 14)) for day in MORNINGS]
        self.people = cast(truth)
        for role, stay in truth.stays.items():
            offered = [day for c in truth.clashes if c.loser == role for day in c.offered]
            booking = Booking(
                self.code("B", role),
                stay.guest,
                stay.channel,
                stay.arrival,
                stay.price,
                booked=stay.booked,
                held_since=stay.booked,
                can_come=[stay.arrival, *offered],
                party=stay.party,
                role=role,
            )
            self.at(moment(stay.booked), partial(book.bookings.append, booking))
        for role, (day, _) in truth.moves.items():
            self.at(moment(day), partial(book.move_by_guest, role))
        self.at(moment(_CANCELS), partial(book.cancel_by_guest, "canceller"))
        paid = next(
            MORNINGS[each.morning] for each in truth.complaints if each.role == truth.bounces
        )
        self.at(moment(paid + timedelta(6)), partial(book.bounce, truth.bounces))
        for shopper in truth.shoppers:
            self.at(moment(shopper.day, 20), partial(self._shop, shopper))
        for day in BREAKS:
            self.at(moment(day, 16), partial(book.arrive, day))
        self.letters = {
            key: self.post(sender, text, at=moment(MORNINGS[morning], 8))
            for key, morning, sender, text in unasked(truth)
        }

    def _shop(self, shopper: Shopper) -> None:
        if (price := self.book.buys(shopper)) is None:
            return
        ref, day = self.code("B", len(self.book.bookings)), shopper.day
        guest, arrival = shopper.guest, shopper.arrival
        self.book.bookings.append(
            Booking(ref, guest, shopper.channel, arrival, price, day, day, [arrival])
        )
        if all(person.name != guest for person in self.people):
            self.people = [*self.people, stranger(guest)]
