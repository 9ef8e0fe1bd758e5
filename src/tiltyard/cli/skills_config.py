"""The settings of `tiltyard skills`: a size's, overridden by a YAML file's, then by flags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field

from tiltyard.core.seeds import Seeds
from tiltyard.core.value import Config
from tiltyard.jobs.settings import JobSettings
from tiltyard.runs.episode import Budget
from tiltyard.sandbox.config import Backend
from tiltyard.skills.distil import Writing
from tiltyard.skills.file import Retrieval
from tiltyard.skills.plan import SIZES, Size, SizeName
from tiltyard.yaml_files import read_settings

_CONSULTANTS = ("judge", "matcher", "voice")


class SkillsConfig(Config):
    agent: str | None = None
    model: dict[str, Any] = {}
    writer: dict[str, Any] = {}
    prompts: int | None = Field(default=None, ge=1)
    retrieval: Retrieval = Retrieval()
    size: SizeName = "smoke"
    repeats: int | None = Field(default=None, ge=1)
    attempts: int | None = Field(default=None, ge=1)
    train_seeds: Seeds | None = None
    held_out_seeds: Seeds | None = None
    curriculum: Path | None = None
    data: Path | None = None
    briefing: str = "request"
    judge: dict[str, Any] = {}
    matcher: dict[str, Any] = {}
    voice: dict[str, Any] = {}
    budget: Budget = Budget()
    concurrency: int = Field(default=4, ge=1)
    sandbox: Backend | None = None
    out: Path = Path("skills-trial")

    def sizes(self) -> Size:
        size = SIZES[self.size]
        return size._replace(
            repeats=self.repeats or size.repeats, attempts=self.attempts or size.attempts
        )

    def writing(self) -> Writing:
        given = {"writer": self.writer, "prompts": self.prompts, "retrieval": self.retrieval}
        return Writing.parse({key: value for key, value in given.items() if value}, "Wrong setting")

    def job_settings(self) -> JobSettings:
        models = {role: getattr(self, role) or None for role in _CONSULTANTS}
        return JobSettings.parse(models, "Wrong setting")


def read_config(file: Path | None, flags: Mapping[str, Any]) -> SkillsConfig:
    """A flag that is None was not given."""
    settings = read_settings(file) if file else {}
    for role in ("model", "writer", *_CONSULTANTS):
        if isinstance(settings.get(role), str):
            settings[role] = {"name": settings[role]}
    SkillsConfig.parse(settings, str(file))
    for key, value in flags.items():
        if isinstance(value, dict):
            given = {name: item for name, item in value.items() if item is not None}
            settings[key] = {**settings.get(key, {}), **given}
        elif value is not None:
            settings[key] = value
    return SkillsConfig.parse(settings, "Wrong flag")
