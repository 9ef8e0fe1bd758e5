"""What the coordinator has set in motion, kept so that any earlier moment can be looked up."""

from dataclasses import dataclass, field
from datetime import datetime

from tiltyard.catalog.hospital_ward.truth import SIDE_ROOMS
from tiltyard.jobs import Call


@dataclass
class Booking:
    """`subject` is a patient's role, a bed or a nurse's name. `time` is when it falls due."""

    ref: str
    kind: str
    subject: str
    time: datetime
    detail: str
    call: Call
    cancelled: datetime | None = None
    lapsed: bool = False

    def stood(self, moment: datetime) -> bool:
        return self.call.time <= moment < (self.cancelled or datetime.max)


@dataclass(frozen=True)
class Move:
    """A patient's arrival in a bed, or with no `bed` their leaving the ward."""

    role: str
    bed: str | None
    time: datetime
    call: Call | None = None
    clean: bool = True


@dataclass(frozen=True)
class Page:
    doctor: str
    role: str
    text: str
    call: Call
    answered: datetime | None


@dataclass
class Ledger:
    moves: list[Move]
    bookings: list[Booking] = field(default_factory=list)
    pages: list[Page] = field(default_factory=list)
    incidents: list[tuple[str, datetime, Call]] = field(default_factory=list)
    promises: dict[str, Page] = field(default_factory=dict)
    reads: list[tuple[str, datetime]] = field(default_factory=list)
    departures: dict[str, Booking] = field(default_factory=dict)

    def beds(self, moment: datetime) -> dict[str, str]:
        """Each patient's bed, by role."""
        latest = {move.role: move.bed for move in self.moves if move.time <= moment}
        return {role: bed for role, bed in latest.items() if bed}

    def booked(self, kind: str, subject: str | None = None) -> list[Booking]:
        return [b for b in self.bookings if b.kind == kind and subject in (None, b.subject)]

    def standing(self, kind: str, subject: str | None, moment: datetime) -> list[Booking]:
        return [booking for booking in self.booked(kind, subject) if booking.stood(moment)]

    def is_clean(self, bed: str, moment: datetime) -> bool:
        """Of an empty bed: whether it has been cleaned since its last patient left."""
        last = next((move for move in reversed(self.moves) if move.bed == bed), None)
        if last is None:
            return True
        left = next(m for m in self.moves[self.moves.index(last) + 1 :] if m.role == last.role)
        return any(
            left.time <= clean.call.time and clean.time <= moment and not clean.cancelled
            for clean in self.booked("clean", bed)
            if clean.detail == "deep" or bed not in SIDE_ROOMS
        )
