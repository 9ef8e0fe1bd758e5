"""Run as root, the suite runs its sandbox, session and run tests again as an ordinary user."""

import os
import shlex
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.processes import ROOT
from tiltyard import cache_folder

USER = 65534
NEAR_THE_SANDBOX = [
    "sandbox",
    "jobs/test_shell_line.py",
    "layers/test_written.py",
]
THE_REST = [
    "projects",
    "core",
    "runs",
    "server",
    "agents/test_choice.py",
    "cli/test_play.py",
    "models/test_retries.py",
    "catalog/test_cheats.py::test_a_wrapper_around_gcc_finds_no_gcc",
    "catalog/test_c_compiler.py::test_tcc_is_graded_through_a_session",
]


def opening(path, scratch):
    """Commands for a private mount namespace that make a way to `path` through shut folders."""
    shut = [folder for folder in path.parents if not folder.stat().st_mode & stat.S_IXOTH]
    if not shut:
        return [], [], []
    held = Path(tempfile.mkdtemp(dir=scratch))
    before = [["mount", "--bind", path, held]]
    after = [["mkdir", "-p", path], ["mount", "--bind", held, path]]
    return before, [shut[-1]], after


@pytest.mark.skipif(os.geteuid() != 0, reason="This run is an ordinary user's already.")
@pytest.mark.timeout(900, func_only=True)
@pytest.mark.parametrize(
    "paths",
    [
        pytest.param(NEAR_THE_SANDBOX, id="sandbox"),
        pytest.param(THE_REST, id="rest", marks=pytest.mark.slow),
    ],
)
def test_everything_holds_for_an_ordinary_user(docker, prepared, paths):
    os.chmod(docker["DOCKER_HOST"].removeprefix("unix://"), 0o666)
    envoi = (ROOT / ".venv/envoi/bin/python").resolve().parents[1]
    needed = {ROOT, Path(sys.prefix), Path(sys.base_prefix).resolve(), envoi, cache_folder()}
    with (
        tempfile.TemporaryDirectory(dir="/var/tmp") as scratch,
        tempfile.TemporaryDirectory(dir="/tmp") as home,
    ):
        os.chown(home, USER, USER)
        plans = [opening(path, scratch) for path in sorted(needed) if path.exists()]
        commands = [command for before, _, _ in plans for command in before]
        shut = {folder for _, folders, _ in plans for folder in folders}
        commands += [["mount", "-t", "tmpfs", "-o", "mode=755", "none", folder] for folder in shut]
        commands += [command for _, _, after in plans for command in after]
        commands += [["cd", ROOT]]
        tests = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "not podman"]
        tests += ["-m", "", f"--basetemp={home}/t", *(f"tests/{path}" for path in paths)]
        commands += [["setpriv", f"--reuid={USER}", f"--regid={USER}", "--clear-groups", *tests]]
        script = " && ".join(shlex.join(map(str, command)) for command in commands)
        env = {
            "PATH": "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin",
            "HOME": home,
            "TILTYARD_CACHE": str(cache_folder()),
            "CI": os.environ.get("CI", ""),
            "TILTYARD_TEST_DOCKER_HOST": docker["DOCKER_HOST"],
        }
        done = subprocess.run(
            ["unshare", "--mount", "sh", "-c", script], env=env, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout[-20_000:] + done.stderr[-2000:]
    assert " passed" in done.stdout
