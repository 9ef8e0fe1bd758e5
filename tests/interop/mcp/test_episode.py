"""The official client, in this process."""

import asyncio
import contextlib

import httpx
import pytest
from mcp import Client
from mcp.shared.exceptions import MCPError

from tests.interop import stocktake
from tests.processes import GUESS, WORDCOUNT
from tests.runs.playing import RIGHT
from tiltyard import Budget, Observation, Store, Task, Text, ToolSpec
from tiltyard.cli.player import Seat, open_episode
from tiltyard.interop.mcp.episode import EpisodeSeat, episode_server
from tiltyard.interop.mcp.server import http_app, mcp_server
from tiltyard.lookup import Recipe


@pytest.fixture
def seated(tmp_path):
    @contextlib.asynccontextmanager
    async def take(env, **budget):
        recipe = Recipe(env=env)
        seat = Seat(recipe=recipe, task=Task(), out=tmp_path, player="mcp", budget=Budget(**budget))
        async with open_episode(seat) as episode:
            await episode.begin()
            taken = EpisodeSeat(episode)
            async with Client(episode_server(taken, "test")) as client:
                yield taken, client

    return take


async def say(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return "\n".join(part.text for part in result.content if part.type == "text")


async def test_the_request_is_a_tool_and_a_prompt_and_follows_the_shift(seated):
    async with seated(stocktake.__file__) as (seat, client):
        assert "get_request" in client.instructions
        assert "shift 1 of 2" in (await client.get_prompt("request")).messages[0].content.text
        (image, *_) = (await client.call_tool("read_file", {"path": "shelf.png"})).content
        assert (image.type, image.mime_type, image.data[:5]) == ("image", "image/png", "iVBOR")
        assert "A new shift begins" in await say(client, "end_shift")
        assert "shift 2 of 2" in await say(client, "get_request")
        assert (await seat.finish()).steps == 2


async def test_a_mistake_is_told_and_submit_is_there_even_if_not_offered(seated):
    async with seated(GUESS) as (seat, client):
        names = [tool.name for tool in (await client.list_tools()).tools]
        assert names == ["get_request", "guess", "submit"]
        assert (await client.call_tool("guess", {"number": "abc"})).is_error
        assert "Did you mean 'guess'" in await say(client, "gess")
        assert "has ended" in await say(client, "submit")
        assert (await client.call_tool("guess", {"number": 50})).is_error
        episode = await seat.finish()
    assert (episode.reward, episode.steps) == (0, 3)


async def test_calls_never_overlap_even_if_one_is_given_up(seated):
    async with seated(WORDCOUNT) as (_, client):
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(0.2):
                await say(client, "bash", command="sleep 0.5; echo 0 > log")
        commands = [f"cat log > old; sleep 0.05; (cat old; echo {n}) > log" for n in (1, 2)]
        await asyncio.gather(*(say(client, "bash", command=command) for command in commands))
        assert sorted((await say(client, "bash", command="cat log")).split()) == ["0", "1", "2"]


async def test_nothing_held_out_and_no_grade_reaches_the_agent(seated, tmp_path):
    async with seated(WORDCOUNT) as (_, client):
        await say(client, "bash", command=RIGHT)
        assert "tabs" not in await say(client, "run_tests")
        assert await say(client, "submit") == (
            "Submitted.\n[The episode has ended. Call no more tools.]"
        )
        with Store(tmp_path) as store:  # before the client can kill its server
            assert [episode.reward for episode in store.episodes()] == [1]


async def test_our_failure_has_no_reward_and_its_cause_is_not_told(seated):
    async with seated(stocktake.__file__) as (seat, client):
        for tool in ("crash", "submit"):
            with pytest.raises(MCPError, match="no fault of yours") as raised:
                await say(client, tool)
            assert stocktake.EVIDENCE not in str(raised.value.error)
        episode = await seat.finish()
    assert episode.reward is None and stocktake.EVIDENCE in episode.error.message


@pytest.mark.parametrize(("reads", "reward"), [(False, None), (True, 0)])
async def test_only_a_client_that_read_the_request_made_an_attempt(seated, reads, reward):
    async with seated(GUESS) as (seat, client):
        await (say(client, "get_request") if reads else client.list_tools())
        assert (await seat.finish()).reward == reward


async def test_time_runs_from_the_first_call_and_runs_out_between_calls(seated):
    async with seated(GUESS, seconds=1) as (seat, client):
        over = asyncio.create_task(seat.until_over(idle_seconds=60))
        await asyncio.sleep(1.1)
        assert await say(client, "guess", number=1) == "Higher."
        await asyncio.wait_for(over, 30)
        episode = await seat.finish()
    assert (episode.ending, episode.steps, episode.reward) == ("out_of_budget", 1, 0)


async def test_a_silent_client_is_given_up_but_not_during_a_call(seated):
    async with seated(WORDCOUNT) as (seat, client):
        over = asyncio.create_task(seat.until_over(idle_seconds=0.2))
        await say(client, "bash", command="sleep 0.5")
        assert not over.done()
        await asyncio.wait_for(over, 30)


class Unlocking:
    tools = (ToolSpec(name="key", description="Unlock.", parameters={}),)

    async def call(self, action):
        self.tools = (ToolSpec(name="door", description="Open.", parameters={}),)
        return Observation(parts=(Text(text="Unlocked."),), tools=self.tools)


async def test_a_client_is_told_when_the_tools_change():
    heard = asyncio.Queue()
    server = mcp_server(Unlocking(), "test")
    async with Client(server, mode="legacy", message_handler=heard.put) as client:
        assert client.server_capabilities.tools.list_changed
        await say(client, "key")
        assert (await heard.get()).method == "notifications/tools/list_changed"
        assert [tool.name for tool in (await client.list_tools()).tools] == ["door"]
    async with (
        Client(mcp_server(Unlocking(), "test")) as client,
        client.listen(tools_list_changed=True) as changes,
    ):
        await say(client, "key")
        assert type(await anext(aiter(changes))).__name__ == "ToolsListChanged"


@pytest.mark.parametrize(("host", "status"), [("world:8000", 200), ("other.example", 421)])
async def test_one_post_is_answered_for_an_allowed_host(host, status):
    app = http_app(mcp_server(Unlocking(), "test"), allowed_hosts=["world"])
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "key"}}
    async with (
        app.router.lifespan_context(app),
        httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url=f"http://{host}") as client,
    ):
        response = await client.post("/mcp", json=call)
    assert (response.status_code, "Unlocked." in response.text) == (status, status == 200)
