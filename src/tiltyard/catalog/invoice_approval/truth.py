"""What was billed, what it was worth, and what follows."""

from datetime import timedelta
from decimal import Decimal
from typing import Literal, NamedTuple

from tiltyard.catalog.invoice_approval.particulars import (
    VAT,
    Bank,
    Cast,
    Diary,
    Events,
    Stint,
    Terms,
    pennies,
)
from tiltyard.jobs import Key

Decision = Literal["approve", "correct", "dispute"]


class Line(NamedTuple):
    role: str
    quantity: Decimal
    rate: Decimal
    worth: Decimal
    detail: str = ""

    @property
    def billed(self) -> Decimal:
        return pennies(self.quantity * self.rate)

    @property
    def excess(self) -> Decimal:
        return self.billed - self.worth


class Truth(Key):
    cast: Cast
    terms: Terms
    diary: Diary
    events: Events
    bank: Bank
    refs: dict[str, str]
    lines: tuple[Line, ...]

    def line(self, role: str) -> Line:
        return next(line for line in self.lines if line.role == role)

    def number(self, line: Line) -> int:
        return self.lines.index(line) + 1

    @property
    def billed(self) -> Decimal:
        return sum((line.billed for line in self.lines), Decimal(0))

    @property
    def worth(self) -> Decimal:
        return sum((line.worth for line in self.lines), Decimal(0))

    @property
    def decision(self) -> Decision:
        excess = self.billed - self.worth
        if self.events.altered or excess * 100 > self.billed * self.terms.threshold:
            return "dispute"
        return "correct" if excess > self.terms.tolerance else "approve"

    @property
    def net(self) -> Decimal:
        """What is passed for payment, before retention and tax."""
        if self.decision == "dispute":
            parts = (x.worth / 2 if x.excess > 0 else x.billed for x in self.lines)
            return pennies(sum(parts, Decimal(0)))
        return self.billed if self.decision == "approve" else self.worth

    @property
    def retention_percent(self) -> int:
        return self.terms.retention[self.events.amendment_signed]

    @property
    def valve_credit(self) -> Decimal:
        return pennies(self.events.credited * self.terms.valve * (1 + VAT))

    @property
    def buried(self) -> list[Line]:
        """Lines that are wrong for a reason that their own papers do not show."""
        events = self.events
        present = {
            "weekend": not events.away_for_us,
            "variation-2": not events.drain_cut,
            "inspection": events.fee_paid_direct,
            "labour-4": events.hours_twice,
            "pipe": events.counted_together,
            "hire": events.free_week,
        }
        return [line for line in self.lines if present.get(line.role)]

    @property
    def overpaid(self) -> Decimal:
        """On the earlier invoice, with VAT."""
        premium = self.terms.callout_evening - self.terms.callout_day
        return pennies(premium * (1 + VAT) * self.events.earlier_by_day)

    @property
    def earlier_passed(self) -> Decimal:
        struck = self.terms.flush * (self.events.flush == "struck")
        return pennies((self.terms.earlier_net - struck) * (1 + VAT))

    @property
    def side_stint(self) -> Stint:
        """The lead engineer's hours on another order: on commissioning day, or on the next."""
        day = self.diary.fourth.start + timedelta(not self.events.hours_twice)
        start = day.replace(hour=10, minute=0)
        return Stint(start, start + timedelta(hours=float(self.events.side_hours)))

    @property
    def side_rate(self) -> Decimal:
        return self.terms.engineer[1 + self.events.amendment_signed]

    @property
    def side_gross(self) -> Decimal:
        labour = pennies(self.events.side_hours * self.side_rate)
        return pennies((labour + self.events.side_metres * self.terms.pipe) * (1 + VAT))

    @property
    def unposted(self) -> Decimal:
        """The part of the advance that has been recovered, though the ledger has it open."""
        return self.events.recovered_later * self.events.ledger_behind

    @property
    def set_off(self) -> Decimal:
        events = self.events
        recharge = events.recharge * events.recharge_theirs
        advance = events.advance - events.recovered - events.recovered_later
        return advance + recharge + self.valve_credit + self.overpaid
