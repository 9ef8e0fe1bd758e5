"""An instance while it is being drawn."""

import random
from collections import Counter
from collections.abc import Callable
from datetime import date, datetime

from tiltyard.catalog.monthly_pack.truth import (
    BANK,
    TEXTS,
    BankLine,
    Entry,
    Matter,
    Month,
    Paper,
    Rows,
)
from tiltyard.jobs import made_up_names, spell_day

ROLES = ("owner", "bookkeeper", "wholesale", "events", "shop", "solicitor")


class Draft:
    """
    Attributes:
        answers: What people will say, by the fact's id. `ID-before` is said until Wednesday.
        subjects: The codes, days and sums that questions may name.
        last_month: Those of last month's figures that follow from the papers.
        precedents: Last month's closing journals, as debit, credit, amount and working.
        changes: For each rule on one account, the net journal that each value leads to.
    """

    def __init__(self, rng: random.Random, code: Callable[..., str]) -> None:
        self.rng, self.code = rng, code
        self.month = Month(date(2027, rng.randint(3, 10), 1))
        self.last, self.next = self.month.plus(-1), self.month.plus(1)
        names = made_up_names(rng, 18)
        self.staff = dict(zip(ROLES, names, strict=False))
        self.bakers, self.clients = names[6:10], names[10:]
        self.firm = str(rng.choice(TEXTS.table("firm")["names"]))
        self.customers: list[str] = rng.sample(TEXTS.table("firm")["customers"], 6)
        self.opening: Counter[int] = Counter()
        self.entries: list[Entry] = []
        self.bank: list[BankLine] = []
        self.papers: list[Paper] = []
        self.matters: dict[str, Matter] = {}
        self.answers: dict[str, str] = {}
        self.subjects: dict[str, str] = {}
        self.last_month: dict[int, int] = {}
        self.precedents: list[tuple[int, int, int, str]] = []
        self.changes: dict[str, dict[str, int]] = {}
        self.reconciling: dict[str, int] = {}
        self.bounced = self.unexplained = self.takings = self.rung_up = 0

    def chance(self, share: float) -> bool:
        return self.rng.random() < share

    def money(self, least: int, most: int, step: int = 1) -> int:
        return self.rng.randint(-(-least // step), most // step) * step

    def day(self, first: int, last: int) -> date:
        return self.month.day(self.rng.randint(first, last))

    def fill(self, template: str, /, **blanks: object) -> str:
        months = {"month": self.month.name, "last": self.last.name, "next": self.next.name}
        spelled = {k: spell_day(v, True) if isinstance(v, date) else v for k, v in blanks.items()}
        return template.format(**{"firm": self.firm, **self.staff, **months, **spelled})

    def say(self, key: str, /, **blanks: object) -> str:
        return self.fill(TEXTS.table("lines")[key], **blanks)

    def post(
        self,
        day: date,
        debit: int,
        credit: int,
        amount: int,
        text: str,
        posted: datetime = datetime.min,
    ) -> None:
        """An entry of the bookkeeper's. The bank shows the same, if it bears on the bank."""
        self.entries.append(Entry(day, debit, credit, amount, text, posted))
        if BANK in (debit, credit):
            self.bank.append(BankLine(day, text, amount if debit == BANK else -amount))

    def paper(self, key: str, /, arrives: datetime | None = None, **blanks: object) -> None:
        form = TEXTS.table("papers")[key]
        text = self.fill(form["text"], **blanks)
        self.papers.append(Paper(self.fill(form["path"]), form["kind"], text, arrives=arrives))

    def book(self, path: str, sheets: dict[str, Rows], arrives: datetime | None = None) -> None:
        self.papers.append(Paper(path, path.rpartition(".")[2], sheets=sheets, arrives=arrives))

    def mail(self, role: str, day: date, subject: str, text: str) -> str:
        """Gives the code that the mail is filed under."""
        ref = self.code("N", subject)
        path, body = f"mail/{day} {subject}.eml", f"{text.strip()}\n\nFiled as {ref}"
        self.papers.append(Paper(path, "eml", body, None, self.staff[role], subject, day))
        return ref

    def letter(self, key: str, day: date, /, **blanks: object) -> None:
        form = TEXTS.table("papers")[key]
        self.mail(form["from"], day, form["subject"], self.fill(form["text"], **blanks))

    def matter(self, id: str, change: dict[int, int], /, *halfway: int, **blanks: object) -> None:
        why = self.fill(TEXTS.table("matters")[id]["why"], **blanks)
        self.matters[id] = Matter(change, why, tuple(filter(None, halfway)))


def options(topic: str) -> list[str]:
    return list(TEXTS.table("topics")[topic]["options"])
