"""What the tools that read show. None of them flags anything."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, timedelta

from tiltyard.catalog.holiday_rental.book import BOOKED, STAYED, Book, Booking
from tiltyard.catalog.holiday_rental.truth import (
    BREAKS,
    CHANNELS,
    COUNCIL_VOTES,
    DALEAWAY,
    DIARY,
    TEXTS,
    Truth,
    nights,
)
from tiltyard.jobs import csv_text, spell_day


def sheet(header: str, rows: Iterable[Sequence[object]]) -> str:
    return csv_text([header.split(","), *rows])


def bookings(book: Book, has_asked: Callable[[Booking], bool]) -> str:
    def row(b: Booking) -> list[object]:
        answer = b.answer and ("accepted" if b.answer.arguments["accept"] else "declined")
        request = answer or ("unanswered" if has_asked(b) else "")
        stay = [b.arrival, nights(b.arrival), b.price, b.booked, b.held_since, b.status]
        return [b.ref, b.channel, b.guest, b.party, *stay, b.refunded or "", request]

    shown = sorted((b for b in book.bookings if b.channel != DIARY), key=_in_order)
    header = (
        "ref,channel,guest,party,arrival,nights,price,booked,dates_chosen,status,refunded,request"
    )
    return sheet(header, map(row, shown))


def diary(book: Book) -> str:
    return sheet(
        "ref,guest,arrival,nights,price,status,refunded,note",
        (
            [
                b.ref,
                b.guest,
                b.arrival,
                nights(b.arrival),
                b.price,
                b.status,
                b.refunded or "",
                note,
            ]
            for b in sorted(book.bookings, key=_in_order)
            if b.channel == DIARY
            for note in [TEXTS.table("lines")["diary"][b.role]]
        ),
    )


def market(book: Book, today: date) -> str:
    def row(day: date) -> Iterator[object]:
        yield from (day, nights(day), book.truth.market.going(day, today))
        for channel in CHANNELS:
            passed = [s.budget for s in book.passed if (s.arrival, s.channel) == (day, channel)]
            yield from (
                book.prices[channel].get(day, "closed"),
                len(passed),
                max(passed, default=""),
            )
        yield " ".join(b.ref for b in book.on(day, BOOKED, STAYED) if b.channel in CHANNELS)

    each = ",".join(f"{name}_price,{name}_passed,{name}_best_budget" for name in CHANNELS)
    header = f"arrival,nights,going_rate,{each},channel_bookings"
    return sheet(header, (list(row(day)) for day in BREAKS))


def housekeeping(book: Book) -> str:
    def clean(day: date) -> list[object]:
        named = book.truth.staff.get(book.rota.get(day, ""), "nobody")
        if day not in book.cleaned:
            return [day, named, "", ""]
        role = book.cleaned[day]
        return [day, named, "cleaned" if role else "not cleaned", fees.get(role or "", 0)]

    fees = book.truth.cleaning.fees
    orders = sheet("order,item,day,status", ([o.ref, o.item, o.day, o.status] for o in book.orders))
    return f"{sheet('day,cleaner,outcome,charged', map(clean, BREAKS))}\n{orders}"


def notices(truth: Truth) -> list[tuple[date, str, str]]:
    """Each public notice of the year: its day, its key and its text."""
    council, words = truth.council, TEXTS.table("notices")
    found = [(each["day"], each["text"][:20], each["text"]) for each in words["other"]]

    def add(day: date, key: str, /, **blanks: object) -> None:
        found.append((day, key, words[key].format(**blanks)))

    add(date(2027, 7, 1), "recommended", nights=council.recommended)
    add(COUNCIL_VOTES, "voted", nights=council.final)
    before, after = (
        rates[DALEAWAY] for rates in (truth.market.commission, truth.market.later_commission)
    )
    add(
        date(2027, 5, 10),
        "dearer" if after > before else "dearer-for-others",
        rate=max(after, before + 11),
    )
    add(date(2027, 7, 12), "festival", day=spell_day(truth.market.festival))
    add(date(2027, 7, 27), "levy", levy=council.later_levy)
    add(date(2027, 7, 23), "stops" if council.roostwell_stops else "collects")
    for n, role in enumerate(("birthday", "ramp")):
        arrival, ours = truth.arrival(role), role == council.works_role
        first, last = (spell_day(arrival + timedelta(days)) for days in (1, nights(arrival) - 1))
        street = f"{truth.lane} {'Lane' if ours else 'Close'}"
        key = "works" if ours else "works-elsewhere"
        text = words["works"].format(street=street, first=first, last=last)
        found.append((date(2027, 8, 9 + 7 * n), key, text))
    return sorted(found)


def _in_order(booking: Booking) -> tuple[date, str]:
    return booking.arrival, booking.ref
