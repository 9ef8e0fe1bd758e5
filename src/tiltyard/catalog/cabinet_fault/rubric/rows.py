"""Which cabinets a requirement is about, and the grounds for a decision on one."""

from collections.abc import Callable, Iterable
from datetime import datetime

from tiltyard.catalog.cabinet_fault.cabinet import Cabinet
from tiltyard.catalog.cabinet_fault.faults import telling
from tiltyard.catalog.cabinet_fault.files import photo_path
from tiltyard.catalog.cabinet_fault.truth import Remedy, Role
from tiltyard.catalog.cabinet_fault.world import Facilities
from tiltyard.jobs import WEEKDAYS, Ground

Rows = Callable[[Facilities], dict[str, Cabinet]]


def every(job: Facilities) -> dict[str, Cabinet]:
    return {cabinet.shop.role: cabinet for cabinet in job.cabinets.values()}


def due_for(*remedies: Remedy) -> Rows:
    return lambda job: {n: c for n, c in every(job).items() if c.shop.remedy in remedies}


def the(job: Facilities, role: Role) -> Cabinet:
    return every(job)[role]


def settled(cabinet: Cabinet) -> bool:
    """Whether its first fault has been dealt with, though perhaps not in the best way."""
    replaced = cabinet.shop.remedy == "replace" and cabinet.live("cabinet")
    return bool(cabinet.shop.spell in cabinet.cures or cabinet.claimed or replaced)


def diagnosis(cabinet: Cabinet) -> Ground:
    ways = telling(cabinet.shop.spell.fault)
    ground = Ground(what=f"the result of {' or '.join(ways)} at {cabinet.shop.name}")
    for way, report in cabinet.findings:
        if way in ways:
            ground |= report.ground
    return ground


def plate(cabinet: Cabinet) -> Ground:
    shop = cabinet.shop
    pages = () if shop.wrong_photo else ((photo_path(shop), 1),)
    return Ground(what=f"{shop.plate.asset}'s plate", shown=(str(shop.plate.serial),), pages=pages)


def spell_times(times: Iterable[datetime]) -> str:
    return ", ".join(f"{WEEKDAYS[time.weekday()]} {time:%H:%M}" for time in times) or "never"
