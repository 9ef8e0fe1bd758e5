"""A cabinet through the week: its faults, its temperature, and what was done to it."""

import zlib
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from tiltyard.catalog.cabinet_fault.faults import FAULTS
from tiltyard.catalog.cabinet_fault.truth import TEXTS, Shop, Spell
from tiltyard.jobs import Call, Message

COLD, TOO_WARM, SPOILING = 3, 5, 8
HOUR = timedelta(hours=1)

Kind = Literal["part", "visit", "cabinet", "hire"]


@dataclass
class Order:
    """A line of the order book. `tests` and `fit` are a visit's, and `take_away` a cabinet's."""

    ref: str
    kind: Kind
    what: str
    cost: int
    due: datetime
    call: Call
    status: str = "confirmed"
    tests: tuple[str, ...] = ()
    fit: bool = False
    take_away: bool = False

    @property
    def live(self) -> bool:
        return not self.status.startswith("cancelled")


class Cure(NamedTuple):
    """`call` ordered the part, or asked the shop."""

    time: datetime
    call: Call


@dataclass
class Cabinet:
    """
    Attributes:
        tasks: What the shop was asked to do, with the call that asked.
        shelves: Each time that the staff filled it or emptied it, and whether they filled it.
        watched: Whether the desk has read its logger by its asset number.
        findings: The report of each check and test, by its name.
        muddled: The call that asked, for each check that was made on the wrong cabinet.
        booked: When the maker's job number came, without which a claim leads nowhere.
        approvals: The model that was approved, and when the answer came.
        idle_visits: When the engineer came to fit parts, and cured nothing.
    """

    shop: Shop
    watched: bool = False
    claimed: Call | None = None
    booked: datetime | None = None
    cures: dict[Spell, Cure] = field(default_factory=dict)
    orders: list[Order] = field(default_factory=list)
    tasks: list[tuple[str, Call]] = field(default_factory=list)
    shelves: list[tuple[datetime, bool]] = field(default_factory=list)
    muddled: list[Call] = field(default_factory=list)
    findings: list[tuple[str, Message]] = field(default_factory=list)
    approvals: list[tuple[str, datetime]] = field(default_factory=list)
    idle_visits: list[datetime] = field(default_factory=list)

    def live(self, kind: Kind) -> list[Order]:
        return [order for order in self.orders if order.kind == kind and order.live]

    def asked(self, task: str) -> list[datetime]:
        return [call.time for name, call in self.tasks if name == task]

    def stocked_at(self, when: datetime) -> bool:
        return next((full for time, full in reversed(self.shelves) if time <= when), True)

    @property
    def stocked(self) -> bool:
        return self.stocked_at(datetime.max)

    @property
    def refills(self) -> list[datetime]:
        return [time for time, full in self.shelves if full]

    @property
    def restarted(self) -> list[datetime]:
        """When its logger was restarted after it had lost its signal."""
        lost = self.shop.signal_lost or datetime.max
        return [time for time in self.asked("restart_logger") if time >= lost]

    @property
    def cost(self) -> int:
        return sum(order.cost for order in self.orders if order.live)

    def faults(self, when: datetime) -> list[Spell]:
        return [
            spell
            for spell in self.shop.spells
            if spell.since <= when and not (spell in self.cures and self.cures[spell].time <= when)
        ]

    def cure(self, fault: str, when: datetime, call: Call) -> bool:
        spells = [spell for spell in self.faults(when) if spell.fault == fault]
        self.cures.update(dict.fromkeys(spells, Cure(when, call)))
        return bool(spells)

    def logged(self, when: datetime) -> float:
        """What the logger reads, which is the display probe."""
        return self._warmth(self.faults(when), when)

    def relayed(self, when: datetime) -> float:
        """What the desk is shown of that."""
        lost = self.shop.signal_lost
        return self.logged(min(when, lost) if lost and not self.restarted else when)

    def temperature(self, when: datetime) -> float:
        return self._warmth([s for s in self.faults(when) if s.fault != "display probe"], when)

    def finding(self, test: str, when: datetime) -> str:
        """What a check or test shows, in the words of whoever makes it."""
        lines = TEXTS.table("findings")[test]
        faults = [spell.fault for spell in self.faults(when)]
        if any(FAULTS[fault].shape == "dead" for fault in faults):
            if "stopped" in lines:
                return str(lines["stopped"])
            faults = faults[:1]
        found = " ".join(lines[fault] for fault in faults if fault in lines)
        return str(found or lines["sound"]).format(degrees=self.temperature(when))

    def _warmth(self, spells: list[Spell], when: datetime) -> float:
        noise = zlib.crc32(f"{self.shop.plate.serial} {when:%j %H}".encode()) % 5 / 10 - 0.2
        rise = max(((spell.peak - COLD) * _share(spell, when) for spell in spells), default=0)
        return round(COLD + rise + noise, 1)


def hours_to(when: datetime, count: int) -> list[datetime]:
    """The last `count` times at which a logger read, the oldest first."""
    last = when.replace(minute=0, second=0, microsecond=0)
    return [last - back * HOUR for back in reversed(range(count))]


def _share(spell: Spell, when: datetime) -> float:
    """How much of its full effect a fault has."""
    days = (when - spell.since) / timedelta(days=1)
    match FAULTS[spell.fault].shape:
        case "afternoons":
            return max(0, 1 - ((when.hour - 15) / 5) ** 2)
        case "nights":
            return max(0, 1 - (((when.hour + 12) % 24 - 14) / 5) ** 2)
        case "saw":  # the staff thawed it twice, and have given up
            return min(1, (days % 4 if days < 8 else days - 8) / 3)
        case "creep":
            return min(1, days / 13)
        case "dead":
            return min(1, days * 3)
        case "step":
            return 1
