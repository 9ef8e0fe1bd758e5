"""The settings of `tiltyard rig`: a YAML file's, overridden by flags."""

from pathlib import Path
from typing import Any

from tiltyard.cli.run_config import Models, ModelSettings
from tiltyard.models.config import ModelConfig
from tiltyard.rigger.settings import RigSettings
from tiltyard.sandbox.config import Backend


class RigConfig(RigSettings, Models):
    agent: str | tuple[str, ...] = ()
    designer: ModelSettings = {}
    layers: tuple[Path, ...] = ()
    data: Path | None = None
    sandbox: Backend | None = None
    out: Path = Path("rig")

    def agents(self) -> tuple[str, ...]:
        return (self.agent,) if isinstance(self.agent, str) else self.agent

    def designer_model(self) -> ModelConfig | None:
        return designer_of(self.designer)


def designer_of(given: dict[str, Any]) -> ModelConfig | None:
    return None if given in ({}, {"name": "search"}) else ModelConfig.parse(given, "The designer")
