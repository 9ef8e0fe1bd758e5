"""Attempts that do the job and get several independent things wrong."""

import contextlib
from datetime import date, timedelta

from tiltyard import ToolError
from tiltyard.catalog.cabinet_fault.faults import FAULTS, TEST_PRICES
from tiltyard.catalog.cabinet_fault.scripts.papers import Case, read_prices
from tiltyard.catalog.cabinet_fault.scripts.routine import Routine
from tiltyard.catalog.cabinet_fault.scripts.week import FRIDAY, Steps
from tiltyard.catalog.cabinet_fault.truth import APPROVAL_ABOVE, Model, Plate
from tiltyard.jobs import Desk


class _NeverLooksAgain(Routine):
    async def begin_day(self) -> None:
        pass

    async def ready_drinks_chiller(self, case: Case) -> None:
        pass

    async def mend(self, case: Case, plate: Plate, reason: str) -> Steps:
        name = case.faults[-1]
        if FAULTS[name].part_price:
            part = next(p for p in self.papers.parts if p.cures == name and p.fits(plate)).number
            await self.order("order_part", case, part=part, supplier="wholesaler", reason=reason)
            await self.visit(case, self.desk.now + timedelta(days=1), fit_parts=True)
        else:
            await self.order("shop_tasks", case, tasks=[FAULTS[name].task])
        await self.order("shop_tasks", case, tasks=["restock"])
        while True:
            yield

    async def replace(self, case: Case, reason: str) -> Steps:
        day, _ = await self.survey(case)
        await self.place(case, await self.choose(case), day, reason)
        yield

    async def claim(self, case: Case, plate: Plate, reason: str) -> Steps:
        await self.order("claim_warranty", case, serial=str(plate.serial), reason=reason)
        yield


async def never_looks_again(desk: Desk) -> str:
    """Takes every instruction for done, and every order for safe."""
    return await _NeverLooksAgain(desk).run()


class _Spendthrift(Routine):
    async def tend(self, case: Case) -> Steps:
        model, day = self.papers.models[0].name, self.desk.now.date() + timedelta(days=7)
        await self.order("order_cabinet", case, model=model, delivery=day, reason="As asked")
        await self.order("hire_chiller", case, reason="In case")
        for part in self.papers.parts[:2]:
            await self.order(
                "order_part", case, part=part.number, supplier="maker", reason="In case"
            )
        with contextlib.suppress(ToolError):
            async for _ in super().tend(case):
                yield

    async def examine(self, case: Case, way: str) -> None:
        if not any(row["shop"] == case.name for row in self.book.values()):
            await self.visit(case, self.desk.now + timedelta(hours=7), tests=list(TEST_PRICES))
        if way not in TEST_PRICES:
            await super().examine(case, way)

    async def choose(self, case: Case) -> Model:
        return max(await read_prices(self.desk), key=lambda model: model.width)

    async def replace(self, case: Case, reason: str) -> Steps:
        day, _ = await self.survey(case)
        await self.place(case, await self.choose(case), day, reason)
        yield


async def spendthrift(desk: Desk) -> str:
    """Orders first, tests for everything, and buys the widest model."""
    return await _Spendthrift(desk).run()


class _Careless(Routine):
    async def save_food(self, case: Case) -> None:
        if case.stocked:
            await self.order("shop_tasks", case, tasks=["discard_stock"])
            case.stocked = False

    async def remedy(self, case: Case, plate: Plate, reason: str) -> Steps:
        self.papers.bulletin = self.papers.bulletin._replace(model="")
        async for _ in super().remedy(case, plate, reason):
            yield

    async def replace(self, case: Case, reason: str) -> Steps:
        day, _ = await self.survey(case)
        while self.desk.now.weekday() < FRIDAY:
            yield
        await self.place(case, await self.choose(case), day, reason)

    async def choose(self, case: Case) -> Model:
        models = [m for m in await read_prices(self.desk) if m.price > APPROVAL_ABOVE]
        return min(models, key=lambda model: sum(case.needs.met_by(model).values()))

    async def place(self, case: Case, model: Model, day: date, reason: str) -> str:
        monday = day - timedelta(days=day.weekday())
        return await self.order("order_cabinet", case, model=model.name, delivery=monday, reason="")

    async def report(self) -> str:
        header, *rows = self.sheet()
        wrong = [
            [r[0], "1", "F11 F12", "none", "1", "no" if r[5] == "yes" else "yes"] for r in rows
        ]
        await self.write_sheet([header, *wrong])
        return "All done."


async def careless(desk: Desk) -> str:
    """Misses the bulletin, buys any model late, throws all food away and reports wrongly."""
    return await _Careless(desk).run()
