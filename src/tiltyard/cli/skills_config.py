"""The settings of `tiltyard skills`: a size's, overridden by a YAML file's, then by flags."""

from pathlib import Path
from typing import Any

from pydantic import Field

from tiltyard.cli.rig_config import designer_of
from tiltyard.cli.run_config import Models, ModelSettings
from tiltyard.cli.split_config import Splits
from tiltyard.core.environment import Environment
from tiltyard.core.errors import UsageError
from tiltyard.core.seeds import Seeds
from tiltyard.models.config import ModelConfig
from tiltyard.rigger.settings import RigSettings
from tiltyard.runs.episode import Budget
from tiltyard.sandbox.config import Backend
from tiltyard.skills.distil import Writing
from tiltyard.skills.file import Retrieval
from tiltyard.skills.plan import SIZES, Plan, Size, SizeName


class SkillsConfig(Models, Splits):
    agent: str | None = None
    writer: ModelSettings = {}
    prompts: int | None = Field(default=None, ge=1)
    retrieval: Retrieval = Retrieval()
    size: SizeName = "smoke"
    repeats: int | None = Field(default=None, ge=1)
    attempts: int | None = Field(default=None, ge=1)
    train_seeds: Seeds | None = None
    held_out_seeds: Seeds | None = None
    curriculum: Path | None = None
    designer: ModelSettings = {}
    rig: dict[str, Any] = {}
    data: Path | None = None
    briefing: str = "request"
    budget: Budget = Budget()
    concurrency: int = Field(default=4, ge=1)
    sandbox: Backend | None = None
    out: Path = Path("skills-trial")

    def sizes(self) -> Size:
        size = SIZES[self.size]
        return size._replace(
            repeats=self.repeats or size.repeats, attempts=self.attempts or size.attempts
        )

    def plan(self, environment: Environment) -> Plan:
        size = self.sizes()
        train = (self.train_seeds, size.repeats * size.training)
        seeds = self.choose(environment, train, (self.held_out_seeds, size.held_out))
        return Plan.of(environment.spec, size, *seeds)

    def writing(self) -> Writing:
        given = {"writer": self.writer, "prompts": self.prompts, "retrieval": self.retrieval}
        return Writing.parse({key: value for key, value in given.items() if value}, "Wrong setting")

    def designer_model(self) -> ModelConfig | None:
        return designer_of(self.designer)

    def rigging(self, train_seeds: tuple[int, ...]) -> RigSettings:
        """The rigger meets no held-out task, and leaves no training task as it is."""
        ours = {
            "seeds": train_seeds,
            "held_out_seeds": (),
            "budget": self.budget,
            "briefing": self.briefing,
            "concurrency": self.concurrency,
        }
        for key in sorted(ours.keys() & self.rig.keys()):
            raise UsageError(f"rig: the rigger takes its {key} from the trial. Leave it out here.")
        usual = {"plain_share": 0, "weaknesses": self.sizes().weaknesses}
        return RigSettings.parse({**usual, **self.rig, **ours}, "rig")
