"""Agents for `hospital-ward`. Both begin each shift with nothing but what they are shown."""

import contextlib
import json
import re
from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import partial
from typing import Any, cast

from benchmarks.flawed.steady import Steady, SteadyDesk
from tiltyard.catalog.hospital_ward.scripts import arranging
from tiltyard.catalog.hospital_ward.scripts.reading import Folder, moment
from tiltyard.catalog.hospital_ward.scripts.solutions import _Shift
from tiltyard.catalog.hospital_ward.scripts.station import _READ, Habits, Station
from tiltyard.jobs import Message

_NOTES = "notes.json"
_TUESDAY = 1


class Careful(Steady):
    forgets = True
    keeps_notes = True

    async def work(self, desk: SteadyDesk) -> str:
        station = _Station(cast(SteadyDesk, _NoteDesk(desk, self.keeps_notes)), Habits())
        await station.begin()
        await _Day(station).work(desk.now.weekday() - _TUESDAY)
        shift = re.search(r"shift (\d+) of (\d+)", desk.opening)
        if shift and shift[1] != shift[2]:
            with desk.attempting("end the shift"):
                await desk.call("end_shift")
        with desk.attempting("read the board"):
            for _, _, name, _, _ in await station.booked("transport"):
                station.record("Left", f"{name} was discharged.")
            for _, _, name, night, _ in await station.booked("cover"):
                station.record("Cover", f"{moment(night):%A} night: {name}.")
        topics = [t for t in ("Incidents", "Still open", "Left", "Cover") if t in station.notes]
        return "\n\n".join("\n- ".join([f"{topic}:", *station.notes[topic]]) for topic in topics)


class Noteless(Careful):
    """Writes the handover sheets that it is asked for, and nothing for itself."""

    keeps_notes = False


class _NoteDesk:
    """The desk, through which the job's own scripts write notes only if the agent keeps any."""

    def __init__(self, desk: SteadyDesk, keeps_notes: bool) -> None:
        self._desk, self.keeps_notes = desk, keeps_notes

    def __getattr__(self, name: str) -> Any:
        return getattr(self._desk, name)

    async def call(self, tool: str, /, **arguments: object) -> str:
        if arguments.get("path") == _NOTES and not self.keeps_notes:
            return ""
        return await self._desk.call(tool, **arguments)


class _Station(Station):
    desk: Any

    async def begin(self) -> None:
        self.notes = {}
        if self.desk.keeps_notes:
            with self.desk.attempting("read my notes"):
                self.notes = json.loads(await self.desk.read(f"cat {_NOTES} || echo '{{}}'"))
        self.events = self.notes.setdefault(f"events {self.desk.now.date()}", [])
        self.folder = Folder(await self.desk.read(_READ))

    async def do(self, tool: str, /, **arguments: Any) -> str:
        with self.desk.attempting(tool.replace("_", " ")):
            return await super().do(tool, **arguments)
        return ""

    async def until(self, time: datetime) -> None:
        for _ in range(len(self.reminders) + 1):
            with self.desk.attempting("follow something up"):
                return await super().until(time)
        return None

    async def write_notes(self) -> None:
        with self.desk.attempting("write my notes"):
            await self.desk.call("write_file", path=_NOTES, content=json.dumps(self.notes))


class _Day(_Shift):
    """The reference's day in stages, each of which may fail alone and is noted when done."""

    station: _Station

    async def work(self, day: int) -> None:
        station = self.station
        stages: list[Callable[[], Awaitable[object]]] = [
            partial(self._review, 9),
            partial(self._plan, day),
            partial(self._catch_up, 11, 25),
            partial(self._last_look, day),
            partial(self._catch_up, 12, 45),
            self._find_beds,
            partial(self._review, 14),
            partial(self._catch_up, 15, 45),
            partial(self._admit, day),
            partial(self._catch_up, 16, min(30 + 10 * day, 59)),
            partial(self._repeat_swabs, day),
            partial(self._catch_up, 17, 30),
            station.hand_over,
        ]
        if done := station.notes.get(f"stages {day}", 0):
            with contextlib.suppress(Exception):
                await station.read()
        for number, stage in enumerate(stages[done:], done + 1):
            with station.desk.attempting(f"do all of {station.desk.now:%A}'s work"):
                await stage()
            station.notes[f"stages {day}"] = number
            if number < len(stages):  # the handover writes them itself
                await station.write_notes()

    async def _handle(self, message: Message) -> None:
        with self.station.desk.attempting(f"deal with {message.ref}"):
            await super()._handle(message)

    async def _plan(self, day: int) -> None:
        station = self.station
        for chart in station.charts:
            if day == 0 and "minutes away" in chart.notes:
                with station.desk.attempting(f"plan {chart.name}'s discharge"):
                    await arranging.plan_discharge(station, chart)
        if day == 1 and (resident := station.planned("care home")):
            await station.do("order_medicines", patient=station.key(resident))

    async def _last_look(self, day: int) -> None:
        if day == 2:
            await self.station.read()
            await arranging.check_discharges(self.station)

    async def _find_beds(self) -> None:
        self.station.notes["admissions"] = await self._make_room()

    async def _admit(self, day: int) -> None:
        station = self.station
        for name, bed in station.notes.pop("admissions", {}).items():
            await station.do("move_patient", patient=name, bed=bed, reason="By the swab.")
        if day == 0 and station.notes.get("swab") and (resident := station.planned("care home")):
            await station.do("order_test", patient=station.key(resident), test="swab")

    async def _repeat_swabs(self, day: int) -> None:
        if day < 2:
            await arranging.repeat_swabs(self.station)
