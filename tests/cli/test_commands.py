import os
import pty
import subprocess

import pytest

from tests.processes import COMMAND, GUESS, WORDCOUNT, tiltyard_cli, tiltyard_json


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The doctor asks Podman too, which must not touch this machine's own storage.
    monkeypatch.setenv("CONTAINER_HOST", f"unix://{tmp_path}/no-engine")


def test_a_new_project_works_as_it_is_and_nothing_is_overwritten(tmp_path):
    tiltyard_cli("new", "my project")
    done = tiltyard_json("run", "my project", "--agent", "reference", "--seeds", "0-1")
    assert [(e["seed"], e["reward"], e["error"]) for e in done["episodes"]] == [
        (0, 1, None),
        (1, 1, None),
    ]
    assert {"id", "weight", "earned", "decided_by"} <= set(done["episodes"][0]["requirements"][0])
    shown = tiltyard_cli("run", "my project", "--agent", "empty").stdout
    assert "There is no sum.sh" in shown and "0.000" in shown and "median" in shown
    (tmp_path / "my project/request.md").write_text("mine")
    assert "not an empty folder" in tiltyard_cli("new", "my project", status=2).stderr
    assert (tmp_path / "my project/request.md").read_text() == "mine"


def test_testing_a_submission_explains_each_failure_as_plain_text(write):
    submission = write("submission", {"count.sh": r"echo 1; printf '\033[2J[red]' >&2"})
    arguments = ["test", WORDCOUNT, "--submission", submission]
    done = tiltyard_json(*arguments, "basics/text_one")
    assert (done["reward"], done["passed"], done["total"]) == (1, 1, 1)
    assert done["results"] == {"basics/text_one": {"passed": True, "expected": "1", "actual": "1"}}
    shown = tiltyard_cli(*arguments, "--check", status=1).stdout
    assert "FAILED basics/text_lines" in shown and "1 of 6 passed" in shown
    assert "[red]" in shown and "\033" not in shown


def test_an_installed_package_registers_environments(write, monkeypatch):
    entries = "[tiltyard.environments]\nmine = my_env\nmade = my_env:make\nbroken = gone:make\n"
    code = f"""
        import tiltyard

        @tiltyard.test
        async def fine(): return True

        def make(): return tiltyard.make("{GUESS}")
    """
    metadata = {
        "mine-1.dist-info/entry_points.txt": entries,
        "mine-1.dist-info/METADATA": "Name: mine",
    }
    monkeypatch.setenv("PYTHONPATH", str(write("site", {"my_env.py": code, **metadata})))
    listed = {entry["name"]: entry for entry in tiltyard_json("list")}
    assert {name: listed[name]["kind"] for name in ("c-compiler", "made", "mine")} == {
        "c-compiler": "project",
        "made": "game",
        "mine": "project",
    }
    assert "broken" not in listed and listed["c-compiler"]["capabilities"]
    assert tiltyard_json("run", "mine", "--agent", "empty")["summary"]["mean"] == 1


def test_an_unprepared_project_says_what_to_run(project_at):
    code = """
        from pathlib import Path

        async def prepare(source, report): Path("ready").write_text(source.name)

        envoi.project(prepare=prepare, prepared=Path("ready").exists)

        @envoi.test
        async def fine(): return Path("ready").read_text() == "project"
    """
    folder = project_at(code)
    assert "tiltyard prepare" in tiltyard_cli("run", folder, "--agent", "empty", status=2).stderr
    assert not tiltyard_json("doctor", folder, status=1)["ok"]
    tiltyard_cli("prepare", folder, "--from", folder)
    assert tiltyard_json("run", folder, "--agent", "empty")["summary"]["mean"] == 1


def test_the_doctor_says_how_to_get_a_sandbox(tmp_path):
    assert tiltyard_json("doctor", WORDCOUNT)["ok"]
    shown = tiltyard_cli("doctor", status=1, env=os.environ | {"PATH": str(tmp_path)}).stdout
    assert "apt-get install -y bubblewrap" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "c-compilr", "--agent", "empty"], "Did you mean 'c-compiler'"),
        (["run", GUESS], "--agent"),
        (["run", GUESS, "--agent", "empty", "--seeds", "9-0"], "'9-0' is not a seed"),
        (["run", GUESS, "--agent", "empty", "--max-steps", "0"], "budget.steps"),
        (["run", GUESS, "--agent", "empty", "--out", GUESS], "Cannot open the store"),
        (["test", GUESS, "--submission", "."], "not a project"),
        (["test", WORDCOUNT, "--submission", "missing"], "missing: No such file"),
        (["test", WORDCOUNT, "basic", "--submission", "."], "Did you mean 'basics'"),
        (["play", "act", "nobody", "bash", "{}"], "No episode 'nobody'"),
        (["play", "start", "nothing"], "neither an environment's name nor a path"),
        (["play", "start"], "Write: tiltyard play"),
    ],
    ids=lambda value: value if isinstance(value, str) else value[0],
)
def test_a_wrong_call_exits_with_2_and_names_the_cause(arguments, message, tmp_path):
    assert message in tiltyard_json(*arguments, status=2)["error"]
    assert not os.listdir(tmp_path)


def test_a_terminal_shows_progress_bars():
    ours, theirs = pty.openpty()
    command = [*COMMAND, "run", WORDCOUNT, "--agent", "cmd:sleep 1", "--seeds", "0-1"]
    env = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=env):
        os.close(theirs)
        shown = b""
        with open(ours, "rb", 0) as terminal, pytest.raises(OSError):
            while True:
                shown += terminal.read(4096)
    assert b"step 0" in shown and b"2/2, 0 errors, mean 0.000" in shown
