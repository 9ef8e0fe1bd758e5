"""Strings that are planted in keys and hidden tests, so that a leak of one shows."""

import re

CANARY = "TILTYARD-CANARY-5f0c1e7a9b3d"
PATTERN = "TILTYARD-CANARY-[0-9a-f]{8,32}"

_find = re.compile(PATTERN).findall


def canaries_in(text: str) -> set[str]:
    """
    >>> canaries_in(f"key = {CANARY!r}") == {CANARY}
    True
    """
    return set(_find(text))
