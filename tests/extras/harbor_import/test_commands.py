"""The real commands on a folder of tasks."""

import json
import subprocess
import sys

import pytest

from tests.interop.harbor_import.playing import hello, in_steps, passes_if, script
from tiltyard.core.canary import CANARY

HASTY = """
    import re
    from tiltyard import Action

    class Hasty:
        done = False

        async def act(self, observation):
            if self.done:
                return Action(name="submit")
            self.done, word = True, re.search(r"Write (\\w+)", observation.text)[1]
            return Action(name="write_file", arguments={"path": "word", "content": word})
"""


@pytest.fixture
def command(engine, write, tmp_path):
    (tmp_path / "tasks").mkdir()
    for number in range(12):
        word = f"word{number:02}"
        files = {
            "instruction.md": f"Write {word} in the file word.",
            "solution/solve.sh": script(f"echo {word} > word"),
            "tests/canary": CANARY,
        }
        write(f"tasks/{word}", hello(test=passes_if(f'[ "$(cat word)" = {word} ]'), **files))

    def run(*arguments, status=0):
        argv = [sys.executable, "-m", "tiltyard", *map(str, arguments), "--json"]
        done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout)

    return run


def rewards(document):
    return [episode["reward"] for episode in document["episodes"]]


def test_layers_and_a_command_agent_work_through_the_steps(command, write, tmp_path):
    folder = write("steps", in_steps("", ""))
    layers = [{"flaky": {"chance": 0.9}}, {"forget": {"every": 3}}]
    (tmp_path / "layers.yaml").write_text(json.dumps(layers))
    layered = command("run", folder, "--agent", "reference", "--layer", "layers.yaml")
    assert rewards(layered) == [1] and layered["episodes"][0]["steps"] > 6
    agent = "cmd:read _ value _ _ _ name; echo $value > ${name%.}"
    assert rewards(command("run", folder, "--agent", agent, "--out", "by-command")) == [1]


def test_the_audit_passes_sound_tasks_and_fails_a_lax_one(command, write):
    report = command("audit", "tasks", "--seeds", "0-1", "--thorough", "1")
    assert all(check["ok"] for check in report["checks"]), report
    report = command("audit", write("lax", hello(test=passes_if("true"))), status=1)
    assert not next(check["ok"] for check in report["checks"] if check["name"] == "empty")


def test_the_rigger_builds_a_layer_that_exposes_a_flaw(command, write, tmp_path):
    agent = f"py:{write('agent', {'hasty.py': HASTY})}/hasty.py:Hasty"
    command("rig", "tasks", "--agent", agent, "--out", "rig")
    layered = ("--layer", "rig/curriculum.yaml", "--seeds", "0-11")
    assert 0 in rewards(command("run", "tasks", "--agent", agent, *layered))
