"""mini-swe-agent in the sandbox, run by the very command that the manual gives."""

import asyncio
import json
import os
import re
import subprocess
import sys

import pytest

from tests.models.stand_in import stand_in
from tests.models.test_real_server import url  # noqa: F401
from tests.models.wire import KEY, Call, Say
from tests.processes import ROOT, tiltyard_json
from tiltyard import Store

PAGE = (ROOT / "docs/command-agents.md").read_text()
COMMAND = re.search(r'```sh title="mini_swe_agent"\n(.*?)```', PAGE, re.S)[1].strip()
OUTSIDE = {**os.environ, "VENV": sys.prefix, "PYTHON": sys.base_prefix, "OPENAI_API_KEY": KEY}


@pytest.fixture(scope="module", autouse=True)
def compiled():
    """The mount is read-only, so byte code that is missing now would be made anew each time."""
    code = "import litellm"
    subprocess.run([sys.executable, "-c", code], env={"LITELLM_LOCAL_MODEL_COST_MAP": "True"})


def mini(base_url, out, *flags, command=COMMAND):
    line = f'{command} --json --base-url {base_url} --out {out} "$@"'
    done = subprocess.run(
        ["sh", "-c", line, "sh", *flags], cwd=ROOT, env=OUTSIDE, capture_output=True, text=True
    )
    assert done.returncode in (0, 1), done.stderr
    with Store(out) as store:
        return store.episode(json.loads(done.stdout)["episodes"][0]["id"])


def bash(command):
    return Say("Next.", [Call("bash", {"command": command})])


@pytest.mark.parametrize("speaks", ["openai", "anthropic"])
async def test_it_solves_wordcount_with_a_scripted_model(tmp_path, speaks):
    script = [bash("echo 'wc -w < $1' > count.sh; sh count.sh fixtures/poem.txt"), 503]
    script.append(bash("echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"))
    command = COMMAND.replace("openai/$MODEL", f"{speaks}/$MODEL")
    async with stand_in("openai", script) as served:
        base_url = served.config.base_url
        episode = await asyncio.to_thread(mini, base_url, tmp_path, command=command)
    said = episode.trajectory[1].observation.text
    assert (episode.reward, len(episode.trajectory[1].model_calls)) == (1, 2), said
    assert "exit code" not in said
    assert episode.usage.input_tokens == served.seen[0].tokens + served.seen[2].tokens
    done = tiltyard_json("export", "chat", tmp_path, "--out", tmp_path / "a.jsonl")
    messages = json.loads((tmp_path / "a.jsonl").read_text())["messages"]
    assert [m["role"] for m in messages] == ["system", "user", "assistant", "tool", "assistant"]
    assert done["conversations"] == 1 and "11" in messages[3]["content"]


async def test_an_outage_leaves_it_no_reward(tmp_path):
    (tmp_path / "run.yaml").write_text("model: {retries: 0}")
    async with stand_in("openai", [bash("ls"), 503]) as served:
        flags = (served.config.base_url, tmp_path, "--config", tmp_path / "run.yaml")
        episode = await asyncio.to_thread(mini, *flags)
    assert episode.reward is None and "HTTP 503" in episode.error.message


def test_it_works_with_a_real_model_until_its_tokens_are_spent(url, tmp_path):  # noqa: F811
    config = "model: {temperature: 0, max_output_tokens: 64, extra: {tool_choice: required}}"
    (tmp_path / "run.yaml").write_text(config)
    flags = ("--model", "openai/smollm2", "--config", tmp_path / "run.yaml", "--max-tokens", "600")
    # After mini's own page of instructions, so small a model only rambles.
    brief = "--yolo -c mini.yaml -c 'agent.instance_template={{task}}'"
    episode = mini(url, tmp_path, *flags, command=COMMAND.replace("--yolo", brief))
    first, second, *_ = calls = episode.trajectory[1].model_calls
    assert (episode.error, episode.ending) == (None, "out_of_budget")
    assert [call.name for call in first.reply.message.calls][:1] == ["bash"], first.reply
    assert episode.reward is not None and "returncode" in second.messages[0].parts[0].text
    assert episode.usage.tokens - calls[-1].reply.usage.tokens < 600 <= episode.usage.tokens
