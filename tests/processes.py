"""Runs the real command, and watches the host's processes."""

import asyncio
import contextlib
import json
import secrets
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
WORDCOUNT = str(ROOT / "examples/wordcount")
GUESS = str(ROOT / "examples/guess.py")
COMMAND = [sys.executable, "-m", "tiltyard"]


def tiltyard_cli(*arguments, status=0, timeout=200, **options):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=timeout, **options
    )
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def tiltyard_json(*arguments, **options):
    return json.loads(tiltyard_cli(*arguments, "--json", **options).stdout)


@contextlib.contextmanager
def started(*arguments, **options):
    """The command in the background, killed at the end of the block."""
    process = subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stdout=subprocess.PIPE,
        text=True,
        # A shell that starts the tests in the background has them ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **options,
    )
    with process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def serving(env, *flags):
    with started("serve", env, "--port", 0, "--json", *flags) as server:
        yield json.loads(server.stdout.readline())["url"]


def unique_sleep():
    """A command that ends by itself in a minute, and that no other process runs."""
    return f"sleep 60.{secrets.randbelow(10**9)}"


def running(command):
    """The host's live processes whose command line is exactly `command`."""
    found = psutil.process_iter(["cmdline"])
    return [process for process in found if process.info["cmdline"] == command.split()]


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "The condition never held."
        time.sleep(0.02)
    return result


async def until(condition, seconds=60):
    return await asyncio.to_thread(wait_for, condition, seconds)


def first_process_of(process):
    """The supervisor of the sandbox that `process` runs in."""
    return next(parent for parent in process.parents() if parent.cmdline()[:1] == ["init"])
