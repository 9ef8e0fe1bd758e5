import sys

import pytest

from tests.processes import GUESS, WORDCOUNT, tiltyard_json
from tiltyard import UsageError, make, rollout
from tiltyard.agents.choice import open_agent

AGENTS = """
    from tiltyard import Action

    def fifty(observation):
        return Action(name="guess", arguments={"number": 50})

    async def fifty_async(observation):
        return fifty(observation)

    class Counting:
        number = 48

        def act(self, observation):
            self.number += 1
            return Action(name="guess", arguments={"number": self.number})

    instance = Counting()
    def factory(): return Counting()
    number = 7
"""


async def played(env, name, times=1):
    async with open_agent(name, make(env), {}) as agent:
        return [await rollout(e, agent.make(e)) for e in (make(env) for _ in range(times))]


@pytest.mark.parametrize(("name", "reward"), [("reference", 1), ("empty", 0)])
async def test_the_reference_earns_all_and_the_empty_agent_nothing(name, reward):
    assert (await played(WORDCOUNT, name))[0].reward == reward


async def test_a_command_runs_in_the_sandbox_with_the_request_as_its_input():
    command = "cmd:grep -q 'many words' && echo 'wc -w < $1' > /workspace/count.sh # a comment"
    assert (await played(WORDCOUNT, command))[0].reward == 1


async def test_a_command_that_fails_is_graded_and_its_output_is_the_note():
    (episode,) = await played(WORDCOUNT, "cmd:echo stuck; exit 3")
    assert episode.reward == 0
    assert episode.trajectory[-1].move.action.arguments == {"note": "stuck\n[exit code 3]"}


@pytest.mark.parametrize(
    ("name", "steps"),
    [("fifty", 1), ("fifty_async", 1), ("Counting", 2), ("instance", 2), ("factory", 2)],
)
async def test_a_python_agent_starts_afresh_in_each_episode(write, name, steps):
    file = write("code", {"mine.py": AGENTS}) / "mine.py"
    episodes = await played(GUESS, f"py:{file}:{name}", times=2)
    assert [(episode.reward, episode.steps) for episode in episodes] == [(1, steps)] * 2


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("refrence", "Did you mean 'reference'"),
        ("reference", "guess offers no reference"),
        ("cmd:", "needs a command"),
        ("py:nothing", "py:module:object"),
        ("py:no_such_module:a", "No module named 'no_such_module'"),
        ("py:my_agents:missing", "no attribute 'missing'"),
        ("py:my_agents:number", "is no agent"),
    ],
)
async def test_a_wrong_agent_is_refused_before_any_episode(write, monkeypatch, name, message):
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.chdir(write("code", {"my_agents.py": AGENTS}))
    with pytest.raises(UsageError, match=message):
        await played(GUESS, name)


async def test_a_command_that_is_not_in_the_sandbox_is_pointed_out(caplog):
    await played(WORDCOUNT, "cmd:sh solve.sh")
    assert "sees only what its sandbox holds" in caplog.text


def test_a_blocking_agent_that_hangs_holds_up_neither_its_budget_nor_the_exit(write, tmp_path):
    file = write("code", {"slow.py": "import time\ndef act(seen): time.sleep(250)"}) / "slow.py"
    flags = ["--max-seconds", 0.5, "--seeds", "0-9", "--concurrency", 10, "--out", tmp_path / "out"]
    summary = tiltyard_json("run", WORDCOUNT, "--agent", f"py:{file}:act", *flags)["summary"]
    assert (summary["graded"], summary["out_of_budget"]) == (10, 10)
