"""The settings of `tiltyard train`: a YAML file's, overridden by flags."""

from pathlib import Path
from typing import Any

from tiltyard.cli.rig_config import designer_of
from tiltyard.cli.run_config import Models, ModelSettings
from tiltyard.cli.split_config import Splits
from tiltyard.cli.training_seeds import training_seeds
from tiltyard.core.errors import UsageError
from tiltyard.core.seeds import Seeds
from tiltyard.lookup import Recipe
from tiltyard.rigger.settings import RigSettings
from tiltyard.sandbox.config import Backend
from tiltyard.skills.overlap import check_apart
from tiltyard.train.plan import Plan
from tiltyard.train.settings import TrainSettings

_TRAINING, _HELD_OUT = 1000, 100


class TrainConfig(TrainSettings, Splits):
    seeds: Seeds | None = None
    held_out_seeds: Seeds | None = None
    layers: tuple[Path, ...] = ()
    data: Path | None = None
    judge: ModelSettings = {}
    designer: ModelSettings = {}
    rig: dict[str, Any] = {}
    sandbox: Backend | None = None
    ray: str | None = None
    out: Path = Path("training")

    async def plan(self, env: str) -> Plan:
        """Refuses held-out tasks that training would meet."""
        if not self.model:
            raise UsageError("Name a model on the Hugging Face hub, or its folder, with --model.")
        if self.rounds == 1 and (self.rig or self.designer):
            raise UsageError(
                "The rigger runs only between rounds. Ask for 2 or more with --rounds."
            )
        untouched = Recipe(
            env=env, settings=Models(judge=self.judge).job_settings(), data=self.data
        )
        source = Recipe(**{**dict(untouched), "layer_files": self.layers})
        sample = untouched.factory()()
        seeds, held_out = self.choose(sample, (self.seeds, None), (self.held_out_seeds, _HELD_OUT))
        if not (held_out or sample.spec.tasks):
            first = max(seeds) + 1 if seeds else _TRAINING
            held_out = tuple(range(first, first + _HELD_OUT))
        seeds, held_out = RigSettings(seeds=seeds, held_out_seeds=held_out).split(sample)
        rigging, designer = self._rigging(seeds), designer_of(self.designer)
        plan = Plan(self, source, untouched, seeds, held_out, rigging, designer)
        met = seeds if self.rounds > 1 else (*plan.seeds_to_warm_up(), *plan.seeds_of_steps())
        for file in self.layers:
            met = (*training_seeds(untouched, met, held_out, file),)
        if met:
            await check_apart(untouched.factory(), self.briefing, met, held_out)
        return plan

    def _rigging(self, seeds: tuple[int, ...]) -> RigSettings:
        ours = {
            "seeds": seeds,
            "held_out_seeds": (),
            "rounds": 1,
            "budget": self.budget,
            "briefing": self.briefing,
        }
        for key in sorted(ours.keys() & self.rig.keys()):
            raise UsageError(f"rig: the rigger takes its {key} from the training. Leave it out.")
        return RigSettings.parse({"concurrency": self.group, **self.rig, **ours}, "rig")
