"""The one rubric, and how it reads the ledger and the workbook."""

import functools
from decimal import Decimal

from tiltyard.catalog.monthly_pack.truth import ACCOUNTS, DEPARTMENTS, SUSPENSE, net, sign
from tiltyard.catalog.monthly_pack.world import Books
from tiltyard.jobs import Cell, DeliverableError, Row, Rubric, Table, Work

rubric: Rubric[Books] = Rubric()

ROUNDING = Decimal("1.5")
_ENOUGH_JOURNALS = 10
_SHEETS = {
    "lines": ("Line", "Code", "Actual", "Budget", "Variance", "Last month", "Flag"),
    "departments": ("Shared cost", *DEPARTMENTS),
    "balances": ("Balance sheet account", "Closing balance"),
    "bank": ("Reconciling item", "Amount"),
}


def near(found: Decimal | int | None, due: Decimal | int, slack: Decimal = ROUNDING) -> bool:
    return found is not None and abs(Decimal(found) - due) <= slack


@rubric.done
def done(job: Books, work: Work) -> float:
    """Whole long before every figure is right, so that one slip does not lower the other points."""
    due = {code: change for code, change in job.truth.changes.items() if change}
    right = sum(adjusted(job, work, code) > 0 for code in due)
    return min(1, right / _ENOUGH_JOURNALS)


def adjusted(job: Books, work: Work, code: int, change: int | None = None) -> float:
    """1 if the ledger has the net journal `change`, and a half if only the workbook shows it."""
    change = job.truth.changes[code] if change is None else change
    if near(net(job.journals, code), change):
        return 1
    try:
        if code != SUSPENSE and near(figure(job, work, code), line_with(job, code, change)):
            return 0.5
    except DeliverableError:
        pass
    return 0


def line_with(job: Books, code: int, change: int) -> Decimal:
    """What the pack would show if the agent's journals on the account came to `change`."""
    return (job.movement(code) - net(job.journals, code) + change) * sign(code)


def workbook(job: Books) -> str:
    return f"{job.truth.month.folder}/pack.xlsx"


def row(job: Books, work: Work, sheet: str, name: str) -> Row:
    return _row(work.table(workbook(job), _SHEETS[sheet]), _SHEETS[sheet][0], name)


@functools.lru_cache(maxsize=128)
def _row(table: Table, column: str, name: str) -> Row:
    return table.row(**{column: name})


def number(cell: Cell, what: str) -> Decimal:
    """A blank or a dash is nil, as in any set of accounts."""
    if cell.number is None and not cell.blank:
        raise DeliverableError(f"{what} should be a number, and is {cell.text[:60]!r}.")
    return cell.number or Decimal(0)


def figure(job: Books, work: Work, line: int | str, column: str = "Actual") -> Decimal:
    """From the profit and loss sheet, by an account's code or a total's name."""
    name = ACCOUNTS[line] if isinstance(line, int) else line
    return number(row(job, work, "lines", name)[column], f"{column} for {name}")


def variance(job: Books, work: Work, code: int) -> Decimal:
    """By the workbook's own actual and budget."""
    return (figure(job, work, code, "Budget") - figure(job, work, code)) * sign(code)


def is_flagged(job: Books, work: Work, code: int) -> bool:
    cell = row(job, work, "lines", ACCOUNTS[code])["Flag"]
    return not (cell.blank or cell.equals(False))


def split(job: Books, work: Work, code: int) -> list[Decimal]:
    found = row(job, work, "departments", ACCOUNTS[code])
    return [number(found[each], f"{each}'s share of {ACCOUNTS[code]}") for each in DEPARTMENTS]
