"""Removes the differences in spelling that carry no meaning."""

import re
import unicodedata
from functools import lru_cache

from tiltyard.jobs.reading.figures import lone_number

_PLAIN = str.maketrans(
    dict.fromkeys("\u2018\u2019\u02bc\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("`\\\u200b\u200c\u200d\u2060\ufeff\u00ad\ufe0f", "")
    | {"\u2014": " - ", "_": " ", "\u00d7": "x", "\u03bc": "u", "\u00b5": "u", "&": " and "}
    | {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "\u0131": "i"}
)
_GROUPING_SPACE = re.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")
_DECORATION = re.compile(r"[\u0300-\u036f]|(?<![\d*])\*++|(?<!\*)\*++(?!\d)")
_KEY_PART = re.compile(r"[^\W\d]+|\d+(?:[.,']\d+)*|(?<=[a-z]) ?[+-]$|[<>]")


def fold(text: str) -> str:
    """One line in lower case, with no accents, Markdown emphasis or typographic marks."""
    text = _GROUPING_SPACE.sub("'", text).casefold().translate(_PLAIN)
    return " ".join(_DECORATION.sub("", unicodedata.normalize("NFKD", text)).lower().split())


@lru_cache(maxsize=1024)
def key(text: str) -> str:
    """What is left of a name or a code without its spacing, punctuation and spare zeros."""
    folded = fold(text)
    return "".join(map(_key_part, _KEY_PART.findall(folded))) or folded


def _key_part(part: str) -> str:
    if not part[0].isdigit():
        return part.strip()
    number = lone_number(part)
    return f"({part if number is None else number.normalize()})"
