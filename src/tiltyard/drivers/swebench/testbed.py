"""A repository as it was before the fix, and the sandbox in which it works."""

import dataclasses
from collections.abc import Iterable, Mapping
from pathlib import Path

import tiltyard
from tiltyard.drivers.swebench.recipes import Recipe

ROOT = "/testbed"
LIMITS = tiltyard.Limits(memory_mb=8192, disk_mb=4096, processes=4096)
_SETUP_SECONDS = 3600


@dataclasses.dataclass
class Testbed:
    """
    Attributes:
        copies: Where the sandbox has other copies of the package, which may be newer.
        recipe: None for an official image.
        proven: The gold patch is known to resolve the instance here.
    """

    config: tiltyard.SandboxConfig
    files: tuple[tiltyard.File, ...]
    copies: tuple[str, ...]
    recipe: Recipe | None = None
    proven: bool = False

    def for_agent(self) -> tiltyard.SandboxConfig:
        mounts = (*self.config.mounts, *blanks(self.copies))
        return self.config.model_copy(update={"mounts": mounts})


def blanks(folders: Iterable[str]) -> tuple[tiltyard.Mount, ...]:
    """Mounts that make folders look empty."""
    empty = tiltyard.cache_folder("swebench") / "empty"
    if not empty.is_dir():
        empty.mkdir(parents=True, exist_ok=True)
        empty.chmod(0o755)
    return tuple(tiltyard.Mount(source=empty, target=folder) for folder in folders)


def script(name: str) -> list[str]:
    """The command that runs one of `scripts/`."""
    folder = Path(__file__).with_name("scripts")
    return ["bash", "-c", "".join((folder / f"{n}.sh").read_text() for n in ("shared", name)), name]


async def set_up(
    box: tiltyard.Sandbox, name: str, variables: Mapping[str, str], failure: str, stdin: str = ""
) -> list[str]:
    """Run a script that the agent has no part in, and give the lines that it prints."""
    done = await box.run(
        script(name), env=variables, stdin=stdin.encode(), timeout_seconds=_SETUP_SECONDS
    )
    if done.exit_code:
        said = "It timed out." if done.timed_out else (done.stdout + done.stderr)[-3000:].strip()
        raise tiltyard.InfrastructureError(f"{failure}:\n{said}")
    return done.stdout.splitlines()
