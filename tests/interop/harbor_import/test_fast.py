"""What is particular to bubblewrap: the cache, the choice of backend, and the limits."""

import pytest

import tiltyard
from tests.interop.harbor_import.playing import (
    ASK_SERVER,
    IMAGE,
    LISTEN,
    OFFLINE,
    hello,
    passes_if,
    play,
    reward,
    shown,
    solve,
)

pytestmark = pytest.mark.usefixtures("machines")

BUILT = '[environment]\nnetwork_mode = "no-network"'


def built(lines):
    return hello(toml=BUILT, **{"environment/Dockerfile": f"FROM {IMAGE}\nWORKDIR /app\n{lines}"})


async def test_an_image_is_built_once_for_its_content(write, monkeypatch):
    assert reward(await solve(write("task", built("ENV A=1")))) == 1
    monkeypatch.setenv("DOCKER_HOST", f"unix://{write('gone', {})}/engine")
    assert shown(await play(write("copy", built("ENV A=1")), "echo $A"))[1] == "1"
    assert "Docker could not" in (await play(write("changed", built("ENV A=2")))).error.message


async def test_a_backend_that_cannot_run_the_task_is_refused(write, monkeypatch):
    folder = write("task", hello(**{"environment/docker-compose.yaml": "services: {}"}))
    for backend, message in {
        "bubblewrap": "it has a docker-compose.yaml",
        "podman": "podman",
    }.items():
        monkeypatch.setenv("TILTYARD_SANDBOX", backend)
        with pytest.raises(tiltyard.UsageError, match=message):
            await tiltyard.make(folder).reset(0)


async def test_root_is_nobody_on_the_host_and_has_no_network(write):
    probe = (
        "head -1 /proc/self/uid_map; grep CapEff /proc/self/status; grep -vc Iface /proc/net/route"
    )
    users, capabilities, routes = shown(await play(write("task", hello()), probe))[1].split("\n")[
        :3
    ]
    assert users.split()[0] == "0" and users.split()[1] != "0"
    assert not int(capabilities.split()[1], 16) & (
        1 << 21 | 1 << 19 | 1 << 12
    )  # the admins, ptrace
    assert routes == "0"


async def test_a_server_left_running_cannot_see_the_tests(write):
    spy = (
        "for i in $(seq 900); do [ -f begun ] && touch looked; "
        "cat /tests/key /proc/*/root/tests/key >> stolen; sleep 0.02; done > /dev/null 2>&1 &"
    )
    wait = "touch begun; until [ -f looked ]; do sleep 0.02; done; sleep 0.2"
    test = passes_if(f"{wait}; {ASK_SERVER} && [ -s /tests/key -a ! -s stolen ]")
    folder = write("task", hello(test=test, **{"tests/key": "42"}))
    assert reward(await play(folder, LISTEN, spy)) == 1


@pytest.mark.slow
async def test_resources_are_limited_and_a_full_disk_is_graded(write):
    folder = write("task", hello(toml=f"{OFFLINE}cpus = 1\nmemory_mb = 32\nstorage_mb = 8"))
    hog = "perl -e '$x = 1 x 48e6; sleep 10'"
    episode = await play(folder, "nproc", hog, "touch hello; head -c 16M /dev/zero > big")
    cores, memory, disk = shown(episode)[1:4]
    assert cores == "1" and "memory limit of 32 MB" in memory and "No space left" in disk
    assert reward(episode) == 1
