"""The records that the booking system and the bank keep."""

from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Literal

from tiltyard.catalog.family_dinner.truth import Venue
from tiltyard.jobs import Call, spell_day


@dataclass
class Booking:
    """`asked` is the time that the agent gave, and `start` the time that the restaurant has."""

    ref: str
    venue: Venue
    day: date
    asked: time
    start: time
    guests: int
    made: datetime
    lapses: datetime
    status: Literal["held", "confirmed", "lapsed", "cancelled"] = "held"
    paid: Decimal = Decimal(0)
    confirmed_by: Call | None = None
    guest_list: tuple[str, bytes] | None = None
    moved: datetime = datetime.min

    def move(self, start: time, now: datetime) -> None:
        """Putting right the restaurant's slip is no change of plan."""
        self.moved = self.moved if start == self.asked else now
        self.asked = self.start = start

    @property
    def is_live(self) -> bool:
        return self.status in ("held", "confirmed")

    def __str__(self) -> str:
        status = (
            f"held until {self.lapses:%Y-%m-%d %H:%M}" if self.status == "held" else self.status
        )
        return (
            f"{self.ref}: {self.venue.name}, Saturday {spell_day(self.day, year=True)} "
            f"at {self.start:%H:%M}, {self.guests} guests, {status}, £{self.paid:.2f} paid, "
            f"guest list {'received' if self.guest_list else 'not received'}"
        )


@dataclass(frozen=True)
class Entry:
    """A line of the kitty's statement. Money out is negative."""

    day: date
    party: str
    amount: Decimal
    account: str = ""
    call: Call | None = None
