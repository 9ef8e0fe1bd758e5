"""Nodes and commands that die, and clusters that cannot be used."""

import contextlib
import os
import shlex
import shutil
import signal
import socket
import sqlite3
import subprocess
from pathlib import Path

import pytest

import tiltyard
from tests.extras.ray import nodes
from tests.extras.ray.comparing import ON_RAY, stored
from tests.processes import running, started, tiltyard_cli, tiltyard_json, unique_sleep, wait_for

pytestmark = pytest.mark.usefixtures("home")

SOLVE = "echo 'wc -w < $1' > count.sh"
# On a node with HANG set, every episode after the first few hangs in its second command.
HANGS = f"""\
import itertools, os, tiltyard

count = itertools.count()

class Agent:
    def __init__(self):
        wait = os.environ.get("HANG") if next(count) >= 2 else None
        self.commands = iter([{SOLVE!r}, wait or "true"])

    async def act(self, observation):
        if command := next(self.commands, None):
            return tiltyard.Action(name="bash", arguments={{"command": command}})
        return tiltyard.Action(name="submit")
"""
CRASHES = """\
import os, tiltyard
from guess import Guess

class Crashes(Guess):
    async def reset(self, task):
        if task.seed == 1:
            os._exit(1)
        return await super().reset(task)
"""
REPORTS = """\
import atexit

@atexit.register
def tell():
    from ray._common.usage.usage_lib import usage_stats_enabled
    print("Usage is reported:", usage_stats_enabled())

def agent(observation):
    pass
"""


def rows(query):
    with contextlib.closing(sqlite3.connect("runs/tiltyard.db")) as database:
        return database.execute(query).fetchall()


def test_a_cluster_with_no_cpus_is_refused_and_the_command_reports_no_usage(home):
    (home / "reports.py").write_text(REPORTS)
    with nodes.cluster():
        said = refusal(*ON_RAY, "--agent", "py:reports:agent")
    assert "has no CPUs" in said and "Usage is reported: False" in said


def test_a_node_is_killed_in_mid_run_and_every_episode_is_there_exactly_once(cluster, home):
    (home / "hangs.py").write_text(HANGS)
    run, sleep = (
        ("run", "wordcount", "--agent", "py:hangs.py:Agent", "--seeds", "0-19"),
        unique_sleep(),
    )
    with (
        cluster.add(),
        cluster.add(),
        cluster.add(HANG=sleep) as doomed,
        started(*run, *ON_RAY, "--json", stderr=subprocess.PIPE) as command,
    ):
        wait_for(lambda: running(sleep), 300)
        doomed.kill()
        _, errors = command.communicate(timeout=300)
    assert command.returncode == 0, errors
    assert f"A worker on {doomed.address} was lost" in errors
    assert sorted(int(seed) for (seed,) in rows("SELECT seed FROM episodes")) == list(range(20))
    assert sum(line.startswith("[") and "/20]" in line for line in errors.splitlines()) == 20
    assert rows("SELECT 1 FROM steps WHERE superseded"), "No episode was cut short."
    tiltyard_json(*run, "--out", "here")
    assert stored("runs") == stored("here")


def test_an_episode_that_kills_its_worker_is_an_error_and_its_neighbours_are_graded(cluster, home):
    (home / "crashes.py").write_text(CRASHES)
    with cluster.add():
        run = ("run", "crashes.py", "--agent", "empty", "--seeds", "0-3", *ON_RAY)
        episodes = tiltyard_json(*run, status=1)["episodes"]
    assert [episode["reward"] for episode in episodes] == [0, None, 0, 0]
    assert "Its worker was lost 3 times" in episodes[1]["error"]["message"]


def test_a_command_that_is_stopped_or_killed_leaves_nothing_running_and_resumes(cluster):
    sleep = unique_sleep()
    agent = f"cmd:[ -e count.sh ] || {{ {SOLVE}; {sleep}; }}"
    run = ("run", "wordcount", "--agent", agent, *ON_RAY)
    with cluster.add() as node:
        for how, status in ((signal.SIGKILL, -9), (signal.SIGINT, 130)):
            with started(*run, "--resume") as command:
                wait_for(lambda: running(sleep), 300)
                command.send_signal(how)
                assert command.wait(100) == status
            wait_for(lambda: not running(sleep), 30)
        assert not list(node.sees("/tmp").glob("tiltyard-*"))
        assert os.listdir(node.sees("/tmp/cache/cluster")) == ["lock"]
        (episode,) = tiltyard_json(*run, "--resume")["episodes"]
    assert episode["reward"] == 1
    assert "goes on from a checkpoint" in str(stored("runs"))


def refusal(*flags):
    said = tiltyard_cli("run", "toy24", "--agent", "empty", *flags, status=2).stderr
    assert not Path("runs").exists()
    return said


def test_a_node_with_other_code_is_named(cluster):
    package = Path(tiltyard.__file__).parent
    change = (
        f"mkdir /tmp/other && cp -a {package} /tmp/other && echo >> /tmp/other/tiltyard/lookup.py"
    )
    with cluster.add(prepare=change, PYTHONPATH="/tmp/other") as node:
        said = refusal(*ON_RAY)
    assert f"The node {node.address} has Tiltyard " in said and "Install the same" in said


def test_a_node_with_no_sandbox_is_named(cluster):
    with cluster.add(
        prepare=f"mount --bind /bin/false {shlex.quote(shutil.which('bwrap'))}"
    ) as node:
        said = refusal(*ON_RAY)
    assert f"The node {node.address} cannot play the episodes. It has no working sandbox" in said


def test_a_wrong_address(cluster):
    assert "No Ray cluster answers at 127.0.0.1:1" in refusal("--ray", "127.0.0.1:1")
    for address in ("local", "ray://127.0.0.2:10001", "127.0.0.2", ""):
        assert "--ray takes the head's HOST:PORT" in refusal("--ray", address)
    with socket.create_server(("127.0.0.1", 0)) as no_ray:
        address = f"127.0.0.1:{no_ray.getsockname()[1]}"
        assert f"Cannot join the Ray cluster at {address}" in refusal("--ray", address)
