"""Tells a provider's outage from a slow reply, for when an episode's time runs out."""

import time

from tiltyard.models.chat import Delay
from tiltyard.models.pacing import Turn

HANG_SECONDS = 60
_LEAST_PATIENCE_SECONDS = 5


class OutageWatch:
    def __init__(self, model: str) -> None:
        self._model = model
        self._fault: str | None = None
        self._asked_at: float | None = None
        self._slowest: float | None = None
        self._sent_at, self._held_by = 0.0, ""

    @property
    def outage(self) -> str | None:
        """Also a request that hangs: one with no reply before it, or far slower than those."""
        if self._fault or self._asked_at is None:
            return self._fault
        if (seconds := time.monotonic() - self._sent_at) < 0:
            return self._held_by
        if self._slowest is None or seconds > max(HANG_SECONDS, 10 * self._slowest):
            return f"{self._model} gave no reply in {seconds:.0f} s"
        return None

    @property
    def is_brief(self) -> bool:
        """Whether nothing has failed, and too little time has passed for a client to give up."""
        waited = 0 if self._asked_at is None else time.monotonic() - self._asked_at
        return not self._fault and waited < _LEAST_PATIENCE_SECONDS

    def asking(self) -> None:
        self._fault = None
        self._asked_at = self._sent_at = time.monotonic()

    def delayed(self, delay: Delay) -> None:
        if isinstance(delay, Turn):
            self._sent_at, self._held_by = time.monotonic() + delay.seconds, delay.cause
        else:
            self._fault = delay.cause

    def answered(self) -> None:
        if self._asked_at is not None:
            self._slowest = max(self._slowest or 0, time.monotonic() - self._sent_at)
        self.forget()

    def forget(self) -> None:
        self._fault = self._asked_at = None
