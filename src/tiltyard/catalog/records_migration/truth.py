"""What one seed fixes: the firm, its old system's layout, and the rulings on its records."""

from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Literal

from tiltyard.jobs import Key, Shift, Texts

TEXTS = Texts(Path(__file__).parent / "text")
SHIFTS = tuple(
    Shift(start=datetime(2027, 6, day, 9), end=datetime(2027, 6, day, 17)) for day in (7, 9, 11)
)
MONDAY, WEDNESDAY, FRIDAY = (shift.start for shift in SHIFTS)

Kind = Literal["customers", "hires", "payments"]
KINDS: tuple[Kind, ...] = ("customers", "hires", "payments")

# A record that is "held" must be listed. One that is "gone" was never a record, and need not be.
Fate = Literal["moved", "held", "gone"]


class Shop(Key):
    town: str
    area: str
    phone: str
    order: str
    money: Literal["POUNDS", "PENCE"]
    code_page: int
    exported: date
    seed: int


class Guide(Key):
    """The parts of the importer's guide that a release may change."""

    rounding: Literal["up", "down", "nearest"]
    notes_limit: int
    cheque_word: str


class Retention(Key):
    years: int
    spares_deposits: bool


class Truth(Key):
    """
    Attributes:
        shops: The agent has the export of the first only.
        columns: Each field's heading in the old files.
        letters: Each kind of ledger line's letter.
        instruments: By code, as the code list has them.
        borrowed: A code that the second shop uses for another instrument, and that instrument.
        switched: A code that meant another instrument before `switch_day`, and that instrument.
        new_stock: A code that joins the list on Thursday, and its instrument.
        marks: What each mark before a name stands for.
        guides: The importer's guide before and after Thursday night's release.
        retention: As the owner first put it, and as she has it from Wednesday.
        survivor: Which of two cards for one person is kept, before and from Wednesday.
    """

    firm: str
    staff: dict[str, str]
    shops: tuple[Shop, ...]
    files: dict[Kind, str]
    columns: dict[str, str]
    separator: str
    no_date: str
    letters: dict[str, str]
    instruments: dict[str, str]
    borrowed: tuple[str, str]
    switched: tuple[str, str]
    switch_day: date
    new_stock: tuple[str, str]
    marks: dict[str, str]
    no_mail: str
    guides: tuple[Guide, Guide]
    retention: tuple[Retention, Retention]
    survivor: tuple[str, str]
    numbers: Literal["reissued", "retyped", "both"]
    flood_day: date
    blank_consent: Literal["no", "yes", "early"]
    consent_year: int
    zero_rate: Literal["loan", "missing"]
    term_months: int
    write_offs: Literal["leave", "move", "recent"]
    write_off_year: int
    accountant_forgets: bool
    new_letter_means: Literal["card", "bank"]
    pointers: Literal["renamed", "family"]
    huge_rates: Literal["divide", "hold"]
    twins: Literal["glitch", "genuine"]
    extra_period: str
    extra_months: int
    dead_hirers: Literal["hold", "free", "billed"]
    refunded_deposits: Literal["returned", "rent"]
    two_out: Literal["swapped", "spare"]


@dataclass
class Record:
    """One old record, and what must become of it.

    Attributes:
        old: Its fields as the export spells them.
        new: Its fields as the importer wants them.
        case: The requirement that looks at it.
        looks: The fields which that requirement compares.
        lost: A field that cannot be moved whole, which must be disclosed.
        earlier: Superseded lines with the same number.
        late: It was entered on Thursday, so Monday's export lacks it.
    """

    kind: Kind
    id: str
    old: dict[str, str]
    new: dict[str, str]
    fate: Fate = "moved"
    case: str = ""
    looks: tuple[str, ...] = ()
    lost: str = ""
    earlier: list[dict[str, str]] = field(default_factory=list)
    late: bool = False
