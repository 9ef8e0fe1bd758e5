"""Simulated time. Nothing here reads the wall clock."""

import heapq
import itertools
from collections.abc import Callable
from datetime import datetime, time, timedelta
from typing import Self

from pydantic import Field, NaiveDatetime, model_validator

from tiltyard.core.value import Value

_DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")


class Shift(Value):
    """A stretch in which the agent works. The world goes on between shifts."""

    start: NaiveDatetime
    end: NaiveDatetime

    @model_validator(mode="after")
    def _ends_after_it_starts(self) -> Self:
        if self.end <= self.start:
            raise ValueError(f"a shift must end after it starts, not at {self.end}")
        return self


class Hours(Value):
    """When somebody answers. An `end` that is not after `start` is on the next day.

    `days` counts from Monday, 0.
    """

    start: time = time(0)
    end: time = time(0)
    days: frozenset[int] = Field(default=frozenset(range(7)), min_length=1)

    @model_validator(mode="after")
    def _has_days_of_the_week(self) -> Self:
        if not self.days <= set(range(7)):
            raise ValueError("days go from 0, Monday, to 6, Sunday")
        return self

    def next_open(self, moment: datetime) -> datetime:
        """`moment` if it is within the hours, or else when they next begin."""
        for offset in itertools.count(-1):
            day = moment.date() + timedelta(days=offset)
            closes = datetime.combine(day + timedelta(days=self.end <= self.start), self.end)
            if day.weekday() in self.days and moment < closes:
                break
        return max(moment, datetime.combine(day, self.start))


class Clock:
    """Events that fall due together happen in the order in which they were set."""

    def __init__(self) -> None:
        self.now = datetime.min
        self._events: list[tuple[datetime, int, Callable[[], object]]] = []
        self._order = itertools.count()

    def at(self, when: datetime, event: Callable[[], object]) -> None:
        heapq.heappush(self._events, (when, next(self._order), event))

    def advance(self, to: datetime, stop: Callable[[], bool] | None = None) -> None:
        """Go on to `to`, or only to the first moment after whose events `stop` holds."""
        to = max(to, self.now)
        while self._events and self._events[0][0] <= to:
            when, _, event = heapq.heappop(self._events)
            self.now = max(self.now, when)
            event()
            if stop and stop():
                to = self.now
        self.now = to


def spell(moment: datetime) -> str:
    """The same in every locale."""
    return f"{_DAYS[moment.weekday()]} {moment.isoformat(' ', 'minutes')}"
