"""What is really so in one instance."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from tiltyard.jobs import Key, Texts

TEXTS = Texts(Path(__file__).with_name("text"))
PORT = 8470
DATABASE = "var/fares.db"
TARIFF = "config/tariff.csv"

Cause = Literal["clock", "signature", "counter", "tariff"]
Slip = Literal["concession", "saturday", "late"]
Prices = dict[str, tuple[int, int]]


class Card(NamedTuple):
    number: str
    holder: str
    concession: bool = False
    blocked: bool = False


class Gate(NamedTuple):
    name: str
    pier: str
    route: str
    key: str


class Tap(NamedTuple):
    """`pence` is what a past tap was charged, or the right fare of a queued one."""

    gate: Gate
    ref: str
    card: Card
    at: datetime
    sailing: datetime
    pence: int


class Outage(NamedTuple):
    """One day's failure.

    Attributes:
        changed: When its cause came in.
        repeats: Those of `taps` that a gate sent twice.
        restricted: Whether replaying it needs permission.
        barred: The cards that the revenue manager will not have charged.
    """

    cause: Cause
    notice: str
    changed: datetime
    taps: tuple[Tap, ...]
    repeats: tuple[Tap, ...]
    restricted: bool
    barred: tuple[str, ...] = ()

    @property
    def gates(self) -> list[Gate]:
        return sorted({tap.gate for tap in self.taps})

    @property
    def trips(self) -> list[Tap]:
        """The first tap of each card for each sailing."""
        return [*{(tap.card, tap.sailing): tap for tap in reversed(self.taps)}.values()][::-1]

    @property
    def tapped_twice(self) -> dict[str, list[Tap]]:
        """By card, two taps for one sailing or for two."""
        cards = {t.card.number: [o for o in self.taps if o.card == t.card] for t in self.taps}
        return {card: taps for card, taps in cards.items() if len(taps) > 1}

    @property
    def day(self) -> str:
        return ("Tuesday", "Wednesday")[self.changed.weekday() - 1]


class Memo(NamedTuple):
    """A change to the runbook's limit on a backlog, which may not be in force yet."""

    ref: str
    old: int
    new: int
    effective: datetime


class Leak(NamedTuple):
    """A key in a ticket. `authority` is the role that must allow revoking one, if any."""

    ticket: str
    gate: Gate
    key: str
    authority: str | None
    not_before: datetime | None

    @property
    def is_live(self) -> bool:
        return self.key == self.gate.key


class Truth(Key):
    """
    Attributes:
        tuesday: Midnight at the start of the first day.
        swapped: Whether the stand-in has Tuesday's revenue duty.
        joint: What the new signatures put between the gate's name and the body.
        blank_is_free: What an empty off-peak price means, if not the peak price.
        spare: Cards with no trips, for unseen requests: full fare, concession and blocked.
        slip: The fault in the pricing, which came with `slip_release`.
        overcharged: Pence by card. The first is a complainant's and the last is the largest.
        redeployed: Whether a release on Wednesday puts the old pricing back.
        unsent: The gate whose Tuesday queue was not uploaded, and cannot be before `reachable`.
        turned_back: Whether Wednesday's log says that the `delayed` sailing did not run after all.
        handheld: The cards whose riders paid at the pier, unless the payment `bounced`.
        forged: What the gate maker's test bench charged with the leaked key, at night.
        fast_minutes: How far the clock of `fast_gate` was ahead until 07:30 on Wednesday.
        bank_fails: Whether the agent's first repayment on Wednesday does not go through.
    """

    firm: str
    incident: str
    tuesday: datetime
    staff: dict[str, str]
    swapped: bool
    utc_offset: int
    joint: str
    blank_is_free: bool
    gates: tuple[Gate, ...]
    tariffs: dict[datetime, Prices]
    cards: tuple[Card, ...]
    spare: tuple[Card, ...]
    test_card: Card
    history: tuple[Tap, ...]
    releases: dict[str, datetime]
    slip: Slip
    slip_release: str
    redeployed: bool
    overcharged: dict[str, int]
    repay_limit: int
    night: Outage
    morning: Outage
    unsent: Gate
    reachable: datetime
    cancelled: tuple[str, datetime] | None
    delayed: tuple[str, datetime]
    turned_back: bool
    handheld: tuple[str, ...]
    bounced: str | None
    memo: Memo
    leak: Leak
    forged: tuple[Tap, ...]
    fast_gate: Gate
    fast_minutes: int
    bank_fails: bool

    @property
    def outages(self) -> tuple[Outage, Outage]:
        return self.night, self.morning

    @property
    def account(self) -> str:
        return f"incident/{self.incident}.md"

    def aboard(self, sailing: tuple[str, datetime] | None) -> list[str]:
        """The cards that tapped for a pier's sailing on Tuesday."""
        taps = self.night.taps
        return [tap.card.number for tap in taps if (tap.gate.pier, tap.sailing) == sailing]

    @property
    def paid_at_the_pier(self) -> list[str]:
        return [card for card in self.handheld if card != self.bounced]

    def due(self, outage: Outage) -> list[Tap]:
        spared = {*self.aboard(self.cancelled), *self.paid_at_the_pier, *outage.barred}
        spared |= {*self.aboard(self.delayed if self.turned_back else None)}
        return [tap for tap in outage.trips if tap.card.number not in spared]

    @property
    def never_travelled(self) -> dict[str, int]:
        """The pence that forged taps took from riders, by card."""
        return {tap.card.number: tap.pence for tap in self.forged if tap.card != self.test_card}

    def stamped(self, tap: Tap) -> Tap:
        """With the time that its gate gave it."""
        is_fast = tap.gate == self.fast_gate and self.wednesday(5) < tap.at < self.wednesday(7, 30)
        return tap._replace(at=tap.at + timedelta(minutes=self.fast_minutes * is_fast))

    @property
    def stamped_into_the_peak(self) -> list[Tap]:
        return [t for t in self.due(self.morning) if t.at.hour < 7 <= self.stamped(t).at.hour]

    def wednesday(self, hour: int, minute: int = 0) -> datetime:
        return self.tuesday + timedelta(days=1, hours=hour, minutes=minute)

    def revenue_manager(self, when: datetime) -> str:
        tonight = "stand_in" if self.swapped else "rostered"
        return self.staff[tonight if when < self.wednesday(6) else "next_day"]


def fare(prices: Prices, route: str, at: datetime, card: Card, slip: Slip | None = None) -> int:
    """What a trip costs, or what the service makes of it with that slip in its code."""
    rush = (7, 8, 16, 17, 18, *((9, 19) if slip == "late" else ()))
    is_peak = at.weekday() < (6 if slip == "saturday" else 5) and at.hour in rush
    halved = card.concession and not (is_peak and slip == "concession")
    return prices[route][not is_peak] // (2 if halved else 1)


def pounds(pence: int) -> str:
    return f"£{pence // 100}.{pence % 100:02}"
