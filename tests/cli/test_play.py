import json
from pathlib import Path

from tests.processes import WORDCOUNT, running, tiltyard_cli, tiltyard_json, unique_sleep, wait_for
from tiltyard import Store
from tiltyard.cli.play_reply import show_reply


def test_an_episode_is_played_by_separate_commands_and_stored(tmp_path):
    start = tiltyard_json(
        "play", "start", WORDCOUNT, "--seed", 4, "--out", tmp_path, "--player", "me"
    )
    assert "count.sh" in start["text"] and start["tools"][0]["name"] == "bash"
    sleep = unique_sleep()

    def act(tool, **arguments):
        return tiltyard_json("play", "act", start["id"], tool, json.dumps(arguments))

    try:
        act("bash", command=rf"{sleep} & printf '\211PNG\r\n\032\n' > f")
        wait_for(lambda: running(sleep))
        assert Path(act("read_file", path="f")["images"][0]).read_bytes().startswith(b"\x89PNG")
        assert "not valid JSON" in tiltyard_cli("play", "act", start["id"], "bash", "{").stdout
        assert not act("write_file", path="count.sh", content='wc -w < "$1"')["done"]
        assert act("submit")["done"]
        assert (
            "has ended" in tiltyard_cli("play", "act", start["id"], "bash", "ls", status=2).stderr
        )
    finally:
        finished = tiltyard_json("play", "finish", start["id"])
    assert (finished["reward"], finished["seed"], finished["steps"]) == (1, 4, 5)
    assert not running(sleep)
    with Store(tmp_path) as store:
        episode = store.episode(start["id"])
    assert (episode.agent, episode.reward, len(episode.trajectory)) == ("me", 1, 6)
    tiltyard_cli("play", "finish", start["id"], status=2)


def test_a_tool_shows_the_choices_and_fields_within_its_arguments():
    line = {"properties": {"code": {}, "note": {"description": "Why."}}, "required": ["code"]}
    line["properties"]["parts"] = {"items": {"$ref": "#/$defs/Line"}}
    arguments = {"tasks": {"items": {"enum": ["a", "b"]}}, "lines": line["properties"]["parts"]}
    schema = {"properties": arguments, "$defs": {"Line": line}}
    tool = {"name": "post", "description": "Post.", "parameters": schema}
    shown = show_reply({"text": "", "images": [], "tools": [tool]})
    assert "tasks: Any of: a, b.\n      lines: A list of:\n        code\n" in shown
    assert "        [note]: Why." in shown


def test_at_the_prompt_a_tool_takes_its_first_argument_bare(tmp_path):
    typed = "bash echo 'wc -w < $1' > count.sh\n\nrun_tests\n"
    done = tiltyard_cli("play", WORDCOUNT, "--out", tmp_path, input=typed)
    assert "basics: 4 of 4 passed" in done.stderr and "Reward 1.000" in done.stdout
