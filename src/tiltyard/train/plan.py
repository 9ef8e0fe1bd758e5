"""What a training plays."""

import random
from dataclasses import dataclass
from pathlib import PurePath

from tiltyard.core.errors import UsageError
from tiltyard.models.config import ModelConfig
from tiltyard.rigger.arena import Source
from tiltyard.rigger.resuming import terms_of
from tiltyard.rigger.settings import RigSettings
from tiltyard.train.records import Evaluation, Point, Training
from tiltyard.train.settings import TrainSettings


class Onlooker:
    """Told of a training's course, for a progress display."""

    def tell(self, line: str) -> None:
        pass

    def warmed(self, step: int, loss: float) -> None:
        pass

    def stepped(self, point: Point) -> None:
        pass

    def evaluating(self, when: str) -> None:
        pass

    def evaluated(self, evaluation: Evaluation) -> None:
        pass


@dataclass(frozen=True)
class Plan:
    """It trains on `source`, which may have layers, and is evaluated on `untouched`."""

    settings: TrainSettings
    source: Source
    untouched: Source
    seeds: tuple[int, ...]
    held_out: tuple[int, ...]
    rigging: RigSettings
    designer: ModelConfig | None = None

    def __post_init__(self) -> None:
        spec = self.source.factory()().spec
        if (self.settings.warm_start or self.settings.guide) and spec.reference == "none":
            raise UsageError(f"{spec.name} has no reference, which a warm start or a guide needs.")
        if self.settings.fork_after is not None and spec.restore == "none":
            raise UsageError(f"{spec.name} has no snapshots, so a group cannot fork.")

    @property
    def name(self) -> str:
        return PurePath(self.settings.model).name

    def seeds_of_steps(self) -> list[int]:
        """One for each group. More steps only add to the end."""
        return self._drawn("steps", self.settings.steps * self.settings.tasks)

    def seeds_to_warm_up(self) -> list[int]:
        return self._drawn("warm start", self.settings.warm_start * self.settings.tasks)

    def new_record(self) -> Training:
        settings = self.settings
        terms = terms_of(self.source, self.rigging, sorted(self.seeds), self.held_out)
        terms |= settings.lasting()
        return Training(environment=str(terms["environment"]), model=settings.model, terms=terms)

    def _drawn(self, purpose: str, count: int) -> list[int]:
        rng, drawn = random.Random(f"{purpose} {self.settings.seed}"), list[int]()
        while len(drawn) < count:
            drawn += rng.sample(self.seeds, len(self.seeds))
        return drawn[:count]
