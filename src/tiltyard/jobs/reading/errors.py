"""The one error that a deliverable can cause."""

from tiltyard.core.errors import TiltyardError


class DeliverableError(TiltyardError):
    """A deliverable is missing or unusable. The message is the evidence in the report."""


def quote(text: str, limit: int = 200) -> str:
    """The agent's words, short and printable enough for a report."""
    line = " ".join(text.split())
    return repr(line if len(line) <= limit else line[:limit] + "...")
