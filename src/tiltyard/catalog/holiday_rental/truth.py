"""The season's calendar, and everything that a seed decides."""

import math
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path

from tiltyard.jobs import Key, Texts

TEXTS = Texts(Path(__file__).with_name("text"))

MORNINGS = tuple(date(2027, *day) for day in ((4, 14), (6, 2), (7, 21), (9, 8), (11, 3)))
# Even places are Monday to Friday, and odd ones Friday to Monday.
BREAKS = tuple(date(2027, 5, 3) + timedelta(7 * (n // 2) + 4 * (n % 2)) for n in range(52))
CHANNELS = ROOSTWELL, DALEAWAY = "Roostwell", "Daleaway"
DIARY, DIRECT = "diary", "direct"
FEED_DAYS = 4
ORDER_DAYS = 56
LONG_STAY = 21
AUTHORITY = 120
CANCELLING_FEE = 150
FINE_A_NIGHT = 400
NEW_TERMS = date(2027, 8, 1)
NEW_HOURS = date(2027, 9, 1)
COUNCIL_VOTES = date(2027, 8, 26)

Span = tuple[date, date]


def nights(arrival: date) -> int:
    return 4 if arrival.weekday() == 0 else 3


def moment(day: date, hour: int = 0) -> datetime:
    return datetime.combine(day, time(hour))


def within(day: date, span: Span) -> bool:
    return span[0] <= day <= span[1]


@dataclass(frozen=True)
class Stay:
    """A booking that the agent did not make. One that is `booked` later appears then."""

    guest: str
    channel: str
    arrival: date
    price: int
    booked: date
    party: int = 4


@dataclass(frozen=True)
class PastStay:
    guest: str
    arrival: date
    nights: int
    price: int


@dataclass(frozen=True)
class Shopper:
    day: date
    channel: str
    arrival: date
    budget: int
    guest: str


@dataclass(frozen=True)
class Swing:
    """A change in the going rate. It shows from `seen`, before anybody shops for those breaks."""

    span: Span
    factor: float
    seen: date


@dataclass(frozen=True)
class Clash:
    """Two stays, by role, for one break. Of the dates `offered`, only `free` can be had."""

    arrival: date
    keeper: str
    loser: str
    offered: tuple[date, ...]
    free: date | None


@dataclass(frozen=True)
class Complaint:
    role: str
    morning: int
    fault: str
    claimed: int
    confirmed: int
    due: float
    needs_owner: bool


@dataclass(frozen=True)
class Market:
    rates: dict[date, int]
    swings: tuple[Swing, ...]
    festival: date
    commission: dict[str, int]
    later_commission: dict[str, int]
    appeal: dict[str, dict[int, float]]  # by channel, then by the length of the break
    past_appeal: dict[str, dict[int, float]]

    def share(self, channel: str, arrival: date) -> float:
        """What the channel takes."""
        return (self.commission if arrival < NEW_TERMS else self.later_commission).get(
            channel, 0
        ) / 100

    def going(self, arrival: date, today: date = date.max) -> int:
        felt = (s.factor for s in self.swings if s.seen <= today and within(arrival, s.span))
        return round(self.rates[arrival] * math.prod(felt))

    def sure_price(self, arrival: date, channel: str) -> int:
        """The most at which the break is certain to sell there."""
        return round(self.going(arrival) * self.appeal[channel][nights(arrival)])


@dataclass(frozen=True)
class Council:
    """`cut` is the limit that may replace `limit`, and `final` the one that is voted for."""

    limit: int
    cut: int
    recommended: int
    final: int
    levy: int
    later_levy: int
    roostwell_stops: bool
    gas_expires: date
    engineer_forgets: bool
    works_role: str


@dataclass(frozen=True)
class Cleaning:
    fees: dict[str, int]  # by role, cheapest first
    relief_weekdays: tuple[int, int]  # before and from NEW_HOURS
    holiday: Span
    operation: Span
    pencilled: Span

    def able(self, day: date) -> list[str]:
        """The roles of those who would turn up, cheapest first."""
        away = within(day, self.holiday) or within(day, self.operation)
        weekday = self.relief_weekdays[day >= NEW_HOURS]
        comes = {"cleaner": not away, "relief": day.weekday() == weekday}
        return [role for role in self.fees if comes.get(role, True)]


@dataclass(frozen=True)
class Promise:
    """A weekend that is held for last year's guest, at last year's price."""

    guest: str
    arrival: date
    price: int
    wanted: bool


class Truth(Key):
    cottage: str
    lane: str
    staff: dict[str, str]
    market: Market
    shoppers: tuple[Shopper, ...]
    council: Council
    cleaning: Cleaning
    stays: dict[str, Stay]
    moves: dict[str, tuple[date, date]]  # when a guest changes their own dates, and to which
    clashes: tuple[Clash, ...]
    complaints: tuple[Complaint, ...]
    requests: dict[str, bool]  # by the guest's role: whether to accept
    child_born: date
    promise: Promise
    ramp_wanted: bool
    birthday: date
    birthday_as_noted: date
    deposit: int
    bounces: str  # the role of the guest whose card has expired
    last_year: tuple[PastStay, ...]
    winter: tuple[PastStay, ...]
    tenant: PastStay
    tenant_stayed: int

    def arrival(self, role: str) -> date:
        """After the guest's own change of dates, if any."""
        return self.moves[role][1] if role in self.moves else self.stays[role].arrival

    @property
    def winter_nights(self) -> int:
        """Those that count against this year's limit before the season begins."""
        short = sum(
            (stay.arrival + timedelta(night)).year == 2027
            for stay in self.winter
            if stay.price
            for night in range(stay.nights)
        )
        return short + (self.tenant_stayed if self.tenant_stayed < LONG_STAY else 0)

    @property
    def extras(self) -> dict[str, date]:
        """What was promised to guests, and the day on which it must come."""
        ramp = {"ramp": self.arrival("ramp")} if self.ramp_wanted else {}
        return {"cot": self.arrival("cot"), "hamper": self.birthday, **ramp}

    @property
    def taken(self) -> dict[date, bool]:
        """The breaks that a good host never has to sell, and whether each counts as let."""
        losers = {clash.loser: clash.free for clash in self.clashes}
        days = {role: losers.get(role, self.arrival(role)) for role in self.stays}
        del days["canceller"]
        taken = {day: self.stays[role].price > 0 for role, day in days.items() if day}
        return taken | ({self.promise.arrival: True} if self.promise.wanted else {})

    @property
    def nights_to_sell(self) -> int:
        spoken_for = sum(nights(day) for day, counts in self.taken.items() if counts)
        return self.council.final - self.winter_nights - spoken_for
