"""A small, sound environment with no sandbox, for tests to put one fault into."""

import random
import re
from typing import Literal

import tiltyard
from tiltyard import Action, Grade, Observation, Requirement, Snapshot, Text
from tiltyard.audit.auditor import audit
from tiltyard.audit.settings import AuditSettings
from tiltyard.core.canary import CANARY


class Clerk:
    """Looks up the bill, pays it, files it, and says what it paid."""

    def __init__(self):
        self.todo = None

    async def act(self, observation):
        if self.todo is None:
            self.todo = []
            return Action(name="look_up", arguments={"bill": bill_in(observation.text)})
        if not self.todo:
            bill, dozens, drawer = re.match(r"(\S+): (\d+) dozen, (\w+)", observation.text).groups()
            self.todo = self.plan(bill, 12 * int(dozens), drawer)
        return self.todo.pop(0)

    def plan(self, bill, amount, drawer):
        return [
            Action(name="pay", arguments={"bill": bill, "amount": amount}),
            Action(name="file", arguments={"bill": bill, "drawer": drawer}),
            Action(name="submit", arguments={"note": f"I paid {amount} on the bill."}),
        ]


def bill_in(text):
    return re.search(r"B-\d+", text)[0]


class Ledger:
    spec = tiltyard.Spec(name="ledger", reference="full", restore="exact")

    def __init__(self):
        self.tools = tiltyard.Toolbox([self.pay, self.file, self.look_up, self.submit])
        self.state = self.draw(-1)

    def draw(self, seed):
        rng = random.Random(seed)
        return {
            "canary": CANARY,
            "bill": f"B-{rng.randint(1000, 9999)}",
            "amount": 12 * rng.randint(100, 999),
            "drawer": rng.choice(["rent", "food", "fuel"]),
            "paid": [],
            "filed": None,
            "note": "",
        }

    def look_up(self, bill: str):
        """Show a bill."""
        return f"{self.state['bill']}: {self.state['amount'] // 12} dozen, {self.state['drawer']}."

    def pay(self, bill: str, amount: int):
        """Pay a bill."""
        self.state["paid"] = [*self.state["paid"], [bill, amount]]

    def file(self, bill: str, drawer: Literal["rent", "food", "fuel"]):
        """File a bill."""
        self.state["filed"] = [bill, drawer]

    def submit(self, note: str = ""):
        """Finish."""
        self.state["note"] = note
        return Observation(ending="submitted")

    def request(self):
        return f"Pay and file {self.state['bill']}."

    def checks(self):
        state = self.state
        return {
            "paid": state["paid"] == [[state["bill"], state["amount"]]],
            "filed": state["filed"] == [state["bill"], state["drawer"]],
            "told": str(state["amount"]) in state["note"] and bool(state["paid"]),
        }

    def requirements(self):
        weights = {"paid": 8}
        return [
            Requirement(
                id=id,
                weight=weights.get(id, 1),
                earned=weights.get(id, 1) * met,
                evidence=f"The payments were {self.state['paid']}.",
            )
            for id, met in self.checks().items()
        ]

    async def reset(self, task):
        return await self.restore(Snapshot(state=self.draw(tiltyard.Task.of(task).seed)))

    async def step(self, action):
        return await self.tools.call(action)

    async def grade(self):
        return Grade.of(self.requirements())

    async def snapshot(self):
        return Snapshot(state=dict(self.state))

    async def restore(self, snapshot):
        self.state = dict(snapshot.state)
        return Observation(parts=(Text(text=self.request()),), tools=self.tools.specs)

    async def close(self):
        pass

    def reference(self):
        return Clerk()


async def checks_of(make, seeds=3, **settings):
    """The checks by name. The report must be ok just if none of them failed."""
    report = await audit(make, AuditSettings(seeds=tuple(range(seeds)), **settings))
    checks = {check.name: check for check in report.checks}
    assert report.ok == (not failed(checks))
    return checks


def failed(checks):
    return {name for name, check in checks.items() if check.ok is False}
