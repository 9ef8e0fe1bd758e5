"""The settings of `tiltyard run` and its like: a YAML file's, overridden by flags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from tiltyard.cli.options import DEFAULT_STORE
from tiltyard.core.errors import suggest
from tiltyard.core.seeds import Seeds
from tiltyard.core.value import Config
from tiltyard.jobs.settings import JobSettings
from tiltyard.models.config import ModelConfig
from tiltyard.runs.episode import Budget
from tiltyard.sandbox.config import Backend
from tiltyard.yaml_files import read_settings

C = TypeVar("C", bound=Config)


def _as_keys(given: Any) -> Any:
    return {"name": given} if isinstance(given, str) else given


def _has_known_keys(model: dict[str, Any]) -> dict[str, Any]:
    for key in model.keys() - ModelConfig.model_fields.keys():
        raise ValueError(f"unknown key {key!r}. {suggest(key, ModelConfig.model_fields)}")
    return model


# Not yet a ModelConfig, since the name may come from elsewhere.
ModelSettings = Annotated[
    dict[str, Any], BeforeValidator(_as_keys), AfterValidator(_has_known_keys)
]


class Models(Config):
    model: ModelSettings = {}
    judge: ModelSettings = {}
    matcher: ModelSettings = {}
    voice: ModelSettings = {}

    def job_settings(self) -> JobSettings:
        models = {role: getattr(self, role) or None for role in ("judge", "matcher", "voice")}
        return JobSettings.parse(models, "Wrong setting")


class RunConfig(Models):
    agent: str | None = None
    mounts: tuple[str, ...] = ()
    briefing: str = "request"
    layers: tuple[Path, ...] = ()
    data: Path | None = None
    skills: Path | None = None
    seeds: Seeds = (0,)
    split: str | None = None
    attempts: int = Field(default=1, ge=1)
    concurrency: int = Field(default=4, ge=1)
    budget: Budget = Budget()
    checkpoint_seconds: float | None = Field(default=None, gt=0)
    sandbox: Backend | None = None
    ray: str | None = None
    workers: int = Field(default=1, ge=1)
    out: Path = DEFAULT_STORE


def read_config(kind: type[C], file: Path | None, flags: Mapping[str, Any]) -> C:
    """A flag that is None was not given."""
    settings = read_settings(file) if file else {}
    kind.parse(settings, str(file))
    for key, value in flags.items():
        if isinstance(value, dict):
            given = {name: item for name, item in value.items() if item is not None}
            settings[key] = {**_as_keys(settings.get(key, {})), **given}
        elif value is not None:
            settings[key] = value
    return kind.parse(settings, "Wrong flag")


def read_run_config(file: Path | None, flags: Mapping[str, Any]) -> RunConfig:
    return read_config(RunConfig, file, flags)
