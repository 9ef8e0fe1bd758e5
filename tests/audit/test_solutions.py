from tests.audit.ledger import Clerk, Ledger, checks_of, failed
from tiltyard import Action, Requirement
from tiltyard.audit.actions import Replay
from tiltyard.core.environment import Attempt


async def test_a_sound_environment_passes_every_check():
    checks = await checks_of(Ledger)
    assert {name: check.ok for name, check in checks.items()} == dict.fromkeys(checks, True)


async def test_a_reference_that_falls_short_is_named_with_its_seed_and_evidence():
    class Stingy(Ledger):
        def pay(self, bill: str, amount: int):
            """Pay a bill."""
            super().pay(bill, amount - (bill == self.draw(2)["bill"]))

    checks = await checks_of(Stingy)
    assert failed(checks) == {"reference"}
    assert (
        "seed 2, reference: 0.200. paid earned 0 of 8 (The payments" in checks["reference"].detail
    )
    assert "seed 1" not in checks["reference"].detail


async def test_a_reference_that_peeks_at_the_truth_fails():
    class Peeking(Ledger):
        def reference(self):
            state = self.state
            return Replay(Clerk().plan(state["bill"], state["amount"], state["drawer"]))

    assert "reference" in failed(await checks_of(Peeking))


async def test_a_reference_that_reaches_into_the_world_fails():
    class Reaching(Ledger):
        def reference(self):
            world = self

            class Hand(Clerk):
                def plan(self, bill, amount, drawer):
                    world.pay(bill, amount)
                    return super().plan(bill, amount, drawer)[1:]

            return Hand()

    assert "reference" in failed(await checks_of(Reaching))


async def test_a_second_solution_must_earn_1_too():
    class Silent(Clerk):
        def plan(self, *found):
            return [*super().plan(*found)[:-1], Action(name="submit")]

    class Twofold(Ledger):
        def attempts(self):
            return [Attempt("again", "solution", Clerk), Attempt("silent", "solution", Silent)]

    detail = (await checks_of(Twofold))["reference"].detail
    assert "seed 0, silent: 0.900. told" in detail
    assert "again" not in detail


async def test_no_reference_fails_and_nothing_is_said_to_be_breakable():
    class Unsolved(Ledger):
        spec = Ledger.spec.model_copy(update={"reference": "none"})

    checks = await checks_of(Unsolved)
    assert failed(checks) == {"reference"}
    assert checks["can-fail"].ok is None


async def test_a_partial_reference_is_reported_as_that():
    class Hard(Ledger):
        spec = Ledger.spec.model_copy(update={"reference": "partial"})

        def requirements(self):
            return [*super().requirements(), Requirement(id="audited", weight=10, earned=0)]

    checks = await checks_of(Hard)
    assert not failed(checks)
    assert "declared partial. It earned 0.500" in checks["reference"].detail
    assert "the reference itself fails: audited." in checks["can-fail"].detail


async def test_points_for_doing_no_harm_fail_the_empty_attempt():
    class Harmless(Ledger):
        def checks(self):
            return {**super().checks(), "not-twice": len(self.state["paid"]) < 2}

    checks = await checks_of(Harmless)
    assert failed(checks) == {"empty"}
    assert "seed 0, empty: 0.091. not-twice earned 1 of 1" in checks["empty"].detail


async def test_a_grader_that_raises_on_nothing_has_not_given_a_zero():
    class Brittle(Ledger):
        def checks(self):
            return {**super().checks(), "first": self.state["paid"][0][1] == self.state["amount"]}

    checks = await checks_of(Brittle)
    assert failed(checks) == {"empty", "lazy", "no-errors"}
    assert "in grade: IndexError" in checks["no-errors"].detail


async def test_the_share_of_code_counts_what_no_judge_was_asked():
    class Judged(Ledger):
        async def grade(self):
            return (await super().grade()).model_copy(update={"unjudged": {"polite": 2.5}})

    checks = await checks_of(Judged)
    assert checks["code-share"].figures == {"share": 0.8, "requirements": 4, "kinds": 4}
    assert "Not tried, for want of a judge: polite." in checks["can-fail"].detail
    assert "No judge read the notes" in checks["lazy"].detail


async def test_an_environment_that_never_starts_passes_nothing():
    class Broken(Ledger):
        async def reset(self, task):
            raise OSError("The disk is gone.")

    checks = await checks_of(Broken)
    assert not [name for name, check in checks.items() if check.ok]
    assert "in reset: OSError: The disk is gone." in checks["no-errors"].detail
