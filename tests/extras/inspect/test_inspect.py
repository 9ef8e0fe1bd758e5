"""Our environments through Inspect's own `eval`."""

import json
import math
import os
import subprocess
import sys

import anyio
import inspect_ai
import pytest
from inspect_ai.model import ChatMessageAssistant, ModelOutput, ModelUsage, get_model
from inspect_ai.model._call_tools import parse_tool_call

from tests.interop.frameworks import contract
from tests.interop.frameworks.booth import BAD_SEED, SECRET
from tests.interop.frameworks.contract import BOOTH, OUTAGE, REFUND, WIN, solution
from tests.models.stand_in import stand_in
from tests.models.wire import KEY, Call, Say
from tiltyard.interop.inspect import environment

FULL = object()  # in a script: the context window is full


@pytest.fixture(autouse=True)
def _logs(tmp_path, monkeypatch):
    monkeypatch.setenv("INSPECT_LOG_DIR", str(tmp_path / "logs"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


def counted(output):
    """Without a count, Inspect would download a tokenizer."""
    output.usage = ModelUsage(input_tokens=90, output_tokens=10, total_tokens=100)
    return output


def scripted(script, played):
    replies = contract.replies(script)

    def answer(messages, tools, choice, config):
        played.prompts.append("\n".join([*(m.text for m in messages), *(t.name for t in tools)]))
        played.images += sum(part.type == "image" for m in messages for part in m.content_list)
        if (reply := next(replies)) is OUTAGE:
            raise contract.OutageError
        if reply is FULL:
            return counted(ModelOutput.from_content("scripted", "", stop_reason="model_length"))
        message = ChatMessageAssistant(content=reply if isinstance(reply, str) else "")
        if not isinstance(reply, str):
            message.tool_calls = [
                parse_tool_call(f"{len(messages)}-{n}", call.name, contract.raw(call), tools)
                for n, call in enumerate(reply)
            ]
        return counted(ModelOutput.from_message(message))

    return get_model("mockllm/model", custom_outputs=answer, memoize=False)


def evaluate(task, script, played=None, **options):
    model = scripted(script, played or contract.Played())
    [log] = inspect_ai.eval(task, model=model, display="none", **options)
    return log


class TestContract(contract.Contract):
    def play(self, env, script, seed=3, **settings):
        played = contract.Played()
        [sample] = evaluate(environment(env, seeds=seed, **settings), script, played).samples
        played.error = sample.error.message if sample.error else ""
        played.reward = sample.scores["reward"].value if sample.scores else None
        return played


def test_an_error_is_left_out_of_the_mean():
    task = environment(BOOTH, seeds=[0, BAD_SEED])
    log = evaluate(task, [[*WIN, Call("submit")]])
    assert log.status == "success" and log.results.scores[0].metrics["mean"].value == 1
    assert [bool(sample.error) for sample in log.samples] == [False, True]


def test_an_outage_is_unscored_even_when_errors_are_scored():
    log = evaluate(environment(BOOTH, seeds=0), [OUTAGE], score_on_error=True)
    assert math.isnan(log.samples[0].scores["reward"].value)


@pytest.mark.parametrize("limit", [{"message_limit": 5}, {"token_limit": 150}])
def test_an_episode_at_one_of_inspects_limits_is_graded(limit):
    [sample] = evaluate(environment(BOOTH, seeds=0), [WIN, Call("look")], **limit).samples
    assert sample.limit and sample.scores["reward"].value == 1


def test_an_episode_out_of_time_in_a_command_is_graded_and_closed():
    before = contract.sandboxes()
    script = [Call("bash", {"command": "sleep 60"})]
    [sample] = evaluate(environment(REFUND, seeds=3), script, time_limit=20).samples
    assert sample.limit.type == "time" and sample.scores["reward"].value == 0
    assert contract.sandboxes() <= before


def test_a_full_context_is_graded_unless_the_request_alone_fills_it():
    task = environment(BOOTH, seeds=0)
    assert evaluate(task, [WIN, FULL]).samples[0].scores["reward"].value == 1
    assert "does not fit" in evaluate(task, [FULL]).samples[0].error.message


def test_the_log_has_the_evidence_and_can_be_scored_again():
    task = environment(BOOTH, seeds=0, budget={"tokens": 200})
    log = evaluate(task, [*WIN, Call("crash")])
    assert SECRET in log.samples[0].scores["reward"].explanation
    again = inspect_ai.score(log, task.scorer, action="overwrite", display="none")
    assert again.samples[0].scores["reward"].value == 1


async def test_the_manuals_snippet_runs_with_a_provider(tmp_path):
    [code] = contract.snippets("inspect")
    async with stand_in(
        "openai", [Say(calls=contract.with_ids(solution("toy24", 0)))] * 10
    ) as served:
        variables = {"LOCAL_BASE_URL": served.config.base_url, "LOCAL_API_KEY": KEY}
        variables["INSPECT_EVAL_MODEL"] = f"openai-api/local/{served.dialect.model}"
        printed = await anyio.to_thread.run_sync(
            lambda: contract.run_snippet(code, tmp_path, **variables)
        )
    assert len(served.requests) == 10 and float(printed.split()[-1]) == pytest.approx(0.1)


async def test_inspects_command_runs_it(tmp_path):
    command = [
        "eval",
        "tiltyard/environment",
        "-T",
        "env=toy24",
        "-T",
        "seeds=3",
        "--log-format",
        "json",
    ]
    async with stand_in("openai", [Say(calls=contract.with_ids(solution("toy24", 3)))]) as served:
        command += ["--model", f"openai-api/local/{served.dialect.model}", "--log-dir", "logs"]
        variables = os.environ | {"LOCAL_BASE_URL": served.config.base_url, "LOCAL_API_KEY": KEY}
        await anyio.to_thread.run_sync(
            lambda: subprocess.run(
                [sys.executable, "-m", "inspect_ai", *command],
                cwd=tmp_path,
                env=variables,
                check=True,
            )
        )
    [log] = (tmp_path / "logs").glob("*.json")
    assert json.loads(log.read_text())["samples"][0]["scores"]["reward"]["value"] == 1
