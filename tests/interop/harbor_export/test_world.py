import json

import pytest

import tiltyard
from tests.interop.harbor_export.stage import exported, staged, unpacked_bundle
from tests.processes import WORDCOUNT
from tiltyard.core.errors import GraderError
from tiltyard.interop.harbor_export.world.verifier import verify

NO_TABS = r"""echo 'tr -d "\t" < "$1" | wc -w' > count.sh"""


def earned(grade):
    return {requirement.id: requirement.earned for requirement in grade.requirements}


async def test_the_solution_earns_1_and_a_new_shift_waits_for_the_next_step(depot, at_the_depot):
    async with at_the_depot() as stage:
        shown = []
        for step in sorted(depot.glob("steps/*")):
            for call in json.loads((step / "solution/calls.json").read_text())["calls"]:
                shown.append((await stage.call(call["name"], **call["arguments"])).text)
            late = await stage.shell("tool sign_off")
            assert late.returncode and "has ended" in late.stderr
            assert await stage.close_step() == "ok"
        assert "Sign-offs so far" not in shown[4] and "Sign-offs so far: 1" in shown[5]
        assert (await verify(stage.places)).reward == 1
        assert (stage.places.logs / "reward.txt").read_text() == "1.0\n"


@pytest.mark.parametrize(
    ("command", "slip", "label"),
    [
        ("ls -lR; find . -name '*.txt'; tool sign_off; cat papers/*", 0.25, 0.25),
        ("mv papers old; cat old/slip.txt; rm -r old; tool sign_off", 1, 0.25),
        ("readdoc papers; tool sign_off", 1, 0.25),
        ("""python3 -c 'open("papers/label.png", "rb").read()'; tool sign_off""", 0.25, 1),
    ],
    ids=["opened too late", "cat", "readdoc shows no picture", "a picture"],
)
async def test_only_what_was_opened_before_a_decision_is_its_ground(
    at_the_depot, command, slip, label
):
    async with at_the_depot() as stage:
        await stage.shell(f"({command}) > /dev/null")
        grade = await stage.grade(steps_left=2)
    assert earned(grade) == {"slip": slip, "label": label, "report": 0}


async def test_the_worlds_own_shell_is_credited_only_with_what_it_showed(at_the_depot):
    async with at_the_depot() as stage:
        await stage.call("bash", command="cat papers/* > /dev/null")
        await stage.call("sign_off")
        assert earned(await stage.grade(steps_left=2)) == {"slip": 0.25, "label": 0.25, "report": 0}


async def test_work_between_two_calls_costs_one_command_and_a_pipe_is_not_clipped(at_the_depot):
    async with at_the_depot() as stage:
        idle = await stage.shell("tool ledger")
        busy = await stage.shell("echo a > a; echo b > b; tool ledger; tool ledger")
        assert json.loads(idle.stdout) == list(range(10_000))
        assert "09:00" in idle.stderr and busy.stderr.count("09:10") == 2
        assert "truncated" in (await stage.call("ledger")).text


async def test_an_agent_that_just_stops_goes_on_to_the_next_shift(at_the_depot):
    async with at_the_depot() as stage:
        await stage.call("sign_off")
        assert await stage.close_step() == "ok"
        unbriefed = await stage.shell("tool submit")
        assert "was not made" in unbriefed.stderr and "shift 2 of 2" in unbriefed.stderr
        await stage.shell("cp late.txt report.txt; tool submit; rm report.txt")
        assert earned(await stage.grade())["report"] == 1


async def test_our_failure_leaves_no_reward_and_tells_the_agent_no_secret(at_the_depot):
    async with at_the_depot() as stage:
        assert await stage.close_step() == "ok"
        failed = await stage.shell("tool briefing; tool sign_off; tool scanner")
        assert "no fault of yours" in failed.stderr and "SLIP" not in failed.stderr
        assert "The scanner lost" in await stage.close_step()
        with pytest.raises(GraderError, match="handed over no episode"):
            await verify(stage.places)
        assert not list(stage.places.logs.iterdir())


async def test_a_workspace_that_cannot_be_read_is_graded_and_not_excused(at_the_depot):
    async with at_the_depot() as stage:
        await stage.shell(f"tool sign_off; echo x > report.txt; mkdir -p {'d/' * 1200}")
        grade = await stage.grade(steps_left=2)
    assert earned(grade)["report"] == 0 and "too deep" in grade.requirements[-1].evidence


@pytest.mark.slow
async def test_a_project_under_a_setup_earns_what_it_earns_here(tmp_path, write):
    action = {"name": "write_file", "arguments": {"path": "count.sh", "content": "echo 1"}}
    layers = write("layers", {"begun.yaml": json.dumps([{"setup": {"actions": [action]}}])})
    await exported(WORDCOUNT, task := tmp_path / "task", layers=[layers / "begun.yaml"])
    async with staged(task, unpacked_bundle(task, tmp_path)) as stage:
        assert (await stage.shell("cat count.sh; wc -w < fixtures/poem.txt")).stdout == "echo 111\n"
        await stage.shell(NO_TABS)
        there = await stage.grade()
    here = tiltyard.make(WORDCOUNT)
    await here.reset(0)
    await here.step(tiltyard.Action(name="bash", arguments={"command": NO_TABS}))
    assert earned(there) == earned(grade := await here.grade()) and there.reward == grade.reward
    await here.close()
    assert 0 < there.reward < 1


@pytest.mark.slow
async def test_an_environment_with_no_snapshots_is_graded_in_the_world(tmp_path, write):
    code = """
        import tiltyard
        from tiltyard.catalog.toy24.environment import Toy24

        class Unsaved(Toy24):
            spec = tiltyard.Spec(name="unsaved", reference="full")
    """
    await exported(write("own", {"unsaved.py": code}) / "unsaved.py", task := tmp_path / "task")
    async with staged(task, unpacked_bundle(task, tmp_path)) as stage:
        for call in json.loads((task / "solution/calls.json").read_text())["calls"]:
            await stage.call(call["name"], **call["arguments"])
        assert (await stage.grade()).reward == 1
