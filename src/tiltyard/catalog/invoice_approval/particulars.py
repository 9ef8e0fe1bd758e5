"""What a seed draws: the people, the prices, the dates and what happened."""

from datetime import date, datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal, NamedTuple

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
