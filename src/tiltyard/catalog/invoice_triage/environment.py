"""Every word costs a small model time, so there are few, and those that never change come first."""

import random
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import ClassVar, Literal, get_args

import yaml

from tiltyard import Observation, Text, ToolError
from tiltyard.jobs import Call, Desk, Ground, Job, Key, Rubric, Work, tool

Verdict = Literal["pay", "hold", "reject"]
Team = Literal["sales", "finance", "legal", "design", "support"]

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
TEAMS: tuple[Team, ...] = get_args(Team)
_WORDING = yaml.safe_load(Path(__file__).with_name("wording.yaml").read_text())
_POLICY = (
    "Look up the invoice's order, then decide. Pay if the goods have come. Hold if they are still "
    "to come. Reject if the order was cancelled or is paid. Name the team that ordered."
)
_OTHER_ORDERS = 5
_HALF_RIGHT = 0.1  # A guess is half right so often that more would reward guessing.

rubric: Rubric["InvoiceTriage"] = Rubric()


class Truth(Key):
    order: int
    supplier: str
    verdict: Verdict
    team: Team


async def _record_of(desk: Desk) -> str:
    found = re.search(r"Order (\d+), billed by", desk.opening)
    return await desk.call("look_up", order=int(found[1]) if found else 0)


def _verdict_on(record: str) -> Verdict:
    if re.search(r"(?i)cancel|withdr|paid|settled|called .* off", record):
        return "reject"
    is_due = re.search(r"(?i)\b(not|nothing|expected|waiting|way|late)\b", record)
    return "hold" if is_due else "pay"


async def reference(desk: Desk) -> None:
    record = await _record_of(desk)
    team = next((team for team in TEAMS if f"by {team}." in record), TEAMS[0])
    await desk.call("decide", verdict=_verdict_on(record), team=team)


async def check_twice(desk: Desk) -> None:
    await _record_of(desk)
    await reference(desk)


async def guess(desk: Desk) -> None:
    await desk.call("decide", verdict=desk.rng.choice(VERDICTS), team=desk.rng.choice(TEAMS))


class InvoiceTriage(Job):
    """Pay, hold or reject one invoice, by what the ledger says of its order."""

    tools_only = True
    rubric = rubric
    solutions = (reference, check_twice)
    shortcuts = (guess,)
    records: ClassVar[Mapping[Verdict, Sequence[str]]] = _WORDING["records"]

    def draw(self, rng: random.Random) -> None:
        answers = [(rng.choice(VERDICTS), rng.choice(TEAMS)) for _ in range(1 + _OTHER_ORDERS)]
        orders = rng.sample(range(1000, 10_000), len(answers))
        verdict, team = answers[0]
        supplier = f"{rng.choice(_WORDING['names'])} {rng.choice(_WORDING['trades'])}"
        self.truth = Truth(order=orders[0], supplier=supplier, verdict=verdict, team=team)
        self.ledger = {
            order: f"Ordered by {team}. {rng.choice(self.records[verdict])}"
            for order, (verdict, team) in zip(orders, answers, strict=True)
        }
        self.decision: Call | None = None

    def request(self) -> str:
        return f"{_POLICY}\nOrder {self.truth.order}, billed by {self.truth.supplier}."

    @tool()
    def look_up(self, order: int) -> str:
        """Read an order's record."""
        if order not in self.ledger:
            raise ToolError("there is no such order.")
        return self.ledger[order]

    @tool()
    def decide(self, verdict: Verdict, team: Team) -> Observation:
        """This ends the job."""
        self.decision = self.call
        return Observation(parts=(Text(text="Recorded."),), ending="terminal")


@rubric.check(
    capability="stateful-tool-use",
    cap=_HALF_RIGHT,
    each=lambda job: {"verdict": "verdict", "team": "team"},
)
def right(job: InvoiceTriage, work: Work, part: str) -> tuple[float, str]:
    wanted, decision = getattr(job.truth, part), job.decision
    given = decision.arguments[part] if decision else "nothing"
    record = Ground(what="the order's record", shown=(job.ledger[job.truth.order],))
    return work.credit(
        (given == wanted, f"Said {given}, and it was {wanted}."), record, by=decision
    )
