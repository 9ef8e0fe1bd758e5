"""Clients that leave, stall or ask too much, against a real server."""

import concurrent.futures
import contextlib
import json
import os
import socket
import struct
import subprocess

import httpx
import psutil
import pytest

from tests.processes import running, unique_sleep, wait_for
from tests.server.conftest import PROJECT
from tiltyard import Documents, connect_session_sync
from tiltyard.core.snapshot import File
from tiltyard.projects.archive import pack
from tiltyard.server.wire import BusyError

MOST_OPEN, MOST_MB = 3, 3
# Large enough to be spooled to the disk.
BALLAST = File(path=b"ballast", data=os.urandom(2_000_000))


class Server:
    def __init__(self, scene, *flags):
        (project := scene.folder / "greeter.py").write_text(PROJECT)
        limits = ("--max-open", MOST_OPEN, "--max-upload-mb", MOST_MB, *flags)
        self.process = scene.command(
            "serve", project, "--port", 0, "--json", *limits, stdout=subprocess.PIPE
        )
        self.url = json.loads(self.process.stdout.readline())["url"]
        self.http = httpx.Client(base_url=self.url, timeout=100, trust_env=False)
        self._scene = scene

    def upload(self, path, build="echo hello", *files):
        archive = pack([File(path=b"build.sh", data=build.encode()), *files])
        return self.http.build_request("POST", path, files={"file": ("s.tar.gz", archive)})

    def begin(self, request, share):
        """A connection on which the headers and this share of the body have been sent."""
        connection = socket.create_connection(("127.0.0.1", request.url.port), timeout=100)
        headers = b"".join(b"%s: %s\r\n" % pair for pair in request.headers.raw)
        body = request.read()
        connection.sendall(b"POST %s HTTP/1.1\r\n%s\r\n" % (request.url.raw_path, headers))
        connection.sendall(body[: int(share * len(body))])
        return connection

    def spooled(self):
        links = []
        with contextlib.suppress(OSError), os.scandir(f"/proc/{self.process.pid}/fd") as found:
            links += [os.readlink(entry) for entry in found]
        return [link for link in links if link.startswith(f"{self._scene.tmp}/#")]

    def check(self):
        """Every place is free and works. Once the server has stopped, nothing is left."""
        wait_for(lambda: not self.spooled())
        with contextlib.ExitStack() as stack:
            for _ in range(MOST_OPEN):
                assert stack.enter_context(wait_for(self._session)).test("basics/greets")["passed"]
        self.http.close()
        self.process.terminate()
        self.process.wait()
        self._scene.check()

    def _session(self):
        with contextlib.suppress(BusyError):
            submission = Documents.from_text("build.sh", "echo hello")
            return connect_session_sync(self.url, submission=submission)


def status_on(connection):
    with connection:
        return int(connection.recv(100).split()[1])


@pytest.mark.parametrize("times", [12, pytest.param(300, marks=pytest.mark.slow)])
def test_a_client_that_leaves_holds_nothing(scene, rng, times):
    server = Server(scene)
    requests = [server.upload(path, "echo hello", BALLAST) for path in ("/session", "/test")]
    requests.append(server.http.build_request("POST", "/episodes", json={"task": 1}))
    for _ in range(times):
        with server.begin(rng.choice(requests), rng.uniform(0, 0.99)) as connection:
            if rng.random() < 0.5:  # a reset, as when its process is killed
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    wait_for(lambda: server.http.send(server.upload("/test/basics")).status_code == 200)
    for path in ("/session", "/test/basics"):
        sleep = unique_sleep()
        with server.begin(server.upload(path, sleep), 1):
            wait_for(lambda sleep=sleep: running(sleep))
        # Well before the project's own limit on its build.
        wait_for(lambda sleep=sleep: not running(sleep), seconds=20)
    server.check()


@pytest.mark.parametrize("times", [20, pytest.param(2000, marks=pytest.mark.slow)])
def test_past_each_limit_the_answer_comes_before_the_upload(scene, times):
    server = Server(scene)
    fitting = [server.upload(path, "", BALLAST) for path in ("/session", "/test", "/test/basics")]
    fitting.append(server.http.build_request("POST", "/episodes", json={"task": 1}))
    too_large = server.http.build_request("POST", "/episodes", content=bytes(MOST_MB * 2**20 + 1))
    bomb = server.upload("/session", "", File(path=b"zeros", data=bytes(4 * MOST_MB * 2**20 + 1)))
    assert server.http.send(bomb).status_code == 413
    held = [server.http.post("/episodes").json()["id"] for _ in range(MOST_OPEN - 1)]
    with server.begin(fitting[0], 0.9):  # an upload takes a place too
        wait_for(server.spooled)
        with concurrent.futures.ThreadPoolExecutor(50) as crowd:
            asked = [*fitting, too_large] * (times // 5)
            answers = crowd.map(lambda request: status_on(server.begin(request, 0)), asked)
            assert list(answers) == [429, 429, 429, 429, 413] * (times // 5)
        assert server.http.send(fitting[0]).status_code == 429
        for id in held:
            assert server.http.post(f"/episodes/{id}/grade").status_code == 200
            assert server.http.delete(f"/episodes/{id}").status_code == 200
    server.check()


@pytest.mark.slow
def test_an_upload_that_stalls_gives_up_its_place(scene):
    server = Server(scene, "--idle-seconds", 5)
    stalled = [server.begin(server.upload("/session", "", BALLAST), 0.9) for _ in range(MOST_OPEN)]
    assert [status_on(connection) for connection in stalled] == [408] * MOST_OPEN
    server.check()


@pytest.mark.slow
def test_a_full_disk_is_the_servers_failure_and_not_the_clients(scene, root):
    scene.give_own_disk(scene.tmp)
    server = Server(scene)
    request = server.upload("/test/basics", "echo hello", BALLAST)
    assert server.http.send(request).status_code == 200
    with scene.full_disk():
        answer = server.http.send(request)
    assert answer.status_code == 503 and "No space left" in answer.json()["error"]
    server.check()


@pytest.mark.slow
def test_a_killed_sandbox_is_the_servers_failure(scene):
    server = Server(scene)
    episode = f"/episodes/{server.http.post('/episodes').json()['id']}"
    session = f"/session/{server.http.send(server.upload('/session')).json()['session_id']}"
    for sandbox in (sandboxes := scene.sandboxes()):
        sandbox.kill()
    psutil.wait_procs(sandboxes, 30)
    for path in (f"{episode}/grade", f"{session}/test/basics/greets"):
        assert server.http.post(path).status_code == 503
    for path in (episode, session):
        assert server.http.delete(path).status_code == 200
    server.check()
