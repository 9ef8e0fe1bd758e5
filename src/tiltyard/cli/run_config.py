"""The settings of `tiltyard run`: a YAML file's, overridden by flags."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field, field_validator

from tiltyard.cli.options import DEFAULT_STORE
from tiltyard.core.errors import UsageError, suggest
from tiltyard.core.value import Config
from tiltyard.jobs.settings import JobSettings
from tiltyard.models.config import ModelConfig
from tiltyard.runs.episode import Budget
from tiltyard.sandbox.config import Backend

_MODELS = ("model", "judge", "matcher", "voice")
_MOST_SEEDS = 10_000_000


class RunConfig(Config):
    agent: str | None = None
    model: dict[str, Any] = {}
    briefing: str = "request"
    judge: dict[str, Any] = {}
    matcher: dict[str, Any] = {}
    voice: dict[str, Any] = {}
    seeds: tuple[int, ...] = Field(default=(0,), min_length=1)
    attempts: int = Field(default=1, ge=1)
    concurrency: int = Field(default=4, ge=1)
    budget: Budget = Budget()
    checkpoint_seconds: float | None = Field(default=None, gt=0)
    sandbox: Backend | None = None
    out: Path = DEFAULT_STORE

    @field_validator("seeds", mode="before")
    @classmethod
    def _read_seeds(cls, given: object) -> tuple[int, ...]:
        text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        seeds: dict[int, None] = {}
        for piece in text.split(","):
            found = re.fullmatch(r"\s*([0-9]+)\s*(?:[-\u2013]\s*([0-9]+)\s*)?", piece)
            first, last = (int(found[1]), int(found[2] or found[1])) if found else (1, 0)
            if first > last:
                raise ValueError(f"{piece!r} is not a seed or a range. Write them as 0-9 or 1,4,7")
            if len(seeds) + last - first >= _MOST_SEEDS:
                raise ValueError(f"a run takes at most {_MOST_SEEDS:,} seeds")
            seeds.update(dict.fromkeys(range(first, last + 1)))
        return tuple(seeds)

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
    settings = _read_yaml(file) if file else {}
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


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


# PyYAML follows YAML 1.1, in which 1e6 is text.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?[0-9]+(\.[0-9]*)?[eE][-+]?[0-9]+$"), "-+0123456789"
)


def _read_yaml(file: Path) -> dict[str, Any]:
    try:
        with open(file, "rb") as stream:
            settings = yaml.load(stream, _Loader)
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except yaml.reader.ReaderError as error:
        raise UsageError(
            f"{file} is not text, at byte {error.position}. Save it as UTF-8."
        ) from None
    except (yaml.YAMLError, ValueError) as error:
        raise UsageError(f"{file} is not valid YAML: {' '.join(str(error).split())}") from None
    if not isinstance(settings, dict | None):
        raise UsageError(f"{file} must hold keys with values, such as `seeds: 0-9`.")
    return settings or {}
