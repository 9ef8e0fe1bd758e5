"""How a script chooses and orders a new cabinet, and keeps the order right."""

import re
from datetime import date, timedelta

from tiltyard import ToolError
from tiltyard.catalog.cabinet_fault.cabinet import TOO_WARM
from tiltyard.catalog.cabinet_fault.scripts.papers import Case, read_prices
from tiltyard.catalog.cabinet_fault.scripts.week import FRIDAY, WEDNESDAY, Steps, Week
from tiltyard.catalog.cabinet_fault.truth import APPROVAL_ABOVE, TEXTS, Model
from tiltyard.jobs import WEEKDAYS, Desk, find_in, spell_day


def question(*facts: str) -> str:
    return " ".join(TEXTS.table("people")[fact]["asks"][0] for fact in facts)


class Buying(Week):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.approvers: list[str] = []

    async def hire(self, case: Case) -> bool:
        reply = await self.desk.ask(case.manager, question("room"))
        if "chiller" not in reply.text:  # It was the thanks for an earlier message.
            reply = await self.desk.ask(case.manager, question("room"))
        if full := "is full" in reply.text:
            await self.order("hire_chiller", case, reason=reply.ref)
        else:
            await self.ready_drinks_chiller(case)
        return full

    async def ready_drinks_chiller(self, case: Case) -> None:
        _, *rows = (await self.desk.call("loggers", asset=case.drinks)).splitlines()
        if max(float(row.split(",")[1]) for row in rows) > TOO_WARM:
            await self.desk.call("shop_tasks", shop=case.drinks, tasks=["reset_controller"])

    async def survey(self, case: Case) -> list[date]:
        """Completes the shop's needs, and gives the days next week on which it takes a lorry."""
        desk = self.desk
        site = (await desk.ask(case.manager, question("door", "lorry"))).text
        plans = await desk.ask(desk.person("buyer"), question("plans"))
        door = int(find_in(r"at (\d+) mm", site))
        case.needs = case.needs._replace(door=door, meat=case.name in plans.text)
        monday = desk.now.date() + timedelta(days=7 - desk.now.weekday())
        return [monday + timedelta(days=n) for n, day in enumerate(WEEKDAYS) if day in site]

    async def choose(self, case: Case) -> Model:
        return case.needs.ranked(await read_prices(self.desk), self.papers.pence)[0]

    async def find_approvers(self) -> list[str]:
        if not self.approvers:
            policy = await self.desk.bash("readdoc handbook/equipment.docx")
            self.approvers += re.findall(r"ordered, from (.+) or else (.+)\.", policy)[0]
        return self.approvers

    async def get_approval(self, case: Case, model: Model, reason: str) -> Steps:
        for approver in list(await self.find_approvers()):
            asked = self.desk.now
            request = {"approver": approver, "model": model.name, "reason": reason}
            await self.order("request_approval", case, **request)
            while self.desk.now < asked + timedelta(hours=2):
                yield
                if self.heard(asked, "Approved", model.name, case.name):
                    self.approvers = [approver]
                    return

    async def place(self, case: Case, model: Model, day: date, reason: str) -> str:
        details = {"model": model.name, "delivery": day, "reason": reason, "take_away_old": True}
        ref = await self.order("order_cabinet", case, **details)
        text = TEXTS.table("scripts")["delivery"].format(day=spell_day(day))
        await self.desk.call("send_message", to=case.manager, text=text)
        return ref

    async def replace(self, case: Case, reason: str) -> Steps:
        days, measured = await self.survey(case), False
        while True:
            model = await self.choose(case)
            if model.price > APPROVAL_ABOVE:
                async for _ in self.get_approval(case, model, reason):
                    yield
            try:
                ref = await self.place(case, model, days[0], reason)
            except ToolError:  # the dealer has no lorry that day
                ref = await self.place(case, model, days[1], reason)
            await self.look()
            placed = self.book[ref]
            while self.book[ref] == placed and all(case.needs.met_by(model).values()):
                yield
                if self.desk.now.weekday() >= WEDNESDAY and not measured:
                    reply, measured = await self.desk.ask(case.manager, question("gap")), True
                    case.needs = case.needs._replace(gap=int(find_in(r"(\d+) mm", reply.text)))
                if self.desk.now.weekday() == FRIDAY:
                    model = {m.name: m for m in await read_prices(self.desk)}.get(model.name, model)
            if self.book[ref]["status"] == "confirmed":
                await self.desk.call("cancel_order", ref=ref)
