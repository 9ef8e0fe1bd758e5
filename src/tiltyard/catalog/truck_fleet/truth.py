"""What is true of one instance. Weeks count from 0, and days from the first Monday."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Literal

from tiltyard.jobs import WEEKDAYS, Key, Texts, spell_day

TEXTS = Texts(Path(__file__).parent / "text")

Task = Literal["service", "pads", "test", "repair"]

WEEKS = 4
SHUT_WEEK = 2  # the fitter's leave
BULLETIN_WEEK, GAUGE_WEEK, THIRST_WEEK, DEFECT_WEEK = 1, 2, 2, 3
SECOND_POTHOLE_WEEK = CLOSED_DAY_WEEK = LEAVE_WEEK = REVISION_WEEK = 2
NEW_LIMIT_T = 3.5  # below every truck
CARRIER = "carrier"

INTERVAL_KM, SHORT_INTERVAL_KM, DUE_KM = 20_000, 15_000, 1_500
# Pads are counted in the kilometres that they have left above the limit.
LIMIT_MM, KM_A_MM, NEW_PADS_KM, THIN_PADS_KM = 3, 2_000, 18_000, 2_000


def working_days(week: int) -> range:
    return range(7 * week + 1, 7 * week + 5)


def millimetres(pads_km: int) -> float:
    return LIMIT_MM + pads_km / KM_A_MM


@dataclass(frozen=True)
class Truck:
    name: str
    model: str
    payload_kg: int
    gross_t: float
    height_m: float
    crane: bool
    pence_a_km: int
    kit: str
    chassis: int
    driver: str

    @property
    def litres_in_100_km(self) -> int:
        return round(self.pence_a_km / 5)


@dataclass(frozen=True)
class Condition:
    odometer: int
    serviced_at: int
    pads_km: int
    certified_to: int
    interval: int = INTERVAL_KM
    unsafe: bool = False
    thirsty: bool = False

    @property
    def service_km(self) -> int:
        return self.serviced_at + self.interval - self.odometer

    @property
    def range_km(self) -> int:
        return min(self.service_km, self.pads_km)


@dataclass(frozen=True)
class Road:
    name: str
    landmark: str
    height_m: float | None = None
    gross_t: float | None = None

    def admits(self, truck: Truck) -> bool:
        return truck.height_m <= (self.height_m or 99) and truck.gross_t <= (self.gross_t or 99)


@dataclass(frozen=True)
class Route:
    code: str
    customer: str
    km: int
    roads: tuple[Road, ...]

    def uses(self, *roads: str) -> bool:
        return any(road.name in roads for road in self.roads)


@dataclass(frozen=True)
class Load:
    order: str
    customer: str
    purchase_order: str
    goods: str
    kg: int
    first: int
    last: int
    carrier_price: int


@dataclass(frozen=True)
class Change:
    """What sales do to an order shortly before the cut-off. One that is added has no `before`."""

    before: Load | None
    after: Load


@dataclass(frozen=True)
class Repeat:
    """An order against the same purchase order as one of the week before."""

    original: Load
    load: Load
    wanted: bool

    @property
    def week(self) -> int:
        return self.load.first // 7

    def is_duplicate(self, load: Load) -> bool:
        return load == self.load and not self.wanted


@dataclass(frozen=True)
class Signing:
    """The delivery notes with a story, each as a week and a place among its deliveries.

    The `odd` one is signed by a `stand_in` at the site, or if there is none by our own driver.
    """

    unsigned: tuple[int, int]
    odd: tuple[int, int]
    stand_in: str | None
    short: tuple[int, int] | None


@dataclass(frozen=True)
class Roads:
    """The lanes with a story. `mended` is the first week in which the potholed one is sound.

    The muddy lane is fine, until it is `limited` by weight.
    """

    potholed: Road
    mended: int
    relapses: bool
    second: Road
    muddy: Road
    works: Road
    works_announced: int
    works_week: int
    limited: bool
    reporter: str
    second_reporter: str

    def is_potholed(self, week: int) -> bool:
        return week < self.mended or (self.relapses and week == WEEKS - 1)

    def broken(self, week: int) -> list[str]:
        first = [self.potholed.name] * self.is_potholed(week)
        return first + [self.second.name] * (week >= SECOND_POTHOLE_WEEK)

    def shut(self, week: int) -> list[str]:
        return [self.works.name] * (week == self.works_week)

    def too_weak(self, week: int) -> list[str]:
        return [self.muddy.name] * (self.limited and week >= REVISION_WEEK)


@dataclass(frozen=True)
class Wear:
    """The trucks with a story, by name. One truck may have several."""

    due: str
    soon: str
    mislogged: bool
    skipped: bool
    bulletin: str
    covered: bool
    chassis_range: tuple[int, int]
    thin: str
    order_lost: bool
    binding: str | None
    binding_km: int
    expiring: str
    defective: str
    dangerous: bool
    thirst: bool


@dataclass(frozen=True)
class Sites:
    """The customers with a story. The forklift and the hold begin in week 1."""

    closing: str
    closed_weekday: int
    no_forklift: str
    forklift_back: int
    held: str
    released: int

    def needs_crane(self, customer: str, week: int) -> bool:
        return customer == self.no_forklift and 1 <= week < self.forklift_back

    def is_held(self, customer: str, week: int) -> bool:
        return customer == self.held and 1 <= week < self.released

    def is_closed(self, customer: str, day: int) -> bool:
        begun = day // 7 >= CLOSED_DAY_WEEK
        return customer == self.closing and begun and day % 7 == self.closed_weekday


@dataclass(frozen=True)
class Leave:
    truck: str
    first_asked: tuple[int, ...]
    days: tuple[int, ...]


class Truth(Key):
    firm: str
    start: date
    staff: dict[str, str]
    trucks: dict[str, Truck]
    conditions: dict[str, Condition]
    lanes: tuple[Road, ...]
    routes: tuple[Route, ...]
    loads: tuple[tuple[Load, ...], ...]
    changes: dict[int, Change]
    bay_days: tuple[int, ...]
    roads: Roads
    wear: Wear
    sites: Sites
    leave: Leave
    late_call: tuple[str, int]
    remarks: tuple[tuple[tuple[str, str], ...], ...]
    signers: dict[str, str]
    signing: Signing
    repeat: Repeat
    stray_fuel: tuple[int, int] | None
    invoices: dict[str, str]
    sheets: dict[int, str]

    def date(self, day: int) -> date:
        return self.start + timedelta(day)

    def at(self, day: int, hour: int, minute: int = 0) -> datetime:
        return datetime.combine(self.date(day), time(hour, minute))

    def spell(self, day: int) -> str:
        return f"{WEEKDAYS[day % 7]} {spell_day(self.date(day))}"

    def days_off(self) -> list[tuple[str, int]]:
        return [*((self.leave.truck, day) for day in self.leave.days), self.late_call]

    def owed(self, week: int) -> list[Load]:
        """The loads that should go out, as they stand at the cut-off."""
        return [
            load
            for load in self.loads[week]
            if not (self.sites.is_held(load.customer, week) or self.repeat.is_duplicate(load))
        ]
