"""The job's tools, called from the agent's shell."""

from datetime import date

import pytest

import tiltyard
from tests.jobs.depot import Depot, do, job_of, shell
from tests.processes import running, unique_sleep, until
from tests.runs.playing import Script, bash
from tiltyard.agents.command import CommandAgent
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.jobs.shell_line import ShellLine


@pytest.mark.parametrize(
    "command",
    [
        """tool order '{"size": 50, "reason": "[1]", "by": "2027-03-04"}'""",
        "tool order size=50 'reason=[1]' --by=2027-03-04",
        """echo '{"size": 50, "reason": "[1]", "by": "2027-03-04"}' | tool order -""",
    ],
)
async def test_a_call_reaches_the_world_and_its_output_is_the_result_alone(env, command):
    assert await shell(env, f"{command} 2> /dev/null") == '{"order":1}'
    assert job_of(env).orders[0].arguments == {"size": 50, "reason": "[1]", "by": date(2027, 3, 4)}


async def test_a_job_works_on_every_backend(backend, make_job):
    class Equipped(Depot):
        # The engines' image has no Python of its own.
        sandbox = tiltyard.SandboxConfig(system=None if backend == "bubblewrap" else "/usr")

    env = make_job(Equipped)
    await env.reset(0)
    assert '{"order":1}' in await shell(env, "tool order size=1")
    assert not (await do(env, "view", path="report.pdf")).is_error


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("tool ordr", "Did you mean 'order'?"),
        ("tool order size=abc", "size: Input should be a valid integer"),
        ("tool order 50", "neither JSON nor key=value"),
        ("tool order '{oops'", "not valid JSON"),
        ("tool bash command=ls", "unknown tool 'bash'"),
        (r"""tool order '{"size": 1, "reason": "\ud800"}'""", "surrogate"),
        ("head -c 2000000 /dev/zero | tr '\\0' x | tool order -", "Error:"),
    ],
)
async def test_a_wrong_call_is_explained_and_fails(env, command, told):
    output = await shell(env, command)
    assert told in output
    assert "[exit code" in output
    assert not job_of(env).orders
    await env.restore(await env.snapshot())


async def test_help_lists_the_tools_and_their_parameters(env):
    assert "order(size, reason, by): Order a valve." in await shell(env, "tool")
    assert '"integer"' in await shell(env, "tool order --help")


async def test_calls_side_by_side_are_taken_one_at_a_time(env):
    await shell(env, "for n in 1 2 3 4 5 6; do tool order size=$n & done; wait")
    assert len({call.time for call in job_of(env).orders}) == 6


async def test_a_process_cannot_act_between_steps(env):
    sleep = unique_sleep()
    await shell(env, f"(until [ -e go ]; do sleep .02; done; tool order size=1; {sleep}) 2> said &")
    await env._sitting.sandbox.write_file("go", "")
    await until(lambda: running(sleep))
    assert "only while" in await shell(env, "cat said")
    assert not job_of(env).orders


async def test_submitting_from_the_shell_ends_the_command_too(env):
    result = await do(env, "bash", command="tool submit note=done; tool order size=1")
    assert result.ending == "submitted"
    assert not job_of(env).orders


async def test_a_command_agent_is_run_again_in_each_shift():
    command = "if grep -q 'shift 1 of'; then tool order size=1; tool end_shift; touch late; fi; ls"
    episode = await tiltyard.rollout(JobEnvironment(Depot), CommandAgent(command))
    assert [step.observation.new_shift for step in episode.trajectory] == [0, 1, 0, 0]
    assert "late" not in episode.trajectory[2].observation.text
    assert episode.grade.details["calls"] == 2


@pytest.mark.parametrize("move", [bash("tool crash; true"), tiltyard.Action(name="crash")])
async def test_a_bug_in_a_tool_is_an_error_and_not_a_zero(move):
    episode = await tiltyard.rollout(JobEnvironment(Depot), Script(move))
    assert (episode.reward, episode.error.type) == (None, "KeyError")


async def test_the_socket_may_lie_in_a_deep_folder(tmp_path, monkeypatch):
    deep = tmp_path / ("x" * 150)
    deep.mkdir()
    monkeypatch.setattr("tiltyard.jobs.shell_line.scratch_path", lambda: deep / "socket")
    line = ShellLine([], None)
    assert (await line.open()).source.is_socket()
    line.close()
    assert not list(deep.iterdir())
