"""A real Ray cluster on this machine, in a network that has nothing but loopback.

Each node has processes and a /tmp of its own. The tests' files are in the host's /tmp, so no node
can see them.
"""

import contextlib
import ctypes
import os
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from tests.processes import wait_for

ADDRESS = "127.0.0.2:6379"
_CLONE_NEWNET = 0x40000000
_START = [
    *(sys.executable, "-m", "ray.scripts.scripts", "start", "--block", "--disable-usage-stats"),
    *("--object-store-memory", str(200 * 2**20)),
]
_APART = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]


class Cluster:
    """Its head has no CPUs, and is the command's node."""

    def __init__(self, folder):
        self.folder, self._count = folder, 1
        flags = ["--head", "--port", "6379", "--include-dashboard=false", "--num-cpus", "0"]
        self.head = self._start([*_START, *flags, "--temp-dir", str(folder / "ray")], {})

    def add(self, cpus=1, prepare="true", **variables):
        """`prepare` is a shell command that shapes what the node sees."""
        script = f'mount -t tmpfs tmpfs /tmp && {prepare} && cd / && exec "$@"'
        flags = ["--address", ADDRESS, "--num-cpus", str(cpus)]
        variables = {"TILTYARD_CACHE": "/tmp/cache", "TMPDIR": "/tmp", **variables}
        return self._start([*_APART, "sh", "-c", script, "sh", *_START, *flags], variables)

    def _start(self, command, variables):
        self._count += 1
        log = self.folder / f"node-{self._count}.log"
        # Nodes share one network, so each needs ports of its own.
        ports = 10_000 + 1000 * self._count
        flags = [f"--node-ip-address=127.0.0.{self._count}", f"--min-worker-port={ports}"]
        flags += [
            f"--max-worker-port={ports + 900}",
            f"--dashboard-agent-listen-port={ports + 901}",
        ]
        with open(log, "w") as output:
            process = subprocess.Popen(
                [*command, *flags],
                env={**os.environ, "PYTHONUNBUFFERED": "1", **variables},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        node = Node(process, f"127.0.0.{self._count}")
        try:
            wait_for(lambda: process.poll() is not None or "--block" in log.read_text(), 300)
            assert process.poll() is None, log.read_text()
        except BaseException:
            node.kill()
            raise
        return node


class Node:
    def __init__(self, process, address):
        self._process, self.address = process, address

    def processes(self):
        with contextlib.suppress(psutil.NoSuchProcess):
            return psutil.Process(self._process.pid).children(recursive=True)
        return []

    def sees(self, path):
        """`path`, as it is on this node."""
        return Path(f"/proc/{self.processes()[0].pid}/root{path}")

    def kill(self):
        if self._process.poll() is None:
            processes = self.processes()
            self._process.kill()
            for process in processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            self._process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


@contextlib.contextmanager
def cluster():
    with own_network(), head() as made:
        yield made


@contextlib.contextmanager
def head():
    """Only within `own_network`, since Ray listens on every address."""
    with (
        pytest.MonkeyPatch.context() as patch,
        tempfile.TemporaryDirectory(dir="/tmp") as folder,
    ):
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        patch.setenv("RAY_TMPDIR", folder)
        made = Cluster(Path(folder))
        with made.head:
            yield made


@contextlib.contextmanager
def own_network():
    """For this thread, and all that it starts."""
    if os.geteuid() != 0:
        pytest.skip("Nodes with their own files and network need root.")
    libc = ctypes.CDLL(None, use_errno=True)
    with open("/proc/thread-self/ns/net") as before:
        assert libc.unshare(_CLONE_NEWNET) == 0, os.strerror(ctypes.get_errno())
        try:
            subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
            yield
        finally:
            libc.setns(before.fileno(), _CLONE_NEWNET)
