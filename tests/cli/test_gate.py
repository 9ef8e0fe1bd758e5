import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.processes import GUESS, ROOT
from tiltyard.cli.main import app


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs a command in this process, in a copy of the example, and gives its output."""
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/tickets", tmp_path / "tickets"))
    monkeypatch.syspath_prepend(".")  # so that what loading an agent adds is taken out again

    def call(line, status=0):
        stdout = os.dup(1)
        try:
            with pytest.raises(SystemExit) as ended:
                app(line.split())
        finally:
            os.dup2(stdout, 1)
            os.close(stdout)
        out, err = capfd.readouterr()
        assert ended.value.code == status, out + err
        return json.loads(out) if "--json" in line else out + err

    return call


def play(cli, agent="Careful", flags="", status=0):
    return cli(f"run verify.py --agent py:agent.py:{agent} {flags} --json", status).get("run")


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def verdicts(report):
    return {one["condition"]: one["verdict"] for one in report["conditions"]}


def changes(report):
    cases = report["conditions"][0]["cases"]
    return {case["id"]: case["change"] for case in cases if case["change"] != "same"}


def test_a_change_that_shows_only_under_one_condition_fails_the_gate(cli):
    conditions = ("", "--layer noisy.yaml", "--layer flaky.yaml")
    careful = [play(cli, "Careful", flags) for flags in conditions]
    assert "--update" in cli("gate", status=2)
    cli("gate --update")
    assert cli("gate --json")["ok"]

    play(cli, "Hasty")
    report = cli("gate --json", status=1)
    assert verdicts(report) == {"plain": "passed", "flaky": "undecided", "noisy": "undecided"}
    assert "Not checked: flaky, noisy" in cli("gate --condition plain")

    hasty = [play(cli, "Hasty", flags) for flags in conditions[1:]]
    report = cli("gate --junit out/j.xml --markdown out/m.md --json", status=1)
    assert verdicts(report) == {"plain": "passed", "flaky": "failed", "noisy": "passed"}
    assert not report["ok"] and set(changes(report).values()) == {"regressed"}
    assert ElementTree.parse("out/j.xml").getroot().get("failures") == str(len(changes(report)) + 1)
    assert all(f"| `{id}` | regressed" in Path("out/m.md").read_text() for id in changes(report))
    cli("gate --max-drop 50%")
    cli(f"gate --run {careful[2]} --condition flaky")
    assert "one at a time" in cli(f"gate --run {careful[2]} --run {hasty[0]}", status=2)

    compared = cli(f"compare {careful[2]} runs --json")
    assert compared["worse"] == list(changes(report))
    assert compared["differences"]["steps"]["high"] < 0
    assert "conditions differ" in cli(f"compare runs:{careful[0]} {careful[2]}")
    assert "Both are" in cli("compare runs runs", status=2)

    cli("gate --update --condition plain")
    assert verdicts(cli("gate --json", status=1))["flaky"] == "failed"


def test_edits_to_the_cases_are_told_from_regressions_and_are_never_resumed(cli):
    play(cli)
    cli("gate --update --max-drop 0")
    edit("cases.csv", "001,C-114,I was charged twice this month.,basic,billing\n", "")
    edit("cases.csv", "up?,basic,billing\n", "up?,basic,shipping\n900,C-1,Hello,basic,billing\n")
    assert "Cannot resume" in cli("run verify.py --agent py:agent.py:Careful --resume", status=2)
    Path("cases.csv").rename("other.csv")
    play(cli, flags="--data other.csv")
    assert changes(cli("gate --json")) == {"001": "missing", "020": "edited", "900": "new"}
    edit("agent.py", '"tracking", ', "")
    play(cli, flags="--data other.csv")
    assert changes(cli("gate --json", status=1))["008"] == "regressed"


def test_a_verifier_that_raises_leaves_the_gate_undecided_until_it_is_mended(cli):
    play(cli)
    cli("gate --update")
    accepted = Path("baseline.json").read_text()
    edit("verify.py", "    return answer", "    assert case['id'] != '004'\n    return answer")
    play(cli, status=1)
    shown = cli("gate", status=1)
    assert "UNDECIDED" in shown and "'004', verify raised" in shown
    assert "cannot be a baseline" in cli("gate --update", status=1)
    edit("verify.py", "    assert case['id'] != '004'\n", "")
    play(cli, flags="--resume")
    cli("gate")
    cli("gate --update")
    play(cli, flags="--seeds 0-14")
    assert "did not play 5" in cli("gate", status=1)
    assert "did not play 5" in cli("gate --update", status=1)
    assert Path("baseline.json").read_text() == accepted


def test_unlike_runs_are_refused_and_leave_no_green_report(cli):
    play(cli, flags="--layer flaky.yaml")
    cli("gate --update")
    cli("gate --junit j.xml")
    assert "different files" in cli("gate --junit baseline.json", status=2)
    edit("flaky.yaml", "0.5", "0.1")
    play(cli, flags="--layer flaky.yaml")
    assert "stack of layers" in cli("gate --junit j.xml", status=2)
    assert ElementTree.parse("j.xml").getroot().get("errors") == "1"
    cli("run toy24 --agent reference --out toy")
    assert "baseline is for tickets" in cli("gate toy", status=2)
    assert "unlike" in cli("compare runs toy", status=2)


def test_a_linked_case_is_still_known_by_its_content_in_another_checkout(cli, monkeypatch):
    Path("link.yaml").write_text("layers: [{link: {environment: verify.py, seed_offset: 1}}]")
    line = "run verify.py --agent empty --layer link.yaml --seeds 0-2"
    cli(line)
    cli("gate --update --min-cases 1")
    monkeypatch.chdir(shutil.copytree(".", Path.cwd().parent / "elsewhere"))
    edit("cases.csv", "twice", "thrice")
    cli(line)
    assert changes(cli("gate --json")) == {"001": "edited"}


def test_any_environment_is_gated_by_seed_and_suggested_limits_are_kept(cli):
    for file in (GUESS, ROOT / "examples/bisecting_agent.py"):
        shutil.copy(file, ".")
    for _ in range(2):
        cli("run guess.py --agent py:bisecting_agent.py:Bisect --seeds 0-9")
    assert cli("gate --suggest --json")["suggestions"][0]["runs"] == 2
    assert not Path("baseline.json").exists()
    cli("gate --suggest --update --max-climb 10%")
    cli("run guess.py --agent empty --seeds 0-9")
    report = cli("gate --json", status=1)
    limits = report["conditions"][0]["limits"]
    assert (limits["max_drop"], limits["max_climb"]) == (0, 0.1)
    assert changes(report) == {f"seed {seed}": "regressed" for seed in range(10)}
