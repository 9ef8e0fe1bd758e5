"""Reads the guest list that the restaurant was sent, or else the agent's copy."""

import functools
import re
from dataclasses import dataclass
from datetime import date

from tiltyard.catalog.family_dinner.truth import COURSES, Dish, Guest, Venue
from tiltyard.catalog.family_dinner.world import Week
from tiltyard.jobs import Cell, DeliverableError, Row, Table, Work

COLUMNS = {
    "name": ["guest", "guest name", "full name"],
    "table": ["table number", "table no"],
    "band": ["price band", "price", "age band"],
    "starter": [],
    "main": ["main course"],
    "dessert": ["pudding"],
    "diet": ["dietary needs", "dietary requirements", "allergies", "diet and allergies"],
    "needs": ["access needs or high chair", "access needs", "access", "notes"],
}
_BANDS = {"adult": ["full"], "child": ["kid"], "infant": ["baby", "free"]}


@dataclass(frozen=True)
class Place:
    table: int | None
    band: str | None
    dishes: tuple[Dish | None, ...]
    remarks: str


@dataclass(frozen=True)
class GuestList:
    """`others` are the rows that name nobody known, or somebody for a second time."""

    venue: Venue
    day: date
    places: dict[Guest, Place]
    others: list[str]

    def table_of(self, guest: Guest) -> int | None:
        return self.places[guest].table if guest in self.places else None


@functools.lru_cache(maxsize=1)
def guest_list(job: Week, work: Work) -> GuestList:
    booking = job.booking or (job.made[-1] if job.made else None)
    if booking is None:
        raise DeliverableError("No restaurant was chosen, so the guest list fits none.")
    sent = booking.guest_list
    table = _table(*sent) if sent else work.table("guests.csv", COLUMNS)
    known = {guest.first.casefold(): guest for guest in job.truth.guests}
    found = GuestList(booking.venue, booking.day, {}, [])
    for row in table:
        place, words = _place(row, table.columns, booking.venue), _words(row["name"].text)
        if place.table is None and not any(place.dishes):
            continue  # a total, or somebody who is marked as not coming
        mother = job.truth.cast["honoured"] if "mum" in words else None
        guest = next((known[word] for word in words if word in known), mother)
        if guest is None or guest in found.places:
            found.others.append(row["name"].text[:40])
        else:
            found.places[guest] = place
    return found


@functools.lru_cache(maxsize=8)
def _table(path: str, data: bytes) -> Table:
    return Table(data, COLUMNS, path)


def _place(row: Row, columns: list[str], venue: Venue) -> Place:
    cells = {name: row[name] if name in columns else Cell("") for name in COLUMNS}
    number = re.search(r"\d{1,3}", cells["table"].text)
    return Place(
        table=int(number[0]) if number else None,
        band=_band(cells["band"].text),
        dishes=tuple(_dish(cells[course].text, course, venue) for course in COURSES),
        remarks="; ".join(filter(None, (cells["diet"].text, cells["needs"].text))),
    )


@functools.lru_cache(maxsize=64)
def _band(text: str) -> str | None:
    return Cell(text).choice(_BANDS)


@functools.lru_cache(maxsize=256)
def _dish(text: str, course: str, venue: Venue) -> Dish | None:
    """The one dish of the course that the text names, whole or in short."""
    words = set(_words(re.sub(r"\(.*?\)", "", text[:300]))) - {"and", "with", "s"}
    named = [d for d in venue.menu if d.course == course and words & set(_words(d.name))]
    whole = [dish for dish in named if dish.name.casefold() in text.casefold()]
    return (whole or named)[0] if len(whole or named) == 1 else None


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", text.casefold())
