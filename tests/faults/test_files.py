"""Each file that people type or save reads the same in its variants, or is told what is wrong."""

import codecs
import functools
import json
import re

import pytest

from tests.processes import ROOT
from tiltyard import UsageError, load_layers
from tiltyard.cases.reading import read_cases
from tiltyard.cli.rig_config import RigConfig
from tiltyard.cli.run_config import RunConfig, read_config
from tiltyard.cli.skills_config import SkillsConfig
from tiltyard.cli.train_config import TrainConfig
from tiltyard.gate.baseline import Baseline
from tiltyard.skills.file import read_skills


def config(kind):
    return functools.partial(read_config, kind, flags={})


def kept(path):
    return (ROOT / path).read_text()


def snapshot_in(file):
    file.with_name("start.yaml").write_text(f"- setup: {{snapshot: {file.name}}}")
    return load_layers(file.with_name("start.yaml"))


BUDGET = "seeds: 0-9, 42\nbudget:\n  steps: 200\n  tokens: 1e6\nout: café\n"
CASES = [{"id": "a", "input": "Café?"}, {"id": "b", "input": "Tea?"}]
RULE = "import tiltyard\n\nclass Noté(tiltyard.Rules):\n    pass\n"
FILES = {
    "run.yaml": (config(RunConfig), f"agent: reference\n{BUDGET}"),
    "rig.yaml": (config(RigConfig), f"band: 0.1-0.7\n{BUDGET}"),
    "train.yaml": (config(TrainConfig), f"model: some/model\n{BUDGET}"),
    "trial.yaml": (config(SkillsConfig), f"size: full\ntrain_{BUDGET}"),
    "skills.yaml": (read_skills, kept("tests/skills/samples/skills-1.yaml")),
    "stack.yaml": (load_layers, kept("tests/layers/stacks/1.yaml")),
    "rule.py": (load_layers, RULE),
    "baseline.json": (Baseline.read, kept("tests/gate/baselines/1.json")),
    "snapshot.json": (snapshot_in, '{\n  "format": 1,\n  "state": "é"\n}\n'),
    "cases.json": (read_cases, json.dumps(CASES, indent=2, ensure_ascii=False) + "\n"),
    "cases.csv": (read_cases, "id,input\na,Café?\nb,Tea?\n"),
}
YAML, JSON = ([name for name in FILES if name.endswith(end)] for end in (".yaml", ".json"))

SAVED = {
    "bom": (FILES, lambda text: text.encode("utf-8-sig")),
    "utf-16": (FILES, lambda text: text.replace("\n", "\r\n").encode("utf-16")),
    "utf-16-be": (FILES, lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be")),
    "crlf": (FILES, lambda text: text.replace("\n", "\r\n")),
    "cr": (YAML + JSON, lambda text: text.replace("\n", "\r")),
    "blank lines": (YAML + JSON, lambda text: f"\n\n{text}\n \n"),
    "document marks": (YAML, lambda text: f"---\n{text}...\n"),
    "comment": (YAML, lambda text: f"# Résumé\n{text}"),
    "indented": (YAML + JSON, lambda text: re.sub(r"(?m)^(?=.)", "  ", text)),
    "leading zeros": (YAML, lambda text: re.sub(r"(?m)(steps: )(\d+)", r"\g<1>0\2", text)),
    "sorted keys": (JSON, lambda text: json.dumps(json.loads(text), sort_keys=True)),
}
SLIPS = {
    "Markdown fence": (YAML + JSON + ["cases.csv"], lambda text: f"```\n{text}```\n"),
    "the tab on line": (YAML, lambda text: text.replace("\n  ", "\n\t")),
    "no-break space on line": (YAML, lambda text: text.replace(": ", ":\xa0", 1)),
    "Save it as UTF-8": ([*YAML, "rule.py"], lambda text: f"{text}# é\n".encode("cp1252")),
    "comma before the closing": (JSON, lambda text: f"{text[:-3]},{text[-3:]}"),
    "no comments: .* line 2": (JSON, lambda text: text.replace("\n", "\n// Ours\n", 1)),
    "is empty": (["baseline.json"], lambda text: ""),
    "whole number": (["baseline.json"], lambda text: text.replace(": 1,", ': "1",', 1)),
    "format: Input should be 1": (["snapshot.json"], lambda text: text.replace("1", "7")),
}


def each(table):
    return [
        pytest.param(what, name, change, id=f"{name}, {what}")
        for what, (names, change) in table.items()
        for name in names
    ]


@pytest.fixture
def read(tmp_path):
    def read_as(name, content, saved_as=None):
        file = tmp_path / (saved_as or name)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return FILES[name][0](file)

    return read_as


@pytest.mark.parametrize(("form", "name", "change"), each(SAVED))
def test_a_file_reads_the_same_however_it_was_saved(read, form, name, change):
    text = FILES[name][1]
    assert read(name, change(text)) == read(name, text)


@pytest.mark.parametrize("name", FILES)
def test_a_files_name_may_be_in_capitals(read, name):
    assert read(name, FILES[name][1], name.upper()) == read(name, FILES[name][1])


@pytest.mark.parametrize(("told", "name", "change"), each(SLIPS))
def test_a_slip_is_named(read, told, name, change):
    with pytest.raises(UsageError, match=f"{name}.*{told}"):
        read(name, change(FILES[name][1]))


def test_seeds_with_leading_zeros_are_not_octal(read):
    assert read("run.yaml", "seeds: [007, 008, 010]").seeds == (7, 8, 10)


@pytest.mark.parametrize("typed", ["14:30", "2027-03-01", "2027-03-01 14:30:00", "01234"])
def test_times_dates_and_codes_reach_a_tool_as_they_were_typed(read, typed):
    (setup,) = read("stack.yaml", f"- setup: {{actions: [{{name: a, arguments: {{b: {typed}}}}}]}}")
    assert setup.actions[0].arguments == {"b": typed}
