"""The sequential test that a layer must pass.

Each claim is a bet against its opposite. If the opposite is true the capital is a nonnegative
supermartingale, so by Ville's inequality it ever reaches 1 / error_rate with at most that chance,
however often it is looked at. A layer needs all four claims, so the same rate bounds the whole.
"""

import statistics
from typing import Literal, NamedTuple

Direction = Literal["harder", "easier"]
Outcome = Literal["confirmed", "too easy", "too hard", "no effect", "not exercised"]

LEAST_CHANGE = 0.02
LEAST_EXERCISED = 0.1

_STAKES = (0.1, 0.25, 0.4, 0.6, 0.9)
_GIVING_UP = 0.2  # Dropping a good layer costs only another try, so it takes less evidence.
_PATIENCE = 16


class Wager:
    """That values from 0 to 1 have a mean above `mark`."""

    def __init__(self, mark: float) -> None:
        self._mark, self._capital = mark, [1.0] * len(_STAKES)
        self.most = 1.0

    def add(self, value: float) -> None:
        gain = value / self._mark - 1
        self._capital = [c * (1 + s * gain) for c, s in zip(self._capital, _STAKES, strict=True)]
        self.most = max(self.most, statistics.fmean(self._capital))


class Sample(NamedTuple):
    """One fresh seed, played without the layer and with it."""

    plain: float
    layered: float
    exercised: bool


class SequentialTest:
    def __init__(self, band: tuple[float, float], direction: Direction, error_rate: float) -> None:
        low, high = self._band = band
        self._sign, self._error_rate = -1 if direction == "harder" else 1, error_rate
        self.samples: list[Sample] = []
        self._above_low, self._below_high = Wager(low), Wager(1 - high)
        self._below_low, self._above_high = Wager(1 - low), Wager(high)
        self._moves, self._moves_back = Wager(0.5), Wager(0.5)
        self._exercised = Wager(LEAST_EXERCISED)
        self._moved = 0

    def add(self, sample: Sample) -> Outcome | None:
        self.samples.append(sample)
        for wager in (self._above_low, self._above_high):
            wager.add(sample.layered)
        for wager in (self._below_low, self._below_high):
            wager.add(1 - sample.layered)
        self._exercised.add(sample.exercised)
        if abs(change := self._sign * (sample.layered - sample.plain)) > LEAST_CHANGE:
            self._moved += 1
            self._moves.add(change > 0)
            self._moves_back.add(change < 0)
        return self._outcome()

    @property
    def unproven(self) -> list[str]:
        claims = {
            "that the reward is above the band's low end": self._above_low,
            "that the reward is below the band's high end": self._below_high,
            f"that the task is {'easier' if self._sign > 0 else 'harder'}": self._moves,
            "that the weakness is exercised": self._exercised,
        }
        return [claim for claim, wager in claims.items() if wager.most < 1 / self._error_rate]

    def _outcome(self) -> Outcome | None:
        mean = statistics.fmean(sample.layered for sample in self.samples)
        change = self._sign * (mean - statistics.fmean(sample.plain for sample in self.samples))
        if not self.unproven and self._band[0] <= mean <= self._band[1] and change > 0:
            return "confirmed"
        is_late = len(self.samples) >= _PATIENCE
        outcomes: dict[Outcome, bool] = {
            "too easy": self._above_high.most >= 1 / _GIVING_UP,
            "too hard": self._below_low.most >= 1 / _GIVING_UP,
            "no effect": self._moves_back.most >= 1 / _GIVING_UP or (is_late and not self._moved),
            "not exercised": is_late and not any(sample.exercised for sample in self.samples),
        }
        return next((outcome for outcome, holds in outcomes.items() if holds), None)
