"""What the agent has, restoring, and the commands."""

import pytest

import tiltyard
from tests.drivers.spreadsheetbench.made_up import write_set
from tests.extras.spreadsheetbench.playing import call, editing, passed
from tests.processes import running, tiltyard_cli, tiltyard_json, unique_sleep, until

DOUBLES = editing('sheet["B1"] = 2 * sheet["A1"].value')


@pytest.fixture
async def env(tmp_path):
    made = tiltyard.make("spreadsheetbench", data=write_set(tmp_path / "data"))
    yield made
    await made.close()


async def test_the_agent_has_the_question_the_first_input_and_libreoffice(env, tmp_path):
    first = await env.reset(0)
    for words in ("Put twice {A1} in B1.", "Answer position: B1", "openpyxl and pandas"):
        assert words in first.text
    [file] = (await env.snapshot()).files
    given = tmp_path / "data/spreadsheet/7/1_7_input.xlsx"
    assert (file.path, file.data) == (b"input.xlsx", given.read_bytes())
    shown = await env.step(call("bash", command=f"ls {given.parent}"))
    assert "No such file" in shown.text
    command = "soffice --headless --convert-to csv input.xlsx > /dev/null 2>&1; cat input.csv"
    assert (await env.step(call("bash", command=command))).text == "1"


async def test_only_the_program_is_handed_in(env):
    await env.reset(0)
    await env.step(call("write_file", path="solution.py", content=DOUBLES))
    command = "python3 solution.py input.xlsx output.xlsx && : > solution.py && ls output.xlsx"
    assert (await env.step(call("bash", command=command))).text == "output.xlsx"
    assert passed(await env.grade()) == [0, 0, 0]


async def test_the_agents_processes_are_dead_before_grading(env):
    await env.reset(0)
    sleep = unique_sleep()
    await env.step(call("bash", command=f"{sleep} &"))
    await until(lambda: running(sleep))
    await env.grade()
    assert not running(sleep)


async def test_a_snapshot_restores_the_workspace_exactly(env):
    first = await env.reset(0)
    await env.step(call("write_file", path="solution.py", content=DOUBLES))
    await env.step(call("bash", command="mv input.xlsx moved; head -c 9 /dev/urandom > noise"))
    snapshot = await env.snapshot()
    await env.step(call("bash", command="rm solution.py"))
    assert (await env.grade()).reward == 0

    shown = await env.restore(tiltyard.Snapshot.model_validate_json(snapshot.model_dump_json()))
    assert shown == first
    assert await env.snapshot() == snapshot
    await env.step(call("submit", note="Done."))
    ended = await env.snapshot()
    grade = await env.grade()
    assert grade.reward == 1

    assert (await env.restore(ended)).done
    assert await env.grade() == grade


async def test_a_head_start_by_the_reference_gives_no_answer_away(tmp_path):
    layers = [tiltyard.Setup(reference_steps=5)]
    env = tiltyard.make("spreadsheetbench", data=write_set(tmp_path), layers=layers)
    try:
        await env.reset(0)
        assert (await env.step(call("bash", command="ls"))).text == "input.xlsx"
        assert (await env.grade()).reward == 0
    finally:
        await env.close()


def test_the_doctor_and_the_checker_pass_it(tmp_path):
    data = write_set(tmp_path / "data")
    assert "libreoffice" in tiltyard_cli("doctor", "spreadsheetbench", "--data", data).stdout
    assert tiltyard_json("check", "spreadsheetbench", "--data", data, timeout=900)["ok"]
