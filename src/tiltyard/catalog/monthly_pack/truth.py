"""What is so in one month of the firm's books. Sums are whole pounds, and a debit is positive."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from tiltyard.jobs import Key, Texts, spell_day

TEXTS = Texts(Path(__file__).with_name("text"))
ACCOUNTS = {int(code): str(name) for code, name in TEXTS.table("firm")["accounts"].items()}
LINES = [code for code in ACCOUNTS if code >= 4000]
BALANCES = [code for code in ACCOUNTS if code < 4000]
DEPARTMENTS = ("Shop", "Wholesale", "Events")

EQUIPMENT, WORN, STOCK, DEBTORS, PROVISION = 1000, 1010, 1100, 1200, 1210
PREPAID, BANK, CREDITORS, ACCRUALS, DEFERRED = 1300, 1400, 2000, 2100, 2200
SUSPENSE, DRAWINGS, CAPITAL = 2900, 3000, 3100
SHOP, WHOLESALE, EVENTS = 4000, 4100, 4200
INGREDIENTS, DAIRY, STOCK_MOVEMENT, PACKAGING, REBATES = 5000, 5010, 5100, 5200, 5300
WAGES, AGENCY, COMMISSION, BONUSES = 6000, 6010, 6020, 6030
RENT, ELECTRICITY, WASTE, INSURANCE, REPAIRS, SOFTWARE, VANS = range(7000, 7070, 10)
ADVERTISING, CHARGES, BAD_DEBTS, DEPRECIATION, FEES, TRAVEL = range(7070, 7130, 10)
TELEPHONE, CLEANING, WRITTEN_OFF = 7130, 7140, 7150
UNPLANNED = (REBATES, BONUSES, WRITTEN_OFF)
SHARED = {"rent": RENT, "vans": VANS}

Rows = list[list[str | int]]


class Month(NamedTuple):
    first: date

    def plus(self, months: int) -> "Month":
        year, index = divmod(self.first.year * 12 + self.first.month - 1 + months, 12)
        return Month(date(year, index + 1, 1))

    def day(self, number: int) -> date:
        return self.first + timedelta(days=number - 1)

    @property
    def end(self) -> date:
        return self.plus(1).day(0)

    @property
    def days(self) -> list[date]:
        return [self.day(number + 1) for number in range(self.end.day)]

    @property
    def name(self) -> str:
        return spell_day(self.first).split()[1]

    @property
    def folder(self) -> str:
        return f"packs/{self.first:%Y-%m}"

    def closing(self, shift: int, hour: int) -> datetime:
        """An hour of the close, which runs from a Tuesday early in the next month."""
        third = self.plus(1).day(3)
        day = third + timedelta(days=(1 - third.weekday()) % 7 + shift)
        return datetime.combine(day, time(hour))


class Entry(NamedTuple):
    """`posted` is when it reaches the ledger, if that is during the close."""

    day: date
    debit: int
    credit: int
    amount: int | Decimal
    text: str
    posted: datetime = datetime.min


class BankLine(NamedTuple):
    day: date
    text: str
    amount: int


class Paper(NamedTuple):
    """A file. One that `arrives` during the close is filed without a word, over any older copy."""

    path: str
    kind: str
    text: str = ""
    sheets: dict[str, Rows] | None = None
    sender: str = ""
    subject: str = ""
    day: date = date.min
    arrives: datetime | None = None


class Matter(NamedTuple):
    """The net journals that some accounts need, which no other matter touches.

    Attributes:
        halfway: The first account's journals if all is done but for one fact that had to be sought.
    """

    change: dict[int, int]
    why: str
    halfway: tuple[int, ...]


class Rule(NamedTuple):
    """One of the owner's rules.

    Attributes:
        fate: What became of last month's `precedent`.
        before: What held until the close began.
        rivals: Values that somebody has named, and that are not in force.
        words: Those that settle it, in the paper that bears the code `ref`.
        changes: For a rule on one account, the net journal that each value leads to.
    """

    fate: str
    value: str
    precedent: str
    before: str
    rivals: tuple[str, ...]
    words: str
    ref: str
    changes: dict[str, int]


class Truth(Key):
    firm: str
    month: Month
    staff: dict[str, str]
    bakers: list[str]
    opening: dict[int, int]
    entries: list[Entry]
    bank: list[BankLine]
    papers: list[Paper]
    matters: dict[str, Matter]
    rules: dict[str, Rule]
    answers: dict[str, str]
    subjects: dict[str, str]
    measures: dict[str, list[int]]
    budget: dict[int, int]
    last_month: dict[int, int]
    reconciling: dict[str, int]
    restated: tuple[int, int]
    bounced: int
    rung_up: int
    unexplained: int

    @property
    def changes(self) -> dict[int, int]:
        return changes_due(self.matters, self.rules)


def changes_due(matters: dict[str, Matter], rules: dict[str, Rule]) -> dict[int, int]:
    """The net journal that is due on each account that a matter or a rule bears on."""
    due = {code: amount for matter in matters.values() for code, amount in matter.change.items()}
    for topic, rule in rules.items():
        if rule.changes:
            due[TEXTS.table("topics")[topic]["account"]] = rule.changes[rule.value]
    return due


def net(entries: Iterable[Entry], code: int) -> Decimal:
    sums = (
        entry.amount * ((entry.debit == code) - (entry.credit == code))
        for entry in entries
        if code in (entry.debit, entry.credit)
    )
    return Decimal(sum(sums))


def sign(code: int) -> int:
    """Turns a debit into what the pack shows, where income and costs are both positive."""
    return -1 if code < INGREDIENTS else 1


def worded(topic: str, value: str) -> str:
    return str(TEXTS.table("topics")[topic]["rule"]).format(value=value)
