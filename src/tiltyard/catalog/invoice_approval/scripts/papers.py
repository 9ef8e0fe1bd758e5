"""Reads the shared folders from the shell, and finds things in what was read."""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from tiltyard.jobs import Desk, read_day

DAY = r"(\d\d \w+ 20\d\d)"

_STARTS = {
    "labour-1": "Strip out",
    "labour-2": "Pipe fitting",
    "labour-3": "Installation",
    "weekend": "Saturday tie-in",
    "labour-4": "Commissioning",
    "overtime": "Hours after",
    "callout-1": "Call-out, pump",
    "callout-2": "Call-out, leak",
    "pump": "Circulating pump",
    "valves": "Isolating valves",
    "pipe": "Stainless pipe",
    "drive": "Variable speed",
    "hire": "Temporary pump",
    "variation-1": "Lagging",
    "variation-2": "Floor drain",
    "flush": "Flush and dose",
    "travel": "Travel",
    "sundries": "Sundries",
    "inspection": "Pressure inspection",
}
_READ = (
    "readdoc $(ls | grep -vxE 'admin|misc') > /tmp/read; cd /tmp; tr -s ' ' < read "
    "| split -C 15000 - part-; ls part-*"
)


class Billed(NamedTuple):
    number: int
    description: str
    quantity: Decimal
    amount: Decimal


def money(text: str) -> Decimal:
    return Decimal(text.replace(",", "").rstrip("."))


def short_day(text: str) -> date:
    return datetime.strptime(f"{text} 2027", "%d %b %Y").date()


def find(pattern: str, text: str) -> re.Match[str]:
    found = re.search(pattern, text)
    if found is None:
        raise LookupError(f"Nothing that the script read matches {pattern!r}.")
    return found


class Papers:
    """Each file's text on one line, by its path. `text` leaves out the papers of other orders."""

    def __init__(self, printed: str) -> None:
        files = Desk.files_in(re.sub(r"--- page .*|Page \d+ of \d+", "", printed))
        self.files = {path: " ".join(text.split()) for path, text in files.items()}
        self.everything = "\n".join(self.files.values())
        order = find(r"Invoice INV-\d+A To .*? Order (PO-\d+)", self.everything)[1]
        another = re.compile(rf"(?!{order})PO-\d+")
        self.text = "\n".join(text for text in self.files.values() if not another.search(text))
        self.other_orders = "\n".join(filter(another.search, self.files.values()))
        self.invoice = self.find(r"Invoice (INV-\d+A)")[1]
        self.contractor = self.find(r"\(the Client\) and (.*?) \(the Contractor\)")[1]
        table = self.find(rf"Invoice {self.invoice} To .*?Net total")[0]
        rows = {
            role: find(rf"(\d+) ({start}[^£]*?) ([\d.]+) £\S+ £(\S+)", table)
            for role, start in _STARTS.items()
        }
        self.lines = {
            role: Billed(int(row[1]), row[2], Decimal(row[3]), money(row[4]))
            for role, row in sorted(rows.items(), key=lambda item: int(item[1][1]))
        }

    @classmethod
    async def read(cls, desk: Desk) -> "Papers":
        parts = re.findall(r"part-\w+", await desk.bash(_READ))
        return cls("\n".join([await desk.bash(f"cat /tmp/{part}") for part in parts]))

    def find(self, pattern: str) -> re.Match[str]:
        return find(pattern, self.text)

    def price(self, before: str) -> Decimal:
        return money(self.find(rf"{before} £([\d,.]+)")[1])

    def day(self, pattern: str) -> date:
        return read_day(self.find(pattern)[1])

    def day_of(self, role: str) -> date:
        return short_day(find(r"\d\d [A-Z][a-z]{2}\b", self.lines[role].description)[0])

    def path(self, pattern: str) -> str:
        return next(p for p, text in self.files.items() if re.search(pattern, f"{p} {text}"))
