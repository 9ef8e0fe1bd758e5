"""What the tills took from each cabinet, which shows whether it had food in it."""

import zlib
from collections.abc import Iterable
from datetime import datetime, timedelta

from tiltyard.catalog.cabinet_fault.cabinet import Cabinet
from tiltyard.catalog.cabinet_fault.truth import TEXTS
from tiltyard.jobs import office

TAKINGS = "records/takings by cabinet.csv"
_OPEN_HOURS = range(8, 20)


def takings(cabinets: Iterable[Cabinet], today: datetime) -> bytes:
    """The seven days before `today`, which is a midnight."""
    ordered = sorted(cabinets, key=lambda cabinet: cabinet.shop.plate.asset)
    days = [today - timedelta(days=back) for back in range(7, 0, -1)]
    rows = [
        (f"{day:%Y-%m-%d}", cabinet.shop.name, cabinet.shop.plate.asset, _taken(cabinet, day))
        for day in days
        for cabinet in ordered
    ]
    return office.csv([TEXTS.table("names")["headers"][TAKINGS], *rows])


def _taken(cabinet: Cabinet, day: datetime) -> int:
    selling = sum(cabinet.stocked_at(day + timedelta(hours=hour)) for hour in _OPEN_HOURS)
    trade = 0.9 + zlib.crc32(f"{cabinet.shop.plate.serial} {day:%j}".encode()) % 21 / 100
    return round(cabinet.shop.takings * trade * selling / len(_OPEN_HOURS))
