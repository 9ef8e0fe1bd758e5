import itertools

import pytest

from tests.audit.ledger import Ledger, checks_of, failed
from tiltyard import Snapshot

counter = itertools.count()


class Consuming(Ledger):
    async def grade(self):
        grade, self.state["paid"] = await super().grade(), []
        return grade


class Leaky(Ledger):
    async def snapshot(self):
        return Snapshot(state={**self.state, "filed": None})


class Stamped(Ledger):
    def request(self):
        return f"{super().request()} You are visitor {next(counter)}."


class Moody(Ledger):
    """Good work is graded steadily. Poor work gets a trifle that differs in each episode."""

    def draw(self, seed):
        return {**super().draw(seed), "mood": next(counter) % 997 / 1e3}

    def requirements(self):
        paid, *rest = super().requirements()
        if self.state["paid"] and not paid.met:
            paid = paid.model_copy(update={"earned": self.state["mood"]})
        return [paid, *rest]


@pytest.mark.parametrize(
    ("environment", "fault"),
    [
        (Consuming, "seed 0, reference, a second grade(): paid went from 8 of 8 to 0 of 8."),
        (Leaky, "seed 0, reference, graded from its last snapshot: filed went from 1 of 1 to 0"),
        (Stamped, "seed 0, on a second reset, this differs: the first observation"),
        (Moody, ", replayed: paid went from"),
    ],
)
async def test_what_differs_the_second_time_is_named(environment, fault):
    checks = await checks_of(environment)
    assert failed(checks) == {"repeatable"}
    assert fault in checks["repeatable"].detail
