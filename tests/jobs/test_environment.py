import asyncio
import itertools

import pytest

import tiltyard
from tests.jobs.depot import ASK_CODE, KEEPER, Depot, do, job_of, shell
from tests.processes import ROOT, running, unique_sleep, until
from tests.runs.playing import Script, bash
from tiltyard.core.canary import CANARY
from tiltyard.jobs import Key, tool

REFUND = ROOT / "examples/refund.py"


async def files_of(env):
    return {file.path: file.data for file in (await env.snapshot()).files}


async def test_a_seed_is_one_instance_and_a_salt_makes_another(env, make_job, monkeypatch):
    same, other, salted, from_variable = make_job(), make_job(), make_job(salt="s"), make_job()
    await same.reset(0)
    await other.reset(1)
    await salted.reset(0)
    assert (job_of(env).serial, job_of(env).gate) == ("SN-37971834", "3472")
    assert await files_of(same) == await files_of(env)
    assert len({job_of(each).serial for each in (env, other, salted)}) == 3
    monkeypatch.setenv("TILTYARD_SALT", "s")
    await from_variable.reset(0)
    assert await files_of(from_variable) == await files_of(salted)


async def test_a_salt_is_not_stored_and_is_needed_to_restore(env, make_job):
    salted = make_job(salt="pepper-pepper")
    await salted.reset(0)
    snapshot = await salted.snapshot()
    assert "pepper" not in snapshot.model_dump_json() + repr(salted.settings)
    with pytest.raises(tiltyard.UsageError, match="another salt"):
        await env.restore(snapshot)


async def test_the_rules_are_told_only_in_that_briefing(make_job):
    env = make_job()
    assert "Trust the plate." not in (await env.reset(0)).text
    assert "Trust the plate." in (await env.reset(tiltyard.Task(briefing="rules"))).text
    assert "Trust the plate." in (await do(env, "end_shift")).text
    with pytest.raises(tiltyard.UsageError, match="Did you mean 'rules'"):
        await env.reset(tiltyard.Task(briefing="rule"))


async def test_a_restored_job_goes_on_exactly_as_the_first(env, make_job):
    await shell(env, "grep SN- log.txt; echo one > doc; tool upload path=doc; echo two > doc")
    await do(env, "upload", path="missing")
    await env.step(tiltyard.Action(name="order", arguments="{oops"))
    await do(env, "order", size=1, reason="\ud800")
    await do(env, "send_message", to=KEEPER, text=ASK_CODE)
    stored = (await env.snapshot()).model_dump_json()
    fork = make_job()
    assert "09:04" in (await fork.restore(tiltyard.Snapshot.model_validate_json(stored))).text
    for name, arguments in [
        ("wait", {}),
        ("bash", {"command": "cat doc inbox/*/*"}),
        ("end_shift", {}),
        ("order", {"size": job_of(env).size}),
        ("submit", {"note": job_of(env).gate}),
    ]:
        assert await do(fork, name, **arguments) == await do(env, name, **arguments)
    assert await fork.grade() == await env.grade()
    assert (await env.grade()).reward == 1
    assert (await fork.restore(await env.snapshot())).done
    assert await fork.grade() == await env.grade()


async def test_a_job_that_does_not_repeat_itself_cannot_be_restored(make_job):
    counter = itertools.count()

    class Drifting(Depot):
        @tool()
        def count(self) -> int:
            """Count."""
            return next(counter)

    env = make_job(Drifting)
    await env.reset(0)
    await do(env, "count")
    with pytest.raises(tiltyard.InfrastructureError, match="answered count otherwise at step 1"):
        await env.restore(await env.snapshot())


async def test_a_snapshot_of_something_else_is_refused(env):
    with pytest.raises(tiltyard.UsageError, match="not a snapshot of a job"):
        await env.restore(tiltyard.Snapshot(state=[1]))
    with pytest.raises(tiltyard.UsageError, match="is of depot version 1"):
        await tiltyard.make(REFUND).restore(await env.snapshot())


async def test_the_agents_processes_are_dead_before_grading(env):
    sleep = unique_sleep()
    await shell(env, f"{sleep} &")
    await until(lambda: running(sleep))
    await env.grade()
    assert not running(sleep)


async def test_a_leaked_key_marks_the_episode(make_job):
    class Leaky(Depot):
        def files(self, rng):
            return {"key.json": Key().model_dump_json()}

    clean = await tiltyard.rollout(make_job(Leaky), Script(bash("ls")))
    leaked = await tiltyard.rollout(make_job(Leaky), Script(bash("cat key.json")))
    assert (clean.canaries, leaked.canaries) == ((), (CANARY,))
    assert leaked.reward == 0


async def test_a_script_may_await_only_its_desk(make_job):
    async def sleepy(desk):
        await asyncio.sleep(0)

    env = make_job(type("Sleepy", (Depot,), {"solutions": (sleepy,)}))
    episode = await tiltyard.rollout(env, env.reference())
    assert "sleepy may await nothing but its desk" in episode.error.message


def test_only_a_job_takes_a_jobs_settings():
    with pytest.raises(tiltyard.UsageError, match="takes no salt"):
        tiltyard.make(ROOT / "examples/guess.py", salt="s")
    with pytest.raises(tiltyard.UsageError, match="Did you mean 'judge'"):
        tiltyard.make(REFUND, juge="openai/x")


@pytest.mark.parametrize(
    "stored", sorted(ROOT.glob("tests/jobs/journals/*.json")), ids=lambda path: path.stem
)
async def test_a_snapshot_of_each_format_goes_on(stored, make_job):
    env = make_job()
    await env.restore(tiltyard.Snapshot.model_validate_json(stored.read_text()))
    assert job_of(env).gate in (await do(env, "wait")).text
    await do(env, "order", size=job_of(env).size)
    await do(env, "submit", note=job_of(env).gate)
    assert (await env.grade()).reward == 1
