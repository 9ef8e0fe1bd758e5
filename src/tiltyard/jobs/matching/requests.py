"""Split a message into the things that it asks for."""

import re

_ASKS = re.compile(
    r"\?|^(what|when|where|who|which|how|tell|send|give|confirm)\b|"
    r"\b(please|let me know|i need|like to know|wondering)\b",
    re.I,
)


def split(message: str) -> list[str]:
    parts = re.split(r"(?<=[.?!])\s+|\n|,? and (?=wh|how|is |are |do |does |can )", message[:6000])
    return [part.strip() for part in parts if _ASKS.search(part.strip())][:24]
