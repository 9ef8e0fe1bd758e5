import asyncio
import contextlib
import signal
import sqlite3
from types import SimpleNamespace

import pytest

from tests.processes import GUESS, running, started, tiltyard_json, unique_sleep, wait_for
from tests.runs.playing import Script, bash, guess, play
from tiltyard import Budget, InfrastructureError, Move, Store, Usage
from tiltyard.runs.store import WritableStore

STAGES = """
    import os

    @envoi.suite("first").test
    async def one(): return (await envoi.run("cat one")).exit_code == 0

    @envoi.suite("second").test
    async def two():
        if os.environ.get("GRADER_IS_DOWN"): raise envoi.InfrastructureError("down")
        return (await envoi.run("cat two")).stdout == "once"
"""
ALWAYS = 1e-6


def rows(folder, query):
    with contextlib.closing(sqlite3.connect(folder / "tiltyard.db")) as db:
        return db.execute(query).fetchall()


async def outage():
    raise InfrastructureError("HTTP 429")


async def test_checkpoints_give_progress_for_each_milestone_over_time(project_at, tmp_path):
    def after(reward, action):
        async def move():
            with Store(tmp_path / "out") as store:
                id = next(store.episodes()).id
                while reward not in [point.grade.reward for point in store.progress(id)]:
                    await asyncio.sleep(0.02)
            return action

        return move

    agent = Script(
        bash("sleep 0.3"),
        after(0, bash("touch one; sleep 0.3")),
        after(0.5, bash("echo once > two")),
    )
    (episode,) = await play(project_at(STAGES), agent, tmp_path / "out", checkpoint_seconds=0.1)
    with Store(tmp_path / "out") as store:
        points = store.progress(episode.id)
        assert [file.path for file in store.snapshot(episode.id).files] == [b"one", b"two"]
    earned = [tuple(r.earned for r in point.grade.requirements) for point in points]
    assert list(dict.fromkeys(earned)) == [(0, 0), (1, 0), (1, 1)]
    assert [point.seconds for point in points[:-1]] == sorted(p.seconds for p in points[:-1])


async def test_a_retry_goes_on_with_the_memory_and_budgets_of_the_checkpoint(tmp_path):
    def moves(third):
        spent = Usage(input_tokens=10)
        return Script(*(Move(action=guess(n), usage=spent) for n in (1, 99)), third, guess(50))

    budget = Budget(steps=3)
    (failed,) = await play(GUESS, moves(outage), tmp_path, budget, ALWAYS)
    assert (failed.reward, failed.error.message) == (None, "HTTP 429")
    agent = moves(guess(2))
    (episode,) = await play(GUESS, agent, tmp_path, budget, ALWAYS)
    assert agent.seen[0].text.startswith("Lower.\n[The episode was interrupted")
    assert (episode.steps, episode.usage.tokens, episode.ending) == (3, 20, "out_of_budget")
    assert [s.move.action for s in episode.trajectory if s.move] == [guess(1), guess(99), guess(2)]
    assert len(rows(tmp_path, "SELECT * FROM errors")) == 1


async def test_steps_after_the_last_checkpoint_leave_the_trajectory_but_not_the_store(tmp_path):
    forgetful = SimpleNamespace(act=Script(guess(1), outage).act)
    await play(GUESS, forgetful, tmp_path)
    (episode,) = await play(GUESS, Script(guess(50)), tmp_path)
    assert [step.number for step in episode.trajectory] == [0, 1]
    assert rows(tmp_path, "SELECT count(*) FROM steps WHERE superseded") == [(2,)]


async def test_a_failure_in_grading_costs_only_the_grading(project_at, tmp_path, monkeypatch):
    folder = project_at(STAGES)
    with monkeypatch.context() as patch:
        patch.setenv("GRADER_IS_DOWN", "1")
        (failed,) = await play(folder, Script(bash("touch one; echo once > two")), tmp_path / "out")
    assert failed.error.stage == "grade"
    (episode,) = await play(folder, Script(outage), tmp_path / "out")
    assert (episode.reward, episode.steps, episode.error) == (1, 2, None)


