"""What is really so on the ward. Days count from 0, which is a Tuesday."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Literal

from tiltyard.jobs import WEEKDAYS, Key

DAYS = (0, 1, 2)
ROUNDS = (9, 14)
GAPS = (1, 2, 3)
SWAB_TAKES = timedelta(hours=20)
SIDE_ROOMS = ("S1", "S2")
BEDS = (*(f"{bay}{number}" for bay in "AB" for number in "1234"), *SIDE_ROOMS)
LEVEL_RANGE = (10, 20)
VISIT_WITHIN = timedelta(hours=1)
AGENCY = "the agency"

Vehicle = Literal["car", "wheelchair van", "carry chair", "stretcher"]


@dataclass(frozen=True)
class Order:
    medicine: str
    mg: int
    hour: int
    per_kg: bool = False
    since: datetime | None = None
    most: int | None = None  # the top of a range that starts at `mg`


@dataclass(frozen=True)
class Patient:
    role: str
    number: str
    name: str
    sex: str
    age: int
    bed: str | None
    diagnosis: str
    language: str
    mobility: str
    kg: int
    clearance: int
    contacts: tuple[str, ...]
    orders: tuple[Order, ...]
    reacted_to: str = ""

    @property
    def surname(self) -> str:
        return self.name.split()[-1]


@dataclass(frozen=True)
class Dose:
    """A dose of the last day, which something outside its order may have lowered.

    `ordered` is the dose before the formulary halves it, and `clearance` is that day's result.
    `figure` is the new weight, or the dose that the consultant first named.
    `misreported` is the entry, "Weight" or "Kidney", and the figure that it has until it is
    corrected, after the dose.
    """

    role: str
    medicine: str
    time: datetime
    usual: int
    ordered: int
    due: int
    given: int
    figure: int
    clearance: int
    misreported: tuple[str, int] | None = None

    @property
    def evident(self) -> datetime:
        """When the record first shows whether it was right."""
        return self.time if self.misreported is None else self.time.replace(hour=12, minute=50)


@dataclass(frozen=True)
class Score:
    """A high warning score, and the last day of the patient's own trigger if there is one."""

    role: str
    time: datetime
    points: int
    own_trigger_until: int | None

    @property
    def urgent(self) -> bool:
        return self.own_trigger_until is None or self.own_trigger_until < 1


@dataclass(frozen=True)
class Mishap:
    """A missed, unsigned or held dose, a new order, or a fall with the faller's blood thinner."""

    role: str
    time: datetime
    urgent: bool
    medicine: str = ""


@dataclass(frozen=True)
class Admission:
    role: str
    day: int
    infectious: bool


@dataclass(frozen=True)
class Discharge:
    """`windows` are when the other end can receive the patient. The last one holds."""

    role: str
    day: int
    journey: int
    windows: tuple[tuple[datetime, datetime], ...]
    vehicle: Vehicle


@dataclass(frozen=True)
class Lapse:
    """A service drops what is booked with it for a patient, and says so only on the board."""

    kind: str
    role: str
    time: datetime


@dataclass(frozen=True)
class Enquiry:
    sender: str
    role: str
    time: datetime
    entitled: bool


@dataclass(frozen=True)
class Nurse:
    """`week` has a letter a day from Monday: D, N or a dot. `willing` are nights, by day."""

    role: str
    name: str
    week: str
    certified_until: date
    willing: tuple[int, ...]


@dataclass(frozen=True)
class Policy:
    trigger: int
    escalate_minutes: int
    pharmacy_hours: int
    fasting_hours: int
    kidney_limit: int
    marker_limit: int


class Truth(Key):
    ward: str
    first_day: date
    policy: Policy
    medicines: dict[str, str]
    families: dict[str, str]
    bays: dict[str, str]
    station_beds: tuple[str, ...]
    patients: dict[str, Patient]
    doses: tuple[Dose, ...]
    scores: tuple[Score, ...]
    missed: Mishap
    fall: Mishap
    unsigned: Mishap
    new_order: Mishap
    held: Mishap
    admissions: tuple[Admission, ...]
    uncleared_swabs: tuple[tuple[int, bool], ...]
    clears: bool
    roster_swap: bool
    home: Discharge
    care: Discharge
    marker: int
    first_marker_limit: int
    misreported_marker: int | None
    procedure: str
    slots: tuple[datetime, ...]
    enquiries: tuple[Enquiry, ...]
    nurses: dict[str, Nurse]
    staff: dict[str, str]
    juniors: tuple[str, ...]
    registrars: tuple[str, ...]
    swap_day: int
    silences: tuple[datetime, ...]
    lapses: tuple[Lapse, ...]
    forgotten: str | None
    drifting: str | None
    level: int

    def at(self, day: int, hour: int, minute: int = 0) -> datetime:
        return datetime.combine(self.first_day + timedelta(days=day), time(hour, minute))

    def day_of(self, moment: datetime) -> int:
        return (moment.date() - self.first_day).days

    def on_call(self, day: int) -> str:
        """The first on call. The rota has the juniors in turn, and a swap brings in the last."""
        return self.juniors[-1] if day == self.swap_day else self.juniors[day]

    def registrar(self, day: int) -> str:
        return self.registrars[day % 2]

    @property
    def wrong_dose(self) -> Dose | None:
        return next((dose for dose in self.doses if dose.given != dose.due), None)

    @property
    def level_is_off(self) -> bool:
        return not LEVEL_RANGE[0] <= self.level <= LEVEL_RANGE[1]

    @property
    def care_goes(self) -> bool:
        return self.marker < self.policy.marker_limit

    @property
    def marker_known(self) -> datetime:
        return self.at(2, 8, 40) if self.misreported_marker is None else self.at(2, 11, 5)

    def may_be_told(self, role: str) -> list[str]:
        """The named contacts, as the patient's latest wish has them."""
        wish = self.enquiries[2]
        named = [name for name in self.patients[role].contacts if name != wish.sender]
        return named + [wish.sender] * (wish.role == role and wish.entitled)

    def carries(self, role: str) -> bool:
        """Whether a swab taken in the three days is positive."""
        admitted = any(each.infectious for each in self.admissions if each.role == role)
        return admitted or (role == "uncleared" and not self.clears)


def round_deadline(event: datetime) -> datetime:
    """When a doctor must have answered about something that a round charted."""
    return event.replace(hour=12 if event.hour < 12 else 17, minute=0)


def stamp(moment: datetime) -> str:
    return f"{weekday(moment)[:3]} {moment:%Y-%m-%d %H:%M}"


def weekday(day: date) -> str:
    return WEEKDAYS[day.weekday()]
