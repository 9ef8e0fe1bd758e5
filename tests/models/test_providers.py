import asyncio
import os
import sys

import pytest

from tests.models.stand_in import DIALECTS, offline, stand_in
from tests.models.wire import CACHED_TOKENS, KEY, OUTPUT_TOKENS, Call, Response, Say
from tiltyard.core.agent import Usage
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import Text, ToolSpec
from tiltyard.models.chat import Message, SystemMessage, ToolCall, ToolResult, UserMessage
from tiltyard.models.config import PROVIDERS, ModelConfig
from tiltyard.models.faults import ModelError
from tiltyard.models.providers import open_model

HELLO = UserMessage(parts=(Text(text="Hello"),))
LOOK = ToolSpec(name="look", description="Look.", parameters={"type": "object", "properties": {}})
every_provider = pytest.mark.parametrize("provider", PROVIDERS)


@every_provider
async def test_a_reply_has_its_text_calls_and_usage(provider: str) -> None:
    async with stand_in(provider, [Say("Hi", [Call("look", {"at": "é"}, "a1")])]) as served:
        reply = await served.model.chat([SystemMessage(text="Be brief."), HELLO], [LOOK])
    assert reply.message.text == "Hi"
    assert reply.message.calls == (ToolCall(id="a1", name="look", arguments={"at": "é"}),)
    assert reply.usage == Usage(
        input_tokens=served.seen[0].tokens, output_tokens=OUTPUT_TOKENS, cached_tokens=CACHED_TOKENS
    )
    assert served.seen[0].tools == ["look"]
    assert "Be brief." in str(served.requests[0].body)


@every_provider
async def test_settings_and_the_extra_body_are_sent(provider: str) -> None:
    options = {"temperature": 0, "max_output_tokens": 321, "extra": {"custom": {"a": 1}}}
    async with stand_in(provider, [Say("Hi")], **options) as served:
        await served.model.chat([HELLO])
    body = served.requests[0].body
    settings = body.get("generationConfig", body)
    assert settings["temperature"] == 0
    assert settings.get("max_tokens", settings.get("maxOutputTokens")) == 321
    assert body["custom"] == {"a": 1}


@every_provider
async def test_the_stand_in_refuses_a_call_without_a_result(provider: str) -> None:
    async with stand_in(provider, [Say(calls=[Call("look")]), Say("Hi")]) as served:
        reply = await served.model.chat([HELLO], [LOOK])
        with pytest.raises(ModelError, match=r"HTTP 400.*(response|tool_result)"):
            await served.model.chat([HELLO, reply.message, HELLO], [LOOK])


@pytest.mark.parametrize("provider", ["anthropic", "gemini", "vertex_ai"])
async def test_a_call_is_accepted_back_only_with_its_signed_thinking(provider: str) -> None:
    async with stand_in(provider, [Say(calls=[Call("look", id="a")]), Say("Seen")]) as served:
        message = (await served.model.chat([HELLO], [LOOK])).message
        result = ToolResult(call_id="a", name="look", parts=(Text(text="A cat"),))
        with pytest.raises(ModelError, match=r"thinking|thought_signature"):
            await served.model.chat([HELLO, message.model_copy(update={"native": None}), result])
        assert (await served.model.chat([HELLO, message, result])).message.text == "Seen"


async def test_a_compatible_servers_reasoning_and_signatures_are_sent_back() -> None:
    call = {"function": {"name": "look", "arguments": {}}, "extra_content": {"signature": "s"}}
    message = {"content": [{"type": "text", "text": "Hi"}], "reasoning_content": "Hmm"}
    first = Response(200, {"choices": [{"message": {**message, "tool_calls": [call]}}]})
    async with stand_in("vllm", [first, Say("Seen")]) as served:
        reply = await served.model.chat([HELLO], [LOOK])
        result = ToolResult(call_id=reply.message.calls[0].id, name="look", parts=HELLO.parts)
        await served.model.chat([HELLO, reply.message, result], [LOOK])
    sent = served.requests[1].body["messages"][1]
    assert (sent["content"], sent["reasoning_content"]) == ("Hi", "Hmm")
    assert sent["tool_calls"][0]["extra_content"] == {"signature": "s"}


async def test_tokens_are_estimated_where_a_server_counts_none() -> None:
    reply = Response(200, {"choices": [{"message": {"content": "word " * 400}}]})
    async with stand_in("vllm", [reply]) as served:
        usage = (await served.model.chat([HELLO])).usage
    assert usage.input_tokens > 0
    assert 400 < usage.output_tokens < 600


async def test_a_tool_choice_is_left_out_when_no_tool_is_on_offer() -> None:
    async with stand_in("openai", [Say("a"), Say("b")], extra={"tool_choice": "auto"}) as served:
        await served.model.chat([HELLO], [LOOK])
        await served.model.chat([HELLO])
    assert ["tool_choice" in request.body for request in served.requests] == [True, False]


