"""The settings of `tiltyard rig`: a YAML file's, overridden by flags."""

from pathlib import Path
from typing import Any, Self

from tiltyard.cli.run_config import Models, ModelSettings
from tiltyard.cli.split_config import Splits
from tiltyard.core.environment import Environment
from tiltyard.models.config import ModelConfig
from tiltyard.rigger.settings import HELD_OUT, RigSettings
from tiltyard.sandbox.config import Backend


class RigConfig(RigSettings, Models, Splits):
    agent: str | tuple[str, ...] = ()
    designer: ModelSettings = {}
    layers: tuple[Path, ...] = ()
    data: Path | None = None
    sandbox: Backend | None = None
    ray: str | None = None
    out: Path = Path("rig")

    def agents(self) -> tuple[str, ...]:
        return (self.agent,) if isinstance(self.agent, str) else self.agent

    def within_splits(self, environment: Environment) -> Self:
        seeds, held_out = self.choose(
            environment, (self.seeds, None), (self.held_out_seeds, HELD_OUT)
        )
        return self.model_copy(update={"seeds": seeds, "held_out_seeds": held_out})

    def designer_model(self) -> ModelConfig | None:
        return designer_of(self.designer)


def designer_of(given: dict[str, Any]) -> ModelConfig | None:
    return None if given in ({}, {"name": "search"}) else ModelConfig.parse(given, "The designer")
