import socket
import time
import traceback
from email.utils import formatdate

import pytest

from tests.models.dialect_anthropic import event_stream
from tests.models.dialect_google import Gemini
from tests.models.dialect_openai import OpenAI
from tests.models.stand_in import DIALECTS, Step, stand_in
from tests.models.wire import KEY, Response, Say
from tiltyard.core.errors import InfrastructureError
from tiltyard.core.interaction import Text
from tiltyard.models.chat import Delay, UserMessage
from tiltyard.models.config import PROVIDERS
from tiltyard.models.faults import ContextOverflowError, ModelError, TransientError, http_error

HELLO = [UserMessage(parts=(Text(text="Hello"),))]
every_provider = pytest.mark.parametrize("provider", PROVIDERS)


@pytest.mark.parametrize(
    ("provider", "options"),
    [*((provider, {}) for provider in PROVIDERS), ("anthropic", {"max_output_tokens": 99})],
)
async def test_each_passing_fault_costs_one_retry(provider: str, options: dict[str, int]) -> None:
    faults: list[Step] = [408, 409, 429, 500, 502, 503, 529, "drop", "half", "short"]
    faults += [Response(200, body) for body in ("", "{}", "null", "[]", "<html>Welcome</html>")]
    faults += [Response(502, "<html>Bad gateway</html>", {"content-type": "text/html"})]
    delays: list[Delay] = []
    patience = {"retries": len(faults), "backoff_seconds": 0}
    async with stand_in(provider, [*faults, Say("Hi")], **patience, **options) as served:
        reply = await served.model.chat(HELLO, on_delay=delays.append)
    assert reply.message.text == "Hi"
    assert len(delays) == len(faults) == len(served.requests) - 1


@every_provider
async def test_a_silent_server_is_left_at_the_timeout(provider: str) -> None:
    async with stand_in(provider, ["hang"], timeout_seconds=0.3, retries=0) as served:
        with pytest.raises(ModelError, match=r"no reply within 0\.3 s"):
            await served.model.chat(HELLO)


@pytest.mark.parametrize(
    ("provider", "fault"),
    [
        ("anthropic", event_stream([DIALECTS["anthropic"].error(529, "Overloaded").body])),
        ("openai", Response(200, {"error": {"code": 502, "message": "Overloaded"}})),
    ],
)
async def test_an_error_inside_a_200_is_retried(provider: str, fault: Response) -> None:
    delays: list[Delay] = []
    async with stand_in(provider, [fault, Say("Hi")]) as served:
        assert (await served.model.chat(HELLO, on_delay=delays.append)).message.text == "Hi"
    assert "Overloaded" in delays[0].cause


@every_provider
async def test_retries_run_out_with_the_cause_and_the_sdk_adds_none(provider: str) -> None:
    async with stand_in(provider, [503] * 9, retries=2) as served:
        with pytest.raises(InfrastructureError, match=r"HTTP 503.*Scripted fault.*after try 3"):
            await served.model.chat(HELLO)
    assert len(served.requests) == 3


@every_provider
async def test_a_refusal_that_will_not_pass_is_not_retried(provider: str) -> None:
    async with stand_in(provider, [400, 401, 403, 404]) as served:
        for status in (400, 401, 403, 404):
            with pytest.raises(InfrastructureError, match=f"HTTP {status}"):
                await served.model.chat(HELLO)
    assert len(served.requests) == 4


@every_provider
async def test_a_server_that_is_down_is_named(provider: str) -> None:
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unlistening.getsockname()[1]}"
        async with stand_in(provider, base_url=url, retries=1) as served:
            with pytest.raises(ModelError, match=f"{url}.*Connect.*after try 2"):
                await served.model.chat(HELLO)


@pytest.mark.parametrize("provider", ["openai", "anthropic", "gemini"])
async def test_a_key_that_the_server_quotes_is_never_shown(
    provider: str, caplog: pytest.LogCaptureFixture
) -> None:
    script = [DIALECTS[provider].error(status, f"Bad key {KEY}!") for status in (500, 401)]
    async with stand_in(provider, script) as served:
        with pytest.raises(ModelError, match=r"Bad key \[key\]!") as raised:
            await served.model.chat(HELLO)
    assert "Bad key [key]!" in caplog.text
    assert KEY not in caplog.text + "".join(traceback.format_exception(raised.value))


async def test_pauses_double_with_jitter(caplog: pytest.LogCaptureFixture) -> None:
    async with stand_in("openai", [500] * 4 + [Say("Hi")], backoff_seconds=0.02) as served:
        await served.model.chat(HELLO)
    shares = [r.args[1] / (0.02 * 2**number) for number, r in enumerate(caplog.records)]
    assert len({round(share, 9) for share in shares}) == 4
    assert all(0.5 <= share <= 1 for share in shares)


@pytest.mark.parametrize(
    ("provider", "fault"),
    [
        *((provider, Response(429, {}, {"Retry-After": "0.4"})) for provider in PROVIDERS),
        ("gemini", Gemini().error(429, "Quota", {"@type": "RetryInfo", "retryDelay": "0.4s"})),
    ],
)
async def test_the_wait_that_a_provider_asks_for_is_kept(provider: str, fault: Response) -> None:
    delayed_at: list[float] = []
    async with stand_in(provider, [fault, Say("Hi")]) as served:
        await served.model.chat(HELLO, on_delay=lambda _: delayed_at.append(time.monotonic()))
        assert time.monotonic() - delayed_at[0] >= 0.4


def test_retry_after_may_be_a_date_or_nonsense() -> None:
    def asked(value: str, header: str = "retry-after") -> float:
        error = http_error(429, "", {header: value})
        assert isinstance(error, TransientError)
        return error.retry_after

    assert 25 < asked(formatdate(time.time() + 30, usegmt=True)) <= 30
    assert asked("1500", "retry-after-ms") == 1.5
    assert [asked(value) for value in ("soon", "-1", "nan", "inf", "1:2")] == [0] * 5


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (OpenAI().error(429, "You exceeded your quota", "insufficient_quota"), ModelError),
        (Response(429, {}, {"Retry-After": "86400"}), ModelError),
        (OpenAI().error(429, "Request too large for gpt-4.1 on TPM"), ContextOverflowError),
        (Response(413, "<html>Too large</html>"), ContextOverflowError),
        (OpenAI().error(500, "Context size has been exceeded."), ContextOverflowError),
    ],
)
async def test_what_waiting_cannot_mend_is_raised_at_once(
    fault: Response, error: type[ModelError]
) -> None:
    async with stand_in("openai", [fault, Say("Hi")]) as served:
        with pytest.raises(ModelError) as raised:
            await served.model.chat(HELLO)
    assert raised.type is error
