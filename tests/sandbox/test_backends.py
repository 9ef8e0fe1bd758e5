import os
import subprocess
import sys
from pathlib import Path

import pytest

import tiltyard
from tests import engines
from tiltyard import InfrastructureError, UsageError, open_sandbox


async def test_with_no_backend_the_error_gives_the_line_that_installs_one(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InfrastructureError, match=r"Run: sudo apt-get install -y bubblewrap$"):
        await open_sandbox()


async def test_a_backend_that_cannot_start_says_why(monkeypatch, write):
    folder = write("bin", {"bwrap": "#!/bin/sh\necho 'setting up uid map: denied' >&2; exit 1"})
    (folder / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    with pytest.raises(InfrastructureError, match=r"(?s)uid map: denied.*sysctl"):
        await open_sandbox()


async def test_an_engine_that_does_not_answer_is_named(docker):
    with pytest.raises(InfrastructureError, match="engine does not answer"):
        await open_sandbox(backend="docker")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"netwrok": False}, "Did you mean 'network'"),
        ({"limits": {"memory": 1}}, "Did you mean 'memory_mb'"),
        ({"limits": {"processes": "abc"}}, "limits.processes"),
        ({"backend": "bubblewrap", "image": "x"}, "needs Docker or Podman"),
    ],
)
async def test_a_wrong_setting_is_refused_by_name(settings, message):
    with pytest.raises(UsageError, match=message):
        await open_sandbox(**settings)


async def test_a_misspelt_backend_is_not_replaced_by_another(monkeypatch):
    monkeypatch.setenv("TILTYARD_SANDBOX", "dokcer")
    with pytest.raises(UsageError, match="Did you mean 'docker'"):
        await open_sandbox()


@pytest.mark.parametrize("engine", ["docker", "podman"])
async def test_an_image_needs_no_perl_of_its_own(use_backend, engine):
    use_backend(engine)
    async with open_sandbox(image=engines.IMAGE_WITHOUT_PERL) as box:
        assert (await box.run("command -v perl || echo none")).stdout == "none\n"


async def test_commands_never_run_as_root_nor_gain_a_namespace():
    async with open_sandbox() as box:
        assert (await box.run("id -un; grep CapEff /proc/self/status")).stdout.split() == [
            *("agent", "CapEff:", "0" * 16)
        ]
        for command in ("unshare --user true", "prlimit --pid 1 --nofile=3", "touch /dev/file"):
            assert (await box.run(command)).exit_code == 1


async def test_a_private_folder_under_usr_is_blanked_out():
    assert os.listdir("/usr/share")
    async with open_sandbox(hidden=["/usr/share"]) as box:
        assert (await box.run("ls -A /usr/share")).stdout == ""


@pytest.mark.parametrize("name", ["supervisor.pl", "watchdog.pl"])
def test_the_supervisor_is_strict_perl(name):
    script = Path(tiltyard.__file__).parent / "sandbox" / name
    checked = subprocess.run(["perl", "-Mstrict", "-wc", script], capture_output=True, text=True)
    assert checked.stderr == f"{script} syntax OK\n"


async def test_an_opener_stands_in_for_a_backend_and_takes_no_files():
    async def opener(config):
        return await tiltyard.open_sandbox(env={"SEEN": config.env["GIVEN"]})

    async with tiltyard.open_sandbox(opener=opener, env={"GIVEN": "yes"}) as box:
        assert (await box.run("touch a; echo $SEEN")).stdout == "yes\n"
        with pytest.raises(tiltyard.UsageError, match="cannot start from a snapshot"):
            await tiltyard.open_sandbox(opener=opener, snapshot=await box.snapshot())


def test_more_sandboxes_open_than_the_soft_limit_on_descriptors_allows():
    code = """if True:
        import asyncio, resource, tiltyard
        hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (64, hard))
        async def main():
            boxes = [await tiltyard.open_sandbox() for _ in range(30)]
            print(sum([(await box.run("exit 1")).exit_code for box in boxes]))
        asyncio.run(main())
    """
    assert subprocess.check_output([sys.executable, "-c", code], timeout=100) == b"30\n"
