"""Each shell command of the manual is parsed, and runs unless plans.py says why it cannot."""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import tomllib

import pytest

from tests.docs.pages import SHELLS, untitled
from tests.docs.parsing import parse_module, parse_tiltyard
from tests.docs.plans import NOT_RUN, RUN, pattern_for
from tests.docs.shell import Shell
from tests.interop.harbor_import.playing import import_image
from tests.processes import ROOT

COMMANDS = [(block, command) for block in untitled(*SHELLS) for command in block.commands()]
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]


def sittings():
    """The commands of one block that have one plan. Those that two pages give are run once."""
    grouped = {}
    for block, command in COMMANDS:
        if plan := RUN.get(pattern_for(block.page, command)):
            grouped.setdefault((block, plan), []).append(command)
    once = {(plan, tuple(commands)): block for (block, plan), commands in grouped.items()}
    for (plan, commands), block in once.items():
        marks = [pytest.mark.slow, pytest.mark.timeout(7200)] if plan.slow else []
        name = "-".join(re.findall(r"\w+", commands[-1].removeprefix("tiltyard"))[:2])
        yield pytest.param(plan, commands, id=f"{block}-{name}", marks=marks)


@pytest.fixture
def harbor_machines(docker, monkeypatch, tmp_path):
    import_image(docker)
    cache = {"TILTYARD_CACHE": str(tmp_path / "cache"), "DOCKER_BUILDKIT": "0"}
    for name, value in (docker | cache).items():
        monkeypatch.setenv(name, value)


def test_every_command_has_a_plan_and_every_plan_a_command():
    found = {f"{b.page}: {command}": pattern_for(b.page, command) for b, command in COMMANDS}
    assert [command for command, pattern in found.items() if not pattern] == []
    assert set(found.values()) == {*NOT_RUN, *RUN}


def test_every_command_is_valid_shell():
    script = "\n".join(command for _, command in COMMANDS)
    done = subprocess.run(["bash", "-n"], input=script, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("block", untitled(*SHELLS), ids=str)
def test_the_commands_are_parsed_and_what_they_name_exists(block):
    for command in block.commands():
        filled = re.sub(r"\bENV\b", "toy24", command).replace(" N]", " 0]")
        filled = re.sub(r"\[(--.*?)\]", r"\1", filled).partition(" > ")[0]
        filled = re.sub(r"^(claude .* -- /path/to/|\.venv/bin/|[A-Z_]+=\d+ )", "", filled)
        match shlex.split(filled):
            case ["tiltyard", *words]:
                parse_tiltyard(words)
            case ["python", "-m", module]:
                assert importlib.util.find_spec(module)
            case ["python", "-m", module, *arguments]:
                parse_module(module, arguments)
            case ["pip", "install", wanted]:
                assert wanted in [f".[{extra}]" for extra in EXTRAS]
            case ["scripts/test-extras", *suites]:
                assert all((ROOT / "tests/extras" / suite).is_dir() for suite in suites)
            case [script, *words] if script.startswith("scripts/"):
                assert os.access(ROOT / script, os.X_OK)
                assert all((ROOT / word).exists() for word in words if word.startswith("tests/"))


@pytest.mark.parametrize(("plan", "commands"), list(sittings()))
def test_the_commands_run(plan, commands, write, request):
    if plan.fixture:
        request.getfixturevalue(plan.fixture)
    folder = write("reader", plan.files)
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "scripts").symlink_to(ROOT / "scripts")
    with Shell(folder, plan.fill) as shell:
        for command in plan.given:
            shell.run(command)

        def has_said():
            return re.search(plan.says, shell.output)

        first, *others = commands
        if plan.serves:
            shell.leave_running(first, "", until=lambda: shell.answers(plan.serves))
        elif plan.waits:
            shell.leave_running(first, plan.stdin, until=has_said)
        for command in others if plan.serves or plan.waits else commands:
            shell.run(command, plan.stdin, plan.statuses if command == commands[-1] else (0,))
        assert has_said() and "Traceback" not in shell.output, shell.output
