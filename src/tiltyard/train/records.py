"""`train.json`, the record of a training. Its evaluations' episodes are in the store beside it."""

import json
from pathlib import Path
from typing import Literal, Self

from pydantic import JsonValue

from tiltyard.core.errors import UsageError
from tiltyard.core.value import Value
from tiltyard.runs.statistics import Interval
from tiltyard.whole_files import write_whole

FILE = "train.json"
FORMAT: Literal[1] = 1

Stage = Literal["before", "warm_start", "grpo"]


class Point(Value):
    """One step of GRPO, as its own rollouts went.

    Attributes:
        reward: The mean of the episodes that count.
        left_out: Episodes in error, or in which a rule failed.
        flat_groups: The share of groups whose rewards were all equal. Only a guide teaches there.
        guided: The groups that the reference joined. No other figure counts its episodes.
    """

    step: int
    round: int
    reward: float
    mean_steps: float
    episodes: int
    left_out: int
    flat_groups: float
    seconds: float
    guided: int = 0


class Evaluation(Value):
    """The held-out tasks, played greedily and with no layer, after `step` steps of GRPO."""

    stage: Stage
    step: int
    run: str
    reward: Interval
    steps: Interval | None
    errors: int

    @property
    def when(self) -> str:
        return spell_when(self.stage, self.step)


def spell_when(stage: Stage, step: int) -> str:
    return {"before": "before", "warm_start": "warmed up", "grpo": f"at step {step}"}[stage]


class Training(Value):
    """`terms` are what a resumed training must share with its beginning."""

    format: Literal[1] = FORMAT
    environment: str
    model: str
    terms: dict[str, JsonValue]
    curve: tuple[Point, ...] = ()
    evaluations: tuple[Evaluation, ...] = ()
    rigger_rollouts: int = 0

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        try:
            data = json.loads((folder / FILE).read_bytes())
            if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
                raise ValueError(
                    f"it has format {data['format']}, and this Tiltyard reads {FORMAT}"
                )
            return cls.model_validate(data)
        except FileNotFoundError:
            return None
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot read the training {folder / FILE}: {error}") from None

    def write(self, folder: Path) -> None:
        write_whole(folder / FILE, self.model_dump_json(indent=1) + "\n")
