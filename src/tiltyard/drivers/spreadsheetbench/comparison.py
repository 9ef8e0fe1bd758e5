"""The published rule for when two cells hold the same value."""

from collections.abc import Mapping
from datetime import datetime

Cell = tuple[str, str]  # its kind and its text
Cells = Mapping[str, Mapping[str, Cell]]  # by sheet and address, less the empty ones

_DAY_ZERO = datetime(1899, 12, 30)
_SECONDS_A_DAY = 86_400


def difference(expected: Cells, actual: Cells) -> str | None:
    """A sentence on how `actual` fails to match, if it does."""
    wrong = []
    for sheet, wanted in expected.items():
        if (found := actual.get(sheet)) is None:
            return f"The output has no sheet {sheet!r}."
        wrong += [
            (sheet, address, found.get(address), wanted.get(address))
            for address in {**wanted, **found}
            if not same(wanted.get(address), found.get(address))
        ]
    if not wrong:
        return None
    sheet, address, has, wants = wrong[0]
    more = f" In all, {len(wrong):,} cells differ." if len(wrong) > 1 else ""
    return f"{sheet}!{address} is {_shown(has)}, and should be {_shown(wants)}.{more}"


def same(one: Cell | None, other: Cell | None) -> bool:
    if one is None or other is None:
        return one is other
    # The first test matters only for the text "NaN", which as a number differs from itself.
    return one == other or _compared(one) == _compared(other)


def _compared(cell: Cell) -> float | str | Cell:
    kind, text = cell
    if kind == "boolean":
        return float(text == "True")
    if kind == "time":
        return text[:-3]  # It loses its seconds, or if it has a fraction, the microseconds.
    if kind in ("date", "duration"):
        return cell
    try:
        if kind == "datetime":
            since = datetime.fromisoformat(text).replace(tzinfo=None) - _DAY_ZERO
            return round(since.days + since.seconds / _SECONDS_A_DAY, 0)
        return round(float(text), 2)
    except ValueError:
        return text


def _shown(cell: Cell | None) -> str:
    if cell is None:
        return "empty"
    kind, text = cell
    return f"the {kind} {text[:80]!r}" if kind == "text" else f"the {kind[:20]} {text[:80]}"
