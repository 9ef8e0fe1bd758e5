"""What one sandbox costs in time, and a thousand in memory."""

import contextlib
import random
import time
from collections.abc import AsyncIterator

import psutil

import tiltyard
from benchmarks.speed.playing import PROJECT
from benchmarks.speed.table import Line, times
from benchmarks.speed.timing import bare_bwrap, medians, program, require

_MIB = 1 << 20
_OPEN_AT_ONCE = 1000
_MOST_SECONDS = 120
_SPARE_BYTES = 1024 * _MIB


async def sandbox() -> AsyncIterator[Line]:
    async def open_run_close() -> None:
        async with tiltyard.open_sandbox() as box:
            await _run_true(box)

    ours, floor = await medians(200, open_run_close, bare_bwrap)
    yield times("Open a sandbox, one command, close", ours, "bare `bwrap`", floor, 3)
    async with tiltyard.open_sandbox() as box:
        ours, floor = await medians(500, lambda: _run_true(box), program("/bin/sh", "-c", "true"))
    yield times("A command in an open sandbox", ours, "`sh -c true`", floor, 2)


async def idle() -> AsyncIterator[Line]:
    """Stops short when time or memory runs low. The sandboxes cannot outlive this process."""
    boxes: list[tiltyard.Sandbox] = []
    deadline = time.monotonic() + _MOST_SECONDS
    async with contextlib.AsyncExitStack() as stack:
        await _run_true(await stack.enter_async_context(tiltyard.open_sandbox()))
        own, available = _own_bytes(), psutil.virtual_memory().available
        while len(boxes) < _OPEN_AT_ONCE and time.monotonic() < deadline:
            boxes.append(await stack.enter_async_context(tiltyard.open_sandbox()))
            await _run_true(boxes[-1])
            if psutil.virtual_memory().available < _SPARE_BYTES:
                break
        whole = (available - psutil.virtual_memory().available) / len(boxes) / _MIB
        mapped = (_own_bytes() - own) / len(boxes) / _MIB
        for box in boxes:
            await _run_true(box)
    what, beside = (
        "An idle open sandbox, with the kernel's share",
        f"its processes: {mapped:.2f} MiB",
    )
    yield Line(what, f"{whole:.2f} MiB", beside, "", "at most 3 MiB", max(whole, mapped) <= 3)
    what, count = "Open at once, each answering", len(boxes)
    yield Line(what, f"{count:,}", target=f"{_OPEN_AT_ONCE:,}", held=count == _OPEN_AT_ONCE)


async def fork() -> AsyncIterator[Line]:
    """A snapshot, and a new environment restored from it and closed."""
    rng, original = random.Random(0), tiltyard.make(PROJECT)
    files = [
        tiltyard.File(path=b"folder%d/file%d" % (number % 10, number), data=rng.randbytes(8192))
        for number in range(170)
    ]

    async def fork_once() -> None:
        snapshot, copy = await original.snapshot(), tiltyard.make(PROJECT)
        require(sum(file.kind == "file" for file in snapshot.files) == len(files), snapshot)
        await copy.restore(snapshot)
        await copy.close()

    try:
        await original.reset(0)
        await original.restore((await original.snapshot()).model_copy(update={"files": files}))
        ours, floor = await medians(100, fork_once, bare_bwrap)
    finally:
        await original.close()
    yield times("Fork an episode of 170 files", ours, "bare `bwrap`", floor, 10)


async def _run_true(box: tiltyard.Sandbox) -> None:
    result = await box.run("true")
    require(not result.exit_code, result)


def _own_bytes() -> int:
    """This process and its descendants, with each shared page divided among its users."""
    runner = psutil.Process()
    return sum(each.memory_full_info().pss for each in (runner, *runner.children(recursive=True)))
