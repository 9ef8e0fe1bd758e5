"""What a sandbox holds and what it may use."""

from collections.abc import Awaitable, Callable
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import Field, field_validator
from pydantic.json_schema import SkipJsonSchema

from tiltyard.core.value import Config

WORKSPACE = "/workspace"
MIB = 1024 * 1024

Backend = Literal["bubblewrap", "docker", "podman"]


class Limits(Config):
    """`timeout_seconds` and `output_bytes` (of each stream) apply to one command."""

    timeout_seconds: float = Field(default=120, gt=0)
    output_bytes: int = Field(default=MIB, ge=2)
    memory_mb: int = Field(default=2048, ge=16)
    disk_mb: int = Field(default=1024, ge=1)
    processes: int = Field(default=512, ge=4)


class Mount(Config):
    """A file or folder of the host, shown read-only at `target`."""

    source: Path
    target: str

    @field_validator("target")
    @classmethod
    def _is_absolute(cls, target: str) -> str:
        path = PurePosixPath(target)
        if not path.is_absolute() or ".." in path.parts or str(path) in ("/", WORKSPACE):
            raise ValueError(f"{target!r} must be an absolute path other than / and {WORKSPACE}")
        return str(path)


class SandboxConfig(Config):
    """
    Attributes:
        backend: By default `TILTYARD_SANDBOX`, or else the first that is installed.
        image: A container image, which needs Docker or Podman.
        system: A folder that stands in for `/usr`, so that only chosen programs exist.
        hidden: Host folders to blank out if they lie under `/usr`, which is otherwise shown.
        host_path: Give the workspace a second path that is the same inside and on the host.
        aliases: Further paths at which commands find the workspace.
        opener: A backend of the caller's own, which makes the `Sandbox` from this config.
    """

    backend: Backend | None = None
    image: str | None = None
    system: Path | None = None
    network: bool = False
    env: dict[str, str] = {}
    mounts: tuple[Mount, ...] = ()
    hidden: tuple[Path, ...] = ()
    host_path: bool = False
    aliases: tuple[str, ...] = ()
    limits: Limits = Limits()
    opener: SkipJsonSchema[Callable[[Any], Awaitable[Any]] | None] = Field(
        default=None, exclude=True, repr=False
    )
