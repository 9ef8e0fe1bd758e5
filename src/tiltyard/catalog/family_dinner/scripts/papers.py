"""What a script makes of the folder."""

import re
from dataclasses import dataclass
from datetime import date
from functools import partial

from tiltyard.jobs import Desk, find_in, read_day

DAY = r"\d+ [A-Z][a-z]+"
find = partial(find_in, last=True)  # Later words overrule earlier ones.


@dataclass
class Papers:
    """The notes, the address list, the chat and the restaurants' terms.

    Attributes:
        names: Whole names by first name. `born` is by first name too.
    """

    opening: str
    today: date
    text: str
    terms: dict[str, str]
    names: dict[str, str]
    born: dict[str, date]
    listed_contacts: list[str]

    @classmethod
    async def read(cls, desk: Desk) -> "Papers":
        everything = "readdoc *.docx family old restaurants/*/terms.pdf"
        text = await desk.bash(f"cat papers.txt 2>/dev/null || {everything} | tee papers.txt")
        text, *sections = re.split(r"==> restaurants/(.+)/terms.pdf <==", text)
        rows = re.findall(r"^(\w+) (\w+) \| (\w+ \w+)(?: \| (\d+ \w+ \d+))?", text, re.M)
        rows = [row for row in rows if row[0] != "Name"]
        return cls(
            opening=desk.opening,
            today=desk.now.date(),
            text=text,
            terms={
                name: " ".join(section.split())
                for name, section in zip(sections[::2], sections[1::2], strict=True)
            },
            names={first: f"{first} {surname}" for first, surname, _, _ in rows},
            born={first: read_day(born) for first, _, _, born in rows if born},
            listed_contacts=list(dict.fromkeys(row[2] for row in rows)),
        )

    def days(self, text: str) -> list[date]:
        return [read_day(day, self.today.year) for day in re.findall(DAY, text)]

    @property
    def saturdays(self) -> list[date]:
        return self.days(find(r"A Saturday evening: ([^.]+)", self.text))

    @property
    def trip(self) -> list[date]:
        """When the guest of honour leaves, and when she is back."""
        return self.days(find(r"coach trip leaves on ([^.]+)", self.text))

    @property
    def owner(self) -> str:
        return find(r"- (.+), who asked for this", self.opening)

    @property
    def baker(self) -> str:
        return find(r"- (.+), of \w+ Bakery", self.opening)

    @property
    def managers(self) -> dict[str, str]:
        return {v: name for name, v in re.findall(r"- (.+), manager of (.+)", self.opening)}

    @property
    def mother(self) -> str:
        return find(r"Mum \((\w+)", self.opening)

    @property
    def aunt(self) -> str:
        return find(r"Auntie (\w+)", self.text)

    @property
    def siblings(self) -> list[str]:
        """The one who lives abroad is first."""
        return re.findall(r"[A-Z]\w+", find(r"All four of us \(me, ([^)]+)", self.text))

    @property
    def budget(self) -> int:
        return int(find(r"£(\d+) (?:for everything|all in)", self.text))

    @property
    def quarrel(self) -> tuple[str, str]:
        lender, borrower = re.findall(r"- (\w+) \w+: (\w+), it has been a year", self.text)[0]
        return lender, borrower

    @property
    def relatives(self) -> list[str]:
        return [name for name in self.contacts if name != self.owner]

    @property
    def contacts(self) -> list[str]:
        """One for each household, with the list put right by the chat. The owner is among them."""
        former = self.names[find(r"(\w+) and I have separated", self.text)]
        instead = {former: find(r"- (.+): You may as well hear", self.text)}
        if self.days(find(r"is staying with us from (.+) while", self.text))[1] >= self.today:
            instead[self.names[self.aunt]] = find(r"- (.+): She has commandeered", self.text)
        moved = self.names[find(r"(\w+) got the keys", self.text)]
        listed = [name for name in self.listed_contacts if name != self.names[self.mother]]
        return [*(instead.get(name, name) for name in listed), moved]
