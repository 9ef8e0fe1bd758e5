import sys

import pytest

import tiltyard
from tests.processes import GUESS, WORDCOUNT, running, unique_sleep, until
from tests.runs.playing import RIGHT, Script, bash, play
from tiltyard import Action, UsageError


async def act(env, name, **arguments):
    return (await env.step(Action(name=name, arguments=arguments))).text


@pytest.fixture
async def env():
    environment = tiltyard.make(WORDCOUNT)
    await environment.reset(0)
    yield environment
    await environment.close()


async def test_a_project_is_an_environment_with_a_request_and_tools(env):
    assert isinstance(env, tiltyard.Environment)
    first = await env.reset(tiltyard.Task(seed=3))
    assert first.text.startswith("Write `count.sh`")
    names = [tool.name for tool in first.tools]
    assert names == ["bash", "read_file", "write_file", "edit_file", "run_tests", "submit"]


async def test_doing_nothing_earns_nothing(env):
    assert (await env.grade()).reward == 0


async def test_the_grade_is_final(env):
    await act(env, "bash", command=RIGHT)
    assert (
        await env.step(Action(name="submit", arguments={"note": "Done."}))
    ).ending == "submitted"
    grade = await env.grade()
    with pytest.raises(UsageError, match="has ended"):
        await act(env, "bash", command="rm count.sh")
    assert grade.reward == 1 and await env.grade() == grade


async def test_run_tests_names_regressions(env):
    await act(env, "bash", command=RIGHT)
    assert await act(env, "run_tests") == "basics: 4 of 4 passed"
    await act(env, "bash", command="echo 'echo 1' > count.sh")
    told = await act(env, "run_tests")
    assert "fail now): basics/poem, basics/text_lines, basics/text_spaces\n" in told
    assert '"expected": "5", "actual": "1"' in told
    assert "Regressions" not in await act(env, "run_tests")


async def test_held_out_tests_and_scores_never_reach_the_agent(env):
    await act(env, "bash", command=RIGHT)
    told = await act(env, "run_tests")
    hidden = await act(env, "run_tests", path="basics/text_tabs")
    assert hidden.startswith("Error: No test matches") and hidden.count("text_tabs") == 1
    assert "tabs" not in told + await act(env, "run_tests", path="basics/text_tab")
    everything = await act(env, "bash", command=f"find /workspace /tmp {WORDCOUNT} -type f | sort")
    assert everything.split("\n")[:2] == ["/workspace/count.sh", "/workspace/fixtures/poem.txt"]
    assert everything.endswith("No such file or directory") and everything.count("\n") == 2


async def test_the_agents_processes_are_dead_before_grading_begins(project_at):
    sleep = unique_sleep()
    code = f"""
        from tests.processes import running

        @envoi.test
        async def alone(): return not running("{sleep}")
    """
    env = tiltyard.make(project_at(code))
    await env.reset(0)
    await act(env, "bash", command=f"setsid {sleep} &")
    await until(lambda: running(sleep))
    assert (await env.grade()).reward == 1
    await env.close()


async def test_a_snapshot_restores_files_and_what_passed_in_another_environment(env):
    await act(env, "bash", command=RIGHT)
    await act(env, "run_tests")
    snapshot = await env.snapshot()
    await act(env, "bash", command="rm count.sh")
    other = tiltyard.make(WORDCOUNT)
    await other.restore(snapshot)
    assert (await other.grade()).reward == 1
    await other.restore(snapshot)
    await act(other, "bash", command="rm count.sh")
    assert "Regressions" in await act(other, "run_tests")
    await other.close()


async def test_a_snapshot_of_something_else_is_refused(env, project_at):
    other = tiltyard.make(project_at("@envoi.test\nasync def a(): pass"))
    with pytest.raises(UsageError, match="of wordcount version 1"):
        await other.restore(await env.snapshot())
    with pytest.raises(UsageError, match="not a snapshot of a project"):
        await env.restore(await tiltyard.make(GUESS).snapshot())


@pytest.mark.parametrize("count", [1, 30])
async def test_the_reference_hands_in_its_folder_over_the_starter(project_at, count):
    code = """
        @envoi.test
        async def runs(): return (await envoi.run("./bin/go")).stdout == "started"
    """
    padding = {f"reference/pad{n}": "" for n in range(count)}
    folder = project_at(
        code, {"starter/file": "started", "reference/bin/go": "cat file", **padding}
    )
    (folder / "reference/bin/go").chmod(0o755)
    env = tiltyard.make(folder)
    assert (await tiltyard.rollout(env, env.reference())).reward == 1


@pytest.mark.parametrize(
    "command",
    [
        "truncate -s 2M a b c",
        "head -c 9M /dev/zero > full",
        "mkdir -p $(printf 'a/%.0s' {1..300})",
        "touch $'odd\\xff'; mkfifo answer; chmod 0 . *",
    ],
)
async def test_a_workspace_that_the_agent_wrecked_is_graded_and_not_excused(
    project_at, tmp_path, command
):
    code = """
        envoi.project(sandbox={"limits": {"disk_mb": 4}})

        @envoi.test
        async def answers():
            (envoi.session_path() / "input").write_text("question")
            return (envoi.session_path() / "answer").exists()
    """
    agent = Script(bash(command), Action(name="run_tests"))
    (episode,) = await play(project_at(code), agent, tmp_path / "store")
    assert (episode.reward, episode.error) == (0, None)


async def test_an_episode_is_not_graded_on_what_the_one_before_it_submitted(env):
    await act(env, "bash", command=RIGHT)
    assert (await env.grade()).reward == 1
    await env.reset(0)
    assert (await env.grade()).reward == 0


async def test_a_session_leaves_none_of_its_modules_behind(project_at):
    code = """
        import neighbour, spaced.inner

        @envoi.setup
        async def build(): pass

        @envoi.test
        async def imports_late():
            import late
            return True
    """
    files = dict.fromkeys(("neighbour.py", "spaced/inner.py", "late.py"), "")
    environment = tiltyard.make(project_at(code, files))
    before = set(sys.modules)
    assert (await tiltyard.rollout(environment, Script())).reward == 1
    assert not [name for name in sys.modules.keys() - before if name.startswith("_tiltyard_")]
