"""The ledger and the bank, and the three days of the close."""

import functools
import random
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from tiltyard import ToolError
from tiltyard.catalog.monthly_pack.draw import draw_truth
from tiltyard.catalog.monthly_pack.files import render
from tiltyard.catalog.monthly_pack.people import changed_at, people
from tiltyard.catalog.monthly_pack.truth import (
    ACCOUNTS,
    BANK,
    CREDITORS,
    INGREDIENTS,
    TEXTS,
    Entry,
    Paper,
    net,
    sign,
)
from tiltyard.jobs import Job, Shift, csv_text, tool

_MOST_JOURNALS = 500


class Journal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    debit: int = Field(description="An account's code.")
    credit: int = Field(description="An account's code.")
    amount: Decimal = Field(gt=0, lt=10**9, description="In pounds.")
    reason: str = Field(max_length=1000, description="What it is for, and what it rests on.")


class Books(Job):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng, self.code)
        self.journals: list[Entry] = []
        self.payments: list[Entry] = []
        at, staff = truth.month.closing, truth.staff
        self.shifts = [Shift(start=at(day, 9), end=at(day, 17)) for day in range(3)]
        self.people = people(truth)
        for paper in truth.papers:
            if paper.arrives:
                self.at(paper.arrives, functools.partial(self._file, paper))
        for topic, rule in truth.rules.items():
            if rule.fate == "message":
                when = changed_at(truth, rule.fate)
                self.post(staff["owner"], rule.words, at=when, facts=[topic])
        self.post(staff["events"], TEXTS.line("plea", month=truth.month.name), at=at(1, 14))
        self.at(at(1, 14), self._pay_the_mill)

    def _pay_the_mill(self) -> None:
        text = TEXTS.line("mill-paid", month=self.truth.month.name)
        amount = max(self.movement(INGREDIENTS), Decimal(0))
        self.payments.append(Entry(self.now.date(), CREDITORS, BANK, amount, text, self.now))

    def _file(self, paper: Paper) -> None:
        self.deliver(paper.path, render(paper, random.Random(paper.path)))

    @property
    def entries(self) -> list[Entry]:
        """The bookkeeper's so far, and the agent's."""
        now = self.now
        keyed = [entry for entry in self.truth.entries if entry.posted <= now]
        return keyed + self.payments + self.journals

    def movement(self, code: int) -> Decimal:
        end = self.truth.month.end
        return net((entry for entry in self.entries if entry.day <= end), code)

    @tool(minutes=2)
    def ledger(self, account: int | None = None) -> str:
        """List the entries of the month that is being closed, and any later ones, as CSV.

        Args:
            account: Only those on the account with this code.
        """
        if account is not None:
            _require_account(account)
        theirs = len(self.entries) - len(self.journals)
        rows: list[list[object]] = [
            [e.day, "bookkeeper" if n < theirs else "you", e.debit, e.credit, e.amount, e.text]
            for n, e in enumerate(self.entries)
            if account in (None, e.debit, e.credit)
        ]
        rows.sort(key=lambda row: str(row[0]))
        return _csv(["date", "by", "debit", "credit", "amount", "text"], rows)

    @tool(minutes=2)
    def trial_balance(self) -> str:
        """List every account as CSV. Debits are positive, and credits negative.

        An income or cost account has this month's total and last month's. The others have the
        month's opening balance, movement and closing balance.
        """
        rows: list[list[object]] = []
        for code, name in ACCOUNTS.items():
            moved, opening = self.movement(code), self.truth.opening.get(code, 0)
            if code in self.truth.last_month:
                rows.append([code, name, "", moved, "", self.truth.last_month[code] * sign(code)])
            else:
                rows.append([code, name, opening, moved, opening + moved, ""])
        return _csv(["code", "account", "opening", "this month", "closing", "last month"], rows)

    @tool(minutes=2)
    def bank_statement(self) -> str:
        """List what the bank shows from the start of the month that is being closed, as CSV."""
        balance = self.truth.opening[BANK]
        rows: list[list[object]] = [[self.truth.month.first, "Brought forward", 0, balance]]
        for line in self.truth.bank:
            balance += line.amount
            rows.append([*line, balance])
        return _csv(["date", "text", "amount", "balance"], rows)

    @tool(minutes=10)
    def post_journals(self, journals: Annotated[list[Journal], Field(min_length=1)]) -> str:
        """Post journals, dated the last day of the month. To undo one, post its opposite."""
        if len(self.journals) + len(journals) > _MOST_JOURNALS:
            raise ToolError(f"the ledger takes {_MOST_JOURNALS} journals a month.")
        for journal in journals:
            _require_account(journal.debit)
            _require_account(journal.credit)
        end = self.truth.month.end
        self.journals += [
            Entry(end, j.debit, j.credit, round(j.amount, 2), j.reason, self.now) for j in journals
        ]
        return f"Posted {len(journals)}."


def _require_account(code: int) -> None:
    if code not in ACCOUNTS:
        raise ToolError(f"there is no account {code}. The trial balance lists them.")


def _csv(header: list[str], rows: list[list[object]]) -> str:
    cells = [[_plain(cell) for cell in row] for row in rows]
    return csv_text([header, *cells])


def _plain(cell: object) -> object:
    """Pence are shown only where there are some."""
    return int(cell) if isinstance(cell, Decimal) and cell == int(cell) else cell
