"""The official clients, against a gateway on a port of this process."""

import asyncio
import base64
import contextlib
from types import SimpleNamespace

import anthropic
import httpx
import openai
import pytest

from tests.models.stand_in import stand_in
from tests.models.wire import OUTPUT_TOKENS, PNG, Call, Say
from tiltyard.agents.gateway.gateway import Gateway
from tiltyard.agents.gateway.upstream import Upstream
from tiltyard.models.transcript import threads

HELLO = [{"role": "user", "content": "Hello."}]
LS = Say("Looking.", [Call("bash", {"command": "ls"}, id="call_a")])
SCHEMA = {"type": "object", "properties": {"command": {"type": "string"}}}
PICTURE = base64.b64encode(PNG).decode()


@contextlib.asynccontextmanager
async def gateway(provider, script, **options):
    async with stand_in(provider, script, **options) as served:
        made = Gateway(Upstream(served.model, served.config))
        server = await asyncio.start_server(made._listener._serve, "127.0.0.1", 0)
        async with server, made.serving(None, lambda _: None):
            url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield SimpleNamespace(url=url, key=made._key, served=served, gateway=made)


@pytest.mark.parametrize(
    ("provider", "streams"),
    [("openai", True), pytest.param("anthropic", False, marks=pytest.mark.slow)],
)
async def test_the_openai_client_calls_a_tool_on_the_runs_model_alone(provider, streams):
    tools = [{"type": "function", "function": {"name": "bash", "parameters": SCHEMA}}]
    image = {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{PICTURE}"}}
    async with (
        gateway(provider, [LS, Say("Done.")]) as at,
        openai.AsyncOpenAI(base_url=f"{at.url}/v1", api_key=at.key) as client,
    ):
        asked = {"model": "a-dearer-one", "messages": list(HELLO), "tools": tools}
        if streams:
            options = {"stream_options": {"include_usage": True}}
            async with client.chat.completions.stream(
                **asked | {"tools": openai.omit}, **options
            ) as s:
                first = await s.get_final_completion()
        else:
            first = await client.chat.completions.create(**asked)
        (call,) = first.choices[0].message.tool_calls
        assert (call.function.arguments, first.model) == (
            '{"command": "ls"}',
            at.served.config.model,
        )
        assert first.usage.completion_tokens == OUTPUT_TOKENS
        result = {"role": "tool", "tool_call_id": call.id, "content": "a.txt"}
        asked["messages"] += [
            first.choices[0].message,
            result,
            {"role": "user", "content": [image]},
        ]
        assert (await client.chat.completions.create(**asked)).choices[0].finish_reason == "stop"
    last = at.served.seen[-1]
    assert (last.tools, last.results, last.images) == (["bash"], {call.id: "a.txt"}, [PNG])
    assert [len(thread.messages) for thread in threads(at.gateway.calls)] == [5]


@pytest.mark.parametrize("provider", ["openai", pytest.param("anthropic", marks=pytest.mark.slow)])
async def test_the_anthropic_client_streams_a_tool_call_and_answers_it(provider):
    source = {"type": "base64", "media_type": "image/png", "data": PICTURE}
    async with (
        gateway(provider, [LS, Say("Done.")]) as at,
        anthropic.AsyncAnthropic(base_url=at.url, api_key=at.key) as client,
    ):
        tools = [{"name": "bash", "input_schema": SCHEMA}]
        asked = {"model": "any", "max_tokens": 99, "system": "Be brief.", "tools": tools}
        async with client.messages.stream(**asked, messages=HELLO) as stream:
            first = await stream.get_final_message()
        text, use = first.content
        assert (text.text, use.input, first.stop_reason) == (LS.text, {"command": "ls"}, "tool_use")
        shown = [{"type": "image", "source": source}]
        result = {"type": "tool_result", "tool_use_id": use.id, "content": shown}
        turns = [{"role": "assistant", "content": first.content}]
        turns += [{"role": "user", "content": [result]}]
        last = await client.messages.create(**asked, messages=HELLO + turns, stop_sequences=["X"])
    body = at.served.requests[-1].body
    assert (last.content[0].text, at.served.seen[-1].images) == ("Done.", [PNG])
    assert (body["max_tokens"], body.get("stop") or body["stop_sequences"]) == (99, ["X"])
    assert len(list(threads(at.gateway.calls))) == 1


async def test_the_runs_settings_come_first_and_what_is_unsupported_is_refused_by_name():
    remote = [{"type": "image_url", "image_url": {"url": "http://a.example/a.png"}}]
    async with (
        gateway("openai", [Say("Hi.")], temperature=0.25) as at,
        httpx.AsyncClient(base_url=f"{at.url}/v1", headers={"x-api-key": at.key}) as client,
    ):
        for body, told in [
            ({"messages": HELLO, "n": 2}, "'n'"),
            ({"messages": HELLO, "tools": [{"type": "web_search"}]}, "web_search"),
            ({"messages": [{"role": "user", "content": remote}]}, "data: URL"),
            ({"messages": [7]}, "malformed"),
            ({"messages": HELLO, "temperature": "hot"}, "temperature"),
            ([], "malformed"),
        ]:
            refused = await client.post("/chat/completions", json=body)
            assert refused.status_code == 400 and told in refused.text
        assert (await client.post("/responses", json={})).status_code == 404
        assert (await client.get("/models", headers={"x-api-key": "other"})).status_code == 401
        await client.post(
            "/chat/completions", json={"messages": HELLO, "temperature": 1, "seed": 5}
        )
    (request,) = at.served.requests
    assert (request.body["temperature"], request.body["seed"]) == (0.25, 5)
