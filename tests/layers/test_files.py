import json
from pathlib import Path

import pytest

import tiltyard
from tests.layers.playing import CHECK, REFUND, begun, by_reference, write
from tests.processes import WORDCOUNT, tiltyard_json
from tests.runs.playing import bash
from tiltyard import Link, Rules, Setup, Snapshot, Store, UsageError, load_layers, save_layers
from tiltyard.layers import Flaky, Hint, layer

STACKS = Path(__file__).with_name("stacks")
RULE = """\
import tiltyard

class Loud(tiltyard.Rules):
    def filter_observation(self, observation, state):
        return observation.with_note("Noté." if state.opening else 1 / 0)
"""


async def test_format_1_loads_plays_and_saves(tmp_path):
    layers = load_layers(STACKS / "1.yaml")
    assert {each.kind for each in layers} | {"rule"} == set(layer._KINDS)
    save_layers(layers, tmp_path / "again.yaml")
    assert load_layers(tmp_path / "again.yaml") == layers
    assert (await by_reference(REFUND, *layers[1:])).reward == 1


async def test_a_snapshot_of_format_1_is_restored():
    stored = json.loads((STACKS / "snapshot-1.json").read_text())
    env = tiltyard.make("toy24", layers=stored["layers"])
    try:
        await env.restore(Snapshot.of_json(stored["snapshot"]))
        assert (await env.step(CHECK)).text == stored["next"]
    finally:
        await env.close()


async def test_a_snapshot_is_saved_whole_or_read_from_beside_the_file(tmp_path):
    async with begun(WORDCOUNT) as (env, _):
        await env.step(bash(r"printf '\377\0' > odd"))
        setup = Setup(snapshot=await env.snapshot())
    save_layers([setup, Hint(text="1e3"), Hint(text="a\x85b\n ")], tmp_path / "whole.yaml")
    assert load_layers(tmp_path / "whole.yaml") == [setup, Hint(text="1e3"), Hint(text="a\x85b\n ")]
    (tmp_path / "start.json").write_text(setup.snapshot.model_dump_json())
    (tmp_path / "beside.yaml").write_text("- setup: {snapshot: start.json}")
    assert load_layers(tmp_path / "beside.yaml") == [setup]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(tmp_path, encoding):
    (tmp_path / "loud.py").write_text(RULE, encoding=encoding, newline="\r\n")
    stack = "layers:\n  - mix: {choices: [{layers: [rule: loud.py]}]}\n"
    (tmp_path / "stack.yaml").write_text(stack, encoding=encoding, newline="\r\n")
    assert load_layers(tmp_path / "stack.yaml")[0].choices[0].layers[0].code == RULE


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("- flakey: {}", r"layer 1: there is no layer 'flakey'. Did you mean 'flaky'"),
        ("- flaky\n- flaky: {chanse: 1}", r"layer 2: flaky: unknown key 'chanse'. Did you mean"),
        ("- flaky: {chance: 30}", "chance: Input should be less than or equal to 1"),
        ("- flaky:\n  chance: 0.3", "one kind with its settings indented beneath it"),
        ("- hint: Look.", "hint: Input should be a valid dictionary"),
        ("layer: []", "Did you mean 'layers'"),
        ("format: 2\nlayers: []\nnew: 1", "has format 2, and this Tiltyard reads 1"),
        ("", "must hold a list of layers"),
        ("- rule: gone.py", r"Cannot read .*gone\.py"),
        ("- setup: {episode: x, step: 1}", "is not a store"),
        ("- link: {environment: toy24, layers: [hnit]}", "Did you mean 'hint'"),
        ("- !!python/object/apply:os.getcwd []", "not valid YAML"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(tmp_path, text, told):
    (tmp_path / "stack.yaml").write_text(text)
    with pytest.raises(UsageError, match=rf"stack\.yaml.*{told}"):
        load_layers(tmp_path / "stack.yaml")


@pytest.mark.parametrize("given", [Rules(), Link(environment="toy24", layers=[Rules()])])
async def test_an_object_of_rules_is_played_but_cannot_be_saved(tmp_path, given):
    async with begun("toy24", given) as (env, first):
        assert await env.restore(await env.snapshot()) == first
    with pytest.raises(UsageError, match="Put its class in a file"):
        save_layers([given], tmp_path / "stack.yaml")
    assert not (tmp_path / "stack.yaml").exists()


def test_run_takes_layers_records_faults_and_restarts_from_its_own_store(tmp_path):
    def run(*flags, status=0):
        command = "run", "toy24", "--agent", "reference", "--out", tmp_path / "runs"
        return tiltyard_json(*command, *flags, status=status)

    (tmp_path / "loud.py").write_text(RULE)
    save_layers([Flaky(chance=1), Setup(actions=[write("1")])], stack := tmp_path / "flaky.yaml")
    first = run("--seeds", "7", "--layer", stack, "--layer", tmp_path / "loud.py")
    (episode,) = first["episodes"]
    assert (episode["reward"], first["summary"]["with_faults"]) == (1, 1)
    assert "ZeroDivisionError" in episode["faults"][0]["detail"]
    with Store(tmp_path / "runs") as store:
        assert store.runs()[0].condition == "flaky+loud"
        assert store.episode(episode["id"]).trajectory[1].trace[0].kind == "blocked"

    (tmp_path / "again.yaml").write_text(f"- setup: {{episode: {episode['id']}, step: -1}}")
    (again,) = run("--layer", tmp_path / "again.yaml")["episodes"]
    assert (again["seed"], again["at_start"]) == (7, 1)

    save_layers([Flaky(tool="wrte")], stack)
    assert "Did you mean 'write'" in run("--layer", stack, "--seeds", "0-99", status=2)["error"]
    changed = run("--layer", stack, "--layer", tmp_path / "loud.py", "--resume", status=2)
    assert "its digest of layers was" in changed["error"]
