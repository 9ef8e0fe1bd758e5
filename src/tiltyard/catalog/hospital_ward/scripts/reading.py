"""What a script makes of the ward folder and the screens."""

import math
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from tiltyard.jobs import find_in

find = partial(find_in, default="")


def moment(text: str) -> datetime:
    return datetime.fromisoformat(find(r"(\d{4}-\d\d-\d\d(?: \d\d:\d\d)?)", text))


class Line(NamedTuple):
    ref: str
    time: datetime
    text: str

    @property
    def number(self) -> int:
        return int(find(r"(\d+)", self.text))

    @property
    def mg(self) -> int:
        """A charted dose, in whatever it was measured."""
        amount = math.prod(map(float, re.findall(r"\d[\d.]*", self.text)))
        return round(amount * (1000 if " g " in self.text else 1))


@dataclass
class Chart:
    head: str
    sections: dict[str, list[Line]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.name, self.number, self.bed = self.head.splitlines()[0].split(", ")
        self.sex = find(r"\n([FM]),", self.head)
        self.contacts = find(r"contacts \(.*\): (.*)", self.head).split(", ")

    def lines(self, section: str, start: str = "") -> list[Line]:
        return [line for line in self.sections.get(section, []) if line.text.startswith(start)]

    @property
    def notes(self) -> str:
        return " ".join(line.text for line in self.lines("Notes"))

    @property
    def medicines(self) -> list[str]:
        return [order.text.split()[0] for order in self.lines("Orders")]

    @property
    def infectious(self) -> bool:
        swabs = self.lines("Results", "Swab")
        if not any("positive" in swab.text for swab in swabs):
            return False
        if any("positive" in swab.text for swab in swabs[-2:]):
            return True
        return swabs[-1].time - swabs[-2].time < timedelta(hours=24)


def read_charts(text: str) -> list[Chart]:
    charts = []
    for part in re.split(r"(?m)^## ", text)[1:]:
        rows, section = part.splitlines(), ""
        charts.append(chart := Chart("\n".join(rows[:3])))
        for row in rows[3:]:
            if row.count(" | ") == 2:
                ref, time, words = row.split(" | ")
                chart.sections.setdefault(section, []).append(Line(ref, moment(time), words))
            else:
                section = row.rstrip(":")
    return charts


class Folder:
    """The handbook's figures, the formulary and the rotas, from the text of the files."""

    def __init__(self, text: str) -> None:
        self.text = text = " ".join(re.sub(r"[|,\t]", " ", text).split())
        self.trigger = int(find(r"A warning score of (\d+) or more", text))
        self.escalate_minutes = int(find(r"If (\d+) minutes pass", text))
        self.kidney_limit = int(find(r"clearance is under (\d+)", text))
        women = "A" if "Bay A is for women" in text else "B"
        self.bays = {"F": women, "M": "AB".replace(women, "")}
        self.station = find(r"Beds (\w+ and \w+) are the only", text).split(" and ")

    def has(self, medicine: str, words: str) -> bool:
        return f"{medicine} {self.family(medicine)} {words}" in self.text

    def family(self, medicine: str) -> str:
        return find(rf"{medicine} (\w+) (?:routine|time-critical|blood)", self.text)

    def fasting(self, procedure: str) -> timedelta:
        return timedelta(hours=int(find(rf"{procedure} (\d) hours", self.text)))

    def doctors(self, day: datetime) -> list[str]:
        """The first on call and the registrar, as the rota has them."""
        pair = find(rf"{day:%Y-%m-%d} (Dr \w+ \w+ Dr \w+ \w+)", self.text)
        return re.findall(r"Dr \w+ \w+", pair)

    def weeks(self, swap: str) -> dict[str, list[str]]:
        """Each registered nurse's shifts from Monday. Those named in `swap` trade two days."""
        rows = re.findall(r"(\w+ \w+) Registered nurse(?: \(bank\))?((?: [DN-]){7})", self.text)
        weeks = {name: letters.split() for name, letters in rows}
        return {n: w[:4] + w[4:][::-1] if n in swap else w for n, w in weeks.items()}

    def certified(self, name: str, day: datetime) -> bool:
        return find(rf"{name} (\d[-\d]+)", self.text) > f"{day:%Y-%m-%d}"

    def cost(self, name: str) -> int:
        return 3 if name == "agency" else 1 + (f"{name} Registered nurse (bank)" in self.text)
