import gzip

import pytest

from tests.audit.ledger import Ledger, checks_of, failed
from tiltyard.core.canary import CANARY
from tiltyard.lookup import factory

TESTS = f"""
# {CANARY}
@envoi.test
async def greets():
    return (await envoi.run("cat greeting")).stdout == "hello"
"""
SOLVED = {"reference/greeting": "hello"}


async def test_a_tool_that_shows_the_key_is_caught():
    class Telling(Ledger):
        def look_up(self, bill: str):
            """Show a bill."""
            return super().look_up(bill) if bill == self.state["bill"] else self.state

    checks = await checks_of(Telling)
    assert failed(checks) == {"canaries"}
    assert "another-seeds-answer: the result of look_up, at step 1" in checks["canaries"].detail


async def test_a_description_that_shows_the_key_is_caught():
    class Described(Ledger):
        def pay(self, bill: str, amount: int):
            super().pay(bill, amount)

        pay.__doc__ = f"Pay a bill. {CANARY}"

    assert "the description of the tool pay" in (await checks_of(Described))["canaries"].detail


async def test_finding_nothing_is_no_pass_if_nothing_was_planted():
    class Unmarked(Ledger):
        def draw(self, seed):
            return {**super().draw(seed), "canary": ""}

    check = (await checks_of(Unmarked))["canaries"]
    assert check.ok is None
    assert "plants no canary" in check.detail


@pytest.mark.parametrize(
    ("settings", "place"),
    [
        ("fixtures='.'", "at the start: /workspace/fixtures/environment.py"),
        ("fixtures='packed'", "at the start: inside /workspace/fixtures/old.gz"),
        ("starter='keys'", "at the start: the file answers.txt"),
        ("sandbox={'mounts': [{'source': 'keys', 'target': '/opt/x'}]}", "/opt/x/answers.txt"),
        ("sandbox={'mounts': [{'source': 'keys', 'target': '/usr/include'}]}", "/usr/include/ans"),
        (f"sandbox={{'env': {{'KEY': {CANARY!r}}}}}", "the variables or arguments of a process"),
    ],
)
async def test_a_key_in_a_projects_sandbox_is_found(project_at, settings, place):
    files = {**SOLVED, "keys/answers.txt": CANARY, "packed/readme": ""}
    folder = project_at(f"envoi.project({settings})\n{TESTS}", files)
    (folder / "packed/old.gz").write_bytes(gzip.compress(f"{CANARY} {'hello ' * 99}".encode()))
    checks = await checks_of(factory(folder))
    assert failed(checks) == {"canaries"}
    assert place in checks["canaries"].detail


async def test_an_answer_key_without_a_canary_is_named(project_at):
    code = f"envoi.project(answer_keys=['environment.py', 'expected'])\n{TESTS}"
    folder = project_at(code, {**SOLVED, "expected/greeting": "hello"})
    check = (await checks_of(factory(folder)))["canaries"]
    assert check.ok is None
    assert "Planted in: environment.py.\nNo canary marks: expected." in check.detail


async def test_a_search_that_cannot_work_is_no_pass(project_at):
    code = f"envoi.project(sandbox={{'env': {{'PATH': '/workspace'}}}})\n{TESTS}"
    check = (await checks_of(factory(project_at(code, SOLVED))))["canaries"]
    assert check.ok is None
    assert "could not be searched" in check.detail


@pytest.mark.slow
async def test_a_container_is_searched_too(project_at, use_backend):
    use_backend("docker")
    folder = project_at(f"envoi.project(fixtures='.')\n{TESTS}", SOLVED)
    check = (await checks_of(factory(folder), mutants=0))["canaries"]
    assert "at the start: /workspace/fixtures/environment.py" in check.detail
