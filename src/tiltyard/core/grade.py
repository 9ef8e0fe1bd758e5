"""A reward and the requirements it was made of."""

import math
from collections.abc import Iterable
from typing import Literal, Self

from pydantic import Field, JsonValue, model_validator

from tiltyard.core.errors import GraderError
from tiltyard.core.value import Value


class Requirement(Value):
    """One thing that was asked for. `earned` is in points, from 0 to `weight`."""

    id: str
    weight: float = Field(default=1.0, gt=0)
    earned: float = Field(ge=0)
    evidence: str = ""
    decided_by: Literal["code", "judge"] = "code"

    @model_validator(mode="after")
    def _earns_at_most_its_weight(self) -> Self:
        if self.earned > self.weight:
            raise ValueError(f"{self.id!r} earned {self.earned}, over its weight {self.weight}")
        return self


class Grade(Value):
    """`details` holds whatever else the grader has to show, such as each test's result."""

    reward: float = Field(ge=0, le=1)
    requirements: tuple[Requirement, ...] = Field(min_length=1)
    details: JsonValue = None

    @classmethod
    def of(cls, requirements: Iterable[Requirement], details: JsonValue = None) -> Self:
        """The grade whose reward is the share of points earned.

        >>> met, missed = Requirement(id="a", weight=3, earned=3), Requirement(id="b", earned=0)
        >>> Grade.of([met, missed]).reward
        0.75
        """
        listed = tuple(requirements)
        if not listed:
            raise GraderError("A grade needs at least one requirement; this one has none.")
        reward = math.fsum(r.earned for r in listed) / math.fsum(r.weight for r in listed)
        return cls(reward=reward, requirements=listed, details=details)
