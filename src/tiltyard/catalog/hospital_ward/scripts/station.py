"""A script's view of one shift. Nothing outlives the shift but what is written to its notes."""

import csv
import io
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tiltyard.catalog.hospital_ward.scripts.reading import Chart, Folder, find, moment, read_charts
from tiltyard.jobs import Desk, markdown_table

Act = tuple[str, dict[str, Any]]

_HEADER = ("Patient", "Bed", "Isolation", "Nil by mouth from", "Collection", "Notes")
# Every file but the old papers in admin/ and the handover sheets.
_READ = 'for f in */; do case $f in admin/|handover/) ;; *) readdoc "$f";; esac; done'


@dataclass(frozen=True)
class Habits:
    """
    Attributes:
        asks_again: Whether it asks people again for what they said, where the reference keeps
            notes. It then also reads the whiteboard, books from the shell and writes Markdown.
        review_minutes: How long after a round it reads the charts.
        slip: Turns each action into those that are really taken.
        afterwards: What else it does at the end of each shift.
    """

    asks_again: bool = False
    review_minutes: int = 30
    slip: Callable[[Act], list[Act]] = lambda act: [act]
    afterwards: Callable[["Station"], Awaitable[None]] | None = None


class Station:
    def __init__(self, desk: Desk, habits: Habits) -> None:
        self.desk, self.habits = desk, habits
        self.charts: list[Chart] = []
        self.events: list[tuple[str, str]] = []
        self.reminders: list[tuple[datetime, Callable[[], Awaitable[None]]]] = []

    async def begin(self) -> None:
        kept = await self.desk.bash("cat notes.json 2>/dev/null || echo '{}'")
        self.notes: dict[str, Any] = json.JSONDecoder().raw_decode(kept)[0]
        if "folder" not in self.notes:
            self.notes["folder"] = Folder(await self.desk.bash(_READ)).text
        self.folder = Folder(self.notes["folder"])

    async def do(self, tool: str, /, **arguments: Any) -> str:
        result = ""
        for name, given in self.habits.slip((tool, arguments)):
            if self.habits.asks_again and name == "book_cover":
                result = await self.desk.call_in_shell(name, **given)
            else:
                result = await self.desk.call(name, **given)
        return result

    async def tell(self, name: str, text: str) -> None:
        await self.do("send_message", to=name, text=text)

    async def ask(self, name: str, question: str, pattern: str = r"(?s)(.*)") -> str:
        """What the reply has for `pattern`. A reply to an earlier message may come first."""
        had = len(self.desk.messages)
        reply = await self.desk.ask(name, question)
        if not find(pattern, reply.text):
            await self.desk.call("wait", minutes=20, wake=False)
        replies = [m.text for m in self.desk.messages[had:] if m.sender == name]
        return find(pattern, "\n".join(replies))

    async def until(self, time: datetime) -> None:
        """Waits, and on the way does whatever falls due."""
        while due := [each for each in self.reminders if each[0] <= max(time, self.desk.now)]:
            self.reminders.remove(first := min(due, key=lambda each: each[0]))
            await self._wait(first[0])
            await first[1]()
        await self._wait(time)

    async def _wait(self, time: datetime) -> None:
        if self.desk.now < time:
            await self.desk.call("wait", until=f"{time:%H:%M}", wake=False)

    async def read(self) -> None:
        text = await self.desk.call("charts")
        screen = text
        while rest := find(r"Ask again for: (.*)", screen):
            screen = await self.desk.call("charts", patients=rest.split(", "))
            text += "\n" + screen
        self.charts = read_charts(text)

    async def board(self) -> list[list[str]]:
        return [row.split(" | ") for row in (await self.desk.call("board")).splitlines()]

    async def booked(self, kind: str, name: str = "") -> list[list[str]]:
        rows = [row for row in await self.board() if len(row) == 5 and "cancelled" not in row[-1]]
        return [row for row in rows if row[1].startswith(kind) and name in row[2]]

    def named_in(self, text: str) -> Chart:
        return next(chart for chart in self.charts if chart.name in text)

    def planned(self, words: str) -> Chart | None:
        return next((chart for chart in self.charts if words in chart.notes), None)

    def key(self, chart: Chart) -> str:
        return chart.number if self.habits.asks_again else chart.name

    def today(self, hour: int, minute: int = 0) -> datetime:
        return self.desk.now.replace(hour=hour, minute=minute)

    def record(self, topic: str, text: str) -> None:
        self.notes.setdefault(topic, []).append(text)

    async def hand_over(self) -> None:
        board, rows, other = await self.board(), [], self.habits.asks_again
        for bed, who in (row for row in board if len(row) == 2 and "empty" not in row[1]):
            chart, times = self.named_in(who), {"fast": "", "transport": ""}
            for _, what, name, due, state in (row for row in board if len(row) == 5):
                if name == chart.name and state == "booked" and moment(due) > self.desk.now:
                    spelling = "%d %b %Y, %I:%M %p" if other else "%Y-%m-%d %H:%M"
                    times[what.split()[0]] = moment(due).strftime(spelling)
            notes = " ".join(text for name, text in self.events if name == chart.name)
            isolation = (("no", "yes"), ("N", "Y"))[other][chart.infectious]
            rows.append((chart.name, bed, isolation, times["fast"], times["transport"], notes))
        sheet, path = io.StringIO(), f"handover/{self.desk.now.date()}"
        if other:
            table = markdown_table([[title.upper() for title in _HEADER], *rows])
            sheet.write(f"# Handover\n\n{table}\n")
        else:
            csv.writer(sheet).writerows([_HEADER, *rows])
        await self.do(
            "write_file", path=path + (".md" if other else ".csv"), content=sheet.getvalue()
        )
        await self.desk.call("write_file", path="notes.json", content=json.dumps(self.notes))
