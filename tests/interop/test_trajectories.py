import json
import os
import re

import pytest
from typer.testing import CliRunner

from tests.interop import episodes, stocktake
from tests.processes import GUESS
from tests.runs.playing import Script, guess, play
from tiltyard import Move, Store, UsageError
from tiltyard.cli.main import app
from tiltyard.core.canary import CANARY
from tiltyard.interop.atif import write_atif
from tiltyard.interop.chat import ChatStyle, write_chat
from tiltyard.interop.selection import Selection


def chat(folder, **style):
    with Store(folder) as store:
        write_chat(Selection(store, (), (), None, True), ChatStyle(**style), folder / "a.jsonl")
    return [json.loads(line) for line in (folder / "a.jsonl").read_text().splitlines()]


def atif(folder, episode):
    with Store(folder) as store:
        write_atif(store.runs()[-1], episode, store.steps(episode.id), folder / "atif")
    return json.loads((folder / "atif/trajectory.json").read_text())


@pytest.fixture
def export(capfd):
    def call(*words, status=0):
        stdout = os.dup(1)  # A command does not give it back.
        result = CliRunner().invoke(app, ["export", *map(str, words), "--json"])
        os.dup2(stdout, 1)
        os.close(stdout)
        assert result.exit_code == status, result
        return json.loads(capfd.readouterr().out)

    return call


async def test_each_shift_is_what_the_model_was_sent_and_its_last_reply(tmp_path):
    episode, sent = await episodes.by_a_model(tmp_path)
    lines = chat(tmp_path)
    assert [line["messages"][:-1] for line in lines] == [sent[2]["messages"], sent[4]["messages"]]
    assert [line["tools"] for line in lines] == [sent[0]["tools"]] * 2
    last = [line["messages"][-1]["tool_calls"][0]["function"] for line in lines]
    assert [call["name"] for call in last] == ["end_shift", "submit"]
    assert "data:image/png" in json.dumps(lines) and set(lines[0]) == {"messages", "tools"}

    first, second = chat(tmp_path, reader="trl", images=False, metadata=True)
    assert all(isinstance(message["content"], str) for message in first["messages"])
    assert second["messages"][-1]["tool_calls"][0]["function"]["arguments"] == {
        "note": "Booked, £0."
    }
    assert (second["metadata"]["reward"], second["metadata"]["conversation"]) == (1, 1)

    document = atif(tmp_path, episode)
    sources = [step["source"] for step in document["steps"]]
    assert sources == ["user", *["agent"] * 4, "system", "user", "agent", "agent"]
    picture = document["steps"][1]["observation"]["results"][0]["content"][0]["source"]["path"]
    assert (tmp_path / "atif" / picture).read_bytes().startswith(b"\x89PNG")
    assert document["final_metrics"]["total_prompt_tokens"] == episode.usage.input_tokens
    assert document["extra"]["reward"] == 1 and stocktake.EVIDENCE not in json.dumps(document)


async def test_a_programs_conversations_are_those_of_its_model(tmp_path):
    episode, sent = await episodes.by_a_program(tmp_path)
    lines = chat(tmp_path)
    assert [line["messages"][:-1] for line in lines] == [sent[0]["messages"], sent[2]["messages"]]
    assert lines[1]["messages"][-1] == {"role": "assistant", "content": "Done."}
    programs = atif(tmp_path, episode)["subagent_trajectories"]
    counted = [
        s["metrics"]["prompt_tokens"] for p in programs for s in p["steps"] if "metrics" in s
    ]
    assert (len(programs), len(counted), sum(counted)) == (2, 3, episode.usage.input_tokens)


async def test_a_resumed_episode_is_one_conversation_with_each_result_once(tmp_path):
    await episodes.resumed(tmp_path)
    (line,) = chat(tmp_path)
    results = [message["content"] for message in line["messages"] if message["role"] == "tool"]
    assert len(results) == 2 and re.match(r"Higher.\n\[The episode was interrupted", results[0])


async def test_an_error_has_no_reward_and_is_kept_from_training(tmp_path, export):
    failed = await episodes.in_error(tmp_path)
    document = atif(tmp_path, failed)
    assert document["extra"]["reward"] is None
    assert document["steps"][-1]["message"] == "No reward: HTTP 503"
    refused = export("chat", tmp_path, "--out", tmp_path / "a.jsonl", status=2)
    assert "Left out: 1 in error" in refused["error"] and not list(tmp_path.glob("*.[jt][sm]*"))


async def test_episodes_are_chosen_and_the_rest_counted_and_nothing_is_overwritten(
    tmp_path, export
):
    await episodes.in_error(tmp_path)
    won = await episodes.in_layers(tmp_path)
    lost = await episodes.played(tmp_path, GUESS, "empty")
    file, folder = tmp_path / "a.jsonl", tmp_path / "atif"
    done = export("chat", tmp_path, "--out", file, "--min-reward", 0.5)
    assert (done["episodes"], done["left_out"]) == (1, {"error": 1, "low_reward": 1})
    assert "exists already" in export("chat", tmp_path, "--out", file, status=2)["error"]
    assert export("atif", tmp_path, "--out", folder, "--run", lost.run)["episodes"] == 1
    assert "exists already" in export("atif", tmp_path, "--out", folder, status=2)["error"]
    assert [path.name for path in folder.iterdir()] == [lost.id]
    (written,) = export("atif", tmp_path, "--out", folder, "--episode", won.id)["files"]
    with open(written) as stream:
        assert any("layers" in step["extra"] for step in json.load(stream)["steps"])
    wrong = export("atif", tmp_path, "--out", folder, "--episode", won.id + "x", status=2)
    assert f"Did you mean {won.id!r}" in wrong["error"]


async def test_an_episode_with_a_canary_is_kept_from_training(tmp_path):
    await play(GUESS, Script(Move(action=guess(50), text=CANARY)), tmp_path)
    with pytest.raises(UsageError, match="1 with a canary"):
        chat(tmp_path)
