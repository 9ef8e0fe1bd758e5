import asyncio

import pytest

import tiltyard
from tests.processes import first_process_of, running, unique_sleep, until


async def test_a_snapshot_stays_cancelled_if_its_sandbox_dies_meanwhile():
    async with tiltyard.open_sandbox() as box:
        await box.run(f"{(sleep := unique_sleep())} &")
        first = first_process_of((await until(lambda: running(sleep)))[0])
        first.suspend()
        taking = asyncio.create_task(box.snapshot())
        await asyncio.sleep(0)
        taking.cancel()
        first.kill()
        with pytest.raises(asyncio.CancelledError):
            await taking
