"""The ways to make one value wrong."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from tiltyard.audit.guessing import is_prose, lookalikes

_DATE = re.compile(r"\b\d{4}-\d\d-\d\d")
_TIME = re.compile(r"(?<![\d:])([01]?\d|2[0-3]):(?=[0-5]\d)")
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_FREE_FIGURE = re.compile(rf"(?<![\w.:/-]){_FIGURE.pattern}(?![\w:/-])")
_SENTENCE = re.compile(r"[^\n]+?(?:[.!?](?=\s)|$)", re.MULTILINE)
_NEGATION = re.compile(r"\b(?:not|no|never) |n't\b", re.IGNORECASE)
_VERB = re.compile(r"\b(is|are|was|were|has|have|had|will|can|did|does|I|[Ww]e) ")
_MOST_PIECES = 40
_PASTED_CHARACTERS = 3000


def wrong_values(
    value: Any, alternatives: Sequence[Any] = (), seen: str = ""
) -> Iterator[tuple[str, Any]]:
    """How `value` was changed, and to what. `alternatives` are other values of the same field."""
    if isinstance(value, bool):
        yield "flipped", not value
    elif isinstance(value, int | float):
        yield "raised", value * 2 + 1
        yield "lowered", value // 2 if isinstance(value, int) else round(value / 2, 2)
        yield "one more", value + 1
    elif isinstance(value, list):
        yield "emptied", []
        yield "without its first item", value[1:]
        yield "without its last item", value[:-1]
        yield "doubled", value * 2
        yield "reversed", value[::-1]
    elif isinstance(value, str):
        yield from _wrong_prose(value, seen) if is_prose(value) else _wrong_word(value)
    if not isinstance(value, bool | list):
        others = [other for other in alternatives if other != value]
        if not others and isinstance(value, str):
            others = [other for other in lookalikes(value, seen) if other != value]
        turn = alternatives.index(value) if value in alternatives else 0
        for number, other in enumerate((others[turn:] + others[:turn])[:3]):
            yield f"swapped for another{f' ({number + 1})' if number else ''}", other


def wrong_pieces(text: str) -> Iterator[tuple[str, str, str]]:
    """One sentence or figure of `text` changed: how, the piece, and the text that results."""
    sentences = list(_SENTENCE.finditer(text))[:_MOST_PIECES]
    changes: list[tuple[str, re.Match[str], str]] = []
    for found in sentences if len(sentences) > 1 else ():
        changes += [
            ("a sentence cut", found, ""),
            ("a sentence negated", found, _negated(found[0])),
        ]
    for found in list(_FIGURE.finditer(text))[:_MOST_PIECES]:
        changes.append(("a figure changed", found, _scaled(found[0], _more)))
    for how, found, new in changes:
        if new != found[0]:
            yield how, found[0].strip(), text[: found.start()] + new + text[found.end() :]


def _wrong_word(text: str) -> Iterator[tuple[str, str]]:
    if _DATE.search(text) or _TIME.search(text):
        yield "days later", _moved(text, 3)
        yield "days earlier", _moved(text, -3)
        yield "hours later", _TIME.sub(lambda m: f"{min(int(m[1]) + 4, 23):02}:", text)
        yield "hours earlier", _TIME.sub(lambda m: f"{max(int(m[1]) - 4, 0):02}:", text)
    elif _FIGURE.search(text):
        yield "raised", _FIGURE.sub(lambda m: _scaled(m[0], _more), text)
        yield "lowered", _FIGURE.sub(lambda m: _scaled(m[0], lambda n: n / 2), text)
    else:
        yield "replaced", "other"
    yield "blanked", ""


def _wrong_prose(text: str, seen: str) -> Iterator[tuple[str, str]]:
    yield "replaced", "Nothing to add here."
    yield "with wrong figures", _FREE_FIGURE.sub(lambda m: _scaled(m[0], _more), _moved(text, 3))
    yield "with wrong identifiers", re.sub(r"(?<=[A-Za-z-])\d+", lambda m: m[0][::-1] + "7", text)
    yield "negated", _SENTENCE.sub(lambda m: _negated(m[0]), text)
    yield "cut in half", text[: len(text) // 2]
    yield "said over and over", "\n".join([text] * max(2, _PASTED_CHARACTERS // len(text)))
    if seen:
        yield "with what was seen pasted in", f"{text}\n{seen[-_PASTED_CHARACTERS:]}"


def _more(number: Decimal) -> Decimal:
    return number * 2 + 1


def _scaled(figure: str, change: Callable[[Decimal], Decimal]) -> str:
    places = len(figure.partition(".")[2])
    return f"{change(Decimal(figure.replace(',', ''))):.{places}f}"


def _moved(text: str, days: int) -> str:
    def move(found: re.Match[str]) -> str:
        try:
            return str(date.fromisoformat(found[0]) + timedelta(days))
        except (ValueError, OverflowError):
            return found[0]

    return _DATE.sub(move, text)


def _negated(sentence: str) -> str:
    if _NEGATION.search(sentence):
        return _NEGATION.sub("", sentence)
    return _VERB.sub(
        lambda m: f"{m[0]}{'never' if m[1] in ('I', 'We', 'we') else 'not'} ", sentence, 1
    )
