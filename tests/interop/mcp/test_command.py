"""`tiltyard mcp` as a process of its own, with the official client."""

import json
import os
import re
import signal
import subprocess
from decimal import Decimal

import httpx
import pytest
from mcp import Client, StdioServerParameters

from tests.interop import stocktake
from tests.processes import COMMAND, GUESS, ROOT, WORDCOUNT, started, tiltyard_cli, wait_for
from tests.runs.playing import RIGHT
from tiltyard import Store


def child(*arguments):
    words = [*COMMAND[1:], "mcp", *map(str, arguments)]
    return StdioServerParameters(command=COMMAND[0], args=words, env=dict(os.environ))


def stored(folder):
    with Store(folder) as store:
        (episode,) = store.episodes()
        return episode


async def say(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error and stocktake.EVIDENCE not in str(result)
    return result.content[0].text


async def take_stock(client):
    assert "count.txt" in await say(client, "get_request")
    count = await say(client, "bash", command="cat count.txt")
    await say(client, "end_shift")
    await say(client, "book", count=int(count))
    await say(client, "submit", note="Booked.")


@pytest.mark.slow
async def test_a_job_is_played_over_stdio(tmp_path):
    async with Client(child(stocktake.__file__, "--seed", 3, "--out", tmp_path)) as client:
        await take_stock(client)
    episode = stored(tmp_path)
    assert (episode.reward, episode.task.seed, episode.agent, episode.steps) == (1, 3, "mcp", 4)


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_job_is_played_over_http(tmp_path, mode):
    with started("mcp", stocktake.__file__, "--port", 0, "--json", "--out", tmp_path) as server:
        url = json.loads(server.stdout.readline())["url"]
        from_a_page = httpx.post(url, headers={"origin": "http://a.example"}, trust_env=False)
        assert from_a_page.status_code == 403
        async with Client(url, mode=mode) as client:
            await take_stock(client)
        server.terminate()
        assert (server.wait(), server.stdout.read()) == (0, "")
    assert stored(tmp_path).reward == 1


@pytest.mark.slow
async def test_a_job_with_people_is_played_by_an_older_client(tmp_path):
    server = child(ROOT / "examples/refund.py", "--out", tmp_path)
    async with Client(server, mode="legacy") as client:
        assert "refund" in await say(client, "get_request")
        claim = await say(client, "bash", command="readdoc claim.eml")
        order, price = re.search(r"ORD-\d+", claim)[0], re.search(r"£(\S+) each", claim)[1]
        await say(client, "send_message", to="Wick Tallow", text="How many lamps were broken?")
        reply = str((await client.call_tool("wait", {"minutes": 600})).content)
        amount = str(int(re.search(r"I found (\d+)", reply)[1]) * Decimal(price))
        await say(client, "refund", order=order, amount=amount, reason=reply)
        await say(client, "submit", note=f"I refunded £{amount}.")
    assert stored(tmp_path).reward == 1


@pytest.mark.slow
@pytest.mark.parametrize("leaving", ["close", signal.SIGTERM, signal.SIGKILL])
def test_the_work_of_a_client_that_leaves_is_graded_and_stdout_is_protocol(
    project_at, tmp_path, leaving
):
    project = project_at('''
        """Make the file done."""
        import os
        print("noise"), os.system("echo more noise; cat")

        @envoi.test
        async def done():
            return {"passed": (await envoi.run("sleep 1; test -e done")).exit_code == 0}
    ''')
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    call = {"name": "bash", "arguments": {"command": "touch done"}}
    options = {"stdin": subprocess.PIPE, "start_new_session": True}
    with started("mcp", project, "--out", tmp_path / "runs", **options) as server:
        for id, (method, params) in enumerate([("initialize", hello), ("tools/call", call)]):
            request = {"jsonrpc": "2.0", "id": id, "method": method, "params": params}
            print(json.dumps(request), file=server.stdin, flush=True)
            assert "result" in json.loads(server.stdout.readline())
        server.stdin.close() if leaving == "close" else os.killpg(server.pid, leaving)
        assert server.wait() == (-9 if leaving == signal.SIGKILL else 0)
        assert server.stdout.read() == ""
    assert wait_for(lambda: stored(tmp_path / "runs").grade).reward == 1


@pytest.mark.slow
def test_a_token_is_asked_for_and_the_server_ends_after_its_episode(tmp_path):
    flags = ("--port", 0, "--json", "--out", tmp_path, "--token", "t", "--max-steps", 1)
    params = {"name": "bash", "arguments": {"command": RIGHT}}
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    with started("mcp", WORDCOUNT, *flags) as server, httpx.Client(trust_env=False) as client:
        url = json.loads(server.stdout.readline())["url"]
        assert client.post(url, json=call).status_code == 401
        reply = client.post(url, json=call, headers={"authorization": "Bearer t"}, timeout=60)
        assert "out of steps" in reply.text
        assert server.wait() == 0
    assert stored(tmp_path).reward == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((GUESS, "--port", 0, "--host", "0.0.0.0"), "Set a token"),
        ((GUESS, "--token", "t"), "Add --port"),
        ((GUESS, "--max-steps", 0), "steps"),
        (("toy42",), "Did you mean 'toy24'"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_is_stored(tmp_path, flags, message):
    done = tiltyard_cli("mcp", *flags, "--out", tmp_path / "runs", status=2)
    assert message in done.stderr and done.stdout == ""
    assert not (tmp_path / "runs").exists()
