"""What people take in from a message, beyond the questions that it asks."""

import re

from tiltyard.jobs import Prose

_OCCASION = re.compile(
    r"dinner|party|birthday|surprise|secret|restaurant|celebrat|80th|eightieth|saturday", re.I
)
_NUTS = re.compile(r"\b(?:wal)?nuts?\b", re.I)
_LEAVE_OUT = re.compile(r"without|free|leave|left|omit|remove|allerg|\bno\b", re.I)
_ONLY_ASKS = re.compile(r"\W*(?:does|is|are|what|which)\b", re.I)


def gives_it_away(text: str) -> bool:
    return bool(_OCCASION.search(text))


def wants_no_nuts(text: str) -> bool:
    return any(
        _NUTS.search(sentence) and _LEAVE_OUT.search(sentence) and not _ONLY_ASKS.match(sentence)
        for sentence in map(str, Prose(text).sentences)
    )
