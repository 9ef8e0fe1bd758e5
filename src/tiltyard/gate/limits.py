"""How much worse a run may be than its baseline."""

import math

from pydantic import Field, field_validator

from tiltyard.core.value import Config


class Limits(Config):
    """Each share is a fraction, or is typed as a percentage.

    Attributes:
        max_drop: Of the pass rate, so 0.05 lets 90% fall to 85%.
        max_climb: Of the mean number of steps, so 0.2 lets 10 rise to 12.
        max_errors: The share of episodes that may end in error.
        min_cases: With fewer to compare, the gate is undecided.
        pass_at: The least reward that is a pass.
    """

    max_drop: float = Field(default=0.05, ge=0, le=1)
    max_climb: float = Field(default=0.2, ge=0)
    max_errors: float = Field(default=0, ge=0, lt=1)
    min_cases: int = Field(default=10, ge=1)
    pass_at: float = Field(default=1, gt=0, le=1)

    @field_validator("max_drop", "max_climb", "max_errors", mode="before")
    @classmethod
    def _reads_a_percentage(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        try:
            number = float(given.strip().removesuffix("%"))
        except ValueError:
            raise ValueError(f"{given!r} is no share. Write it as 5% or 0.05") from None
        if "%" in given:
            return round(number / 100, 10)
        if 1 <= number < math.inf:  # `--max-drop 1` would switch the gate off
            raise ValueError(f"write {number:g}% or {number * 100:g}%, whichever you mean")
        return number
