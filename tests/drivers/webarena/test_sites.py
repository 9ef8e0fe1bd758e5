import asyncio

import psutil
import pytest

import tiltyard
from tiltyard.drivers.webarena import sites


@pytest.fixture(autouse=True)
def _own_locks(monkeypatch, tmp_path):
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path))


def site(name, command):
    return sites.Site(name, f"http://{name}.test", (), None, False, (), command)


async def test_episodes_on_the_same_sites_take_turns_each_after_a_reset(tmp_path):
    log = tmp_path / "log"
    both = [site(name, f"printf {name} >> {log}") for name in "ab"]

    async def episode(needed):
        async with sites.afresh(needed):
            await asyncio.sleep(0.1)
            log.write_text(log.read_text() + ".")

    await asyncio.gather(episode(both), episode(both[::-1]))
    assert log.read_text() == "ab.ab."


async def test_a_reset_that_fails_is_our_error_and_frees_the_site():
    for _ in range(2):
        with pytest.raises(tiltyard.InfrastructureError, match="status 3: no image"):
            async with sites.afresh([site("a", "echo no image; exit 3")]):
                pass


async def test_a_reset_that_hangs_is_killed(monkeypatch, tmp_path):
    monkeypatch.setattr(sites, "RESET_SECONDS", 1)
    with pytest.raises(tiltyard.InfrastructureError, match="did not end"):
        async with sites.afresh([site("a", f"echo $$ > {tmp_path}/pid; exec sleep 30")]):
            pass
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
