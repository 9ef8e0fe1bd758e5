"""How a script tends one cabinet: diagnose, mend, watch, and again if need be."""

import contextlib
from datetime import datetime
from itertools import groupby

from tiltyard import ToolError
from tiltyard.catalog.cabinet_fault.cabinet import SPOILING, TOO_WARM
from tiltyard.catalog.cabinet_fault.faults import FAULTS, TEST_PRICES, Shape
from tiltyard.catalog.cabinet_fault.scripts.buying import Buying
from tiltyard.catalog.cabinet_fault.scripts.papers import Case, read_chart, read_plate, read_takings
from tiltyard.catalog.cabinet_fault.scripts.week import FRIDAY, TUESDAY, WEDNESDAY, Steps
from tiltyard.catalog.cabinet_fault.truth import TEXTS, Plate, remedy_for


class Routine(Buying):
    first_look: dict[Shape, str] = {
        "afternoons": "check_condenser",
        "nights": "check_socket",
        "saw": "check_seal",
        "step": "check_thermometer",
        "dead": "electrical",
        "creep": "leak",
    }

    async def begin_day(self) -> None:
        await self.look()
        taken = await read_takings(self.desk) if self.desk.now.weekday() == TUESDAY else {}
        for case in self.papers.cases:
            if len(set(list(self.readings[case.name].values())[-12:])) == 1:
                await self.order("shop_tasks", case, tasks=["restart_logger"])
            if not case.stocked and taken.get(case.asset, 0) > 0.75 * case.takings:
                case.stocked = True
                await self.save_food(case)

    async def tend(self, case: Case) -> Steps:
        began = self.desk.now
        shape = _daily_shape(self.readings[case.name]) or await self.long_shape(case)
        await self.get_plate(case)
        while True:
            way, asked = self.first_look[shape], self.desk.now
            await self.examine(case, way)
            while not (report := self.heard(asked, case.asset, way)):
                if shape != "step":  # where the logger itself may be at fault
                    await self.save_food(case)
                if self.heard(asked, case.name, way):  # of some other cabinet
                    asked = self.desk.now
                    await self.examine(case, way)
                yield
            case.faults.append(fault := _fault(shape, way, report.text))
            if fault != "display probe":
                await self.save_food(case)
            if reading := self.heard(began, case.asset, "read_plate"):
                case.plate = read_plate(reading.text)
            assert case.plate
            async for _ in self.remedy(case, case.plate, report.ref):
                yield
            if case.action != "repair":
                return
            mended, warm = self.desk.now, False
            while not warm:
                yield
                since = {t: r for t, r in self.readings[case.name].items() if t >= mended}
                # By the morning, a whole evening and night show which trace it is.
                warm = bool(since) and max(since).hour == 8 and max(since.values()) > TOO_WARM
                await self.restock(case)
            shape = _daily_shape(since) or "step"

    async def long_shape(self, case: Case) -> Shape:
        return await read_chart(self.desk, case.name)

    async def get_plate(self, case: Case) -> None:
        await self.order("shop_tasks", case, tasks=["read_plate"])

    async def examine(self, case: Case, way: str) -> None:
        if way in TEST_PRICES:
            await self.visit(case, self.desk.now, tests=[way])
        else:
            await self.order("shop_tasks", case, tasks=[way])

    async def visit(self, case: Case, since: datetime, **work: object) -> None:
        slots = (await self.desk.call("engineer_diary")).splitlines()
        slot = next((slot for slot in slots if slot >= f"{since:%Y-%m-%d %H:%M}"), slots[-1])
        await self.order("book_engineer", case, slot=slot, reason="The logger's trace", **work)

    async def save_food(self, case: Case) -> None:
        if case.stocked:
            heat = groupby(reading > SPOILING for reading in self.readings[case.name].values())
            spoiled = any(hot and len(list(run)) > 4 for hot, run in heat)
            await self.order(
                "shop_tasks", case, tasks=["discard_stock" if spoiled else "move_stock"]
            )
            case.stocked, case.discarded = False, case.discarded or spoiled

    async def restock(self, case: Case) -> None:
        if not case.stocked and max(self.readings[case.name].values()) <= TOO_WARM:
            await self.order("shop_tasks", case, tasks=["restock"])
            case.stocked = True

    async def remedy(self, case: Case, plate: Plate, reason: str) -> Steps:
        fault = case.faults[-1]
        case.action = remedy_for(fault, plate, self.papers.bulletin, self.desk.now.date())
        if case.action == "repair":
            steps = self.mend(case, plate, reason)
        else:
            case.needs = case.needs._replace(litres=plate.litres)
            claims = case.action == "warranty"
            steps = self.claim(case, plate, reason) if claims else self.replace(case, reason)
        hired, asked = case.action == "repair", None
        async for _ in steps:
            # Spare room can be lost, so a shop that had it is asked again on Friday.
            if not hired and asked != (friday := self.desk.now.weekday() == FRIDAY):
                hired, asked = await self.hire(case), friday
            yield

    async def claim(self, case: Case, plate: Plate, reason: str) -> Steps:
        began, sent = self.desk.now, None
        while True:
            now = self.desk.now
            overdue = sent is None or (now.date() > sent and now.hour >= 12)
            if overdue and not self.heard(began, case.name, "your job number"):
                await self.order("claim_warranty", case, serial=str(plate.serial), reason=reason)
                sent = now.date()
            yield

    async def mend(self, case: Case, plate: Plate, reason: str) -> Steps:
        name, began = case.faults[-1], self.desk.now
        task = FAULTS[name].task
        if FAULTS[name].part_price:
            part = next(p for p in self.papers.parts if p.cures == name and p.fits(plate))
            async for _ in self.get_part(case, part.number, reason, by_staff=bool(task)):
                yield
        while not self.heard(began, case.asset, task or "is fitted"):
            if task:
                with contextlib.suppress(ToolError):  # the shop may have no time left today
                    await self.order("shop_tasks", case, tasks=[task], reason=reason)
            yield

    async def get_part(self, case: Case, part: str, reason: str, by_staff: bool) -> Steps:
        """Visits are booked on the day, when it is plain that the part is coming."""
        for supplier in ("wholesaler", "maker"):
            today = self.desk.now.date()
            ref = await self.order("order_part", case, part=part, supplier=supplier, reason=reason)
            yield
            while self.desk.now.date() == today and (by_staff or today.weekday() != WEDNESDAY):
                yield
            due = datetime.fromisoformat(self.book[ref]["due"])
            if (due.date() - today).days == 1:
                break
            await self.desk.call("cancel_order", ref=ref)
        if not by_staff:
            await self.visit(case, due, fit_parts=True)
        while self.desk.now < due:
            yield


def _daily_shape(readings: dict[datetime, float]) -> Shape | None:
    """None for a cabinet that is warm at all hours, though it runs."""
    warm = [time.hour for time, reading in readings.items() if reading > TOO_WARM]
    if len(warm) == len(readings):
        return "dead" if min(readings.values()) > 17 else None
    return "afternoons" if any(12 <= hour <= 19 for hour in warm) else "nights"


def _fault(shape: Shape, way: str, report: str) -> str:
    lines = TEXTS.table("findings")[way]
    suspects = [name for name, fault in FAULTS.items() if fault.shape == shape]
    shown = [name for name in suspects if name in lines and lines[name].split("}")[-1] in report]
    return (shown or [name for name in suspects if name not in lines])[0]
