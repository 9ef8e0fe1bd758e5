"""Whose fault it is: the agent's is graded, ours is an error, and an author's is named."""

import asyncio
import itertools
import os
from datetime import datetime
from decimal import Decimal

import pytest

import tiltyard
from tests.jobs.depot import ASK_CODE, KEEPER, Depot, day, do, job_of
from tests.models.stand_in import stand_in
from tests.processes import ROOT, tiltyard_cli
from tests.runs.playing import Script, bash
from tiltyard import Action, Budget, Observation, UsageError
from tiltyard.jobs import Shift, tool


class Bank(Depot):
    def draw(self, rng):
        super().draw(rng)
        self.post("Pim Quince", "Good morning.")

    @tool()
    def pay(self, when: datetime, sums: list[Decimal], extra: dict | None = None) -> str:
        """Pay."""
        self.at(when, list)
        return f"{when} {sum(sums).quantize(Decimal('0.01'))}"

    @tool()
    async def slow(self) -> None:
        """Order, slowly."""
        self.orders.append(self.call)
        self.call.arguments["size"] = self.size
        await asyncio.sleep(0.3)

    @tool()
    def resign(self) -> Observation:
        """Leave for good."""
        return Observation(ending="terminal")


@pytest.fixture
async def bank(make_job):
    env = make_job(Bank)
    await env.reset(0)
    return env


@pytest.mark.parametrize(
    ("when", "amount", "answer"),
    [
        ("2027-03-01T12:00:00Z", "1.5", "2027-03-01 12:00:00 1.50"),
        ("9999-12-31T12:00:00", "1", "when is out of range"),
        ("2027-03-01 12:00", "1e1000000", "sums is out of range"),
        ("2027-03-01 12:00", "1e-1000000", "sums is out of range"),
    ],
)
async def test_wild_arguments_do_not_crash_a_tool(bank, when, amount, answer):
    assert answer in (await do(bank, "pay", when=when, sums=[amount])).text


async def test_deeply_nested_arguments_do_not_spoil_a_snapshot(bank):
    deep = {}
    for _ in range(250):
        deep = {"a": deep}
    await do(bank, "pay", when="2027-03-01 12:00", sums=[1], extra=deep)
    stored = (await bank.snapshot()).model_dump_json()
    assert "09:01" in (await bank.restore(tiltyard.Snapshot.model_validate_json(stored))).text


async def test_a_call_that_is_cut_short_is_in_the_snapshot(bank, make_job):
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(do(bank, "slow"), 0.05)
    grade, fork = await bank.grade(), make_job(Bank)
    await fork.restore(await bank.snapshot())
    assert await fork.grade() == grade
    assert len(job_of(fork).orders) == 1


async def test_a_fork_at_the_start_sees_the_first_messages(make_job):
    env = make_job(Bank)
    first = await env.reset(0)
    assert "Good morning." in first.text
    assert await env.restore(await env.snapshot()) == first


@pytest.mark.parametrize("move", [Action(name="resign"), bash("tool resign; tool order size=1")])
async def test_a_tool_can_end_the_episode(make_job, move):
    episode = await tiltyard.rollout(make_job(Bank), Script(move))
    assert (episode.ending, episode.steps, episode.reward) == ("terminal", 1, 0)


@pytest.mark.parametrize(
    "move",
    [
        Action(name="send_message", arguments={"to": KEEPER, "text": ASK_CODE}),
        bash(f"tool send_message to=Orla text='{ASK_CODE}'"),
    ],
)
async def test_time_that_runs_out_in_the_matchers_outage_is_an_error(make_job, move):
    await make_job().reset(0)  # finds the sandbox and the toolkit, before the stand-in hides them
    cache = {"TILTYARD_CACHE": str(tiltyard.cache_folder()), "PATH": os.environ["PATH"]}
    async with stand_in("openai", itertools.repeat(429), env=cache, backoff_seconds=30) as served:
        env = make_job(matcher=served.config)
        episode = await tiltyard.rollout(env, Script(move), budget=Budget(seconds=3))
    assert episode.reward is None
    assert "Time ran out in an outage" in episode.error.message


def drawing(change):
    def draw(self, rng):
        Depot.draw(self, rng)
        change(self)

    return {"draw": draw}


async def later():
    pass


@pytest.mark.parametrize(
    ("members", "told"),
    [
        ({"files": {}}, "files must be a method"),
        ({"solutions": later}, "must be a tuple of scripts"),
        (drawing(lambda job: setattr(job, "code", "A1")), "sets self.code, which hides"),
        (drawing(lambda job: setattr(job, "order", {})), "sets self.order, which hides"),
        (drawing(lambda job: job.at(job.now, later)), "later must be a plain function"),
        (drawing(lambda job: job.shifts.reverse()), "in order and apart"),
        (
            drawing(lambda job: setattr(job, "shifts", [Shift(start=day(5, 9), end=day(6, 9))])),
            "must set self.shifts before",
        ),
    ],
)
async def test_an_authors_mistake_is_named(make_job, members, told):
    with pytest.raises(UsageError, match=told):
        await make_job(type("Faulty", (Depot,), members)).reset(0)


def test_a_run_points_at_the_authors_line(tmp_path):
    code = (ROOT / "examples/refund.py").read_text().replace("job.truth.broken", "job.truth.brokn")
    (tmp_path / "job.py").write_text(code)
    line = code[: code.index("brokn")].count("\n") + 1
    done = tiltyard_cli("run", "job.py", "--agent", "empty", cwd=tmp_path, status=1)
    assert f"job.py, line {line})" in done.stderr


async def test_a_script_that_needs_ocr_says_what_to_install(make_job):
    async def reads(desk):
        await desk.bash("mkdir b; ln -s /usr/bin/python3 b; PATH=b /opt/office/bin/readdoc --ocr .")

    env = make_job(type("Blind", (Depot,), {"solutions": (reads,)}))
    episode = await tiltyard.rollout(env, env.reference())
    assert "apt-get install tesseract-ocr" in episode.error.message
