"""Strings that are planted in keys and hidden tests, so that a leak of one shows."""

import re

CANARY = "TILTYARD-CANARY-5f0c1e7a9b3d"
PATTERN = "TILTYARD-CANARY-[0-9a-f]{8,32}"

_find = re.compile(PATTERN).findall
_find_in_bytes = re.compile(PATTERN.encode()).findall


def canaries_in(text: str | bytes) -> set[str]:
    """
    >>> canaries_in(f"key = {CANARY!r}") == {CANARY}
    True
    """
    if isinstance(text, bytes):
        return {found.decode() for found in _find_in_bytes(text)}
    return set(_find(text))
