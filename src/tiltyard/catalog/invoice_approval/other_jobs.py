"""The contractor's other jobs for the firm, whose papers lie among the pump job's."""

import random
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import NamedTuple

from tiltyard.catalog.invoice_approval.particulars import VAT, Stint, pennies
from tiltyard.catalog.invoice_approval.truth import Truth
from tiltyard.catalog.invoice_approval.wording import fill, text

_WASHDOWN = "washdown line"


class Paper(NamedTuple):
    kind: str
    number: str
    body: str
    ours: bool = False


class Letter(NamedTuple):
    sender: str
    to: str
    sent: datetime
    subject: str
    body: str
    attached: tuple[Paper, ...] = ()


class Order(NamedTuple):
    """`numbers` are those of its order, delivery note, timesheet, invoice and remittance."""

    plant: str
    numbers: list[str]
    stint: Stint
    rate: Decimal
    delivered: date
    part: str
    quantity: int
    price: Decimal
    recovered: Decimal = Decimal(0)


def reference(rng: random.Random, prefix: str) -> str:
    return f"{prefix}-{rng.randrange(10**7, 10**8)}"


class OtherJobs:
    def __init__(self, truth: Truth, rng: random.Random) -> None:
        self._truth, self._rng = truth, rng

    def records(self) -> Iterator[Paper | Letter]:
        truth, rng = self._truth, self._rng
        diary, events, refs = truth.diary, truth.events, truth.refs
        yield from self._order(
            Order(
                _WASHDOWN,
                [refs[f"side_{x}"] for x in ("order", "drop", "sheet", "invoice", "remittance")],
                truth.side_stint,
                truth.side_rate,
                diary.second.start.date(),
                "Stainless pipe, metres",
                events.side_metres,
                truth.terms.pipe,
                events.recovered_later,
            ),
            "Start a washdown line in the yard.",
            "Interim.",
        )
        first = refs["remittance"], refs["earlier_invoice"], diary.monday + timedelta(10)
        yield self._remittance(*first, truth.earlier_passed, events.recovered)
        goodwill = text("other_jobs")["goodwill"]["pump" if events.free_week else "yard"]
        yield self._thread(_WASHDOWN, diary.monday + timedelta(rng.randint(15, 18)), goodwill)
        for day in rng.sample(range(-9, 36), 9):
            yield self._thread(_WASHDOWN, diary.monday + timedelta(day))
        for plant, part in text("other_jobs")["repairs"]:
            yield from self._repair(plant, part)

    def _text(self, paper: str, **more: object) -> str:
        return fill(text("other_jobs")[paper], self._truth, **more)

    def _repair(self, plant: str, part: str) -> Iterator[Paper | Letter]:
        truth, rng = self._truth, self._rng
        day = truth.diary.monday - timedelta(7 * rng.randint(13, 20) - rng.randrange(5))
        start = datetime.combine(day, time(rng.randint(8, 10)))
        stint = Stint(start, start + timedelta(hours=rng.randint(8, 22) / 4))
        numbers = [reference(rng, prefix) for prefix in ("PO", "DN", "TS", "INV", "REM")]
        price = Decimal(rng.randrange(4000, 26000, 50)).scaleb(-2)
        order = Order(plant, numbers, stint, truth.terms.engineer[0], day, part, 1, price)
        yield from self._order(order, f"Repair the {plant}.", "Repair.")
        number = reference(rng, "SR")
        report = self._text("report", number=number, po=numbers[0], day=day, plant=plant, part=part)
        yield Paper("job", number, report)
        for _ in range(3):
            yield self._thread(plant, truth.diary.monday + timedelta(rng.randint(-70, 36)))

    def _order(self, order: Order, work: str, remark: str) -> Iterator[Paper | Letter]:
        po, drop, sheet, bill, remittance = order.numbers
        stint, truth = order.stint, self._truth
        labour, goods = pennies(stint.hours * order.rate), order.quantity * order.price
        net, billed = labour + goods, stint.start + timedelta(7)
        vat = pennies(net * VAT)
        facts = {**order._asdict(), "po": po, "sheet": sheet, "hours": stint.hours}
        sums = {"labour": labour, "goods": goods, "net": net, "vat": vat, "gross": net + vat}
        yield Paper("job", po, self._text("order", po=po, work=work), ours=True)
        yield Paper("job", drop, self._text("delivery", number=drop, day=order.delivered, **facts))
        invoice = self._text("invoice", number=bill, day=billed, remark=remark, **facts, **sums)
        hours = fill(
            text("papers")["timesheet"], truth, number=sheet, stint=stint, who=truth.cast.lead
        )
        attached = Paper("bills", bill, invoice), Paper("scans", sheet, hours)
        yield attached[0]
        covering = self._text("covering", plant=order.plant)
        yield Letter("rep", "clerk", billed, f"Invoice {bill}", covering, attached)
        paid = billed.date() + timedelta(17 - billed.weekday())
        yield self._remittance(remittance, bill, paid, net + vat, order.recovered)

    def _remittance(self, number: str, bill: str, day: date, gross: Decimal, off: Decimal) -> Paper:
        less = self._text("less", sum=off) if off else ""
        sums = {"gross": gross, "less": less, "sent": gross - off}
        body = self._text("remittance", number=number, bill=bill, day=day, **sums)
        return Paper("bills", number, body, ours=True)

    def _thread(self, plant: str, day: date, aside: str = "") -> Letter:
        """The latest message, over those that it quotes. An aside is in one of the quoted."""
        rng, cast, words = self._rng, self._truth.cast, text("other_jobs")
        who = rng.choice(("manager", "deputy"))
        sent = datetime.combine(day, time(rng.randint(13, 16), rng.randrange(60)))
        sent -= timedelta(max(0, sent.weekday() - 4))
        ours, theirs = rng.sample(words["ours"], 2), rng.sample(words["theirs"], 2)
        turns = [ours[0], aside or theirs[0], ours[1], theirs[1]]
        lines = []
        for depth, turn in enumerate(turns):
            if depth:
                name = cast.rep if depth % 2 else getattr(cast, who)
                at = sent - timedelta(minutes=70 * depth)
                lines.append(f"{'> ' * (depth - 1)}On {at:%d %b, %H:%M}, {name} wrote:")
            soon = day + timedelta(7 - day.weekday() + rng.randrange(5))
            past = soon - timedelta(14)
            when = past if " was " in turn else soon
            lines.append("> " * depth + turn.format(plant=plant, day=when, n=rng.randint(3, 8)))
        subject = f"Re: {plant}, {rng.choice(words['subjects'])}"
        return Letter(who, "rep", sent, subject, "\n\n".join(lines))
