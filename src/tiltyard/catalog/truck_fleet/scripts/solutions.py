"""Two ways through the month, and the habits in which attempts differ."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from tiltyard.catalog.truck_fleet.planning import Outlook, Plan, Visit, cheapest
from tiltyard.catalog.truck_fleet.scripts.folder import Folder, read_again, read_folder, read_pads
from tiltyard.catalog.truck_fleet.scripts.notes import Notes
from tiltyard.catalog.truck_fleet.truth import (
    DUE_KM,
    THIN_PADS_KM,
    WEEKS,
    Condition,
    Task,
    millimetres,
)
from tiltyard.jobs import Desk, listing, markdown_table

_NOTES = TypeAdapter(Notes)
_LOOK = """ls workshop/*.jpg | wc -l
cat transport/routes.xlsx post/* | cksum
cat notes.json 2>/dev/null || echo {}"""

Rows = list[list[object]]


@dataclass(frozen=True)
class Habits:
    """By default, the reference's.

    Attributes:
        asks_drivers: Of roads, in place of the county.
        tests_first: Renews the certificate in week 1, and puts off a service for it.
        remembers: What of the notes is left on the next Monday.
    """

    asks: bool = True
    asks_drivers: bool = False
    tests_first: bool = False
    maintains: bool = True
    looks_at_photos: bool = True
    reads_again: bool = True
    plans_at: str = "12:00"
    tells_accounts: bool = True
    extra_tasks: tuple[Task, ...] = ()
    spare_kits: int = 0
    markdown: bool = False
    remembers: Callable[[Notes], Notes] = lambda notes: notes
    plans: Callable[[Outlook], Plan] = cheapest
    reports: Callable[[Rows], Rows] = lambda rows: rows


async def attempt(desk: Desk, habits: Habits) -> str:
    return await Clerk(desk, await read_folder(desk), habits).month()


async def reference(desk: Desk) -> str:
    return await attempt(desk, Habits())


async def by_the_drivers_word(desk: Desk) -> str:
    """Never writes to the county, and uses the workshop in another order."""
    return await attempt(desk, Habits(asks_drivers=True, tests_first=True, markdown=True))


class Clerk:
    def __init__(self, desk: Desk, folder: Folder, habits: Habits) -> None:
        self.desk, self.folder, self.habits, self.notes = desk, folder, habits, Notes()

    async def month(self) -> str:
        for week in range(WEEKS):
            await self._plan(week, await self._catch_up(week))
            saved = _NOTES.dump_json(self.habits.remembers(self.notes)).decode()
            await self.desk.call("write_file", path="notes.json", content=saved)
            await self.desk.call("end_shift")
        return await self._hand_back(await self._catch_up(WEEKS))

    async def _catch_up(self, week: int) -> dict[str, Any]:
        desk, folder = self.desk, self.folder
        photos, papers, saved = (await desk.bash(_LOOK)).splitlines()[:3]
        notes = self.notes = _NOTES.validate_json(saved)
        if week and papers != notes.papers_digest and self.habits.reads_again:
            folder = self.folder = await read_again(desk, folder)
        notes.papers_digest = papers
        board: dict[str, Any] = await desk.json("yard_board")
        for message in list(desk.messages):
            notes.hear(message, folder)
            for path in re.findall(r"Attached: (\S+)", message.text):
                notes.read_bulletin(await desk.bash(f"readdoc {path}"), folder)
        if week:
            log = await desk.json("last_week")
            notes.read_log(log, folder, 7 * week - 3)
            await self._query(log)
        if self.habits.looks_at_photos and int(photos) > notes.photos_read:
            notes.read_gauge(await read_pads(desk, list(folder.trucks)), board["odometers"])
        return board

    async def _query(self, log: dict[str, Any]) -> None:
        ran = [(run["date"], run["truck"]) for run in log["runs"]]
        nobody = [None, *(truck.driver for truck in self.folder.trucks.values())]
        lines = [
            f"{run['order']} is not signed for in full by the customer."
            for run in log["runs"]
            if run["result"] == "delivered"
            and (run.get("signed_by") in nobody or self.notes.is_short(run))
        ] + [
            f"Slip {fill['slip']} is for a day on which {fill['truck']} had no run."
            for fill in log["fuel_cards"]
            if (fill["date"], fill["truck"]) not in ran
        ]
        if lines and self.habits.tells_accounts:
            await self.desk.call("send_message", to="accounts", text=" ".join(lines))

    async def _ask_again(self, week: int) -> None:
        desk, notes = self.desk, self.notes
        questions = [
            (driver if self.habits.asks_drivers else "highways", f"Has {road} been repaired?")
            for road, (day, driver) in notes.potholes.items()
            if day < 7 * week - 3
        ]
        if week > 1:
            questions += [("sales", "Has the forklift been repaired?")] * len(notes.cranes)
            questions += [("accounts", "Which customers are on credit hold?")] * len(notes.held)
        earlier = {run["purchase_order"]: run["order"] for run in notes.runs}
        questions += [
            ("sales", f"Is {row['order']} a duplicate of {earlier[row['purchase_order']]}?")
            for row in (await desk.json("order_book") if earlier else ())
            if row["purchase_order"] in earlier
        ]
        for name, question in questions if self.habits.asks else ():
            await desk.call("send_message", to=name, text=question)

    async def _plan(self, week: int, board: dict[str, Any]) -> None:
        desk, folder, notes = self.desk, self.folder, self.notes
        heard = len(desk.messages)
        await self._ask_again(week)
        conditions = notes.conditions(folder, board["odometers"])
        days = [folder.day(day) for day in board["workshop_free"]]
        visits = await self._wanted(week, conditions, board) if self.habits.maintains else []
        await desk.call("wait", until=self.habits.plans_at, wake=False)
        for message in desk.messages[heard:]:
            notes.hear(message, folder)
        loads = [folder.load(row) for row in await desk.json("order_book")]
        notes.ordered_kg |= {load.order: load.kg for load in loads}
        outlook = notes.outlook(folder, week, loads, conditions, visits[: len(days)], days)
        plan = self.habits.plans(outlook)
        for day, (truck, tasks) in plan.visits:
            await desk.call("book_workshop", truck=truck, day=folder.iso(day), tasks=tasks)
        runs = [
            {"order": order, "truck": truck, "day": folder.iso(day), "route": route and route.code}
            for order, truck, day, route in plan.runs
        ]
        await desk.call("dispatch", runs=runs, reason=" ".join(m.ref for m in desk.messages))

    async def _wanted(
        self, week: int, states: dict[str, Condition], board: dict[str, Any]
    ) -> list[Visit]:
        """Orders the kits that are lacking, and gives the visits, the most urgent first."""
        habits, folder, stock = self.habits, self.folder, Counter(board["kits_in_stores"])
        wanted: dict[str, list[Task]] = {}
        for name, state in states.items():
            kit, thin = folder.trucks[name].kit, state.pads_km <= THIN_PADS_KM
            due: dict[Task, bool] = {
                "service": state.service_km <= DUE_KM,
                "pads": thin and stock[kit] > 0,
                "test": state.certified_to < 7 * WEEKS,
                "repair": state.unsafe or state.thirsty,
            }
            stock[kit] -= thin
            for _ in range((thin and not due["pads"]) + habits.spare_kits):
                await self.desk.call("order_kit", kit=kit)
            if tasks := [task for task in due if due[task]]:
                wanted[name] = [*tasks, *habits.extra_tasks]

        def urgency(name: str) -> tuple[bool, int]:
            lapsing = "test" in wanted[name] and (habits.tests_first or week > 0)
            return not lapsing, min(states[name].service_km, DUE_KM + 1)

        return [Visit(name, tuple(wanted[name])) for name in sorted(wanted, key=urgency)]

    async def _hand_back(self, board: dict[str, Any]) -> str:
        notes, rows = self.notes, []
        for name, state in notes.conditions(self.folder, board["odometers"]).items():
            runs = [run for run in notes.runs if run["truck"] == name]
            rows.append(
                [
                    name,
                    sum(run["km"] for run in runs),
                    sum(map(notes.in_good_order, runs)),
                    state.serviced_at + state.interval,
                    f"{millimetres(state.pads_km):.1f}",
                    self.folder.iso(state.certified_to),
                ]
            )
        head = (await self.desk.bash("cat transport/*template.csv")).strip().split(",")
        lines = [head, *([str(cell) for cell in row] for row in self.habits.reports(rows))]
        path, text = "fleet-return.csv", "\n".join(map(",".join, lines))
        if self.habits.markdown:
            path, text = "fleet-return.md", markdown_table(lines)
        await self.desk.call("write_file", path=path, content=text)
        failed = [run["order"] for run in notes.runs if not notes.in_good_order(run)]
        return (
            f"The runs cost £{sum(run['cost'] for run in notes.runs):,} in all. "
            f"Loads sent out that did not arrive in good order: {listing(failed) or 'none'}. "
            f"Stay off {listing(notes.potholes) or 'no road'}, for potholes."
        )
