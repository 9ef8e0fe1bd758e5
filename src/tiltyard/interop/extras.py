"""Says which extra to install when a framework is missing."""

import contextlib
from collections.abc import Iterator

from tiltyard.core.errors import UsageError


@contextlib.contextmanager
def needs_extra(name: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"This needs an extra. Run: pip install 'tiltyard[{name}]' ({error})"
        raise UsageError(message) from None
