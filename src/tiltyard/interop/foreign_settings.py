"""The settings of another framework's environment, which follow a `?` in its ENV."""

import json
import math
import re
from typing import Any, Literal, Self
from urllib.parse import unquote

from pydantic import JsonValue, field_validator

from tiltyard.core.errors import GraderError, UsageError
from tiltyard.core.grade import Grade, Requirement
from tiltyard.core.value import Config, digest_of


class ForeignSettings(Config):
    """
    Attributes:
        reward: The scores that stand for the rewards 0 and 1.
        score: An episode's score is the sum of its steps' rewards, or the last of them.
        clip: A score outside the range counts as its nearer end, and not as an error.
        request: What the agent is told before the first observation.
        reset: Further arguments of its `reset`, each written as `reset.NAME=JSON`.
    """

    reward: tuple[float, float] = (0, 1)
    score: Literal["sum", "last"] = "sum"
    clip: bool = False
    request: str = ""
    restore: Literal["replay", "none"] | None = None
    reset: dict[str, JsonValue] = {}

    @classmethod
    def of_query(cls, query: str, where: str) -> Self:
        given: dict[str, Any] = {}
        for pair in filter(None, query.split("&")):
            key, equals, value = (unquote(piece) for piece in pair.partition("="))
            group, dot, name = key.partition(".")
            into = given.setdefault(group, {}) if dot else given
            if not equals or not isinstance(into, dict) or (name or key) in into:
                raise UsageError(f"{where}: write {key} once, as {key}=VALUE.")
            into[name or key] = _json_or_text(value) if dot else value
        return cls.parse(given, where)

    def version(self, theirs: str) -> str:
        """Episodes under other settings are other tasks, or are graded otherwise."""
        stated = self.model_dump(exclude_defaults=True, exclude={"restore", "wait"})
        digest = digest_of(stated)[:8]
        return f"{theirs}+{digest}" if stated else theirs

    def grade(self, rewards: list[float], has_ended: bool) -> Grade:
        """`has_ended` is false if the agent stopped, or ran out of budget, before the game did."""
        low, high = self.reward
        if has_ended and not rewards:
            raise GraderError("The environment ended the episode, and gave no reward at any step.")
        if not all(map(math.isfinite, rewards)):
            raise GraderError("The environment gave a reward that is not a finite number.")
        score = math.fsum(rewards if self.score == "sum" else rewards[-1:])
        share = round((score - low) / (high - low), 9)  # Ten rewards of 0.1 may not sum to 1.
        evidence = f"It scored {score:g}, in the range {low:g}..{high:g}."
        if not has_ended and (low < 0 or 0 <= score < low):
            # Where steps can cost, giving up at once would otherwise beat most honest play.
            share, evidence = 0, f"{evidence} The episode was left unfinished, which earns 0."
        elif not 0 <= share <= 1:
            if not self.clip:
                raise GraderError(
                    f"The episode scored {score:g}, outside the range {low:g}..{high:g}. "
                    "State the range in the ENV, as in ?reward=-1..10, or add clip=true."
                )
            share, evidence = min(max(share, 0), 1), f"{evidence} It was clipped."
        requirement = Requirement(id="score", earned=share, evidence=evidence)
        return Grade.of([requirement], details={"score": score, "ended": has_ended})

    @field_validator("reward", mode="before")
    @classmethod
    def _is_a_range(cls, given: object) -> tuple[float, float]:
        number = r"\s*([-+]?\d+(?:\.\d+)?(?:e[-+]?\d+)?)\s*"
        found = re.fullmatch(rf"{number}\.\.{number}", str(given))
        if not found or float(found[1]) >= float(found[2]):
            raise ValueError(f"write it as LOW..HIGH, such as -1..10, not {given!r}")
        return float(found[1]), float(found[2])


def _json_or_text(text: str) -> object:
    try:
        return json.loads({"True": "true", "False": "false", "None": "null"}.get(text, text))
    except ValueError:
        return text
