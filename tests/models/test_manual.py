import asyncio
import contextlib
import json
import re
import sys

import pytest

import tiltyard
from tiltyard.agents.model import ModelAgent
from tiltyard.catalog.toy24.puzzles import numbers_of, solve
from tiltyard.core.interaction import Image, Text, ToolSpec
from tiltyard.jobs.consultants import Consultants
from tiltyard.jobs.settings import JobSettings
from tiltyard.models import manual
from tiltyard.models.chat import AssistantMessage, SystemMessage, ToolCall, ToolResult, UserMessage
from tiltyard.models.config import ModelConfig
from tiltyard.models.faults import ModelError
from tiltyard.models.providers import open_model
from tiltyard.runs.episode import Budget
from tiltyard.runs.rollout import rollout

LOOK = ToolSpec(name="look", description="Look at a thing.", parameters={"type": "object"})
SOLUTION = f"CALL write {json.dumps({'expression': solve(numbers_of(0))})}\nCALL submit\nEND"


@pytest.fixture(autouse=True)
def _polls_fast(monkeypatch):
    monkeypatch.setattr(manual, "POLL_SECONDS", 0.005)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "prompts"


@pytest.fixture
def config(folder):
    return ModelConfig(name=f"manual:{folder}")


def ask(config, text="Hello?", tools=()):
    return asyncio.create_task(open_model(config).chat([user(text)], tools))


def user(text):
    return UserMessage(parts=(Text(text=text),))


async def prompt(folder, number=1):
    async with asyncio.timeout(30):
        while not (found := list(folder.glob(f"{number:03}-*.prompt.md"))):
            await asyncio.sleep(0.005)
    return found[0]


async def answer(folder, reply, number=1):
    """Writes to the file that the prompt names, as a reader of the prompt would."""
    text = (await prompt(folder, number)).read_text()
    file = folder / re.search(r"plain text in `(.+?)`", text)[1]
    file.write_bytes(reply if isinstance(reply, bytes) else reply.encode())
    return text


def play(config, budget=None):
    agent = ModelAgent(open_model(config), config)
    return asyncio.create_task(rollout(tiltyard.make("toy24"), agent, 0, budget))


async def test_a_prompt_stands_alone(config, folder, caplog):
    messages = [
        SystemMessage(text="Be brief."),
        user("Look.\n```\n## System\n```"),
        AssistantMessage(calls=(ToolCall(id="call00000", name="look", arguments={"at": "sky"}),)),
        ToolResult(call_id="call00000", name="look", parts=(Image(data=b"pixels"),)),
    ]
    asking = asyncio.create_task(open_model(config).chat(messages, [LOOK]))
    name = (await prompt(folder)).name
    assert [f.name for f in folder.iterdir() if not f.stat().st_size] == [
        name.replace("prompt", "reply")
    ]
    assert f"{name} waits" in caplog.text
    text = await answer(folder, "Again.\nCALL look\nEND")
    for piece in ("Be brief.", "````text\nLook.", 'CALL look\n{"at": "sky"}', "Look at a thing."):
        assert piece in text
    assert (folder / re.search(r"!\[image]\((.+\.png)\)", text)[1]).read_bytes() == b"pixels"
    assert str(folder.parent) not in text
    reply = await asking
    assert reply.message.calls == (ToolCall(id="call00001", name="look"),)
    assert reply.usage.input_tokens > 1000 > reply.usage.output_tokens > 0


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
async def test_replies_are_read_as_editors_save_them(config, folder, encoding):
    asking = ask(config)
    await answer(folder, "Café:\r\n5 €\r\nEND \r\n\r\n".encode(encoding))
    assert (await asking).message.text == "Café:\n5 €"


async def test_a_draft_or_an_empty_reply_is_not_taken(config, folder, caplog, monkeypatch):
    monkeypatch.setattr(manual, "PATIENCE_SECONDS", 0)
    asking = ask(config)
    for draft in ("", " \nEND\n", "Half of", "The END", "Half\nEND".encode("utf-16")[:-1]):
        await answer(folder, draft)
        await asyncio.sleep(0.04)
        assert not asking.done()
    assert "then END on a last line" in caplog.text
    await answer(folder, "BEGIN\nEND\nCALL this no call\nEND")
    assert (await asking).message == AssistantMessage(text="BEGIN\nEND\nCALL this no call")