async def test_an_outage_loses_no_step(tmp_path):
    await play(GUESS, Script(guess(1), guess(2), outage), tmp_path)
    agent = Script(outage, outage, guess(50))
    (episode,) = await play(GUESS, agent, tmp_path)
    assert (episode.reward, episode.steps, len(agent.seen)) == (1, 3, 1)


async def test_a_checkpoint_that_fails_costs_the_episode_nothing(project_at, tmp_path, monkeypatch):
    add, faults = WritableStore.add_checkpoint, [OSError("disk full")]

    async def fail_once(*arguments):
        if faults:
            raise faults.pop()
        return await add(*arguments)

    monkeypatch.setattr(WritableStore, "add_checkpoint", fail_once)
    agent = Script(bash("touch one; sleep 1"))
    (episode,) = await play(project_at(STAGES), agent, tmp_path / "out", checkpoint_seconds=0.1)
    assert episode.reward == 0.5 and not faults
    assert rows(tmp_path / "out", "SELECT id FROM checkpoints WHERE steps = 0")


async def test_a_damaged_checkpoint_gives_way_to_the_one_before(project_at, tmp_path):
    folder, out = project_at(STAGES), tmp_path / "out"
    moves = bash("touch one"), bash("seq 1000 > large")
    await play(folder, Script(*moves, outage), out, checkpoint_seconds=ALWAYS * 1000)
    (blob,) = (path for path in out.glob("blobs/*/*") if path.read_bytes().startswith(b"1\n2\n"))
    blob.write_bytes(b"")
    agent = Script(*moves)
    (episode,) = await play(folder, agent, out)
    assert episode.reward == 0.5 and "goes on from a checkpoint" in agent.seen[0].text


def test_ctrl_c_in_a_long_command_keeps_its_files(project_at, tmp_path):
    sleep = unique_sleep()
    agent = f"cmd:if [ -e two ]; then touch one; else echo once > two; {sleep}; fi"
    arguments = ["run", project_at(STAGES), "--agent", agent, "--out", tmp_path / "out"]
    with started(*arguments) as runner:
        wait_for(lambda: running(sleep))
        runner.send_signal(signal.SIGINT)
        assert runner.wait() == 130
    assert not running(sleep)
    assert tiltyard_json(*arguments, "--resume")["summary"]["mean"] == 1


@pytest.mark.parametrize("kind", ["cmd", "py"])
def test_a_runner_killed_in_a_long_command_goes_on_from_its_checkpoint(project_at, tmp_path, kind):
    sleep, out = unique_sleep(), tmp_path / "out"
    agent = f"cmd:if [ -e two ]; then touch one; else echo once >> two; {sleep}; fi"
    if kind == "py":
        (tmp_path / "agents.py").write_text(
            "from tests.runs.playing import *\n"
            f"agent = Script(bash('echo once >> two'), bash('{sleep}'), bash('touch one'))"
        )
        agent = f"py:{tmp_path}/agents.py:agent"
    arguments = ["run", project_at(STAGES), "--agent", agent, "--out", out]
    with started(*arguments, "--checkpoint-seconds", 0.2):
        wait_for(lambda: running(sleep))
        count = len(rows(out, "SELECT id FROM checkpoints"))
        later = f"SELECT id FROM checkpoints WHERE id > {count + 1} AND grade NOT NULL"
        wait_for(lambda: rows(out, later))
    wait_for(lambda: not running(sleep), seconds=20)
    (episode,) = tiltyard_json(*arguments, "--resume")["episodes"]
    assert episode["reward"] == 1
    earned = [point["earned"] for point in episode["progress"]]
    assert {"first": 0, "second": 1} in earned and earned[-1] == {"first": 1, "second": 1}
