"""Which tests the agent never sees."""

import hashlib


def held_out(name: str) -> bool:
    """True for about a third of all names, and the same on every machine."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) % 3 == 0
