"""What a script reads: the lists, the mail, plates and charts."""

import base64
import csv
import io
import re
from dataclasses import dataclass, field
from datetime import date

from tiltyard.catalog.cabinet_fault import chart
from tiltyard.catalog.cabinet_fault.faults import Shape
from tiltyard.catalog.cabinet_fault.truth import TEXTS, Bulletin, Model, Needs, Part, Plate
from tiltyard.jobs import Desk, find_in

_LISTS = "records/asset* records/shop* suppliers/*spares.csv suppliers/new*"
_PLATE = re.compile(
    r"MODEL (\w+ \d+)\W+SERIAL (\d+)\W+BUILT (\d+)/(\d+)\W+GAS (\w+-\d+)\W+"
    r"VOLUME (\d+) LITRES\W+ASSET (\w+)"
)


@dataclass
class Case:
    """A script's notes on one shop."""

    name: str
    manager: str
    asset: str
    drinks: str
    takings: int
    needs: Needs
    plate: Plate | None = None
    faults: list[str] = field(default_factory=list)
    action: str = "none"
    stocked: bool = True
    discarded: bool = False


@dataclass
class Papers:
    cases: list[Case]
    parts: list[Part]
    models: list[Model]
    bulletin: Bulletin
    pence: int


async def read_papers(desk: Desk) -> Papers:
    lists = await desk.bash(f'for f in {_LISTS}; do cat "$f"; echo @; done')
    register, survey, spares, prices = (
        list(csv.reader(text.strip().splitlines()))[1:] for text in lists.split("@")[:4]
    )
    mail = await desk.bash("cat mail/*.eml mail/older/*.eml")
    cases = []
    for shop, gap, street, _, amps, room in survey:
        row = next(row for row in register if row[1] == shop and f"It is {row[0]}," in mail)
        drinks = next(other[0] for other in register if other[1] == shop and other != row)
        manager = desk.person(f"manager of the {shop}")
        needs = Needs(int(gap), int(street), int(amps), int(room), False, 0)
        cases.append(Case(shop, manager, row[0], drinks, int(row[5]), needs))
    faults = {part: fault for fault, part in TEXTS.table("names")["parts"].items()}
    model, first, last = re.findall(r"model (.+) with serial numbers (\d+) to (\d+)", mail)[0]
    return Papers(
        cases=sorted(cases, key=lambda case: -case.takings),
        parts=[Part(r[0], faults.get(r[1], r[1]), r[2], *map(int, r[3:])) for r in spares],
        models=[_model(row) for row in prices],
        bulletin=Bulletin(model, int(first), int(last)),
        pence=int(find_in(r"(\d+)p a kWh", mail)),
    )


async def read_prices(desk: Desk) -> list[Model]:
    text = await desk.bash("cat 'suppliers/new cabinets.csv'")
    return [_model(row) for row in list(csv.reader(text.strip().splitlines()))[1:]]


async def read_takings(desk: Desk) -> dict[str, int]:
    """Yesterday's, by asset."""
    text = await desk.bash("cat records/takings*")
    return {row[2]: int(row[3]) for row in list(csv.reader(text.strip().splitlines()))[1:]}


def _model(row: list[str]) -> Model:
    width, depth, amps, room, litres, price, kwh = map(int, row[1:5] + row[6:])
    return Model(row[0], width, depth, amps, room, row[5] == "M1", litres, price, kwh)


def read_plate(text: str) -> Plate | None:
    if not (found := _PLATE.search(text)):
        return None
    model, serial, month, year, gas, litres, asset = found.groups()
    return Plate(asset, model, int(serial), date(int(year), int(month), 1), gas, int(litres))


async def read_chart(desk: Desk, shop: str) -> Shape:
    """Tells the three traces apart that a day's readings cannot, from the picture's pixels."""
    from PIL import Image

    data = base64.b64decode(await desk.bash(f"base64 -w0 shops/{shop}/logger.png"))
    image = Image.open(io.BytesIO(data)).convert("RGB")
    degrees = []
    for hour in range(0, chart.HOURS, 4):
        x = chart.LEFT + hour * chart.PER_HOUR
        rows = range(chart.BOTTOM, 0, -1)
        y = next(y for y in rows if image.getpixel((x, y)) == chart.TRACE)
        degrees.append((chart.BOTTOM - y) / chart.PER_DEGREE)
    jumps = [later - earlier for earlier, later in zip(degrees, degrees[2:], strict=False)]
    return "saw" if min(jumps) < -2.5 else "step" if max(jumps) > 2.5 else "creep"
