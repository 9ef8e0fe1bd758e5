"""What is written for other programs still has every field of its sample, with the same type."""

import json
from pathlib import Path

import pytest

from tests.processes import ROOT, tiltyard_json

SAMPLES = Path(__file__).with_name("samples")


def printed(line):
    return tiltyard_json(*line.split())


def exports():
    """By sample. It works in the current folder."""
    printed("run toy24 --agent reference --seeds 0-9")
    printed("run toy24 --agent empty --seeds 0-9 --out others")
    printed("export atif runs --out atif")
    printed("export chat runs --out chat.jsonl --metadata")
    printed("gate --update")
    return {
        "atif-1.json": json.loads(min(Path("atif").rglob("trajectory.json")).read_text()),
        "chat-1.json": json.loads(Path("chat.jsonl").read_text().splitlines()[0]),
        "gate-1.json": printed("gate"),
        "comparison-1.json": printed("compare runs others"),
    }


def trial():
    Path("curriculum.yaml").write_text("- require_before: {first: check}")
    agent = f"py:{ROOT}/tests/skills/learner.py:Hasty"
    flags = "--curriculum curriculum.yaml --repeats 1 --held-out-seeds 1000-1001"
    return {"skills-results-1.json": printed(f"skills measure toy24 --agent {agent} {flags}")}


def fields(value, path=""):
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for item in value for field in fields(item, f"{path}[]")}
    if path.endswith((".format", ".schema_version")):
        return {(path, value)}
    return {(path, float if type(value) is int else type(value))}


@pytest.mark.parametrize("make", [exports, trial])
def test_no_field_is_lost(make, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, made in make().items():
        assert fields(json.loads((SAMPLES / name).read_text())) - fields(made) == set(), name
