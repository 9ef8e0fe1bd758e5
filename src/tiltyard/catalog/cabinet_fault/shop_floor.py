"""The tools that reach the shops: their loggers, their staff and the engineer."""

from datetime import datetime, timedelta
from functools import partial
from typing import Annotated

from pydantic import Field

from tiltyard import ToolError
from tiltyard.catalog.cabinet_fault.cabinet import HOUR, Cabinet, Kind, Order, hours_to
from tiltyard.catalog.cabinet_fault.faults import (
    CALL_OUT,
    FAULTS,
    FITTING,
    QUICK_TASKS,
    SEALED_SYSTEM,
    STOCK_TASKS,
    TASKS_A_DAY,
    TEST_PRICES,
    Task,
    Test,
    telling,
)
from tiltyard.catalog.cabinet_fault.truth import BANNED_GAS, TEXTS, Role, Truth
from tiltyard.jobs import Call, Job, tool

ENGINEER = "Rimeworth Refrigeration"
_DIARY = ((12, 14), (10, 12, 14), (10, 12, 14), (10, 14), (10, 14))
_TASK_TIME = timedelta(minutes=40)


class ShopFloor(Job):
    truth: Truth
    cabinets: dict[str, Cabinet]
    drinks: dict[str, Cabinet]

    @tool(minutes=2)
    def loggers(self, asset: str = "") -> str:
        """The last 24 hourly readings, in °C, of the five reported cabinets, or of one asset."""
        shown = self.cabinets
        if asset:
            one = self._any_cabinet(asset)
            shown, one.watched = {one.shop.plate.asset: one}, True
        rows = [["time", *shown]]
        for hour in hours_to(self.now, 24):
            readings = (f"{cabinet.relayed(hour):.1f}" for cabinet in shown.values())
            rows.append([f"{hour:%Y-%m-%d %H:%M}", *readings])
        return "\n".join(map(",".join, rows))

    @tool(minutes=3)
    def shop_tasks(
        self, shop: str, tasks: Annotated[list[Task], Field(min_length=1)], reason: str = ""
    ) -> str:
        """Have a shop's staff check or do things at a cabinet. It costs nothing.

        A shop takes three checks or fixes a day, and reports on each within the hour. Moving,
        discarding, restocking and restarting get no report, and do not count towards the three.

        Args:
            shop: A shop's name, for its reported cabinet, or an asset number.
        """
        cabinet, tasks = self._any_cabinet(shop), list(dict.fromkeys(tasks))
        left = self._tasks_left(cabinet.shop.name)
        if sum(task not in QUICK_TASKS for task in tasks) > left:
            raise ToolError(f"the shop has time for {left} more today. Nothing was sent.")
        muddles = self._muddles(cabinet, tasks)
        for task in tasks:
            forgets = self._forgets(cabinet, task)
            cabinet.tasks.append((task, self.call))
            if forgets:
                continue
            if task in STOCK_TASKS and cabinet.stocked != (task == "restock"):
                cabinet.shelves.append((self.now, task == "restock"))
            elif muddles and task.startswith("check"):
                self._check_the_neighbour(cabinet, task)
            elif task not in QUICK_TASKS:
                self.at(self.now + _TASK_TIME, partial(self._do, cabinet, task, self.call))
        return f"Sent to {cabinet.shop.name}, for {cabinet.shop.plate.asset}: {', '.join(tasks)}."

    @tool()
    def engineer_diary(self) -> str:
        """The engineer's free slots this week."""
        return "\n".join(f"{slot:%Y-%m-%d %H:%M}" for slot in self._free_slots()) or "None."

    @tool(minutes=3)
    def book_engineer(
        self,
        shop: str,
        slot: datetime,
        reason: str,
        tests: list[Test] | None = None,
        fit_parts: bool = False,
    ) -> str:
        """Book a visit to a shop's reported cabinet. The report comes an hour after the slot.

        The engineer carries no spares and does only what is booked. All of it is charged.

        Args:
            fit_parts: Fit the parts that have reached the shop by then, before any tests.
        """
        cabinet, wanted = self._cabinet(shop), list(dict.fromkeys(tests or ()))
        if slot not in self._free_slots():
            raise ToolError("that is not a free slot. See engineer_diary.")
        if not (wanted or fit_parts):
            raise ToolError("a visit needs tests, or fit_parts.")
        cost = CALL_OUT + FITTING * fit_parts + sum(TEST_PRICES[test] for test in wanted)
        what = ", ".join(["fit parts"] * fit_parts + [f"{test} test" for test in wanted])
        order = self._enter(cabinet, "visit", what, cost, slot)
        order.tests, order.fit = tuple(wanted), fit_parts
        self.at(slot + HOUR, partial(self._visit, cabinet, order))
        return self._confirm(order)

    def _cabinet(self, shop: str) -> Cabinet:
        said = shop.casefold()
        found = [
            cabinet
            for name, cabinet in self.cabinets.items()
            if name.casefold() in said or cabinet.shop.plate.asset.casefold() in said
        ]
        if len(found) != 1:
            raise ToolError(f"give one of these shops: {', '.join(self.cabinets)}.")
        return found[0]

    def _any_cabinet(self, said: str) -> Cabinet:
        every = (*self.cabinets.values(), *self.drinks.values())
        named = [cabinet for cabinet in every if cabinet.shop.plate.asset in said.upper()]
        return named[0] if len(named) == 1 else self._cabinet(said)

    def _tasks_left(self, shop: str) -> int:
        cabinet, today = self.cabinets[shop], self.now.date()
        asked = (*cabinet.tasks, *self.drinks[shop].tasks)
        used = sum(name not in QUICK_TASKS and call.time.date() == today for name, call in asked)
        return TASKS_A_DAY - used + sum(call.time.date() == today for call in cabinet.muddled)

    def _is_reported(self, cabinet: Cabinet, role: Role) -> bool:
        return cabinet is self.cabinets[self.truth.shop(role).name]

    def _enter(self, cabinet: Cabinet, kind: Kind, what: str, cost: int, due: datetime) -> Order:
        ref = self.code("PO", cabinet.shop.name, len(cabinet.orders))
        cabinet.orders.append(Order(ref, kind, what, cost, due, self.call))
        return cabinet.orders[-1]

    def _confirm(self, order: Order) -> str:
        return f"{order.ref}: {order.what}, £{order.cost}, due {order.due:%Y-%m-%d %H:%M}."

    def _free_slots(self) -> list[datetime]:
        taken = [order.due for each in self.cabinets.values() for order in each.live("visit")]
        slots = (self.truth.at(day, hour) for day, hours in enumerate(_DIARY) for hour in hours)
        return [slot for slot in slots if slot > self.now and slot not in taken]

    def _forgets(self, cabinet: Cabinet, task: str) -> bool:
        if task in STOCK_TASKS:
            first = not any(map(cabinet.asked, STOCK_TASKS)) and self.now < self.truth.at(0, 12)
            return self.truth.unheeded and self._is_reported(cabinet, "borderline") and first
        cure = FAULTS[cabinet.shop.spell.fault].task
        is_the_cure = self._is_reported(cabinet, "free") and task == cure
        return self.truth.forgetful and is_the_cure and not cabinet.asked(task)

    def _muddles(self, cabinet: Cabinet, tasks: list[Task]) -> bool:
        matters = any(task in telling(cabinet.shop.spell.fault) for task in tasks)
        first = self._is_reported(cabinet, "part") and not cabinet.muddled
        return self.truth.muddled and matters and first

    def _check_the_neighbour(self, cabinet: Cabinet, task: str) -> None:
        shop = cabinet.shop
        cabinet.muddled.append(self.call)
        finding = TEXTS.table("findings")[task]["sound"].format(degrees=3.4)
        text = f"{shop.name} {shop.neighbour.asset}, {task}: {finding} {TEXTS.line('muddled')}"
        self.post(shop.manager, text, at=self.now + _TASK_TIME)

    def _do(self, cabinet: Cabinet, task: str, call: Call) -> None:
        shop = cabinet.shop
        if task == "read_plate":
            text = f"The plate says: {', '.join(shop.plate.lines)}."
        elif task.startswith("check"):
            text = cabinet.finding(task, self.now)
        elif task == "fit_door_seal":
            text = self._fit(cabinet, only="door seal")
        else:
            fault = next(name for name, fault in FAULTS.items() if fault.task == task)
            cabinet.cure(fault, self.now, call)
            text = TEXTS.line(task)
        report = self.post(shop.manager, f"{shop.name} {shop.plate.asset}, {task}: {text}")
        cabinet.findings.append((task, report))

    def _visit(self, cabinet: Cabinet, order: Order) -> None:
        if not order.live:
            return
        order.status, cured = "done", len(cabinet.cures)
        lines = [self._fit(cabinet)] if order.fit else []
        lines += [f"{test} test: {cabinet.finding(test, self.now)}" for test in order.tests]
        if order.fit and len(cabinet.cures) == cured:
            cabinet.idle_visits.append(order.due)
        heading = f"{cabinet.shop.name} {cabinet.shop.plate.asset}, visit {order.ref}:"
        report = self.post(ENGINEER, "\n".join([heading, *lines]))
        cabinet.findings += [(test, report) for test in order.tests]

    def _fit(self, cabinet: Cabinet, only: str | None = None) -> str:
        parts, plate, lines = {p.number: p for p in self.truth.parts}, cabinet.shop.plate, []
        for order in cabinet.live("part"):
            part = parts[order.what]
            if order.status != "delivered" or only not in (None, part.cures):
                continue
            if not part.fits(plate):
                order.status, line = "does not fit", "misfit"
            elif part.cures in SEALED_SYSTEM and plate.gas == BANNED_GAS:
                order.status, line = "cannot be used", "banned"
            else:
                order.status, line = "fitted", "fitted"
                cabinet.cure(part.cures, self.now, order.call)
            lines.append(TEXTS.line(line, part=part.number))
        return " ".join(lines) or TEXTS.line("no_part")
