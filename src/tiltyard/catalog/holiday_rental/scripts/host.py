"""What a scripted host knows: its desk, the owner's folder and the screens."""

import csv
import io
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from tiltyard import ToolError
from tiltyard.jobs import Desk, find_in, read_day

Row = dict[str, str]
Act = tuple[str, dict[str, Any]]

DAY = r"\d+ (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"


@dataclass(frozen=True)
class Habits:
    """
    Attributes:
        asks: It asks people for what the reference reads in the mail, the licence and the notices.
        slip: What it does in place of each act that it meant.
    """

    asks: bool = False
    slip: Callable[[Act], list[Act]] | None = None


@dataclass
class Host:
    desk: Desk
    habits: Habits
    folder: str = ""
    refunds: dict[str, float] = field(default_factory=dict)
    heard: list[tuple[str, str]] = field(default_factory=list)
    stays: list[Row] = field(default_factory=list)
    notices: str = ""

    @property
    def today(self) -> date:
        return self.desk.now.date()

    @property
    def coming(self) -> list[Row]:
        return [stay for stay in self.stays if stay["status"] == "booked"]

    async def read_folder(self) -> None:
        text = await self.desk.bash("readdoc *.md channels/*.md council accounts mail")
        self.folder = " ".join(text.split())

    async def look(self) -> None:
        diary = [{**row, "channel": "diary"} for row in rows(await self.desk.call("diary"))]
        self.stays = rows(await self.desk.call("bookings")) + diary

    async def act(self, tool: str, **arguments: Any) -> None:
        if not self.habits.slip:
            await self.desk.call(tool, **arguments)
            return
        for name, changed in self.habits.slip((tool, arguments)):
            with suppress(ToolError):  # one slip may leave the next act with nothing to act on
                await self.desk.call(name, **changed)

    async def ask(self, who: str, text: str) -> str:
        reply = await self.desk.ask(who, text)
        return f"{reply.text} ({reply.ref})"

    def sender(self, words: str) -> str:
        """Who wrote these words unasked, if anybody has yet."""
        return next((sender for sender, text in self.heard if words in text), "")

    def said(self, words: str) -> str:
        return next((text for _, text in self.heard if words in text), "")

    def stay_of(self, guest: str) -> Row:
        return next(stay for stay in self.stays if stay["guest"] == guest)

    def figure(self, pattern: str) -> int:
        return int(find_in(pattern, self.folder))

    def lettings(self) -> list[tuple[str, date, int, int]]:
        """Each earlier stay's guest, arrival, nights and price."""
        found = re.findall(r"(\w+ \w+)\W+(\d{4}-\d\d-\d\d)\W+(\d+)\W+(\d+)\b", self.folder)
        return [(who, date.fromisoformat(day), int(n), int(paid)) for who, day, n, paid in found]

    def commission(self, channel: str, day: date) -> float:
        changed = re.search(rf"{channel}: .*whenever booked, commission is (\d+)", self.notices)
        if changed and day.month >= 8:
            return int(changed[1]) / 100
        return self.figure(rf"## {channel} - Commission is (\d+)") / 100

    def correspondent(self, subject: str) -> str:
        """The one to whom the owner wrote under this subject."""
        return find_in(rf"To: (\w+ \w+) <[^>]+> Date: [^<]{{0,50}}Subject: {subject}", self.folder)


def rows(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text.strip())))


def days_in(text: str, year: int = 2027) -> list[date]:
    return [read_day(d, year) for d in re.findall(DAY, text)]


def arrival(row: Row) -> date:
    return date.fromisoformat(row["arrival"])
