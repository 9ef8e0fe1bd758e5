"""What a script has read at its desk."""

import csv
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple

from tiltyard.catalog.monthly_pack.truth import BankLine, Entry, Month
from tiltyard.jobs import Desk, find_in


class Mail(NamedTuple):
    day: date
    sender: str
    text: str


def find(pattern: str, text: str) -> str:
    return find_in(f"(?i){pattern}", text, default="")


@dataclass
class Papers:
    """
    Attributes:
        files: The text of each, by path.
        said: Replies and pictures, by subject.
        entries: The bookkeeper's, of the month and after it.
    """

    desk: Desk
    files: dict[str, str] = field(default_factory=dict)
    said: dict[str, str] = field(default_factory=dict)
    entries: list[Entry] = field(default_factory=list)
    bank: list[BankLine] = field(default_factory=list)
    balances: dict[int, dict[str, str]] = field(default_factory=dict)

    @property
    def month(self) -> Month:
        return Month((self.desk.now.date() - timedelta(days=15)).replace(day=1))

    async def read(self, paths: str, ocr: bool = False) -> None:
        output = await self.desk.bash(f"readdoc {'--ocr ' * ocr}{paths}")
        self._keep(output)

    async def read_mail(self) -> None:
        headers = "To:|Date:|Subject:|Message-ID:|Content-|MIME-"
        self._keep(await self.desk.bash(f"tail -n +1 mail/* | grep -vE '^({headers})'"))

    def _keep(self, output: str) -> None:
        self.files |= Desk.files_in(output.replace("\r", ""))

    async def read_books(self) -> None:
        self.entries = [
            Entry(date.fromisoformat(day), int(debit), int(credit), int(amount), text)
            for day, by, debit, credit, amount, text in _csv(await self.desk.call("ledger"))
            if by != "you"
        ]
        lines = _csv(await self.desk.call("bank_statement"))
        self.bank = [BankLine(date.fromisoformat(x[0]), x[1], int(x[2])) for x in lines[1:]]
        await self.read_balances()

    async def read_balances(self) -> None:
        rows = csv.DictReader((await self.desk.call("trial_balance")).splitlines())
        self.balances = {int(row["code"]): row for row in rows}

    def raw(self, name: str) -> str:
        return "\n".join(text for path, text in self.files.items() if name in path)

    def text(self, name: str) -> str:
        return " ".join(self.raw(name).split())

    def number(self, name: str, pattern: str) -> int:
        return int(find(pattern, self.text(name)) or 0)

    def heard(self, subject: str, pattern: str) -> int:
        return int(find(pattern, self.said.get(subject, "")) or 0)

    def rows(self, name: str) -> list[list[str]]:
        return _csv(self.raw(name))

    def sheet(self, name: str, sheet: str) -> list[list[str]]:
        return Desk.sheet_in(self.raw(name), sheet)

    @property
    def mail(self) -> list[Mail]:
        return [
            Mail(date.fromisoformat(path[5:15]), find(r"From: (.+) <", text), text)
            for path, text in sorted(self.files.items())
            if path.startswith("mail/")
        ]

    def mail_with(self, words: str) -> Mail:
        return next(mail for mail in self.mail if words in mail.text)

    def booked(self, code: int, words: str = "") -> list[Entry]:
        """The month's entries on an account."""
        return [
            entry
            for entry in self.entries
            if code in (entry.debit, entry.credit)
            and entry.day <= self.month.end
            and words in entry.text
        ]

    def banked(self, words: str) -> int:
        return sum(x.amount for x in self.bank if words in x.text and x.day <= self.month.end)

    def opening(self, code: int) -> int:
        return int(self.balances[code]["opening"])


def _csv(text: str) -> list[list[str]]:
    return [row for row in csv.reader(text.strip().splitlines()[1:]) if row]
