"""The settings of `tiltyard run`: a YAML file's, overridden by flags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from tiltyard.cli.options import DEFAULT_STORE
from tiltyard.core.errors import suggest
from tiltyard.core.seeds import Seeds
from tiltyard.core.value import Config
from tiltyard.jobs.settings import JobSettings
from tiltyard.models.config import ModelConfig
from tiltyard.runs.episode import Budget
from tiltyard.sandbox.config import Backend
from tiltyard.yaml_files import read_settings

_MODELS = ("model", "judge", "matcher", "voice")


class RunConfig(Config):
    agent: str | None = None
    model: dict[str, Any] = {}
    briefing: str = "request"
    judge: dict[str, Any] = {}
    matcher: dict[str, Any] = {}
    voice: dict[str, Any] = {}
    layers: tuple[Path, ...] = ()
    data: Path | None = None
    skills: Path | None = None
    seeds: Seeds = (0,)
    attempts: int = Field(default=1, ge=1)
    concurrency: int = Field(default=4, ge=1)
    budget: Budget = Budget()
    checkpoint_seconds: float | None = Field(default=None, gt=0)
    sandbox: Backend | None = None
    out: Path = DEFAULT_STORE

    def job_settings(self) -> JobSettings:
        models = {role: getattr(self, role) or None for role in _MODELS[1:]}
        return JobSettings.parse(models, "Wrong setting")

    @field_validator(*_MODELS)
    @classmethod
    def _has_known_keys(cls, model: dict[str, Any]) -> dict[str, Any]:
        for key in model.keys() - ModelConfig.model_fields.keys():
            raise ValueError(f"unknown key {key!r}. {suggest(key, ModelConfig.model_fields)}")
        return model


def read_run_config(file: Path | None, flags: Mapping[str, Any]) -> RunConfig:
    """A flag that is None was not given."""
    settings = read_settings(file) if file else {}
    for role in _MODELS:
        if isinstance(settings.get(role), str):
            settings[role] = {"name": settings[role]}
    RunConfig.parse(settings, str(file))
    for key, value in flags.items():
        if isinstance(value, dict):
            given = {name: item for name, item in value.items() if item is not None}
            settings[key] = {**settings.get(key, {}), **given}
        elif value is not None:
            settings[key] = value
    return RunConfig.parse(settings, "Wrong flag")
