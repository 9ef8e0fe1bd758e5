"""Installed outside the checkout, with no extras, Tiltyard is whole and does the quickstart."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tomllib

import pytest

import tiltyard
from tests.processes import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.timeout(1200)]

UV = (sys.executable, "-m", "uv", "--quiet")
GIT = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.com")


def call(*command, cwd):
    outside = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=outside, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_a_wheel(source):
    call(*UV, "build", "--wheel", "--python", sys.executable, "--out-dir", "../dist", cwd=source)
    [wheel] = source.parent.glob("dist/*.whl")
    return wheel


def as_a_git_url(source):
    for words in ("init", "add .", "commit --no-gpg-sign --message All"):
        call(*GIT, *words.split(), cwd=source)
    return f"git+{source.as_uri()}"


def files_in(package):
    """With whether each is executable."""
    return {
        (str(file.relative_to(package)), bool(file.stat().st_mode & 0o100))
        for file in package.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    }


@pytest.mark.parametrize("publish", [as_a_wheel, as_a_git_url])
def test_an_installed_copy_is_whole_and_does_the_quickstart(publish, tmp_path):
    source, venv = tmp_path / "source", tmp_path / "venv"
    shutil.copytree(ROOT / "src", source / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    files = files_in(source / "src/tiltyard")
    project = tomllib.loads((source / "pyproject.toml").read_text())["project"]
    call(*UV, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    call(*UV, "pip", "install", "--python", venv, publish(source), cwd=tmp_path)
    shutil.rmtree(source)

    [package] = venv.glob("lib/python*/site-packages/tiltyard")
    assert files_in(package) == files

    command = venv / "bin/tiltyard"
    loaded = {row["name"] for row in json.loads(call(command, "list", "--json", cwd=tmp_path))}
    assert loaded == set(project["entry-points"]["tiltyard.environments"])

    for line in (ROOT / "scripts/quickstart").read_text().splitlines():
        if line.startswith(".venv/bin/tiltyard "):
            call(command, *shlex.split(line)[1:], cwd=tmp_path)
    with tiltyard.Store(tmp_path / "runs") as store:
        [episode] = store.episodes()
    assert (episode.environment.name, episode.reward) == ("invoice-approval", 1)
    assert (tmp_path / "runs/report.html").read_text().endswith("</html>")
