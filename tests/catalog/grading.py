"""Grades submissions as a user does: through `tiltyard serve` and `tiltyard test`."""

import json
import subprocess
from pathlib import Path
from typing import Any

import tiltyard
from tests.processes import COMMAND
from tiltyard.catalog.c_compiler import trusted
from tiltyard.projects.report import Report

ORACLE = str(trusted.SUBMISSION.with_name("oracle.py"))


async def through_server(url: str, submission: Path, path: str = "") -> Report:
    async with await tiltyard.connect(url) as client:
        return await client.report(path, submission=tiltyard.Documents(submission))


def through_command(environment: str, submission: Path, path: str = "") -> dict[str, Any]:
    command = [*COMMAND, "test", environment, *filter(None, [path]), "--submission", submission]
    done = subprocess.run([*command, "--json"], capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def with_compiler(folder: Path, script: str) -> Path:
    """A submission whose ./cc is `script`."""
    (folder / "build.sh").write_text("cp compiler cc && chmod +x cc")
    (folder / "compiler").write_text(script)
    return folder
