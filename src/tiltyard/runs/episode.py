"""The record of one attempt."""

import traceback
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import Field, JsonValue

from tiltyard.core.agent import Move, Usage
from tiltyard.core.environment import Spec
from tiltyard.core.errors import TiltyardError
from tiltyard.core.grade import Grade
from tiltyard.core.interaction import Ending, Observation, Task
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.trace import Trace
from tiltyard.core.value import Config, Value
from tiltyard.models.transcript import ModelCall

Stage = Literal["reset", "agent", "step", "grade"]
Memory = dict[Literal["saved"], JsonValue]  # wrapped, since None is valid JSON
# Left out when empty, so that an earlier release can still read any other step.
ModelCalls = Annotated[tuple[ModelCall, ...], Field(exclude_if=lambda calls: not calls)]


class Budget(Config):
    """What one episode may spend; None is no limit. An episode that runs out is still graded."""

    steps: int | None = Field(default=1000, ge=1)
    seconds: float | None = Field(default=None, gt=0)
    tokens: int | None = Field(default=None, ge=1)


class Step(Value):
    """A move and its result. With no move, it marks a start, a resume or an end between moves.

    `trace` is what layers did in it, and so what the environment within them did and answered.
    `model_calls` are those that a `cmd:` agent made in it. The move's usage includes them.
    """

    number: int
    seconds: float
    move: Move | None
    observation: Observation
    trace: tuple[Trace, ...] = ()
    model_calls: ModelCalls = ()


class Failure(Value):
    """Why an episode has no reward."""

    stage: Stage
    type: str
    message: str
    traceback: str = Field(default="", repr=False)

    @classmethod
    def of(cls, stage: Stage, error: BaseException) -> Self:
        name = type(error).__name__
        message = str(error) if isinstance(error, TiltyardError) else f"{name}: {error}"
        return cls(
            stage=stage,
            type=name,
            message=_as_text(message),
            traceback=_as_text("".join(traceback.format_exception(error))),
        )


class Episode(Value):
    """Once finished it has a grade or an error, never both.

    Attributes:
        seconds: The agent's time.
        canaries: Those found in what the agent saw, wrote or left. Its reward is then suspect.
        faults: The first crashes and hangs of its rules. The episode went on without the hook.
    """

    id: str
    run: str | None = None
    environment: Spec
    task: Task
    attempt: int = 0
    agent: str
    budget: Budget
    started_at: datetime = Field(default_factory=lambda: datetime.now(UTC))
    steps: int = 0
    seconds: float = 0
    usage: Usage = Usage()
    ending: Ending | None = None
    grade: Grade | None = None
    error: Failure | None = None
    canaries: tuple[str, ...] = ()
    faults: tuple[Trace, ...] = ()
    trajectory: tuple[Step, ...] = Field(default=(), repr=False)

    @property
    def reward(self) -> float | None:
        return self.grade.reward if self.grade else None


class Checkpoint(Value):
    """All that is needed to go on with an episode.

    `pending` is the move that was under way, if any, and `model_calls` were made in it so far.
    `memory` is None for an agent with none.
    """

    steps: int
    seconds: float
    usage: Usage
    observation: Observation
    pending: Move | None = None
    model_calls: ModelCalls = ()
    memory: Memory | None = None
    canaries: tuple[str, ...] = ()
    faults: tuple[Trace, ...] = ()
    snapshot: Snapshot


class Progress(Value):
    """The grade that a checkpoint would have earned."""

    steps: int
    seconds: float
    grade: Grade


def _as_text(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
