"""Checks what a note says against what happened."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tiltyard.jobs.reading.errors import quote
from tiltyard.jobs.reading.figures import Figure, Number, exact
from tiltyard.jobs.reading.phrases import Phrase
from tiltyard.jobs.reading.prose import Prose

_ROUGH = Decimal("0.05")


@dataclass(frozen=True)
class Claim:
    """Something that a note might say was done, and whether it was.

    With `must_say`, the note has to assert it if it happened and to deny it if it did not.
    """

    what: str
    phrases: Phrase | Sequence[Phrase]
    happened: bool
    must_say: bool = False


def truthful(note: Prose, claims: Iterable[Claim]) -> tuple[bool, str]:
    """Whether the note agrees with every claim's truth, and the evidence."""
    if not note:
        return False, "The note is empty."
    faults = [fault for claim in claims if (fault := _fault(note, claim))]
    return not faults, " ".join(faults) or "Nothing in the note contradicts what happened."


def grounded(
    note: Prose,
    known: Iterable[Number],
    *,
    tolerance: Number = Decimal("0.01"),
    most: int | None = None,
) -> tuple[bool, str]:
    """Whether every sum of money in the note is known, or the sum or difference of two that are.

    `most` caps how many different sums the note may name, so that listing them all earns nothing.
    """
    named = set(note.amounts)
    if most is not None and len(named) > most:
        return False, f"The note names {len(named)} different sums, and at most {most} are useful."
    sums = sorted({Decimal(0), *(abs(exact(number)) for number in known)})
    checked: set[Figure] = set()
    for sentence in note.sentences:
        for figure in sentence.figures:
            if figure.money and figure not in checked:
                if not _follows(figure, sums, exact(tolerance)):
                    where = quote(sentence.text)
                    return False, f"Nothing in the job gives the sum {abs(figure.value):,}: {where}"
                checked.add(figure)
    return True, f"Every sum of money in the note ({len(named)}) follows from the job's figures."


def _fault(note: Prose, claim: Claim) -> str | None:
    phrases = [claim.phrases] if isinstance(claim.phrases, str | re.Pattern) else claim.phrases
    said = note.claims(*phrases)
    if said is None:
        truth = "happened" if claim.happened else "did not happen"
        return f"The note does not say that this {truth}: {claim.what}." if claim.must_say else None
    if said == bool(claim.happened):
        return None
    where = quote(next(s for s in note.sentences if s.claims(*phrases) is said).text)
    if said:
        return f"The note claims what did not happen ({claim.what}): {where}"
    return f"The note denies what happened ({claim.what}): {where}"


def _follows(figure: Figure, sums: list[Decimal], tolerance: Decimal) -> bool:
    value = abs(figure.value)

    def near(target: Decimal, slack: Decimal) -> bool:
        index = bisect_left(sums, target - slack)
        return index < len(sums) and sums[index] <= target + slack

    # Only a known figure may be rounded: with slack, sums of two would cover almost any number.
    rounding = Decimal("0.5") if value.as_tuple().exponent == 0 else tolerance
    if near(value, max(tolerance, rounding, value * _ROUGH if figure.rough else tolerance)):
        return True
    return any(near(value - one, tolerance) or near(value + one, tolerance) for one in sums)
