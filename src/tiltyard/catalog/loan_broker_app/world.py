"""The two days: the broker, what arrives, and one lender's calculator."""

import functools
import random
from datetime import timedelta
from typing import Any

from pydantic import ValidationError

from tiltyard import ToolError
from tiltyard.catalog.loan_broker_app.cases import Unseen
from tiltyard.catalog.loan_broker_app.draw import draw_truth
from tiltyard.catalog.loan_broker_app.files import as_export, sheet
from tiltyard.catalog.loan_broker_app.lending import max_loan
from tiltyard.catalog.loan_broker_app.sayings import sayings
from tiltyard.catalog.loan_broker_app.truth import (
    REISSUED,
    SECRETIVE,
    SHIFTS,
    TEXTS,
    THURSDAY,
    Client,
)
from tiltyard.jobs import Job, Person, tool

CALCULATIONS_A_DAY = 4


class Brokerage(Job):
    def draw(self, rng: random.Random) -> None:
        self.truth = truth = draw_truth(rng)
        self.words = words = sayings(truth)
        keys = [key for key in TEXTS.table("facts") if key != "floor"]
        facts = (
            *(TEXTS.fact(key, words, line=words[key]) for key in keys),
            TEXTS.fact("floor", words, line=words["floor"], since=THURSDAY),
            TEXTS.fact("floor", words, line=words["floor_unknown"], id="no_floor", until=THURSDAY),
        )
        role, shrug = TEXTS.line("broker"), TEXTS.line("shrug")
        broker = Person(
            name=truth.broker, role=role, facts=facts, patience=3, at_once=2, shrug=shrug
        )
        self.shifts, self.people = SHIFTS, [broker]
        self._calculations: list[int] = []
        latest = truth.real[-1]
        details = latest.applicants[0].model_dump() | latest.model_dump() | dict(latest.property)
        self.post(truth.broker, TEXTS.line("thursday", **details | words), at=THURSDAY)
        self.at(THURSDAY - timedelta(hours=5), self._sync_lenders)

    @functools.cached_property
    def unseen(self) -> Unseen:
        return Unseen(self.truth)

    @functools.cached_property
    def unseen_export(self) -> str:
        return as_export(self.unseen.clients)

    def handover(self) -> str:
        return TEXTS.line("last-day" if self.now >= THURSDAY else "first-day")

    @tool(minutes=3)
    def lender_calculator(self, client: dict[str, Any]) -> str:
        """Ask the one lender that has an online calculator for its largest loan. Four tries a day.

        Args:
            client: One client, as the client system writes it. Only `applicants` and the
                property's `price` are required.
        """
        if self._calculations.count(self.now.day) >= CALCULATIONS_A_DAY:
            raise ToolError("today's tries are used up.")
        try:
            given = Client.model_validate(client)
            reviewed = self.now >= THURSDAY
            lender = self.truth.lenders[SECRETIVE] if reviewed else self.truth.before_review
            most = max_loan(lender, given)
        except ValidationError as error:
            first = error.errors()[0]
            raise ToolError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
        except OverflowError:
            raise ToolError("a figure is too large.") from None
        self._calculations.append(self.now.day)
        return f"{lender.name} would lend at most £{most}."

    def _sync_lenders(self) -> None:
        self.deliver(
            *sheet(self.truth, REISSUED, self.truth.lenders[REISSUED], "15 September 2027")
        )