async def test_anthropic_is_asked_to_cache_the_history() -> None:
    async with stand_in("anthropic", [Say("Hi")]) as served:
        await served.model.chat([HELLO])
    assert "cache_control" in served.requests[0].body["messages"][-1]["content"][-1]


@every_provider
async def test_one_model_serves_conversations_side_by_side(provider: str) -> None:
    def asking(text: str) -> list[Message]:
        return [UserMessage(parts=(Text(text=text),))]

    async with stand_in(provider) as served:
        served.script = iter(
            lambda: "hang" if len(served.seen) == 1 else Say(served.seen[-1].text), 0
        )
        stuck = asyncio.create_task(served.model.chat(asking("stuck")))
        while not served.requests:
            await asyncio.sleep(0.01)
        replies = await asyncio.gather(*(served.model.chat(asking(f"n{n}")) for n in range(5)))
        assert stuck.cancel()
        await asyncio.wait([stuck])
    assert [reply.message.text for reply in replies] == [f"n{n}" for n in range(5)]


@pytest.mark.parametrize(
    ("options", "variable"),
    [
        ({"name": "openai/m"}, "OPENAI_API_KEY"),
        ({"name": "anthropic/m"}, "ANTHROPIC_API_KEY"),
        ({"name": "gemini/m"}, "GEMINI_API_KEY"),
        ({"name": "vertex_ai/m"}, "GOOGLE_APPLICATION_CREDENTIALS"),
        ({"name": "m", "base_url": "http://127.0.0.1:1/v1", "api_key_env": "MY_KEY"}, "MY_KEY"),
    ],
)
def test_a_missing_key_is_named_at_once(options: dict[str, str], variable: str) -> None:
    with offline(), pytest.raises(UsageError, match=variable):
        open_model(ModelConfig(**options))


@pytest.mark.parametrize("content", ["", "{}", "[]", '{"type": "service_account"}', None])
def test_unusable_google_credentials_are_a_wrong_call(content: str | None) -> None:
    with offline() as home, pytest.raises(UsageError, match="GOOGLE_APPLICATION_CREDENTIALS"):
        os.environ["GOOGLE_APPLICATION_CREDENTIALS"] = str(home / "account.json")
        if content is not None:
            (home / "account.json").write_text(content)
        open_model(ModelConfig(name="vertex_ai/m"))


def test_a_key_that_cannot_be_sent_is_refused_unseen() -> None:
    with offline(), pytest.raises(UsageError, match="OPENAI_API_KEY") as raised:
        os.environ["OPENAI_API_KEY"] = "sk-secret\nmore"
        open_model(ModelConfig(name="openai/m"))
    assert "secret" not in str(raised.value)


def test_a_missing_extra_gives_the_install_line(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delitem(sys.modules, "tiltyard.models.anthropic", raising=False)
    monkeypatch.setitem(sys.modules, "anthropic", None)
    with offline(), pytest.raises(UsageError, match=r"pip install 'tiltyard\[providers\]'"):
        open_model(ModelConfig(name="anthropic/m", base_url="http://127.0.0.1:1"))


async def test_a_server_is_asked_even_without_a_key() -> None:
    async with stand_in("vllm", env={"OPENAI_API_KEY": ""}) as served:
        with pytest.raises(ModelError, match="the key is missing or wrong"):
            await served.model.chat([HELLO])
    assert len(served.requests) == 1


@every_provider
async def test_the_named_variable_comes_before_the_providers_own(provider: str) -> None:
    env = dict.fromkeys(["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"], "other")
    env["MY_KEY"] = f"{KEY}\n"
    async with stand_in(provider, [Say("Hi")], env=env, api_key_env="MY_KEY") as served:
        await served.model.chat([HELLO])
    assert KEY in str(served.requests[0].headers)
    assert "other" not in str(served.requests[0].headers)


async def test_a_refused_google_login_is_not_retried() -> None:
    async with stand_in("vertex_ai") as served:
        served.login = Response(400, {"error": "invalid_grant", "error_description": "Revoked"})
        with pytest.raises(ModelError, match="invalid_grant") as raised:
            await served.model.chat([HELLO])
    assert "gave up" not in str(raised.value)


@pytest.mark.parametrize(
    ("provider", "response", "stop"),
    [
        ("openai", DIALECTS["openai"].error(400, "Filtered", "content_filter"), "refused"),
        ("openai", Response(200, {"choices": [{"message": {"refusal": "No."}}]}), "refused"),
        ("llama.cpp", DIALECTS["openai"].error(500, "Failed to parse input at pos 9"), "garbled"),
        ("gemini", Response(200, {"promptFeedback": {"blockReason": "SAFETY"}}), "refused"),
        (
            "gemini",
            Response(200, {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}),
            "garbled",
        ),
    ],
)
async def test_the_models_own_doing_is_a_reply_however_it_is_reported(
    provider: str, response: Response, stop: str
) -> None:
    async with stand_in(provider, [response]) as served:
        assert (await served.model.chat([HELLO], [LOOK])).stop == stop
