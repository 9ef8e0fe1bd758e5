"""Keeps well-typed but wild arguments from crashing a job, which would excuse the agent's zero."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from pydantic import BaseModel

from tiltyard.core.errors import ToolError
from tiltyard.core.interaction import Action
from tiltyard.core.tools import Toolbox

_LARGEST = 10**15
_MOST_DECIMALS = 30
_YEARS = range(1900, 2200)


class JobTools(Toolbox):
    def typed_arguments(self, action: Action) -> dict[str, Any]:
        return self._bind(action)[1]

    def _bind(self, action: Action) -> tuple[Callable[..., Any], dict[str, Any]]:
        function, arguments = super()._bind(action)
        return function, {name: _tame(name, value) for name, value in arguments.items()}


def _tame(name: str, value: Any) -> Any:
    """A job has one clock, so a time zone is dropped."""
    if isinstance(value, BaseModel):
        return value.model_copy(update={key: _tame(key, item) for key, item in value})
    if type(value) is dict:
        return {_tame(name, key): _tame(name, item) for key, item in value.items()}
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(_tame(name, item) for item in value)
    if _is_wild(value):
        raise ToolError(f"{name} is out of range.")
    return value.replace(tzinfo=None) if isinstance(value, datetime | time) else value


def _is_wild(value: object) -> bool:
    if isinstance(value, date):
        return value.year not in _YEARS
    if isinstance(value, timedelta):
        return abs(value.days) > 365 * len(_YEARS)
    if isinstance(value, Decimal) and not (
        value.is_finite() and value.adjusted() > -_MOST_DECIMALS
    ):
        return True
    return isinstance(value, int | float | Decimal) and not -_LARGEST < value < _LARGEST
