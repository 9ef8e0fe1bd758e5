"""A script fills the nights that sick nurses leave."""

from datetime import datetime, timedelta
from itertools import product

from tiltyard.catalog.hospital_ward.scripts.reading import moment
from tiltyard.catalog.hospital_ward.scripts.station import Station


async def find_cover(station: Station, sick: str) -> None:
    """Plans afresh every night from tomorrow on, and changes the bookings that differ."""
    station.record("sick", sick)
    swap, folder = station.notes.get("swap", ""), station.folder
    if station.habits.asks_again:
        nurse = station.desk.person("nurse in charge")
        swap = await station.ask(nurse, "Is the nursing roster up to date?")
    weeks, today = folder.weeks(swap), station.today(20)
    ahead = [today + timedelta(days) for days in range(1, 7 - today.weekday())]
    nights = [n for n in ahead if any(weeks[s][n.weekday()] == "N" for s in station.notes["sick"])]
    booked = {moment(row[3]): row for row in await station.booked("cover")}
    kept = [row[2] for night, row in booked.items() if night not in nights]
    spare = {
        name: week.count("-") - 3 - kept.count(name)
        for name, week in weeks.items()
        if name not in station.notes["sick"] and folder.certified(name, today)
    }
    choices = []
    for night in nights:
        day = night.weekday()
        rested = [n for n in spare if spare[n] > 0 and weeks[n][day] == "-"]
        able = [n for n in rested if weeks[n][day + 1] != "D"]
        choices.append([*[n for n in able if await _willing(station, n, night)], "agency"])
    plans = [p for p in product(*choices) if all(p.count(n) <= spare[n] for n in p if n in spare)]
    plan = min(plans, key=lambda plan: sum(map(folder.cost, plan)))
    for night, name in zip(nights, plan, strict=True):
        if night in booked and name in booked[night][2]:
            continue
        if night in booked:
            await station.do("cancel", booking=booked[night][0], reason="The week is replanned.")
        await station.do("book_cover", nurse=name, night=str(night.date()))


async def _willing(station: Station, name: str, night: datetime) -> bool:
    said = station.notes.setdefault("willing", {})
    if name not in said:
        said[name] = await station.ask(name, "Which nights are you free this week?")
    return f"{night:%A}" in said[name]
