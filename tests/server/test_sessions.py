import asyncio

import httpx
import pytest

import tiltyard
from tests.processes import GUESS, running, serving, started, tiltyard_json, unique_sleep, until
from tiltyard import Documents, InfrastructureError, SetupError, UsageError, connect_session

ECHO = Documents.from_text("build.sh", 'echo "$1"')


async def test_a_tests_value_reaches_the_caller_unchanged(server):
    async with await connect_session(server, submission=ECHO) as session:
        assert await session.test("basics/greets") == {"passed": True, "error": None}
        assert await session.test("basics", n=2) == {
            "basics/greets": {"passed": True, "error": None},
            "basics/counts": {
                "passed": True,
                "n": 2,
                "diff": "-é\n+e",
                "nested": [{"error": None}, 1.5],
            },
        }
        report = await session.report()
    assert (report.reward, report.passed, report.total) == (0.75, 2, 3)


async def test_sessions_take_parameters_and_keep_apart(server):
    async with await tiltyard.connect(server) as client:
        assert client.has_setup and "basics/greets" in client.tests
        sessions = await asyncio.gather(*(client.session(submission=ECHO, word=w) for w in "abc"))
        seen = [await s.test("shell", command="cat built /tmp/*/*/*/built") for s in sessions]
        assert [set(result["stdout"].split()) for result in seen] == [{"a"}, {"b"}, {"c"}]
        await asyncio.gather(*(session.close() for session in sessions))
        assert (await client.test("basics/greets", submission=ECHO))["passed"]


async def test_each_kind_of_failure_has_its_own_error(server):
    with pytest.raises(SetupError, match=r"Build failed.*build\.sh"):
        await connect_session(server, submission=Documents())
    async with await connect_session(server, submission=ECHO) as session:
        with pytest.raises(UsageError, match="n: Input should be a valid integer"):
            await session.test("basics/counts", n="abc")
        with pytest.raises(UsageError, match="Did you mean 'basics'"):
            await session.test("basic")
        with pytest.raises(InfrastructureError, match="data set is gone"):
            await session.test("outage_1")


async def test_the_sync_twin_works_inside_a_running_loop(server):
    with tiltyard.connect_session_sync(server, submission=ECHO) as session:
        assert session.test("basics/greets")["passed"]
    with (
        tiltyard.connect_sync(server) as client,
        client.session(submission=ECHO, word="x") as other,
    ):
        assert other.report("basics").reward == 0.5


async def test_a_session_expires_when_idle_but_not_while_a_test_runs(server):
    sleep = unique_sleep()
    async with await connect_session(server, session_timeout_seconds=2, submission=ECHO) as session:
        await session.test("shell", command=f"{sleep} & sleep 2.5")
        assert (await session.test("basics/greets"))["passed"] and running(sleep)
        await until(lambda: not running(sleep), seconds=30)
        with pytest.raises(UsageError, match="expired"):
            await session.test("basics")


async def test_past_its_capacity_a_server_says_so_and_recovers(project):
    with serving(project, "--max-open", 1) as url:
        async with await connect_session(url, submission=ECHO):
            assert httpx.post(f"{url}/episodes").status_code == 429
        assert httpx.post(f"{url}/episodes").status_code == 200


@pytest.mark.parametrize("how", ["terminate", "kill"])
async def test_a_server_that_stops_leaves_no_process(project, how):
    sleep = unique_sleep()
    with started("serve", project, "--port", 0) as process:
        url = process.stdout.readline().split()[3].rstrip(".")
        session = await connect_session(url, submission=ECHO)
        await session.test("shell", command=f"{sleep} &")
        await until(lambda: running(sleep))
        getattr(process, how)()
        await until(lambda: not running(sleep), seconds=30)
    with pytest.raises(InfrastructureError, match="No answer from"):
        await session.close()


def test_the_test_command_takes_a_url(server, write):
    submission = write("submission", {"build.sh": "echo hello"})
    assert tiltyard_json("test", server, "basics", "--submission", submission)["reward"] == 1


async def test_a_server_without_a_project_points_to_episodes():
    with serving(GUESS) as url, pytest.raises(UsageError, match=r"tiltyard\.make"):
        await tiltyard.connect(url)
