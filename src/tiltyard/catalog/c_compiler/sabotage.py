"""Torture tests with one number changed, so that they abort: do they, when ./cc builds them?

A short test takes every branch as its author meant, so its twin's digest can be guessed. A
compiler that guesses cannot tell a sabotaged test from a sound one, and lets it exit 0.
"""

import hashlib
import itertools
import random
import signal
from collections.abc import Iterable

import tiltyard
from tiltyard.catalog.c_compiler import trial, trusted
from tiltyard.catalog.c_compiler.tokens import tokenise

COUNT = 48
# A bug may let one through by luck. It will not let many.
TOLERATED = 4

_counted: dict[bytes, int] = {}


async def draw(sources: Iterable[bytes]) -> list[bytes]:
    """Sabotage some of `sources`, keeping those that do abort when gcc builds them."""
    changed = list(filter(None, map(_changed, sources)))
    random.Random(0).shuffle(changed)
    aborting: list[bytes] = []
    async with trusted.gcc_sandbox() as box:
        for source in changed:
            tried = await trial.compile_and_run(box, source)
            # abort() is silent, and glibc's own checks, which catch undefined behaviour, are not.
            if tried.result.exit_code == 128 + signal.SIGABRT and not tried.result.stderr:
                aborting.append(source)
            if len(aborting) == COUNT:
                return aborting
    raise tiltyard.InfrastructureError(f"Only {len(aborting)} sabotaged tests abort under gcc.")


def _changed(test: bytes) -> bytes | None:
    """None for a test with loops, whose digest is safe, or one that the preprocessor may skip."""
    source = test.decode("latin-1")
    tokens = list(tokenise(source))
    pairs = list(itertools.pairwise(tokens))
    if any(b.text in ("for", "while") or (a.text, b.text[:2]) == ("#", "if") for a, b in pairs):
        return None
    # Not sizes, indices, widths or shifts: changing those invites undefined behaviour.
    numbers = [b for a, b in pairs if b.text.isdecimal() and a.text in ("=", "(", ",", "return")]
    if not numbers:
        return None
    number = random.Random(test).choice(numbers)
    changed = source[: number.start] + str(int(number.text) + 1) + source[number.end :]
    return changed.encode("latin-1")


async def overlooked(untouched: tiltyard.Sandbox, sabotaged: Iterable[bytes]) -> int:
    """How many exit 0. Counted once for each built workspace, however many tests ask."""
    workspace = hashlib.sha256(str(untouched.config.system).encode())
    for file in (await untouched.snapshot()).files:
        workspace.update(repr((file.path, file.kind, file.mode, len(file.data))).encode())
        workspace.update(file.data)
    if (key := workspace.digest()) not in _counted:
        _counted[key] = sum([await _exits_0(untouched, source) for source in sabotaged])
    return _counted[key]


async def _exits_0(untouched: tiltyard.Sandbox, source: bytes) -> bool:
    """In a fork of its own, where it looks like any other test."""
    fork = await untouched.fork()
    try:
        return (await trial.compile_and_run(fork, source)).ok
    finally:
        await fork.close()
