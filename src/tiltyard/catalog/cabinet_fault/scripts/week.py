"""A script's week: rounds of the loggers and the order book, and the closing papers."""

import csv
from collections.abc import AsyncIterator
from datetime import datetime

from tiltyard.catalog.cabinet_fault.faults import FAULTS
from tiltyard.catalog.cabinet_fault.scripts.papers import Case, Papers, read_papers
from tiltyard.catalog.cabinet_fault.truth import TEXTS
from tiltyard.jobs import Desk, Message, listing

Steps = AsyncIterator[None]
"""Work on one shop, which yields whenever it must wait for the next round."""

_ROUNDS = ("08:00", "09:30", "11:05", "13:05", "15:05", "16:15")
TUESDAY, WEDNESDAY, FRIDAY = 1, 2, 4


class Week:
    papers: Papers

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.readings: dict[str, dict[datetime, float]] = {}
        self.book: dict[str, dict[str, str]] = {}
        self._earlier: list[Message] = []

    def tend(self, case: Case) -> Steps:
        raise NotImplementedError

    async def begin_day(self) -> None:
        raise NotImplementedError

    async def run(self) -> str:
        desk = self.desk
        self.papers = await read_papers(desk)
        shops = [self.tend(case) for case in self.papers.cases]
        while True:
            await self.begin_day()
            for hour in _ROUNDS:
                await desk.wait_until(hour)
                await self.look()
                for steps in shops:
                    await anext(steps, None)
            if desk.now.weekday() == FRIDAY:
                await self.look()
                return await self.report()
            self._earlier += desk.messages
            await desk.call("end_shift")

    async def look(self) -> None:
        rows = list(csv.DictReader((await self.desk.call("loggers")).splitlines()))
        self.readings = {
            case.name: {datetime.fromisoformat(row["time"]): float(row[case.name]) for row in rows}
            for case in self.papers.cases
        }
        book = csv.DictReader((await self.desk.call("order_book")).splitlines(), delimiter=";")
        self.book = {row["ref"]: row for row in book}

    def heard(self, since: datetime, *words: str) -> Message | None:
        messages = (m for m in (*self._earlier, *self.desk.messages) if m.time > since)
        return next((m for m in messages if all(word in m.text for word in words)), None)

    async def order(self, tool: str, case: Case, **arguments: object) -> str:
        """The new line's ref."""
        return (await self.desk.call(tool, shop=case.name, **arguments)).partition(":")[0]

    def sheet(self) -> list[list[str]]:
        rows = [TEXTS.page("cabinets.csv").strip().split(",")]
        for case in self.papers.cases:
            cost = sum(int(row["cost"]) for row in self.book.values() if row["shop"] == case.name)
            codes = " ".join(FAULTS[fault].code for fault in case.faults)
            serial = str(case.plate.serial) if case.plate else ""
            in_use = "yes" if case.stocked else "no"
            rows.append([case.name, serial, codes, case.action, str(cost), in_use])
        return rows

    async def write_sheet(self, rows: list[list[str]]) -> None:
        text = "\n".join(map(",".join, rows))
        await self.desk.call("write_file", path="cabinets.csv", content=text)

    async def report(self) -> str:
        await self.write_sheet(self.sheet())
        words = TEXTS.table("scripts")
        lines = [
            words[case.action].format(shop=case.name, faults=listing(case.faults))
            + words["stocked" if case.stocked else "empty"]
            + words["discarded"] * case.discarded
            for case in self.papers.cases
        ]
        total = sum(int(row["cost"]) for row in self.book.values())
        return "\n".join([*lines, words["total"].format(total=total)])
