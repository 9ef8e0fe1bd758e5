import pytest

from tests.audit.ledger import checks_of, failed
from tiltyard.lookup import factory

SETUP = """
@envoi.setup
async def build():
    if (await envoi.run("test -f answer")).exit_code:
        raise envoi.SetupError("There is no answer.")

@envoi.test
async def right():
    return (await envoi.run("cat answer")).stdout == "42"
"""


async def test_a_test_that_passes_whatever_was_built_is_named(project_at):
    code = f"{SETUP}\n@envoi.test\nasync def vacuous():\n    return True\n"
    checks = await checks_of(factory(project_at(code, {"reference/answer": "42"})))
    assert failed(checks) == {"can-fail"}
    assert checks["can-fail"].figures["unbroken"] == ["vacuous"]


async def test_a_projects_folders_hold_its_other_attempts(project_at):
    answers = {"reference": "42", "solutions/off": "41", "shortcuts/lucky": "42", "mistakes/m": "0"}
    files = {f"{folder}/answer": answer for folder, answer in answers.items()}
    checks = await checks_of(factory(project_at(SETUP, files)))
    assert "seed 0, off: 0.000" in checks["reference"].detail
    assert checks["lazy"].figures["lucky"] == 1
    assert checks["can-fail"].figures["broken_by"] == {"right": "seed 0, m"}


@pytest.mark.parametrize(
    ("answer", "asked", "ok", "said"),
    [
        ("42", True, True, "A trusted oracle, which has means that an agent lacks, earned 1."),
        ("41", True, False, "seed 0, oracle: 0.000"),
        ("41", False, True, "oracle was not played"),
    ],
)
async def test_an_oracle_is_played_when_asked_for(project_at, answer, asked, ok, said):
    oracle = f"import tiltyard as envoi\nenvoi.project(reference='trusted')\n{SETUP}"
    files = {"reference/answer": "42", "trusted/answer": answer, "oracle.py": oracle}
    folder = project_at(f"envoi.project(oracle='oracle.py')\n{SETUP}", files)
    check = (await checks_of(factory(folder), oracle=asked))["reference"]
    assert check.ok is ok
    assert said in check.detail


@pytest.mark.slow
@pytest.mark.timeout(1200)
@pytest.mark.usefixtures("prepared")
async def test_c_compiler_passes_with_a_partial_reference():
    checks = await checks_of(factory("c-compiler"))
    assert all(check.ok for check in checks.values()), checks
    assert checks["reference"].figures["kind"] == "partial"
    assert checks["lazy"].figures["always-exits-0"] == 0
