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
        at_start: The reward that a Setup had earned before the agent's first action.
    """

    reward: float = Field(ge=0, le=1)
    requirements: tuple[Requirement, ...] = Field(min_length=1)
    details: JsonValue = None
    unjudged: dict[str, float] = {}
    at_start: float = Field(default=0, ge=0, le=1)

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

    def linked(self, other: "Grade", name: str, weight: float) -> "Grade":
        """The mean of this grade, at weight 1, and of `other`. `details` holds both as they are.

        >>> met, missed = (Grade.of([Requirement(id="a", earned=n)]) for n in (1, 0))
        >>> both = met.linked(missed, "toy", weight=3)
        >>> both.reward, [(r.id, r.weight) for r in both.requirements]
        (0.25, [('a', 1.0), ('toy:a', 3.0)])
        """
        prefix, taken = f"{name}:", [r.id for r in self.requirements]
        while any(id.startswith(prefix) for id in taken):
            prefix = f"{name}:{prefix}"
        ours, theirs = (math.fsum(r.weight for r in g.requirements) for g in (self, other))
        scale, whole = weight * ours / theirs, 1 + weight
        unjudged = {prefix + id: points * scale for id, points in other.unjudged.items()}
        return Grade(
            reward=(self.reward + weight * other.reward) / whole,
            at_start=(self.at_start + weight * other.at_start) / whole,
            requirements=(
                *(_as_part(r, "", 1, 1 / whole) for r in self.requirements),
                *(_as_part(r, prefix, scale, weight / whole) for r in other.requirements),
            ),
            unjudged={**self.unjudged, **unjudged},
            details={"own": self.model_dump(mode="json"), "linked": other.model_dump(mode="json")},
        )


def _as_part(requirement: Requirement, prefix: str, scale: float, share: float) -> Requirement:
    """A cap bounds only the `share` of the reward that its own task has."""
    cap, kind = requirement.cap, requirement.kind
    return requirement.model_copy(
        update={
            "id": prefix + requirement.id,
            "kind": kind and prefix + kind,
            "weight": requirement.weight * scale,
            "earned": requirement.earned * scale,
            "cap": None if cap is None else 1 - share * (1 - cap),
        }
    )
