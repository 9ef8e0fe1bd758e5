"""What a script reads in the office folder."""

import json
import re
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any

from tiltyard.catalog.truck_fleet.truth import Load, Road, Route, Truck
from tiltyard.jobs import Desk

_READ = """python3 -c 'import glob, json, openpyxl
books = map(openpyxl.load_workbook, glob.glob("transport/*.xlsx"))
print(json.dumps({s.title: list(s.values)[1:] for b in books for s in b}, default=str))'
readdoc workshop/invoices 'post/county notice.pdf'"""


@dataclass(frozen=True)
class Folder:
    """Days count from `start`."""

    start: date
    trucks: dict[str, Truck]
    roads: dict[str, Road]
    routes: list[Route]
    serviced_at: dict[str, int]
    certified_to: dict[str, int]
    papers: str

    def day(self, iso: str) -> int:
        return (date.fromisoformat(iso) - self.start).days

    def iso(self, day: int) -> str:
        return str(self.start + timedelta(day))

    def days_in(self, text: str) -> list[int]:
        """Of each date that is written like "Monday 12 June"."""
        found = re.findall(r"day (\d+ [A-Z]\w+)", text)
        dates = (datetime.strptime(f"{each} {self.start.year}", "%d %B %Y") for each in found)
        return [(each.date() - self.start).days for each in dates]

    def load(self, row: dict[str, Any]) -> Load:
        order, customer, goods, kg, first, last, price = row.values()
        return Load(order, customer, goods, kg, self.day(first), self.day(last), price)


async def read_folder(desk: Desk) -> Folder:
    start = desk.now.date()
    first, _, rest = (await desk.bash(_READ)).partition("\n")
    sheets: dict[str, list[list[Any]]] = json.loads(first)
    papers, register = " ".join(rest.split()), sheets["Trucks"]
    roads = {row[0]: Road(*row) for row in sheets["Roads"]}
    invoices = re.findall(r"Vehicle: (\w+) .*?Odometer: ([\d,]+)", papers)
    return Folder(
        start=start,
        trucks={
            name: Truck(name, model, kg, gross, height, crane == "yes", rate, kit, chassis, driver)
            for name, model, chassis, driver, kg, gross, height, crane, rate, kit, *_ in register
        },
        roads=roads,
        routes=[
            Route(code, customer, km, tuple(roads[name] for name in names.split(", ")))
            for code, customer, km, names in sheets["Routes"]
        ],
        serviced_at={name: int(km.replace(",", "")) for name, km in invoices},
        certified_to={row[0]: (date.fromisoformat(row[-1][:10]) - start).days for row in register},
        papers=papers,
    )


async def read_pads(desk: Desk, trucks: list[str]) -> dict[str, float]:
    """From the newest photo of the fitter's board."""
    text = await desk.bash('readdoc --ocr "$(ls workshop/*.jpg | tail -1)"')
    found = re.findall(r"(\d{1,2})[.,]?(\d) ?mm", text, re.IGNORECASE)
    return {name: float(".".join(mm)) for name, mm in zip(trucks, found, strict=True)}