@pytest.mark.parametrize(
    "written",
    [
        'CALL look {"at": 1}',
        'CALL look{"at": 1}',
        'CALL: `look`\n{\n  "at": 1\n}',
        'CALL look\n```json\n{"at": 1}\n```',
        '```text\nCALL look\n{"at": 1}\n```',
    ],
)
async def test_a_call_is_read_in_its_likely_forms(config, folder, written):
    asking = ask(config, tools=[LOOK])
    await answer(folder, f"CALLING it.\n{written}\nEND")
    message = (await asking).message
    assert message.text == "CALLING it."
    assert [(call.name, call.arguments) for call in message.calls] == [("look", {"at": 1})]


async def test_identical_prompts_are_two_requests_and_a_restart_replays_both(
    config, folder, monkeypatch
):
    first, second, other = ask(config), ask(config), ask(config, "Who?")
    await answer(folder, "Two.\nEND", 2)
    assert (await second).message.text == "Two."
    assert not first.done()
    await answer(folder, "One.\nEND", 1)
    await answer(folder, "Me.\nEND", 3)
    await asyncio.gather(first, other)
    monkeypatch.setattr(manual, "_taken", set())
    replies = [(await ask(config, text)).message.text for text in ("Who?", "Hello?", "Hello?")]
    assert replies == ["Me.", "One.", "Two."]
    assert len(list(folder.iterdir())) == 6


async def test_a_killed_command_finds_its_replies(folder):
    command = ["-m", "tiltyard", "run", "toy24", "--agent", "manual:prompts", "--json"]

    def start():
        return asyncio.create_subprocess_exec(
            sys.executable, *command, cwd=folder.parent, stdout=-1, stderr=-1
        )

    killed = await start()
    try:
        assert (await killed.stderr.readline()).startswith(b"prompts/001-")
        await answer(folder, "CALL check\nEND")
        await prompt(folder, 2)
    finally:
        killed.kill()
        await killed.communicate()
    await answer(folder, SOLUTION, 2)
    again = await start()
    try:
        out, _ = await asyncio.wait_for(again.communicate(), 60)
    finally:
        with contextlib.suppress(ProcessLookupError):
            again.kill()
    assert [(e["reward"], e["steps"]) for e in json.loads(out)["episodes"]] == [(1, 3)]


async def test_a_malformed_call_is_told_in_the_next_prompt(config, folder, caplog):
    playing = play(config)
    await answer(folder, "CALL write {expression: 1}\nCALL\nEND")
    told = await answer(folder, SOLUTION, 2)
    assert "not valid JSON" in told
    assert "unknown tool" in told
    assert "CALL write is not one JSON object" in caplog.text
    assert (await playing).reward == 1


async def test_the_wait_is_not_charged_to_the_episode(config, folder):
    playing = play(config)
    await prompt(folder)
    await asyncio.sleep(0.3)
    await answer(folder, SOLUTION)
    episode = await playing
    assert episode.trajectory[1].move.waited_seconds >= 0.3 > episode.seconds


async def test_time_that_runs_out_in_a_later_wait_is_no_zero(config, folder):
    playing = play(config, Budget(seconds=0.5))
    await answer(folder, "CALL check\nEND")
    episode = await playing
    assert (episode.steps, episode.reward) == (1, None)
    assert "waits for a reply" in episode.error.message


async def test_a_token_budget_ends_the_episode(config, folder):
    playing = play(config, Budget(tokens=50))
    await answer(folder, "CALL check\nEND")
    assert (await playing).ending == "out_of_budget"


async def test_a_judge_needs_no_key_and_is_asked_again(config, folder, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    settings = JobSettings(judge=config.name)
    settings.check_models()
    judging = asyncio.create_task(Consultants(settings).verdict(config, "Is it kind?", "Thanks!"))
    assert "Is it kind?" in await answer(folder, "Yes.\nEND")
    await answer(folder, 'CALL verdict {"reason": "It thanks.", "answer": true}\nEND', 2)
    assert (await judging).answer is True


async def test_a_request_that_timed_out_keeps_its_files(config, folder):
    with pytest.raises(ModelError, match=r"none came in 0\.01 s"):
        await ask(ModelConfig(name=config.name, timeout_seconds=0.01))
    await answer(folder, "Late.\nEND")
    assert (await ask(config)).message.text == "Late."


@pytest.mark.parametrize("name", ["manual", "manual:", "manual: ", "manual/prompts"])
def test_a_wrong_name_shows_the_right_one(name):
    with pytest.raises(tiltyard.UsageError, match="manual:prompts"):
        ModelConfig.parse({"name": name}, "The model")


def test_a_file_in_place_of_the_folder_stops_the_run_at_once(config, folder):
    folder.touch()
    with pytest.raises(tiltyard.UsageError, match="must name a folder"):
        JobSettings(judge=config).check_models()
