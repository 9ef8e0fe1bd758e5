"""Which tests the agent never sees."""

import hashlib

# Marks what is held out, so that a copy of it in a sandbox or a transcript shows.
CANARY = "TILTYARD-CANARY-0acb11484615"


def held_out(name: str) -> bool:
    """True for about a third of all names, and the same on every machine."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) % 3 == 0
