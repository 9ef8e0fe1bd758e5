"""What the caller chooses about a training."""

from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from tiltyard.core.value import Config
from tiltyard.runs.episode import Budget

CallForm = Literal["auto", "json", "short"]

_LEARNING_RATES = {False: 2e-5, True: 2e-4}  # by whether it is LoRA


class Speech(Config):
    """How the model talks.

    Attributes:
        reply_tokens: The most in one reply.
        context_tokens: The most in one shift. An agent that fills them submits.
    """

    calls: CallForm = "auto"
    reply_tokens: int = Field(default=256, ge=1)
    context_tokens: int | None = Field(default=None, ge=16)
    system_prompt: str | None = None


class TrainSettings(Speech):
    """
    Attributes:
        tasks: In one step. Each is played by a `group` of episodes.
        lora: The rank of an adapter, to train in place of the full weights.
        warm_start: Supervised steps on the reference's episodes, before GRPO.
        bf16: Compute in bfloat16 on a CPU too. The weights stay in float32.
        guide: The reference joins each group in which no episode does as well as it.
        fork_after: A group goes on from one snapshot, taken after up to this many steps.
        rounds: The steps are shared among them, and the rigger runs between two.
        trl: Further keys of `trl.GRPOConfig`.
    """

    model: str = ""
    steps: int = Field(default=100, ge=0)
    tasks: int = Field(default=8, ge=1)
    group: int = Field(default=8, ge=2)
    learning_rate: float | None = Field(default=None, gt=0)
    temperature: float = Field(default=1, gt=0)
    lora: int | None = Field(default=None, ge=1)
    warm_start: int = Field(default=0, ge=0)
    warm_learning_rate: float | None = Field(default=None, gt=0)
    guide: bool = False
    fork_after: int | None = Field(default=None, ge=0)
    rounds: int = Field(default=1, ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    budget: Budget = Budget(steps=50)
    briefing: str = "request"
    trl: dict[str, JsonValue] = {}
    device: Literal["auto", "cpu", "cuda"] = "auto"
    bf16: bool = False
    concurrency: int = Field(default=64, ge=1)
    evaluate_every: int | None = Field(default=None, ge=1)
    save_every: int = Field(default=25, ge=1)

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if self.budget.seconds:
            raise ValueError("budget.seconds would charge an episode for the others' sampling")
        if self.guide and self.fork_after is not None:
            raise ValueError("a guide plays from the start, so it cannot join a forked group")
        if self.rounds > max(self.steps, 1):
            raise ValueError(f"{self.rounds} rounds need at least as many steps")
        return self

    @property
    def rate(self) -> float:
        return self.learning_rate or _LEARNING_RATES[bool(self.lora)]

    @property
    def warm_rate(self) -> float:
        return self.warm_learning_rate or 10 * _LEARNING_RATES[bool(self.lora)]

    def round_of(self, steps_done: int) -> int:
        """Counted from 1."""
        return steps_done * self.rounds // max(self.steps, 1) + 1

    def lasting(self) -> dict[str, JsonValue]:
        """Those that must stay the same when it is resumed. With rounds, the steps are one."""
        free = {"device", "bf16", "concurrency", "evaluate_every", "save_every"}
        free |= {"steps"} if self.rounds == 1 else set()
        free |= set() if self.guide else {"guide"}  # A record may be from before it was a setting.
        fields = TrainSettings.model_fields.keys() - free
        return self.model_dump(mode="json", include=fields)
