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


@pytest.mark.parametrize(
    ("then", "now", "is_down"), [(502, 503, True), (502, 200, False), (404, 503, False)]
)
async def test_a_site_is_down_if_it_failed_and_still_does(then, now, is_down):
    async def answer(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        writer.write(f"HTTP/1.1 {now} So\r\nContent-Length: 0\r\n\r\n".encode())
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        entry = {"request": {"url": f"{url}/cart"}, "response": {"status": then}}
        checking = sites.check_still_up([site("a", None)._replace(url=url)], [entry])
        [error] = await asyncio.gather(checking, return_exceptions=True)
    assert type(error) is (tiltyard.InfrastructureError if is_down else type(None))
