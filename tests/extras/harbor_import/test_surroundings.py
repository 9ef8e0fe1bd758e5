"""The network's policy, Compose files, an ordinary user, and what is left behind."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

import tiltyard
from tests.interop.harbor_import.playing import (
    IMAGE,
    LISTEN,
    OFFLINE,
    hello,
    passes_if,
    play,
    reward,
    shown,
)

# Whether the machine's own gateway, which is part of the test's engine or sandbox, answers ARP.
ROUTED = """{ while read _ to at _; do [ $to != 00000000 ] ||
    echo > /dev/udp/$((0x${at:6:2})).$((0x${at:4:2})).$((0x${at:2:2})).$((0x${at:0:2}))/9
done < /proc/net/route 2> /dev/null; sleep 2; grep -q ' 0x2 ' /proc/net/arp; }"""
COMPOSE = "environment/docker-compose.yaml"


def run(task, agent, out):
    return [sys.executable, "-m", "tiltyard", "run", task, "--agent", agent, "--out", out, "--json"]


@pytest.mark.parametrize("closed", ["agent", "environment"])
async def test_the_network_follows_each_phases_policy(closed, either, write):
    toml = OFFLINE.replace("no-network", "no-network" if closed == "environment" else "public")
    toml += '[agent]\nnetwork_mode = "no-network"\n[verifier]\nnetwork_mode = "public"'
    folder = write("task", hello(toml=toml, test=passes_if(ROUTED)))
    episode = await play(folder, f"{ROUTED} || echo closed")
    assert (shown(episode)[1], reward(episode)) == ("closed", 1)


def test_a_public_task_reaches_the_outside_and_not_the_hosts_loopback(engine, write, tmp_path):
    """The host is a network namespace of the test's own, in which only its server listens."""
    reach = '[ "$(cat < /dev/tcp/%s/80)" = served ]'
    test = passes_if(f"{reach % '192.0.2.7'} && ! {reach % '127.0.0.1'} && ! {reach % '10.0.2.2'}")
    task = write("task", hello(toml=OFFLINE.replace("no-network", "public"), test=test))
    host = f'ip link set lo up; ip address add 192.0.2.7 dev lo; {LISTEN} > /dev/null; exec "$@"'
    apart = ["unshare", "--net", "--pid", "--fork", "--mount-proc", "sh", "-ec", host, "sh"]
    said = subprocess.check_output([*apart, *run(task, "empty", tmp_path / "out")])
    assert json.loads(said)["episodes"][0]["reward"] == 1


async def test_copies_of_a_project_share_nothing_and_have_no_way_out(engine, write):
    main = {"container_name": "fixed", "volumes": ["data:/data", "${HOST_AGENT_LOGS_PATH}:/a"]}
    side = {"image": IMAGE, "command": ["sh", "-c", f"{LISTEN}; sleep 900"], "ports": ["8080:80"]}
    project = {"services": {"main": main, "side": side}, "volumes": {"data": {"name": "fixed"}}}
    folder = write("task", hello(**{COMPOSE: json.dumps(project)}))
    ask = "until cat < /dev/tcp/side/80; do sleep 1; done 2> /dev/null; cat < /dev/tcp/127.0.0.1/80"
    work = f"{ask}; echo x >> /data/n; cp /data/n /a; cat /logs/agent/n; {ROUTED} || echo closed"
    episodes = await asyncio.gather(play(folder, work), play(folder, work))
    assert [shown(episode)[1] for episode in episodes] == ["served\nserved\nx\nclosed"] * 2


@pytest.mark.parametrize(
    ("volume", "message"), [("..:/task:ro", "shows the agent tests"), (".:/a", "Make it read-only")]
)
async def test_a_mount_that_spoils_the_task_is_refused(volume, message, engine, write):
    folder = write("task", hello(**{COMPOSE: f'services: {{main: {{volumes: ["{volume}"]}}}}'}))
    with pytest.raises(tiltyard.UsageError, match=message):
        await tiltyard.make(folder).reset(0)


def test_a_killed_run_leaves_no_container(machines, write, tmp_path):
    def ours():
        listing = ["docker", "ps", "--all", "--quiet", "--filter", f"label=mark={tmp_path}"]
        return subprocess.check_output(listing).split()

    def wait_until(condition):
        deadline = time.monotonic() + 600
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(1)

    project = {"services": {"main": {"labels": {"mark": str(tmp_path)}}}}
    task = write("task", hello(**{COMPOSE: json.dumps(project)}))
    with subprocess.Popen(run(task, "cmd:sleep 900", tmp_path / "out")) as runner:
        try:
            wait_until(ours)
        finally:
            runner.kill()
    wait_until(lambda: not ours())


def test_an_ordinary_user_gets_the_fast_sandbox_by_subordinate_ids(engine):
    """In a mount namespace of the test's own, `nobody` has such ids, and can reach this Python."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        test = passes_if("chown 1234 hello && [ $(stat -c %u hello) = 1234 ]")
        for path, text in hello(test=test).items():
            (home / "task" / path).parent.mkdir(parents=True, exist_ok=True)
            (home / "task" / path).write_text(text)
        (home / "ids").write_text("nobody:700000:65536\n")
        shutil.chown(home, "nobody")
        group = os.stat(os.environ["DOCKER_HOST"].removeprefix("unix://")).st_gid
        shown = "".join(
            f"mkdir -p new{path}; mount --rbind {path} new{path}; "
            for path in {sys.prefix, sys.base_prefix}
            if Path(path).is_relative_to("/root")
        )
        arrange = (
            f"mkdir -p new/root; {shown} mount --rbind new/root /root; "
            "mount --bind ids /etc/subuid; mount --bind ids /etc/subgid; "
            f'exec setpriv --reuid nobody --regid nogroup --groups {group} "$@"'
        )
        env = {**os.environ, "HOME": name, "DOCKER_CONFIG": name, "TILTYARD_CACHE": f"{name}/cache"}
        command = [*run("task", "reference", "out"), "--sandbox", "bubblewrap"]
        apart = ["unshare", "--mount", "sh", "-ec", arrange, "sh"]
        done = subprocess.run([*apart, *command], cwd=home, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["episodes"][0]["reward"] == 1
