"""Two ways to earn everything."""

from typing import get_args

from tiltyard.catalog.cabinet_fault.faults import Shape
from tiltyard.catalog.cabinet_fault.scripts.buying import question
from tiltyard.catalog.cabinet_fault.scripts.papers import Case, read_plate
from tiltyard.catalog.cabinet_fault.scripts.routine import Routine
from tiltyard.catalog.cabinet_fault.scripts.week import Steps
from tiltyard.catalog.cabinet_fault.truth import TEXTS, Model
from tiltyard.jobs import Desk, markdown_table


async def reference(desk: Desk) -> str:
    """Reads the charts, and has the shops read out their plates."""
    return await Routine(desk).run()


class _ByAsking(Routine):
    first_look = {**Routine.first_look, "afternoons": "check_fans", "nights": "check_settings"}

    async def long_shape(self, case: Case) -> Shape:
        story = (await self.desk.ask(case.manager, question("history"))).text
        shapes: tuple[Shape, ...] = get_args(Shape)
        return next(shape for shape in shapes if TEXTS.table("people")["history"][shape] in story)

    async def get_plate(self, case: Case) -> None:
        if case is self.papers.cases[0]:  # one photo is enough to try the route, and OCR is slow
            plate = read_plate(await self.desk.bash(f"readdoc --ocr shops/{case.name}/plate.jpg"))
            if plate and plate.asset == case.asset:
                case.plate = plate
                return
        await super().get_plate(case)

    async def ready_drinks_chiller(self, case: Case) -> None:
        await self.desk.call("shop_tasks", shop=case.drinks, tasks=["reset_controller"])

    async def get_approval(self, case: Case, model: Model, reason: str) -> Steps:
        asked = self.desk.now
        for name in await self.find_approvers():
            await self.order(
                "request_approval", case, approver=name, model=model.name, reason=reason
            )
        while not self.heard(asked, "Approved", model.name, case.name):
            yield

    async def write_sheet(self, rows: list[list[str]]) -> None:
        header, *body = rows
        body = [[f"{row[0]} shop", *row[1:4], f"£{int(row[4]):,}.00", row[5][0]] for row in body]
        table = markdown_table([header, *body])
        await self.desk.call("write_file", path="out/Cabinets.md", content=table)


async def by_asking(desk: Desk) -> str:
    """Takes symptoms from the managers, makes the other check of a pair, asks both approvers."""
    return await _ByAsking(desk).run()
