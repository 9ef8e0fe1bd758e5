"""What an audit found, and how it is worded."""

import re
from collections.abc import Iterable, Sequence

from pydantic import JsonValue

from tiltyard.core.environment import Spec
from tiltyard.core.grade import Requirement
from tiltyard.core.value import Value

_FAULTS_SHOWN = 8
_EVIDENCE_CHARACTERS = 240


class Check(Value):
    """`ok` is None for a check that could not be made. `figures` are for programs."""

    name: str
    ok: bool | None
    detail: str
    figures: dict[str, JsonValue] = {}


class Report(Value):
    """`ok` is whether no check failed."""

    ok: bool
    environment: Spec
    seeds: tuple[int, ...]
    episodes: int
    checks: tuple[Check, ...]


def lines(*parts: str | Sequence[str]) -> str:
    """A detail from its sentences and lists of faults. A long list is cut."""
    written: list[str] = []
    for part in parts:
        if isinstance(part, str):
            written += [part] if part else []
            continue
        written += [f"- {fault}" for fault in part[:_FAULTS_SHOWN]]
        if len(part) > _FAULTS_SHOWN:
            written.append(f"- and {len(part) - _FAULTS_SHOWN} more")
    return "\n".join(written)


def by_seed(fault: str) -> tuple[int, bool, str]:
    """An order for faults that does not depend on which episode happened to end first."""
    seed = re.match(r"seed (-?\d+)(, reference)?", fault)
    return (int(seed[1]), not seed[2], fault) if seed else (0, True, fault)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def brief(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _EVIDENCE_CHARACTERS else f"{text[:_EVIDENCE_CHARACTERS]}..."


def itemise(requirements: Iterable[Requirement], most: int = 3) -> str:
    listed = list(requirements)
    shown = [
        f"{r.id} earned {r.earned:.3g} of {r.weight:.3g}"
        + (f" ({brief(r.evidence)})" if r.evidence else "")
        for r in listed[:most]
    ]
    rest = [f"and {len(listed) - most} more"] if len(listed) > most else []
    return "; ".join([*shown, *rest])
