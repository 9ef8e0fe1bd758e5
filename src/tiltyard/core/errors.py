"""The errors, sorted by whose fault they are, because that decides the reward."""

import difflib
from collections.abc import Iterable


class TiltyardError(Exception):
    """Any error that Tiltyard raises on purpose."""


class UsageError(TiltyardError, ValueError):
    """A wrong call: an unknown name, a bad argument or a bad config."""


class NotFoundError(UsageError):
    """A wrong call that names something which does not exist."""


class InfrastructureError(TiltyardError):
    """Our failure. The episode gets no reward and can be retried."""


class SandboxError(InfrastructureError):
    """A sandbox would not start, or was lost."""


class GraderError(InfrastructureError):
    """The grader gave no usable verdict."""


class ToolError(TiltyardError):
    """The agent's mistake. It is told the message and goes on."""


class WorkspaceError(ToolError):
    """A workspace's content cannot be used, such as a link that leaves it."""


class SetupError(TiltyardError, RuntimeError):
    """A submission failed its project's setup. That is a graded failure."""


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that points from a wrong name to the nearest right one."""
    names = sorted(known)
    if nearest := difflib.get_close_matches(name, names, n=1):
        return f"Did you mean {nearest[0]!r}?"
    if not names:
        return "There are none."
    return f"Choose from: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
