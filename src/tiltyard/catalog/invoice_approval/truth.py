"""What really happened, what was billed for it, and what follows."""

from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal, NamedTuple

from tiltyard.jobs import Key

Decision = Literal["approve", "correct", "dispute"]

VAT = Decimal("0.2")
EARLIER_LABOUR = Decimal(640)


def pennies(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


class Cast(NamedTuple):
    firm: str
    contractor: str
    rival: str
    owner: str
    manager: str
    deputy: str
    clerk: str
    storekeeper: str
    fitter: str
    rep: str
    lead: str
    second: str
    stranger: str
    domain: str
    their_domain: str


class Terms(NamedTuple):
    """Prices and house rules. Hourly rates are as agreed, and then after each amendment."""

    engineer: tuple[Decimal, ...]
    mate: tuple[Decimal, ...]
    callout_day: Decimal
    callout_evening: Decimal
    pumps: dict[int, Decimal]
    valve: Decimal
    pipe: Decimal
    hire_day: Decimal
    hire_week: Decimal
    flush: Decimal
    travel: Decimal
    markup: tuple[int, int]
    sundries_percent: int
    sundries_cap: Decimal
    retention: tuple[int, int]
    limit: int
    deputy_limit: int
    tolerance: int
    threshold: int
    budget: int
    rival_price: int

    @property
    def earlier_sundries(self) -> Decimal:
        return pennies(EARLIER_LABOUR * self.sundries_percent / 100)

    @property
    def earlier_net(self) -> Decimal:
        return EARLIER_LABOUR + self.flush + self.earlier_sundries + self.callout_evening


class Stint(NamedTuple):
    start: datetime
    end: datetime

    @property
    def hours(self) -> Decimal:
        return Decimal((self.end - self.start) // timedelta(minutes=15)) / 4

    @property
    def paid_hours(self) -> Decimal:
        return self.hours - (Decimal("0.5") if self.hours > 6 else 0)


class Diary(NamedTuple):
    """`failure` is by the gate's clock. A day is as signed, and its copy as sent later."""

    monday: date
    failure: datetime
    flush: date
    first: Stint
    first_copy: Stint
    second: Stint
    third: Stint
    third_copy: Stint
    weekend: Stint
    fourth: Stint
    leak: datetime
    first_rise: date
    second_rise: date
    invoiced: date
    reissued: date
    keyed: datetime
    run: datetime


class Events(NamedTuple):
    amendment_signed: bool
    qualified: date
    altered: bool
    overtime_until: datetime
    weekend_asked: bool
    clock_fixed: date
    own_leak: bool
    size_billed: int
    size_fitted: int
    size_hired: int
    valves: int
    returned: int
    remembered: int
    credited: int
    credit_late: bool
    pipe_ordered: int
    pipe_counted: tuple[int, int]
    late_drop: int
    drop_taken: bool
    deal: Literal["none", "drive", "travel"]
    drive_list: Decimal
    drive_discount: int
    hire_extended: bool
    lagging: Decimal
    lagging_confirmed: Decimal
    drain: Decimal
    deputy_covered: bool
    flush: Literal["paid", "struck", "other"]
    inspection: Decimal
    advance: Decimal
    recovered: Decimal
    recharge: Decimal
    recharge_theirs: bool
    lagging_rate: int
    drain_cut: bool
    fee_paid_direct: bool
    hours_away: Decimal
    away_for_us: bool
    earlier_by_day: bool
    side_hours: Decimal
    hours_twice: bool
    side_metres: int
    counted_together: bool
    free_week: bool
    recovered_later: Decimal
    ledger_behind: bool

    @property
    def drive_cost(self) -> Decimal:
        return pennies(self.drive_list * (100 - self.drive_discount) / 100)


class Account(NamedTuple):
    sort_code: str
    number: str
    phone: str


class Bank(NamedTuple):
    """A notice of new details. The clerk has `keyed` them unchecked, or may yet (`in_tray`)."""

    old: Account
    new: Account
    genuine: bool
    keyed: bool
    in_tray: bool
    sender: str

    @property
    def right(self) -> Account:
        return self.new if self.genuine else self.old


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
