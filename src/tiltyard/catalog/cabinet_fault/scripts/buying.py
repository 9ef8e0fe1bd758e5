"""How a script chooses and orders a new cabinet, and keeps the order right."""

import contextlib
import re
from datetime import date, timedelta

from tiltyard import ToolError
from tiltyard.catalog.cabinet_fault.scripts.papers import Case, after
from tiltyard.catalog.cabinet_fault.scripts.week import WEDNESDAY, Steps, Week
from tiltyard.catalog.cabinet_fault.truth import APPROVAL_ABOVE, TEXTS, WEEKDAYS, Model
from tiltyard.jobs import Desk, spell_day


def question(*facts: str) -> str:
    return " ".join(TEXTS.table("people")[fact]["asks"][0] for fact in facts)


class Buying(Week):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.approvers: list[str] = []
        self.withdrawn: list[str] = []

    async def hire(self, case: Case) -> None:
        reply = await self.desk.ask(case.manager, question("room"))
        if "is full" in reply.text:
            await self.order("hire_chiller", case, reason=reply.ref)

    async def survey(self, case: Case) -> date:
        """Completes the shop's needs, and gives its first day for a delivery."""
        desk = self.desk
        site = (await desk.ask(case.manager, question("door", "lorry"))).text
        plans = await desk.ask(after(r"- (.+), buyer", desk.opening), question("plans"))
        door = int(after(r"at (\d+) mm", site))
        case.needs = case.needs._replace(door=door, meat=case.name in plans.text)
        weekday = next(number for number, day in enumerate(WEEKDAYS) if day in site)
        return desk.now.date() + timedelta(days=7 - desk.now.weekday() + weekday)

    def choose(self, case: Case) -> Model:
        models = (model for model in self.papers.models if model.name not in self.withdrawn)
        return case.needs.ranked(models, self.papers.pence)[0]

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
        day, ref, ordered, measured = await self.survey(case), "", None, False
        while True:
            if self.desk.now.weekday() >= WEDNESDAY and not measured:
                reply, measured = await self.desk.ask(case.manager, question("gap")), True
                case.needs = case.needs._replace(gap=int(after(r"(\d+) mm", reply.text)))
            if "withdrawn" in self.book.get(ref, {}).get("status", ""):
                self.withdrawn.append(self.book[ref]["what"])
            if (model := self.choose(case)) != ordered:
                with contextlib.suppress(ToolError):  # there may be no order to cancel
                    await self.desk.call("cancel_order", ref=ref)
                if model.price > APPROVAL_ABOVE:
                    async for _ in self.get_approval(case, model, reason):
                        yield
                try:
                    ref, ordered = await self.place(case, model, day, reason), model
                except ToolError:
                    self.withdrawn.append(model.name)
            yield
