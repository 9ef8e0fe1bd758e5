"""`task.toml`, in Harbor's schemas up to 1.4. Harbor ignores an unknown key; this refuses it."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from tiltyard.core.value import Config

MAIN = "main"
_NEWEST_SCHEMA = (1, 4)
_MEGABYTES = {"G": 1024, "M": 1, "K": 1 / 1024}

Seconds = Annotated[float, Field(gt=0)]
User = Annotated[str, BeforeValidator(str)]


class Networked(Config):
    network_mode: Literal["public", "no-network", "allowlist"] | None = None
    allowed_hosts: tuple[str, ...] = ()

    @property
    def online(self) -> bool | None:
        """None if it is left to the section above. An empty allowlist allows nothing."""
        return None if self.network_mode is None else self.network_mode == "public"

    @field_validator("allowed_hosts")
    @classmethod
    def _is_empty(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        if hosts:
            raise ValueError("an allowlist is not supported, only 'public' and 'no-network'")
        return hosts


class Healthcheck(Config):
    command: str
    interval_sec: float = 5
    timeout_sec: Seconds = 30
    start_period_sec: float = 0
    start_interval_sec: float = 5
    retries: int = 3


class McpServer(Config):
    name: str
    transport: Literal["stdio", "sse", "streamable-http", "http"] = "sse"
    url: str = ""
    command: str = ""
    args: tuple[str, ...] = ()
    headers: dict[str, str] = {}

    @model_validator(mode="after")
    def _can_be_reached(self) -> Self:
        if self.transport == "stdio" and (self.headers or not self.command):
            raise ValueError("a stdio server needs a command, and takes no headers")
        if self.transport != "stdio" and not re.match(r"https?://[^/]", self.url):
            raise ValueError(f"a {self.transport} server needs an http or https url")
        return self


class EnvironmentSection(Networked):
    build_timeout_sec: Seconds = 600
    docker_image: str | None = None
    os: str = "linux"
    cpus: float | None = Field(default=None, gt=0)
    memory_mb: int | None = Field(default=None, ge=16)
    storage_mb: int | None = Field(default=None, gt=0)
    gpus: int | None = None
    gpu_types: tuple[str, ...] = ()
    tpu: dict[str, Any] | None = None
    mcp_servers: tuple[McpServer, ...] = ()
    env: dict[str, str] = {}
    skills_dir: str | None = None
    healthcheck: Healthcheck | None = None
    workdir: str | None = Field(default=None, pattern="^/")

    @model_validator(mode="before")
    @classmethod
    def _take_older_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        data = dict(data)
        if (allowed := data.pop("allow_internet", None)) is not None:
            if not isinstance(allowed, bool):
                raise ValueError("allow_internet must be true or false")
            data.setdefault("network_mode", "public" if allowed else "no-network")
        for old in {"memory", "storage"} & set(data):
            size = re.fullmatch(r"\s*(\d+\.?\d*)\s*([GMK])\s*", str(data.pop(old)).upper())
            if not size:
                raise ValueError(f"{old} must be a size such as '2G' or '512M'")
            megabytes = int(float(size[1]) * _MEGABYTES[size[2]])
            if data.setdefault(f"{old}_mb", megabytes) != megabytes:
                raise ValueError(f"{old} and {old}_mb disagree")
        return data

    @model_validator(mode="after")
    def _is_supported(self) -> Self:
        if self.os.lower() != "linux":
            raise ValueError(f"os = {self.os!r} is not supported, only 'linux'")
        if self.gpus or self.tpu:
            raise ValueError(f"{'gpus' if self.gpus else 'tpu'} is not supported")
        return self


class Artifact(Config):
    source: str
    destination: str | None = None
    exclude: tuple[str, ...] = ()
    service: str = MAIN

    @field_validator("source", "destination")
    @classmethod
    def _stays_inside(cls, path: str) -> str:
        if ".." in PurePosixPath(path).parts:
            raise ValueError(f"{path!r} must not hold '..'")
        return path


Artifacts = tuple[
    Annotated[Artifact, BeforeValidator(lambda a: {"source": a} if isinstance(a, str) else a)], ...
]


class Collect(Config):
    command: str
    service: str = MAIN
    timeout_sec: Seconds = 60
    user: User | None = None


class AgentSection(Networked):
    timeout_sec: Seconds | None = None
    user: User | None = None


class VerifierSection(Networked):
    timeout_sec: Seconds = 600
    env: dict[str, str] = {}
    user: User | None = None
    environment_mode: Literal["shared", "separate"] | None = None
    environment: EnvironmentSection | None = None
    collect: tuple[Collect, ...] = ()

    @property
    def mode(self) -> str | None:
        return self.environment_mode or ("separate" if self.environment else None)

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if self.environment and self.environment_mode == "shared":
            raise ValueError("a shared verifier has no environment of its own")
        return self


class SolutionSection(Config):
    env: dict[str, str] = {}


class StepSection(Config):
    name: str = Field(pattern=r"^[^/\\]*[^/\\. ]$")
    agent: AgentSection = AgentSection()
    verifier: VerifierSection = VerifierSection()
    min_reward: float | dict[str, float] | None = None
    healthcheck: Healthcheck | None = None
    artifacts: Artifacts = ()


class TaskConfig(Config):
    """`task`, `metadata` and `source` describe a task, and change nothing in how it runs."""

    schema_version: str = "1.4"
    version: str = "1.0"  # its name in the first schemas
    task: dict[str, Any] = {}
    metadata: dict[str, Any] = {}
    source: str | None = None
    verifier: VerifierSection = VerifierSection()
    agent: AgentSection = AgentSection()
    environment: EnvironmentSection = EnvironmentSection()
    solution: SolutionSection = SolutionSection()
    multi_step_reward_strategy: Literal["mean", "final"] = "mean"
    steps: tuple[StepSection, ...] = ()
    artifacts: Artifacts = ()

    @field_validator("schema_version", "version")
    @classmethod
    def _is_known(cls, version: str) -> str:
        numbers = tuple(map(int, re.findall(r"\d+", version)[:2]))
        if not numbers or numbers > _NEWEST_SCHEMA:
            raise ValueError(f"the schema {version!r} is not supported, only those up to 1.4")
        return version

    @field_validator("steps")
    @classmethod
    def _have_their_own_names(cls, steps: tuple[StepSection, ...]) -> tuple[StepSection, ...]:
        if len({step.name.casefold() for step in steps}) < len(steps):
            raise ValueError("two steps have one name")
        return steps
