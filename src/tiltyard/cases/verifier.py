"""Calls a team's `verify`, and makes a requirement of what it returns."""

import asyncio
import inspect
import numbers
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from tiltyard.core.blocking import on_own_thread
from tiltyard.core.errors import GraderError, UsageError
from tiltyard.core.grade import Requirement
from tiltyard.core.value import as_text

_OFFERED = ("case", "answer", "calls", "state")


async def call(function: Callable[..., Any], arguments: Mapping[str, object]) -> Any:
    """A plain function gets a thread, so that other episodes go on while it waits."""
    if inspect.iscoroutinefunction(function):
        return await function(**arguments)
    result = await on_own_thread(lambda: function(**arguments))
    return await result if inspect.isawaitable(result) else result


class Verifier:
    def __init__(self, function: Callable[..., Any], seconds: float, where: Path) -> None:
        self._function, self._seconds = function, seconds
        parameters = inspect.signature(function).parameters.values()
        named = [p for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        self._takes = {p.name for p in named if p.name in _OFFERED}
        unknown = [p.name for p in named if p.name not in _OFFERED and p.default is p.empty]
        if unknown or not self._takes - {"case"}:
            fault = f"takes {unknown[0]!r}" if unknown else "takes nothing that the agent did"
            raise UsageError(
                f"{where}: verify {fault}. Its arguments are given by name, from "
                f"{', '.join(_OFFERED)}, as in `def verify(case, answer):`."
            )

    async def requirement(self, id: str, given: Mapping[str, Any]) -> Requirement:
        """`given` holds all that a verifier can ask for."""
        answer = given["answer"]
        # A check that only forbids things would pass an agent that did nothing.
        if not answer and not (given["calls"] and self._takes & {"calls", "state"}):
            return Requirement(id="verify", earned=0, evidence="There is no answer.")
        try:
            async with asyncio.timeout(self._seconds) as deadline:
                verdict = await call(self._function, {name: given[name] for name in self._takes})
        except Exception as error:
            if deadline.expired():
                fault = f"took over {self._seconds:g} s (VERIFY_SECONDS)"
                raise GraderError(f"On the case {id!r}, verify {fault}.") from None
            fault = f"raised {type(error).__name__}: {error}"
            raise GraderError(f"On the case {id!r}, verify {fault}") from error
        score, why = _read(verdict, id)
        evidence = why or f"The answer was {answer[:300]!r}."
        return Requirement(id="verify", earned=score, evidence=as_text(evidence))


def _read(verdict: Any, id: str) -> tuple[float, str]:
    score, why = verdict if isinstance(verdict, tuple) and len(verdict) == 2 else (verdict, "")
    if getattr(score, "shape", None) == ():  # numpy's bool is no number
        score = score.item()
    if not (isinstance(score, numbers.Real) and 0 <= float(score) <= 1 and isinstance(why, str)):
        raise GraderError(
            f"On the case {id!r}, verify returned {verdict!r:.80}. It must return True, False "
            'or a score from 0 to 1, alone or with a reason, as in (False, "too long").'
        )
    return float(score), why
