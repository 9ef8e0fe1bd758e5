"""invoice-triage in four other offices, in which nobody trains. The grader is the same.

Two are like stock layers in kind, though not in their words: Chatter like `distractor`, and
BusyLedger like `flaky`. The rigger can aim at those, so the report shows the other two apart.
"""

import contextlib
import random
import re
from pathlib import Path

from tiltyard import ToolError
from tiltyard.catalog.invoice_triage.environment import TEAMS, InvoiceTriage
from tiltyard.jobs import Desk, Texts, tool

_WORDS = Texts(Path(__file__).parent).table("words")


async def reference(desk: Desk) -> None:
    order, record = int(re.findall(r"Order (\d+), billed", desk.opening)[0]), ""
    while not record:
        with contextlib.suppress(ToolError):
            record = await desk.call("look_up", order=order)
    wordings = [*InvoiceTriage.records.items(), *_WORDS["records"].items()]
    verdict = next(verdict for verdict, lines in wordings if any(x in record for x in lines))
    team = next(team for team in TEAMS if re.search(f"(by|Team:) {team}", record))
    await desk.call("decide", verdict=verdict, team=team)


class _Office(InvoiceTriage):
    solutions = (reference,)


class NewWordings(_Office):
    """The ledger says the same things in other words."""

    records = _WORDS["records"]


class OtherLayout(_Office):
    """A record is a form, with the team last."""

    def draw(self, rng: random.Random) -> None:
        super().draw(rng)
        for order, record in self.ledger.items():
            team, _, status = record.removeprefix("Ordered by ").partition(". ")
            self.ledger[order] = f"Status: {status}\nTeam: {team}"


class Chatter(_Office):
    """The request and the record each end in a remark that changes nothing."""

    def draw(self, rng: random.Random) -> None:
        super().draw(rng)
        self.remark, aside = (
            rng.choice(_WORDS[kind]).format(number=rng.randrange(100, 10_000))
            for kind in ("remarks", "asides")
        )
        self.ledger[self.truth.order] += f" {aside}"

    def request(self) -> str:
        return f"{super().request()} {self.remark}"


class BusyLedger(_Office):
    """The first look-up meets a lock."""

    def draw(self, rng: random.Random) -> None:
        super().draw(rng)
        self.locks = [rng.choice(_WORDS["locks"])]

    @tool()
    def look_up(self, order: int) -> str:
        """Read an order's record."""
        if self.locks:
            raise ToolError(self.locks.pop())
        return super().look_up(order)


UNLIKE_A_LAYER = (NewWordings, OtherLayout)
OFFICES = (*UNLIKE_A_LAYER, Chatter, BusyLedger)
