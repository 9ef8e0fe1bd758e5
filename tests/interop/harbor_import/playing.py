"""Small Harbor tasks on a small image, and scripted attempts at them."""

import io
import os
import subprocess
import tarfile
import textwrap

import tiltyard
from tests import engines
from tiltyard.audit.actions import SUBMIT, Replay, bash

IMAGE = "localhost/tiltyard-test-harbor:1"
ACCOUNTS = {
    "etc/passwd": "root:x:0:0::/root:/bin/sh\nada:x:1000:1000::/home/ada:/bin/sh\n",
    "etc/group": "root:x:0:\nada:x:1000:\nstaff:x:50:ada\n",
}
OFFLINE = (
    f'[environment]\ndocker_image = "{IMAGE}"\nworkdir = "/app"\nnetwork_mode = "no-network"\n'
)
LISTEN = (
    "perl -e 'socket(S, 2, 1, 0); bind(S, pack q(S n N x8), 2, 80, 0); listen(S, 5); "
    "fork and exit; while (accept C, S) { print C qq(served\\n); close C }'"
)
ASK_SERVER = '[ "$(cat < /dev/tcp/127.0.0.1/80)" = served ]'


def import_image(variables):
    programs = f"{engines.PROGRAMS} perl chown cp dd mv nproc"
    archive = io.BytesIO(engines._root_file_system(programs.split()))
    with tarfile.open(fileobj=archive, mode="a") as tar:
        for name, mode in {"etc": 0o755, "root": 0o700, "tmp": 0o1777}.items():
            folder = tarfile.TarInfo(name)
            folder.type, folder.mode = tarfile.DIRTYPE, mode
            tar.addfile(folder)
        for name, text in ACCOUNTS.items():
            file = tarfile.TarInfo(name)
            file.size = len(text)
            tar.addfile(file, io.BytesIO(text.encode()))
    command = ["docker", "import", "--change", "ENV PATH=/bin", "-", IMAGE]
    options = {"env": os.environ | variables, "check": True, "capture_output": True}
    subprocess.run(command, input=archive.getvalue(), **options)


def script(text):
    return f"#!/bin/bash\n{textwrap.dedent(text)}\n"


def passes_if(condition):
    return script(f"if {condition}; then echo 1; else echo 0; fi > /logs/verifier/reward.txt")


def hello(**changes):
    """The files of a task that asks for /app/hello. `toml` and `test` stand for their paths."""
    files = {
        "task.toml": changes.pop("toml", OFFLINE),
        "instruction.md": "Make the file hello.",
        "tests/test.sh": changes.pop("test", passes_if("[ -f /app/hello ]")),
        "solution/solve.sh": script("touch hello"),
    }
    return files | changes


def in_steps(*settings, top=""):
    """Step N asks for /app/N, which holds its reward."""
    files = {"task.toml": f"{top}\n{OFFLINE}"}
    for number, setting in enumerate(settings, 1):
        files["task.toml"] += f'[[steps]]\nname = "s{number}"\n{setting}\n'
        files[f"steps/s{number}/instruction.md"] = f"Write 1 in the file {number}."
        files[f"steps/s{number}/solution/solve.sh"] = script(f"echo 1 > {number}")
        test = script(f"(cat {number} || echo 0) > /logs/verifier/reward.txt")
        files[f"steps/s{number}/tests/test.sh"] = test
    return files


async def play(env, *moves, seed=0, budget=None):
    """A move is an action, `submit`, or a line for bash."""
    actions = [SUBMIT if m == "submit" else bash(m) if isinstance(m, str) else m for m in moves]
    return await tiltyard.rollout(tiltyard.make(env), Replay(actions), seed, budget)


async def solve(env, seed=0):
    return await tiltyard.rollout(tiltyard.make(env), tiltyard.make(env).reference(), seed)


def reward(episode):
    assert episode.error is None, episode.error
    return episode.grade.reward


def shown(episode):
    return [step.observation.text for step in episode.trajectory]
