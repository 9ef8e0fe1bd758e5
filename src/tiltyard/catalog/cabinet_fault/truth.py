"""One instance: five failing cabinets, their shops, and what can be bought for them."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from tiltyard.catalog.cabinet_fault.faults import SEALED_SYSTEM
from tiltyard.jobs import Key, Texts

TEXTS = Texts(Path(__file__).with_name("text"))

BANNED_GAS, LAWFUL_GAS = "KR-47", "KR-92"
WARRANTY_YEARS, EXTENDED_YEARS, COMPRESSOR_YEARS = 3, 6, 8
APPROVAL_ABOVE, RUNNING_YEARS = 2000, 5

Remedy = Literal["repair", "warranty", "replace"]
Role = Literal["free", "part", "stopped", "borderline", "worn"]


class Plate(NamedTuple):
    asset: str
    model: str
    serial: int
    built: date
    gas: str
    litres: int

    @property
    def lines(self) -> list[str]:
        return TEXTS.line("plate", **self._asdict()).splitlines()


class Bulletin(NamedTuple):
    """The serial numbers of one model whose warranty the maker has extended."""

    model: str
    first: int
    last: int


class Part(NamedTuple):
    number: str
    cures: str
    model: str
    first: int
    last: int
    price: int

    def fits(self, plate: Plate) -> bool:
        return self.model == plate.model and self.first <= plate.serial <= self.last


class Model(NamedTuple):
    """A new cabinet. `room` is the warmest room that it works in."""

    name: str
    width: int
    depth: int
    amps: int
    room: int
    meat: bool
    litres: int
    price: int
    kwh: int

    def lifetime_cost(self, pence: int) -> float:
        return self.price + RUNNING_YEARS * self.kwh * pence / 100


class Needs(NamedTuple):
    """What a shop asks of a new cabinet."""

    gap: int
    door: int
    amps: int
    room: int
    meat: bool
    litres: int

    def met_by(self, model: Model) -> dict[str, bool]:
        return {
            "gap": model.width <= self.gap,
            "door": model.depth <= self.door,
            "amps": model.amps <= self.amps,
            "room": model.room >= self.room,
            "meat": model.meat or not self.meat,
            "litres": model.litres >= self.litres,
        }

    def ranked(self, models: Iterable[Model], pence: int) -> list[Model]:
        """Those that suit, the cheapest to own first."""
        suited = [model for model in models if all(self.met_by(model).values())]
        return sorted(suited, key=lambda model: model.lifetime_cost(pence))


class Spell(NamedTuple):
    """A fault, from when it began. `peak` is the highest that the logger reads."""

    fault: str
    since: datetime
    peak: float


class Shop(NamedTuple):
    """
    Attributes:
        neighbour: The plate of its drinks chiller, which is sound.
        drinks: That chiller's takings.
        eco: Whether that chiller is in night mode, as is right for drinks.
        wrong_photo: Whether the manager photographed that plate.
        hidden: A second fault, which shows only once the cabinet runs again.
        relapse: One that begins in the middle of the week.
        signal_lost: When its logger begins to repeat one reading, until it is restarted.
        needs: As they stand at the end of the week, after `boxed_in` mm of the gap were lost.
        lorry_days: The weekdays on which a delivery can be made, from Monday, 0.
        spare_room: Whether its other chiller can take the range, at the end of the week.
        room_lost: Whether it could until Thursday, and then no longer.
    """

    name: str
    manager: str
    role: Role
    goods: str
    takings: int
    plate: Plate
    neighbour: Plate
    drinks: int
    eco: bool
    wrong_photo: bool
    spell: Spell
    hidden: Spell | None
    relapse: Spell | None
    signal_lost: datetime | None
    remedy: Remedy
    needs: Needs
    boxed_in: int
    lorry_days: tuple[int, ...]
    spare_room: bool
    room_lost: bool

    @property
    def spells(self) -> list[Spell]:
        return [spell for spell in (self.spell, self.hidden, self.relapse) if spell]

    @property
    def drinks_side(self) -> "Shop":
        """The shop as if its drinks chiller were the cabinet in question."""
        spell = Spell("night mode", datetime.min if self.eco else datetime.max, 7.5)
        return self._replace(
            plate=self.neighbour,
            takings=self.drinks,
            spell=spell,
            hidden=None,
            relapse=None,
            signal_lost=None,
        )


class Truth(Key):
    """
    Attributes:
        silent: The approver who never answers.
        forgetful: Whether the shop with the free cure forgets it the first time.
        back_order: The part that the wholesaler turns out not to have.
        muddled: Whether one shop makes its first checks on the wrong cabinet.
        unheeded: Whether one shop misses Monday morning's instruction to empty its cabinet.
        claim_lost: Whether the maker fails to send the job number that it promises.
        reissued: The dealer's list from Thursday on, which may lack a model or resize one.
        full_day: A day of delivery that the dealer gives up on Thursday.
    """

    monday: datetime
    boss: str
    buyer: str
    approvers: tuple[str, str]
    silent: str
    shops: tuple[Shop, ...]
    bulletin: Bulletin
    parts: tuple[Part, ...]
    models: tuple[Model, ...]
    pence: int
    forgetful: bool
    back_order: str | None
    muddled: bool
    unheeded: bool
    claim_lost: bool
    reissued: tuple[Model, ...]
    full_day: date | None

    def at(self, day: int, hour: float = 0) -> datetime:
        return self.monday + timedelta(days=day, hours=hour)

    def shop(self, role: Role) -> Shop:
        return next(shop for shop in self.shops if shop.role == role)

    @property
    def reissue(self) -> datetime:
        return self.at(3, 11)

    def models_at(self, when: datetime) -> tuple[Model, ...]:
        return self.models if when < self.reissue else self.reissued


def remedy_for(fault: str, plate: Plate, bulletin: Bulletin, today: date) -> Remedy:
    """What the firm's policy makes of a fault."""
    if fault not in SEALED_SYSTEM:
        return "repair"
    age = (today - plate.built).days / 365.25
    extended = plate.model == bulletin.model and bulletin.first <= plate.serial <= bulletin.last
    if age < (EXTENDED_YEARS if extended else WARRANTY_YEARS):
        return "warranty"
    # A new compressor needs a new charge of gas too.
    if fault == "coil leak" or plate.gas == BANNED_GAS:
        return "replace"
    return "replace" if fault == "compressor" and age >= COMPRESSOR_YEARS else "repair"
