"""Building a source tree with the submission's compiler, inside a test's own sandbox."""

import difflib
from pathlib import Path

import tiltyard

SOURCE = "/source"
BUILD = "/tmp/build"
JOBS = 4
_LINES = 25
_COLUMNS = 200


def with_tree(config: tiltyard.SandboxConfig, tree: Path) -> tiltyard.SandboxConfig:
    """`config` with `tree` in view, and room for several compilers at once."""
    limits = config.limits.model_copy(update={"memory_mb": max(config.limits.memory_mb, 4096)})
    mounts = (*config.mounts, tiltyard.Mount(source=tree, target=SOURCE))
    return config.model_copy(update={"mounts": mounts, "limits": limits})


async def make(target: str, seconds: int) -> str | None:
    """Make `target` in `BUILD`, where the tree's files are linked. Returns what went wrong."""
    result = await tiltyard.run(
        f"mkdir -p {BUILD} && cd {BUILD} && ln -sfn {SOURCE}/* . && "
        f"make --silent --output-sync -j{JOBS} {target} 2>&1",
        timeout_seconds=seconds,
    )
    if result.exit_code == 0:
        return None
    return f"build: make {target} {ending(result, seconds)}\n{_first_failure(result.stdout)}"


def ending(result: tiltyard.RunResult, seconds: int) -> str:
    if result.timed_out:
        return f"did not end within {seconds} s"
    if result.exit_code > 128:
        return f"died of signal {result.exit_code - 128}"
    return f"exited with {result.exit_code}"


def difference(expected: bytes, found: bytes) -> str:
    sides = [side.decode(errors="replace").split("\n") for side in (expected, found)]
    # A flood of output must not cost a long diff.
    sides[1] = sides[1][: len(sides[0]) + _LINES]
    lines = difflib.unified_diff(sides[0], sides[1], "expected", "printed", n=1, lineterm="")
    return _shortened(list(lines)[:_LINES])


def tail(text: str) -> str:
    return _shortened(text.splitlines()[-_LINES:])


def _first_failure(log: str) -> str:
    """The lines up to make's first complaint, which names the file. Other jobs' come after it."""
    lines = log.splitlines()
    end = next((i for i, line in enumerate(lines) if line.startswith("make: ***")), len(lines))
    return _shortened(lines[: end + 1][-_LINES:])


def _shortened(lines: list[str]) -> str:
    return "\n".join(line[:_COLUMNS] for line in lines)
