"""Types the manual's commands into a real shell."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx

from tests.processes import ROOT, wait_for

_PATIENCE_SECONDS = 900


class Shell(contextlib.ExitStack):
    """What it started ends with it. Every port of the manual becomes one that is free."""

    def __init__(self, folder, fill):
        super().__init__()
        self._folder, self._fill, self._settings = folder, dict(fill), []
        self._log = folder / "shell.log"
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]

    @property
    def output(self):
        return self._log.read_text()

    def run(self, command, stdin="", statuses=(0,)):
        if command.startswith(("cd ", "export ")):
            self._settings.append(command)
            return
        process = self._start(command)
        process.communicate(stdin.encode())
        assert process.returncode in statuses, f"{command}\n{self.output}"
        if found := re.search(r'^\{\s*"id": "(.+?)"|tiltyard play finish (\S+)', self.output, re.M):
            self._fill.setdefault("ID", found[1] or found[2])
            if "play start" in command:
                self.callback(self.run, "tiltyard play finish ID", statuses=(0, 2))

    def leave_running(self, command, stdin, until):
        process = self._start(command.removesuffix("&"))
        process.stdin.write(stdin.encode())
        process.stdin.flush()
        wait_for(lambda: until() or process.poll() is not None, _PATIENCE_SECONDS)
        assert process.poll() is None, f"{command}\n{self.output}"

    def answers(self, path):
        with contextlib.suppress(httpx.TransportError):
            url = f"http://127.0.0.1:{self._port}{path}"
            with httpx.stream("GET", url, trust_env=False, verify=False) as reply:
                return reply.status_code < 500 and reply.status_code != 404
        return False

    def _start(self, command):
        for placeholder, value in self._fill.items():
            command = re.sub(rf"(?<!\S){placeholder}(?!\S)", value, command)
        command = re.sub(r"\b8(000|024|080|765)\b", str(self._port), command)
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        with self._log.open("a") as log:
            process = subprocess.Popen(
                ["bash", "-ec", "\n".join([*self._settings, command])],
                cwd=self._folder,
                env=os.environ | {"PATH": path, "CHECKOUT": str(ROOT), "COLUMNS": "200"},
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.callback(_stop, process)
        return process


def _stop(process):
    with process:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
