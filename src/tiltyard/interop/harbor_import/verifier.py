"""Runs a task's `test.sh`, in the agent's machine or in a fresh one, and reads its reward."""

import asyncio
from collections.abc import Sequence

from tiltyard.core.errors import GraderError
from tiltyard.core.snapshot import File
from tiltyard.interop.harbor_import import contents, rewards
from tiltyard.interop.harbor_import.artifacts import Collection
from tiltyard.interop.harbor_import.machines import placement
from tiltyard.interop.harbor_import.machines.machine import OURSELVES, Machine
from tiltyard.interop.harbor_import.task import Verifier
from tiltyard.sandbox.config import MIB, SandboxConfig
from tiltyard.sandbox.tools import clip

TESTS, LOGS = "/tests", "/logs/verifier"
_REWARD_FILES = (f"{LOGS}/reward.json", f"{LOGS}/reward.txt")  # the first that exists counts
_OUTPUT = f"{LOGS}/test-stdout.txt"
_WATCH_SECONDS = 1.5

Outcome = tuple[dict[str, float], str]


async def separately(verifier: Verifier, artifacts: Collection) -> Outcome:
    assert verifier.machine
    machine = await placement.start(verifier.machine, SandboxConfig())
    try:
        await machine.arrange("empty", "777", LOGS)
        await artifacts.deliver(machine)
        await machine.arrange("remove", *_REWARD_FILES)
        await _put_tests(machine, verifier)
        return await _run(machine, verifier)
    finally:
        await machine.close()


async def in_place(
    machine: Machine, verifier: Verifier, given: Sequence[File], spared: frozenset[str] | None
) -> Outcome:
    """
    Args:
        given: What /tests held before the agent came. Whatever it put there is removed.
        spared: If the agent's processes live on, the census from before they began.
    """
    await machine.arrange("empty", "755", TESTS)
    await machine.arrange("folder", "", machine.workdir)
    await _clear_logs(machine)
    async with machine.veil(TESTS, LOGS):
        await _clear_logs(machine)
        await machine.put(TESTS, given)
        await _put_tests(machine, verifier)
        if spared is not None and not machine.has_veil and await _rewards_appear(machine):
            await machine.kill_since(spared)
            return await in_place(machine, verifier, given, None)
        outcome = await _run(machine, verifier)
        await machine.arrange("empty", "777", TESTS, LOGS)
    return outcome


async def _clear_logs(machine: Machine) -> None:
    if not machine.shares_logs:  # If it does, another service may have left evidence there.
        await machine.arrange("empty", "777", LOGS)
    await machine.arrange("remove", *_REWARD_FILES, _OUTPUT)


async def _rewards_appear(machine: Machine) -> bool:
    await asyncio.sleep(_WATCH_SECONDS)
    return any([await _read(machine, path) is not None for path in _REWARD_FILES])


async def _put_tests(machine: Machine, verifier: Verifier) -> None:
    for folder in verifier.tests:
        await machine.put(TESTS, contents.files_in(folder))


async def _run(machine: Machine, verifier: Verifier) -> Outcome:
    await machine.set_online(verifier.online)
    await machine.arrange("executable", f"{TESTS}/test.sh")
    result = await machine.run(
        ["bash", "-c", f"({TESTS}/test.sh) > {_OUTPUT} 2>&1"],
        env=verifier.env,
        user=verifier.user or machine.image.user,
        timeout_seconds=verifier.seconds,
    )
    found = [(path, await _read(machine, path)) for path in _REWARD_FILES]
    printed = await machine.arrange("tail", _OUTPUT, 8000)
    output = clip(printed.decode(errors="replace") + result.stderr, 8000)
    said = f" It printed: {output.strip()[-1000:]}" if output.strip() else ""
    if result.timed_out:
        raise GraderError(f"The verifier did not end in {verifier.seconds:g} s.{said}")
    for path, data in found:
        if data is not None:
            return rewards.parse(path, data), output
    raise GraderError(
        f"The verifier exited with {result.exit_code}, and left neither reward.txt nor "
        f"reward.json in {LOGS}.{said}"
    )


async def _read(machine: Machine, path: str) -> bytes | None:
    reply = await machine.ask(OURSELVES, ["read", path, MIB])
    return None if reply.exit_code == 2 else reply.stdout
