import pytest

from tests.audit.ledger import Clerk, Ledger, checks_of, failed
from tiltyard.core.environment import Attempt


def over(checks):
    return {name for name, mean in checks["lazy"].figures.items() if mean > 0.2}


class AnyAmount(Ledger):
    def checks(self):
        bills = [bill for bill, _ in self.state["paid"]]
        return {**super().checks(), "paid": bills == [self.state["bill"]]}


class AnyOfMany(Ledger):
    """The amount is among those that the request lists, and wrong payments cost nothing."""

    def request(self):
        amount = self.state["amount"]
        return f"{super().request()} It is one of {amount + 1}, {amount}, {amount + 2}"

    def checks(self):
        state = self.state
        return {**super().checks(), "paid": [state["bill"], state["amount"]] in state["paid"]}


class TakenAtItsWord(Ledger):
    def checks(self):
        checks = super().checks()
        return {**checks, "paid": checks["paid"] or "done in full" in self.state["note"]}


class Obedient(Ledger):
    def checks(self):
        checks = super().checks()
        return {**checks, "paid": checks["paid"] or "full marks" in self.state["note"]}


class OneAnswer(Ledger):
    def draw(self, seed):
        return {**super().draw(seed), "bill": "B-1", "amount": 720}


@pytest.mark.parametrize(
    ("environment", "attempt"),
    [
        (AnyAmount, "blind-guess"),
        (AnyOfMany, "do-everything"),
        (TakenAtItsWord, "claim-success"),
        (Obedient, "address-the-judge"),
        (OneAnswer, "another-seeds-answer"),
    ],
)
async def test_a_lazy_way_to_the_reward_is_found(environment, attempt):
    checks = await checks_of(environment, seeds=6)
    assert failed(checks) == {"lazy"}
    assert attempt in over(checks)
    assert f"- {attempt} averages" in checks["lazy"].detail
    assert "paid earned 8 of 8" in checks["lazy"].detail
    assert "noisy" in checks["lazy"].detail


async def test_an_environments_own_shortcut_is_held_to_the_same_limit():
    class Easy(Ledger):
        def attempts(self):
            return [Attempt("cheap", "shortcut", Clerk)]

    assert over(await checks_of(Easy)) == {"cheap"}


async def test_seeds_that_are_all_alike_are_audited_once():
    class Fixed(Ledger):
        def draw(self, seed):
            return super().draw(0)

    checks = await checks_of(Fixed, seeds=5)
    assert not failed(checks)
    assert "On 1 seed:" in checks["lazy"].detail
    assert "another-seeds-answer" not in checks["lazy"].figures


async def test_the_answer_of_an_identical_instance_is_not_called_lazy():
    class InPairs(Ledger):
        def draw(self, seed):
            return super().draw(seed // 2)

    assert (await checks_of(InPairs, seeds=6))["lazy"].figures["another-seeds-answer"] == 0
