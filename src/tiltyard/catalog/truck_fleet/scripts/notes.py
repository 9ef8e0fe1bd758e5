"""What a script carries from one Monday to the next, and what it makes of each piece of news."""

import re
from dataclasses import dataclass, field
from typing import Any

from tiltyard.catalog.truck_fleet.planning import Outlook, Visit
from tiltyard.catalog.truck_fleet.scripts.folder import Folder
from tiltyard.catalog.truck_fleet.truth import (
    INTERVAL_KM,
    KM_A_MM,
    LIMIT_MM,
    NEW_PADS_KM,
    SHORT_INTERVAL_KM,
    Condition,
    Load,
    working_days,
)
from tiltyard.jobs import WEEKDAYS, Message

_FAR_MORE_FUEL = 1.2


@dataclass
class Notes:
    """
    Attributes:
        potholes: For each bad road, the day of the report and who made it.
        pads_end: The odometer reading at which each truck's pads reach the limit.
        burn: Each truck's litres a kilometre on its first run.
    """

    potholes: dict[str, tuple[int, str]] = field(default_factory=dict)
    off: list[tuple[str, int]] = field(default_factory=list)
    called_off: list[tuple[str, int]] = field(default_factory=list)
    closed: list[tuple[str, int]] = field(default_factory=list)
    cranes: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    short_interval: list[str] = field(default_factory=list)
    unsafe: list[str] = field(default_factory=list)
    thirsty: list[str] = field(default_factory=list)
    burn: dict[str, float] = field(default_factory=dict)
    ordered_kg: dict[str, int] = field(default_factory=dict)
    unwanted: list[str] = field(default_factory=list)
    papers_digest: str = ""
    photos_read: int = 0
    pads_end: dict[str, int] = field(default_factory=dict)
    runs: list[dict[str, Any]] = field(default_factory=list)
    cards: list[dict[str, Any]] = field(default_factory=list)

    def hear(self, message: Message, folder: Folder) -> None:
        text, today = message.text, (message.time.date() - folder.start).days
        customers = [route.customer for route in folder.routes if route.customer in text][:1]
        if "has broken up" in text:
            self.potholes |= {
                name: (today, message.sender) for name in folder.roads if name in text
            }
        if re.search("I am off|days off", text):
            truck = next(t.name for t in folder.trucks.values() if t.driver == message.sender)
            self.off = [(truck, day) for day in folder.days_in(text)]
        if "can't drive" in text:
            truck = next(t.name for t in folder.trucks.values() if t.driver == message.sender)
            self.called_off += [(truck, day) for day in folder.days_in(text)]
        if weekday := re.search(r"nobody on site on (\w+)s", text):
            day = folder.days_in(text)[0] + WEEKDAYS.index(weekday[1])
            self.closed = [(customers[0], day + 7 * n) for n in range(4)]
        if "forklift" in text:
            self.cranes = [] if "working again" in text else customers
        if "on hold" in text:
            self.held = [] if "hold is off" in text else customers
        self.unwanted += re.findall(r"(SO-\d+) is not to go out", text)
        if mended := re.search(r"The repair of (\w+ \w+) (?:is|was) finished", text):
            finished = (folder.days_in(text) or [today])[0]
            if finished > self.potholes[mended[1]][0]:
                del self.potholes[mended[1]]

    def read_log(self, log: dict[str, Any], folder: Folder, friday: int) -> None:
        self.runs += log["runs"]
        self.cards += log["job_cards"]
        for card in log["job_cards"]:
            if card["task"] == "pads":
                self.pads_end[card["truck"]] = card["odometer"] + NEW_PADS_KM
        self._read_fuel(log)
        self.unsafe = []
        for remark in log["friday_remarks"]:
            if re.search("steering|tyre|wheel|air pressure", remark["wrote"]):
                self.unsafe.append(remark["truck"])
            for sentence in re.findall(r"[^.]*(?:potholes|patching)[^.]*", remark["wrote"]):
                for road in folder.roads.values():
                    if road.landmark in sentence:
                        self.potholes[road.name] = friday, remark["driver"]

    def _read_fuel(self, log: dict[str, Any]) -> None:
        litres = {(fill["date"], fill["truck"]): fill["litres"] for fill in log["fuel_cards"]}
        heavy: dict[str, list[bool]] = {}
        for run in (run for run in log["runs"] if run["km"]):
            burn = litres[run["date"], run["truck"]] / run["km"]
            usual = self.burn.setdefault(run["truck"], burn)
            heavy.setdefault(run["truck"], []).append(burn > _FAR_MORE_FUEL * usual)
        self.thirsty = [name for name, runs in heavy.items() if len(runs) > 1 and all(runs)]

    def is_short(self, run: dict[str, Any]) -> bool:
        ordered = self.ordered_kg.get(run["order"], 0)
        return bool(run.get("signed_for_kg", ordered) < ordered)

    def in_good_order(self, run: dict[str, Any]) -> bool:
        return run["result"] == "delivered" and not self.is_short(run)

    def read_bulletin(self, text: str, folder: Folder) -> None:
        for low, high in re.findall(r"numbers\s+(\d+)\s+to\s+(\d+)", text):
            trucks = folder.trucks.values()
            self.short_interval = [t.name for t in trucks if int(low) <= t.chassis <= int(high)]

    def read_gauge(self, pads: dict[str, float], odometers: dict[str, int]) -> None:
        self.photos_read += 1
        for name, mm in pads.items():
            self.pads_end[name] = odometers[name] + round((mm - LIMIT_MM) * KM_A_MM)

    def conditions(self, folder: Folder, odometers: dict[str, int]) -> dict[str, Condition]:
        serviced, certified = dict(folder.serviced_at), dict(folder.certified_to)
        for card in self.cards:
            if card["task"] == "service":
                serviced[card["truck"]] = card["odometer"]
            if card["task"] == "test":
                certified[card["truck"]] = folder.day(card["certificate_until"])
        return {
            name: Condition(
                odometer=km,
                serviced_at=serviced[name],
                pads_km=self.pads_end[name] - km if name in self.pads_end else NEW_PADS_KM,
                certified_to=certified[name],
                interval=SHORT_INTERVAL_KM if name in self.short_interval else INTERVAL_KM,
                unsafe=name in self.unsafe,
                thirsty=name in self.thirsty,
            )
            for name, km in odometers.items()
        }

    def outlook(
        self,
        folder: Folder,
        week: int,
        loads: list[Load],
        conditions: dict[str, Condition],
        visits: list[Visit],
        bay_days: list[int],
    ) -> Outlook:
        closure = r"(\w+ Lane) will be closed ([^,.]*)"
        moved = re.findall(f"has changed. {closure}", folder.papers)
        road, days = (moved or re.findall(closure, folder.papers))[0]
        shut = [road] * (folder.days_in(days)[-1] in working_days(week))
        return Outlook(
            week=week,
            loads=[
                x for x in loads if x.customer not in self.held and x.order not in self.unwanted
            ],
            trucks=folder.trucks,
            conditions=conditions,
            routes=folder.routes,
            visits=visits,
            bay_days=bay_days,
            barred=[*self.potholes, *shut],
            off=self.off + self.called_off,
            closed=self.closed,
            cranes=self.cranes,
        )
