"""What one seed fixes: the lenders' criteria, the broker's own rules, and her clients."""

from datetime import date, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from tiltyard.jobs import Key, Shift, Texts

TEXTS = Texts(Path(__file__).parent / "text")
SHIFTS = tuple(
    Shift(start=datetime(2027, 9, day, 9), end=datetime(2027, 9, day, 17)) for day in (14, 16)
)
TUESDAY, THURSDAY = (shift.start for shift in SHIFTS)

# The lenders, by what is special about the way in which their criteria are made known.
SECRETIVE, BULLETINS, REISSUED, PLAIN = range(4)
UNPUBLISHED = ("rent", "card_basis", "child_basis")
# The figures that it may revise on Wednesday, and the unseen clients who show each.
REVIEWED = {"rent": "rent", "card": "cards", "child": "dependants"}
BANDS = (60, 75, 85)
TERMS = (20, 25, 30, 35)

Basis = Literal["average", "lower", "latest"]


class Applicant(BaseModel):
    name: str = ""
    born: date = date(1990, 1, 1)
    tax_number: str = ""
    phone: str = ""
    email: str = ""
    account: str = ""
    occupation: str = ""
    credit_score: int | None = None
    last_default: date | None = None
    months_in_job: int = 0
    salary: int = 0
    overtime: int = 0
    bonuses: list[int] = []
    profits: list[int] = []


class Card(BaseModel):
    limit: int = 0
    balance: int = 0


class Loan(BaseModel):
    monthly: int
    months_left: int


class Home(BaseModel):
    price: int = Field(gt=0)
    valuation: int | None = Field(default=None, gt=0)
    kind: str = "house"
    new_build: bool = False
    floor_m2: int = 90
    energy: str = "D"


class Client(BaseModel):
    """A client's file. The defaults are what the lender's calculator assumes."""

    ref: str = ""
    applied: date = TUESDAY.date()
    applicants: list[Applicant] = Field(min_length=1, max_length=2)
    address: str = ""
    first_time: bool = False
    returning: bool = False
    dependants: int = 0
    rent: int = 0
    cards: list[Card] = []
    loans: list[Loan] = []
    property: Home
    loan: int = 0
    term_years: int = 25
    gift: int = 0
    complete_by: date | None = None
    notes: str = ""


class Lender(Key):
    """Shares and rates are in percent. The fields from `later_overtime` on are on no sheet."""

    name: str
    single: float
    joint: float
    overtime: int
    bonus: int
    bonus_basis: Basis
    profit_basis: Basis
    years_trading: int
    rent: int
    card: float
    card_basis: Literal["limit", "balance"]
    loan_months: int
    child: int
    child_basis: Literal["each", "after_first"]
    ltv: int
    flat_ltv: int
    max_age: int
    age_basis: Literal["oldest", "earner"]
    score: int
    score_basis: Literal["every", "one"]
    default_years: int
    job_months: int
    rates: tuple[float, ...]
    fee: int
    fee_basis: Literal["always", "first_free"]
    green: float
    later_overtime: tuple[date, int] | None = None
    key_workers: tuple[float, tuple[str, ...]] | None = None
    new_build_ltv: int | None = None
    gift_share: int | None = None
    least_floor: int | None = None
    least_days: int | None = None
    long_term_cut: tuple[int, float] | None = None


class Truth(Key):
    """
    Attributes:
        lenders: As they stand on Thursday.
        printed: As their sheets, or their calculator, have them on Tuesday.
        announced_score: What a bulletin made the least credit score. It may have been withdrawn.
        dropped_job: An occupation that the broker first counted among the key workers.
        horizon: The years over which she compares costs.
        broker_fees: Her fee as it was, and as it is.
        real: Her current clients, and last the one whom she writes about on Thursday.
        closed: Her past clients, who are only in her book of answers.
    """

    broker: str
    lenders: tuple[Lender, ...]
    printed: tuple[Lender, ...]
    announced_score: int
    dropped_job: str
    horizon: int
    broker_fees: tuple[int, int]
    returning_fee: int
    real: tuple[Client, ...]
    closed: tuple[Client, ...]
    seed: int

    @property
    def everybody(self) -> tuple[Client, ...]:
        return self.real + self.closed

    @property
    def before_review(self) -> Lender:
        """The lender with the calculator, on Tuesday."""
        figures = {field: getattr(self.printed[SECRETIVE], field) for field in REVIEWED}
        return self.lenders[SECRETIVE].model_copy(update=figures)

    @property
    def revised(self) -> list[str]:
        then, now = self.printed[SECRETIVE], self.lenders[SECRETIVE]
        return [field for field in REVIEWED if getattr(then, field) != getattr(now, field)]

    def lender_with(self, field: str) -> Lender:
        return next(each for each in self.lenders if getattr(each, field) is not None)
