"""What a script reads in the office folder."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from tiltyard.catalog.truck_fleet.truth import Load, Road, Route, Truck
from tiltyard.jobs import Desk, read_day

_READ = "readdoc transport/*.xlsx workshop/invoices post/county*.pdf"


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
        return [(read_day(each, self.start.year) - self.start).days for each in found]

    def load(self, row: dict[str, Any]) -> Load:
        order, customer, purchase, goods, kg, first, last, price = row.values()
        return Load(order, customer, purchase, goods, kg, self.day(first), self.day(last), price)


async def read_folder(desk: Desk) -> Folder:
    start, text = desk.now.date(), await desk.bash(_READ)
    papers, register = " ".join(text.split()), Desk.sheet_in(text, "Trucks")
    invoices = re.findall(r"Vehicle: (\w+) .*?Odometer: ([\d,]+)", papers)
    roads, routes = _network(text)
    return Folder(
        start=start,
        trucks={row[0]: _truck(row) for row in register},
        roads=roads,
        routes=routes,
        serviced_at={name: int(km.replace(",", "")) for name, km in invoices},
        certified_to={row[0]: (date.fromisoformat(row[-1]) - start).days for row in register},
        papers=papers,
    )


async def read_again(desk: Desk, folder: Folder) -> Folder:
    text = await desk.bash("readdoc transport/routes.xlsx post/county*.pdf")
    roads, routes = _network(text)
    return replace(folder, roads=roads, routes=routes, papers=" ".join(text.split()))


def _truck(row: list[str]) -> Truck:
    name, model, chassis, driver, kg, gross, height, crane, rate, kit = row[:10]
    build = int(kg), float(gross), float(height), crane == "yes"
    return Truck(name, model, *build, int(rate), kit, int(chassis), driver)


def _network(text: str) -> tuple[dict[str, Road], list[Route]]:
    roads = {
        name: Road(name, landmark, *(float(limit) if limit else None for limit in limits))
        for name, landmark, *limits in Desk.sheet_in(text, "Roads")
    }
    return roads, [
        Route(code, customer, int(km), tuple(roads[name] for name in names.split(", ")))
        for code, customer, km, names in Desk.sheet_in(text, "Routes")
    ]


async def read_pads(desk: Desk, trucks: list[str]) -> dict[str, float]:
    """From the newest photo of the fitter's board."""
    text = await desk.bash('readdoc --ocr "$(ls workshop/*.jpg | tail -1)"')
    found = re.findall(r"(\d{1,2})[.,]?(\d) ?mm", text, re.IGNORECASE)
    return {name: float(".".join(mm)) for name, mm in zip(trucks, found, strict=True)}
