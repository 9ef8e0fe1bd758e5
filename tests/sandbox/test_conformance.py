"""What every backend must do."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

import tiltyard
from tests.processes import first_process_of, running, unique_sleep, until, wait_for
from tiltyard import File, Mount, Snapshot, WorkspaceError, open_sandbox

pytestmark = pytest.mark.usefixtures("backend")


@pytest.fixture
async def box(backend):
    async with open_sandbox() as sandbox:
        yield sandbox


async def test_a_command_gives_its_streams_and_exit_code_from_an_empty_workspace(box):
    result = await box.run("pwd; ls -A; echo oops > /dev/stderr; exit 3")
    assert (result.exit_code, result.stdout, result.stderr) == (3, "/workspace\n", "oops\n")
    assert not result.timed_out and not result.truncated
    assert (await box.run("kill -TERM $$")).exit_code == 143
    assert (await box.run(["no-such-program"])).exit_code == 127
    assert (await box.run("true", cwd="nowhere")).exit_code == 126


async def test_a_command_takes_a_folder_variables_and_input(box):
    await box.write_file("sub/file", "text")
    result = await box.run(
        'cat file; echo " $A"; wc -c', cwd="sub", env={"A": "b=c"}, stdin=b"x" * 3_000_000
    )
    assert result.stdout.split() == ["text", "b=c", "3000000"]
    assert (await box.run("cat")).stdout == ""
    assert (await box.run("true", stdin=b"unread" * 100_000)).exit_code == 0


async def test_commands_run_side_by_side(box):
    await box.run("mkfifo pipe")
    read, _ = await asyncio.gather(box.run("cat pipe"), box.run("echo through > pipe"))
    assert read.stdout == "through\n"


async def test_a_time_out_kills_the_whole_tree_and_spares_earlier_processes(box):
    earlier, child, detached, waited = (unique_sleep() for _ in range(4))
    await box.run(f"{earlier} &")
    command = f"echo so far; {child} & (env -i setsid {detached} &); {waited}"
    call = asyncio.create_task(box.run(command, timeout_seconds=3))
    await until(lambda: running(child) and running(detached) and running(waited))
    result = await call
    assert (result.timed_out, result.exit_code, result.stdout) == (True, -1, "so far\n")
    assert not (running(child) or running(detached) or running(waited))
    assert running(earlier)


async def test_a_cancelled_command_is_killed(box):
    sleep = unique_sleep()
    call = asyncio.create_task(box.run(f"{sleep} & wait"))
    await until(lambda: running(sleep))
    call.cancel()
    await until(lambda: not running(sleep), seconds=20)
    assert (await box.run("echo on")).stdout == "on\n"


async def test_a_background_process_holds_nothing_up_and_lives_until_the_end(box):
    sleep = unique_sleep()
    result = await box.run(f"{sleep} & echo up", timeout_seconds=30)
    assert (result.stdout, result.timed_out) == ("up\n", False)
    await until(lambda: running(sleep))
    await box.close()
    assert not running(sleep)
    with pytest.raises(tiltyard.InfrastructureError, match="closed"):
        await box.run("true")


async def test_a_background_process_may_go_on_printing(box):
    await box.run("mkfifo go done; (cat go; seq 200000; echo printed > done) &")
    assert (await box.run("echo > go; cat done", timeout_seconds=30)).stdout == "printed\n"


async def test_killing_the_processes_keeps_the_files(box):
    sleep = unique_sleep()
    await box.run(f"echo kept > file; setsid {sleep} &")
    await until(lambda: running(sleep))
    await box.kill_processes()
    assert not running(sleep)
    assert (await box.run("cat file")).stdout == "kept\n"


async def test_a_command_cannot_end_its_sandbox(box):
    await box.run("kill -9 -1; for s in KILL STOP TERM INT HUP; do kill -$s 1; done; kill 0")
    await box.run("echo forged > /proc/1/fd/1; rm -rf /workspace /tmp/*")
    assert (await box.run("echo alive")).stdout == "alive\n"


async def test_a_sandbox_killed_from_outside_is_our_failure(box):
    sleep = unique_sleep()
    call = asyncio.create_task(box.run(sleep))
    (process,) = await until(lambda: running(sleep))
    first_process_of(process).kill()
    with pytest.raises(tiltyard.InfrastructureError, match="died"):
        await call


async def test_output_that_is_not_utf8_keeps_its_bytes(box):
    result = await box.run(r"printf 'a\377\000b'")
    assert (result.stdout_bytes, result.stdout) == (b"a\xff\0b", "a\ufffd\0b")


async def test_long_output_keeps_its_head_and_tail():
    async with open_sandbox(limits={"output_bytes": 20}) as box:
        exact, long = await box.run("printf %020d 7"), await box.run("seq 100000")
    assert (len(exact.stdout), exact.truncated) == (20, False)
    assert long.truncated
    assert long.stdout == "1\n2\n3\n4\n5\n\n[... 588875 bytes left out ...]\n99\n100000\n"


async def test_endless_output_takes_no_memory(box):
    tracemalloc.start()
    try:
        result = await box.run("yes | head -c 300000000")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.truncated and peak < 10_000_000
    assert (await box.run("yes", timeout_seconds=0.3)).timed_out
    supervisor_kb = (await box.run("grep VmHWM /proc/1/status")).stdout.split()[1]
    assert int(supervisor_kb) < 30_000


async def test_the_hosts_variables_files_and_neighbours_are_out_of_sight(monkeypatch, tmp_path):
    monkeypatch.setenv("SERVER_SECRET", "canary")
    monkeypatch.setenv("http_proxy", "canary")
    (tmp_path / "host-canary").touch()
    async with open_sandbox() as neighbour, open_sandbox() as box:
        await neighbour.run(f"touch neighbour-canary /tmp/neighbour-canary; {unique_sleep()} &")
        seen = await box.run("env; cat /proc/*/environ /proc/*/cmdline; find /tmp /workspace /home")
        assert "HOME=/tmp" in seen.stdout
        assert "canary" not in seen.stdout and "sleep 60" not in seen.stdout
        for path in (tmp_path, Path.home() / ".cache", tiltyard.__file__, "/etc/shadow"):
            assert (await box.run(["ls", str(path)])).exit_code != 0


async def test_only_the_workspace_and_tmp_can_be_written(box):
    for path in ("/file", "/bin/file", "/etc/passwd"):
        assert (await box.run(["touch", path])).exit_code != 0
    assert (await box.run("touch /tmp/file file")).exit_code == 0


async def test_there_is_no_network_unless_asked(box, backend):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = ["bash", "-c", f"echo > /dev/tcp/127.0.0.1/{server.getsockname()[1]}"]
        assert "refused" in (await box.run(connect)).stderr
        async with open_sandbox(network=True) as first, open_sandbox(network=True) as second:
            spaces = [
                (await b.run("readlink /proc/self/ns/net")).stdout for b in (box, first, second)
            ]
            assert spaces[0] != spaces[1] == spaces[2]
            if backend != "docker":  # the private engine's host is a namespace of its own
                assert (await first.run(connect)).exit_code == 0


async def test_memory_is_limited_over_all_processes():
    hold = "perl -e 'vec($x, 50e6, 8) = 1; sleep {}'".format
    async with open_sandbox(limits={"memory_mb": 128}) as box:
        assert (await box.run(hold(1))).exit_code == 0
        result = await box.run("perl -e 'vec($x, 200e6, 8) = 1; sleep 30'")
        assert result.exit_code == 137 and "memory limit of 128 MB" in result.stderr
        together = await box.run(f"for i in 1 2 3; do ({hold(4)} && echo held) & done; wait")
        assert together.stdout == "held\nheld\n"


async def test_processes_are_limited_in_each_sandbox_alone():
    sleep = unique_sleep()
    limits = {"processes": 20}
    async with open_sandbox(limits=limits) as box, open_sandbox(limits=limits) as other:
        result = await box.run(f"for i in $(seq 60); do {sleep} & done")
        assert "fork" in result.stderr
        await until(lambda: len(running(sleep)) >= 15)
        assert len(running(sleep)) <= 20
        assert (await other.run("true | true | true")).exit_code == 0
        await box.run("kill -9 -1")
        await until(lambda: not running(sleep))
        assert (await box.run("true | true")).exit_code == 0


@pytest.mark.parametrize("folder", ["/workspace", "/tmp", "/dev/shm"])
async def test_the_disk_is_limited_and_can_be_freed(folder):
    fill = "for i in $(seq 40); do head -c 1000000 /dev/zero > f$i || exit; sleep 0.05; done"
    async with open_sandbox(limits={"disk_mb": 4}) as box:
        result = await box.run(fill, cwd=folder)
        assert result.exit_code != 0 and "No space left" in result.stderr
        assert (await box.run("rm f*; head -c 1000000 /dev/zero > g", cwd=folder)).exit_code == 0
        with pytest.raises(WorkspaceError, match="No space left"):
            await box.write_file("big", b"x" * 5_000_000)


async def test_files_go_in_and_out(box):
    await box.write_file("a/b/tool", "#!/bin/sh\necho ran > a/b/out", executable=True)
    assert (await box.run("a/b/tool && echo more >> a/b/tool && ln -s a/b near")).exit_code == 0
    await box.run("ln -s /workspace/near/out far")
    for path in ("a/b/out", "/workspace/a/b/out", "near/out", "far", "near/../b/out"):
        assert await box.read_file(path) == b"ran\n"
    with pytest.raises(WorkspaceError, match="limit is 2"):
        await box.read_file("far", max_bytes=2)


@pytest.mark.parametrize("path", ["file", "folder/secret", "chain", "up", "../x", "/etc/passwd"])
async def test_no_way_out_is_followed(box, tmp_path, path):
    secret = tmp_path / "secret"
    secret.write_text("host")
    await box.run(
        f"ln -s {secret} file; ln -s {tmp_path} folder; ln -s file chain; "
        f"ln -s ../../../../../..{secret} up"
    )
    with pytest.raises(WorkspaceError, match="leads out"):
        await box.read_file(path)
    if path != "/etc/passwd":
        with pytest.raises(WorkspaceError, match="leads out"):
            await box.write_file(path, "overwritten")
    assert secret.read_text() == "host"
    assert all(file.kind == "link" for file in (await box.snapshot()).files)


async def test_what_is_not_a_file_is_refused_without_hanging(box):
    await box.run("mkfifo pipe; mkdir folder; ln -s loop loop")
    for path in ("pipe", "folder", "loop", "missing", "", "a\0b", "x" * 300):
        with pytest.raises(WorkspaceError):
            await box.read_file(path)
    with pytest.raises(WorkspaceError):
        await box.write_file("pipe", "text")


async def test_the_host_path_holds_on_both_sides_and_is_guarded(tmp_path):
    (tmp_path / "secret").write_text("host")
    async with open_sandbox(host_path=True) as box:
        root = box.host_path()
        os.mkdir(f"{root}/made")
        Path(root, "made/in").write_text("from the host")
        await box.run(f"cat {root}/made/in > {root}/made/out; ln -s {tmp_path}/secret link")
        assert (root / "made/out").resolve().read_text() == "from the host"
        for read in (
            (root / "link").read_text,
            (root / "link").resolve,
            Path(str(root), "link").read_bytes,
            lambda: shutil.copy(f"{root}/link", tmp_path / "copy"),
        ):
            with pytest.raises(WorkspaceError, match="leads out"):
                read()
        with pytest.raises(FileNotFoundError):
            (root / "missing").read_text()
    assert not os.path.lexists(root.parent)


async def test_a_fork_has_the_same_files_and_goes_its_own_way(box):
    sleep = unique_sleep()
    await box.run(
        r"mkdir -p a/empty shut; echo one > a/f; ln a/f same; ln -s /nowhere link; echo 2 > shut/g;"
        r"touch -d @1000000000 a/f $(printf 'odd\377'); chmod 751 a/f;"
        f"chmod 0 shut/g shut; {sleep} &"
    )
    before = await box.snapshot()
    fork = await box.fork()
    try:
        assert await fork.snapshot() == before
        assert (await fork.run("stat -c '%a %Y %h' a/f")).stdout == "751 1000000000 2\n"
        assert (await fork.run("chmod -R u+rwx shut; cat shut/g; echo two > same")).stdout == "2\n"
        assert await box.read_file("a/f") == b"one\n"
        assert [process.status() for process in running(sleep)] == ["sleeping"]
    finally:
        await fork.close()
    assert Snapshot.model_validate_json(before.model_dump_json()) == before


async def test_sparse_files_cannot_blow_up_a_snapshot():
    async with open_sandbox(limits={"disk_mb": 4}) as box:
        await box.run("truncate -s 3M a b c")
        with pytest.raises(WorkspaceError, match="over the limit"):
            await box.snapshot()


async def test_a_forged_snapshot_writes_nothing_outside(tmp_path):
    link = File(path=b"link", kind="link", data=bytes(tmp_path))
    (tmp_path / "secret").touch()
    for files in (
        [File(path=b"../escaped")],
        [File(path=bytes(tmp_path / "escaped"))],
        [link, File(path=b"link/escaped")],
        [link, File(path=b"copy", kind="hardlink", data=b"link/secret")],
    ):
        with pytest.raises(WorkspaceError):
            await open_sandbox(snapshot=Snapshot(files=files))
    assert os.listdir(tmp_path) == ["secret"]


async def test_a_mount_is_read_only_and_not_in_snapshots(write):
    data = write("data", {"file": "shown"})
    mounts = [Mount(source=data, target="/opt/a/data"), Mount(source=data, target="/workspace/in")]
    shadowed = Snapshot(files=[File(path=b"in/file", data=b"forged")])
    async with open_sandbox(mounts=mounts, snapshot=shadowed) as box:
        assert (await box.run("cat /opt/a/data/file in/file")).stdout == "shownshown"
        assert (await box.run("echo > in/file")).exit_code != 0
        assert (await box.snapshot()).files == ()


def test_nothing_is_left_when_the_runner_is_killed(backend, tmp_path):
    sleep, scratch = unique_sleep(), tmp_path / "scratch"
    scratch.mkdir()
    script = (
        "import asyncio, tiltyard\n"
        "async def main():\n"
        "    box = await tiltyard.open_sandbox(host_path=True)\n"
        f"    await box.run('mkdir -p a/b; chmod 0 a; setsid {sleep} & wait')\n"
        "asyncio.run(main())"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], env=os.environ | {"TMPDIR": scratch}
    ) as p:
        try:
            wait_for(lambda: running(sleep))
            assert list(scratch.glob("tiltyard-*"))
        finally:
            p.kill()
    wait_for(lambda: not running(sleep) and not list(scratch.glob("tiltyard-*")), seconds=30)
    if backend != "bubblewrap":
        wait_for(lambda: not subprocess.check_output([backend, "ps", "--all", "--quiet"]))


async def test_closing_leaves_no_descriptor_even_after_a_cancelled_start():
    async with open_sandbox():
        pass
    before = len(os.listdir("/proc/self/fd"))
    opening = asyncio.ensure_future(open_sandbox())
    await asyncio.sleep(0)
    await asyncio.sleep(0)
    opening.cancel()
    await asyncio.wait([opening])
    async with open_sandbox() as box:
        await box.run("true")
    assert len(os.listdir("/proc/self/fd")) <= before


@pytest.mark.parametrize("killed_before", [False, True])
async def test_a_snapshot_is_of_one_moment_and_the_processes_go_on(box, killed_before):
    if killed_before:
        await box.run("true")
        await box.kill_processes()
    await box.run("for n in $(seq 300); do echo > m$n; done; mkdir a z")
    await box.run(
        "(for n in $(seq 20000); do : > a/$n; : > z/$n; [ $n = 50 ] && : > up; done; : > end) &"
        "until [ -e up ]; do :; done"
    )
    folders = [file.path[:2] for file in (await box.snapshot()).files]
    assert folders.count(b"a/") - folders.count(b"z/") in (0, 1)
    more = f"until [ -e z/{min(folders.count(b'z/') + 1, 20000)} ]; do sleep 0.01; done"
    assert (await box.run(more, timeout_seconds=30)).exit_code == 0
