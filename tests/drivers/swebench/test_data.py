import importlib.util
import json

import pytest

import tiltyard
from tests.drivers.swebench.tally import row, write_rows
from tests.shared_data import shared_data
from tiltyard.drivers.swebench.data_files import read_instances
from tiltyard.drivers.swebench.environment import SWEBench
from tiltyard.drivers.swebench.recipes import Recipe, recipe_of, recipes_for

A, B = row("a__a-1"), row("b__b-2")
RECIPE = "format: 1\nrecipes:\n- {{instances: ['*'], {}}}\n"


@pytest.mark.parametrize("place", ["instances.jsonl", ".", ".."])
def test_the_real_instances_are_read_and_each_has_a_recipe(place):
    data = (shared_data("swebench") / place).resolve()
    environment = tiltyard.make("swebench", data=data)
    ids = [environment.task_id(seed) for seed in range(environment.spec.tasks)]
    assert ids == ["django__django-11848", "sphinx-doc__sphinx-8721", "sphinx-doc__sphinx-9320"]
    assert all(recipe_of(id, recipes_for(data)) for id in ids)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([A, B], indent=2),
        json.dumps({"a__a-1": A, "b__b-2": B}),
        f"\ufeff{json.dumps(A)}\r\n\r\n{json.dumps(B)}",
        json.dumps(A | {"problem_statement": "a\u2028b"}, ensure_ascii=False)
        + f"\n{json.dumps(B)}",
        json.dumps([A | {"FAIL_TO_PASS": ["x"], "version": 1.0, "image_assets": ""}, B]),
    ],
)
def test_json_is_read_in_each_form_it_is_saved_in(text, tmp_path):
    (tmp_path / "tasks.json").write_text(text)
    assert [each.id for each in read_instances(tmp_path)] == ["a__a-1", "b__b-2"]


def test_sets_are_merged_with_verified_first_and_train_and_predictions_left_out(tmp_path):
    c, d = row("c__c-3"), row("d__d-4")
    write_rows(tmp_path / "SWE-bench/data/test-00000.jsonl", c, B, A)
    write_rows(tmp_path / "SWE-bench/data/train-00000.jsonl", {})
    write_rows(tmp_path / "SWE-bench/all_preds.jsonl", {})
    write_rows(tmp_path / "SWE-bench_Lite/dev.jsonl", d)
    write_rows(tmp_path / "SWE-bench_Lite/test.jsonl", B, A)
    write_rows(tmp_path / "SWE-bench_Verified/data/test-00000.jsonl", A)
    assert [(each.id, each.splits) for each in read_instances(tmp_path)] == [
        ("a__a-1", ("verified", "lite", "test")),
        ("b__b-2", ("lite", "test")),
        ("d__d-4", ("lite-dev", "dev")),
        ("c__c-3", ("test",)),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no task"),
        (f"{json.dumps(A)}\n{json.dumps(B)[:50]}", "line 2 is not JSON"),
        (json.dumps([A])[:-5], "not valid JSON"),
        (b"\xff\xfe{", "not UTF-8"),
        ("version https://git-lfs.example/spec/v1\n", "Git LFS pointer"),
        ([A, A], "a__a-1 is in this file twice"),
        ([A, 7], "row 2: an instance is a JSON object"),
        ([{k: v for k, v in A.items() if k != "test_patch"}], "lacks test_patch"),
        ([A | {"FAIL_TO_PASS": "[oops"}], "FAIL_TO_PASS"),
        ([A | {"instance_id": "../up"}], "instance_id"),
        ([A | {"base_commit": "main; true"}], "base_commit"),
        ([A | {"FAIL_TO_PASS": "[]", "PASS_TO_PASS": "[]"}], "names no tests"),
        ([A | {"image_assets": '{"test_patch": [{"path": "a.png"}]}'}], "Multimodal"),
    ],
)
def test_bad_data_is_refused_with_the_file_and_the_cause(content, cause, tmp_path):
    file, text = tmp_path / "tasks.jsonl", json.dumps(content) if type(content) is list else content
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    with pytest.raises(tiltyard.UsageError, match=f"tasks.jsonl.*{cause}"):
        tiltyard.make("swebench", data=file)


def test_a_folder_without_instances_is_refused(tmp_path):
    with pytest.raises(tiltyard.UsageError, match=r"holds no \.parquet"):
        tiltyard.make("swebench", data=tmp_path)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("path: ., python: '3.9', requirments: []", "Did you mean 'requirements'"),
        ("path: ., python: 3.10", "in quotes"),
        ("python: '3.9'", "exactly one of"),
        ("path: ., git: ., python: '3.9'", "exactly one of"),
        ("sdist: Django, python: '3.9'", "sdist"),
        ("path: nowhere, python: '3.9'", "nowhere does not exist"),
        ("path: .", "lacks recipes.0.python"),
        ("path: [", "line 3"),
    ],
)
def test_a_bad_recipe_is_refused_with_the_file_and_the_cause(keys, cause, tmp_path):
    (tmp_path / "recipes.yaml").write_text(RECIPE.format(keys))
    with pytest.raises(tiltyard.UsageError, match=f"(?s)recipes.yaml.*{cause}"):
        tiltyard.make("swebench", data=write_rows(tmp_path / "tasks.jsonl", A))


def test_a_recipe_beside_the_data_wins_and_the_hub_and_docker_get_none(tmp_path, monkeypatch):
    (tmp_path / "recipes.yaml").write_text(RECIPE.format("path: ., python: '3.6'"))
    assert recipe_of("django__django-11848", recipes_for(tmp_path)).path == tmp_path
    assert recipes_for(None) == ()
    monkeypatch.setenv("TILTYARD_SANDBOX", "docker")
    assert recipes_for(tmp_path) == ()


def test_doctor_names_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "recipes.yaml").write_text(
        "format: 1\nrecipes: [{instances: [a__*], path: ., python: '3.99'}]"
    )
    missing = {n.name: n.detail for n in SWEBench.needs(write_rows(tmp_path / "t.jsonl", A, B))}
    assert "1 of 2 instances run in the official images, but docker does not" in missing["images"]
    assert "uv python install 3.99" in missing["python 3.99"]
    assert "0 of 1 are built" in missing["recipes"]


@pytest.mark.skipif(importlib.util.find_spec("swebench") is not None, reason="It is installed.")
async def test_without_the_extra_no_episode_begins(tmp_path):
    environment = tiltyard.make("swebench", data=write_rows(tmp_path / "tasks.jsonl", A))
    with pytest.raises(tiltyard.UsageError, match=r"pip install 'tiltyard\[swebench\]'"):
        await environment.reset(0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_requirements_file_reads_the_same_as_windows_saves_it(encoding, tmp_path):
    (file := tmp_path / "pins.txt").write_bytes("click==8.1.3\r\n".encode(encoding))
    recipe = Recipe(instances=("a",), git="a", python="3.11", requirements_file=file)
    assert recipe.requirement_lines() == "click==8.1.3\n"
