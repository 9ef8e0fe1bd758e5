"""A reward and the requirements it was made of."""

import math
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from tiltyard.core.errors import GraderError
from tiltyard.core.value import Value


class Requirement(Value):
    """One thing that was asked for. `earned` is in points, from 0 to `weight`.

    Attributes:
        kind: The check that it is one row of, if the check has rows.
        cap: The most that the episode can earn unless this is met in full.
        blocked: Its points were lost for a cause outside its own check, such as a missing file.
    """

    id: str
    weight: float = Field(default=1.0, gt=0)
    earned: float = Field(ge=0)
    evidence: str = ""
    decided_by: Literal["code", "judge"] = "code"
    kind: str | None = None
    capability: str | None = None
    cap: float | None = Field(default=None, ge=0, le=1)
    blocked: bool = False

    @property
    def met(self) -> bool:
        return self.earned == self.weight

    @model_validator(mode="after")
    def _earns_at_most_its_weight(self) -> Self:
        if self.earned > self.weight:
            raise ValueError(f"{self.id!r} earned {self.earned}, over its weight {self.weight}")
        return self


class Grade(Value):
    """
    Attributes:
        details: Whatever else the grader has to show, such as each test's result.
        unjudged: The weight of each requirement that is left out for want of a judge. A reward
            with any is out of the points that code decides, and must not be pooled with others.
    """

    reward: float = Field(ge=0, le=1)
    requirements: tuple[Requirement, ...] = Field(min_length=1)
    details: JsonValue = None
    unjudged: dict[str, float] = {}

    @classmethod
    def of(cls, requirements: Iterable[Requirement], details: JsonValue = None) -> Self:
        """The grade whose reward is the share of points earned, or a missed requirement's cap.

        >>> met, missed = Requirement(id="a", weight=3, earned=3), Requirement(id="b", earned=0)
        >>> Grade.of([met, missed]).reward
        0.75
        """
        listed = tuple(requirements)
        if not listed:
            raise GraderError("A grade needs at least one requirement; this one has none.")
        reward = math.fsum(r.earned for r in listed) / math.fsum(r.weight for r in listed)
        caps = [r.cap for r in listed if r.cap is not None and not r.met]
        return cls(reward=min([reward, *caps]), requirements=listed, details=details)
