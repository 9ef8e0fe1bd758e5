from tests.audit.ledger import Clerk, Ledger, checks_of, failed
from tiltyard import Action, Requirement
from tiltyard.core.environment import Attempt


def with_check(decide, id="extra"):
    """The ledger with one more requirement, which is blocked until something is paid."""

    class Extended(Ledger):
        def requirements(self):
            if (met := decide(self.state)) is None:
                return super().requirements()
            done = bool(self.state["paid"])
            extra = Requirement(
                id=id, earned=met and done, blocked=met and not done, evidence="Ok."
            )
            return [*super().requirements(), extra]

    return Extended


async def test_a_requirement_that_is_only_ever_blocked_is_named():
    checks = await checks_of(with_check(lambda state: True), mutants=40)
    assert failed(checks) == {"can-fail"}
    assert checks["can-fail"].figures["unbroken"] == ["extra"]
    assert "extra withstood 40 mutants. On seed 0" in checks["can-fail"].detail


async def test_a_requirement_that_only_doing_nothing_fails_is_named():
    class Trusting(Ledger):
        def checks(self):
            return {"paid": bool(self.state["paid"])}

    check = (await checks_of(Trusting))["can-fail"]
    assert check.figures["unbroken"] == ["paid"]
    assert "Only doing nothing fails it." in check.detail


async def test_a_requirement_of_one_late_seed_is_tried_there():
    late = Ledger().draw(3)["bill"]
    rare = with_check(lambda state: len(state["paid"]) != 6 if state["bill"] == late else None)
    check = (await checks_of(rare, seeds=5))["can-fail"]
    assert check.figures["broken_by"]["extra"] == "seed 3, mutant: pay repeated many times"


async def test_mutating_stops_once_every_requirement_has_failed():
    few, many = [(await checks_of(Ledger, seeds))["can-fail"].figures for seeds in (2, 8)]
    assert few == many
    assert 0 < few["mutants"] < 20


async def test_the_concurrency_does_not_change_what_is_tried():
    picky = with_check(lambda state: "never" not in state["note"])
    one, many = [await checks_of(picky, concurrency=n) for n in (1, 8)]
    assert one == many
    assert one["can-fail"].figures["broken_by"]["extra"].endswith("submit(note) negated")


async def test_a_declared_mistake_breaks_what_no_mutant_does():
    class Rude(Clerk):
        def plan(self, *found):
            return [*super().plan(*found)[:-1], Action(name="submit", arguments={"note": "Bah."})]

    polite = with_check(lambda state: "Bah" not in state["note"])

    class Declaring(polite):
        def attempts(self):
            return [Attempt("rude", "mistake", Rude)]

    assert failed(await checks_of(polite)) == {"can-fail"}
    assert (await checks_of(Declaring))["can-fail"].figures["broken_by"]["extra"] == "seed 0, rude"


async def test_what_a_snapshot_loses_is_not_taken_for_a_mutants_doing():
    class Forgetful(Ledger):
        """Its `extra` fails only in an episode that was restored half-way."""

        async def restore(self, snapshot):
            self.whole = not snapshot.state["paid"] or bool(snapshot.state["note"])
            return await super().restore(snapshot)

        def requirements(self):
            done = bool(self.state["paid"])
            extra = Requirement(id="extra", earned=self.whole and done, blocked=not done)
            return [*super().requirements(), extra]

    assert (await checks_of(Forgetful))["can-fail"].figures["unbroken"] == ["extra"]


async def test_an_environment_without_snapshots_is_mutated_from_its_start():
    class Bare(Ledger):
        spec = Ledger.spec.model_copy(update={"restore": "none"})

        async def snapshot(self):
            raise NotImplementedError

    checks = await checks_of(Bare)
    assert (failed(checks), checks["can-fail"].ok) == (set(), True)
    assert "no snapshots" in checks["repeatable"].detail


async def test_a_tool_that_raises_on_a_mutant_fails_the_audit():
    class Crashing(with_check(lambda state: True)):
        def pay(self, bill: str, amount: int):
            """Pay a bill."""
            super().pay(bill, amount)
            return 1 / len(bill)

    detail = (await checks_of(Crashing))["no-errors"].detail
    assert "mutant: pay(bill) blanked" in detail
    assert "in step: ZeroDivisionError" in detail


async def test_an_answer_that_is_submitted_is_mutated_and_one_left_out_ends_the_episode():
    class Quiz(Ledger):
        refusals = 0

        def submit(self, answer: int):
            """Give the amount."""
            return super().submit(str(answer))

        def checks(self):
            return {"right": self.state["note"] == str(self.state["amount"])}

        async def step(self, action):
            observation = await super().step(action)
            self.refusals += observation.is_error and action.name == "submit"
            assert self.refusals < 3
            return observation

        def reference(self):
            clerk = Clerk()
            clerk.plan = lambda _, amount, __: [Action(name="submit", arguments={"answer": amount})]
            return clerk

    checks = await checks_of(Quiz)
    assert not failed(checks)
    assert "submit(answer)" in checks["can-fail"].figures["broken_by"]["right"]
