"""What the server and its clients agree on."""

import ipaddress

from tiltyard.core.environment import Spec
from tiltyard.core.errors import (
    InfrastructureError,
    NotFoundError,
    SetupError,
    TiltyardError,
    UsageError,
    WorkspaceError,
)
from tiltyard.core.interaction import Observation, Task
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.value import Config, Value
from tiltyard.projects.archive import TooLargeError

TOKEN_VARIABLE = "TILTYARD_TOKEN"
DEFAULT_SESSION_SECONDS = 300


class BusyError(InfrastructureError):
    """The server has as many sessions and episodes open as it allows."""


# The first class that an error belongs to gives its status, and a status gives back that class.
STATUSES: dict[type[TiltyardError], int] = {
    NotFoundError: 404,
    TooLargeError: 413,
    UsageError: 400,
    WorkspaceError: 409,
    SetupError: 422,
    BusyError: 429,
    InfrastructureError: 503,
}


class Problem(Value):
    error: str


class Description(Value):
    spec: Spec
    max_upload_bytes: int


class OpenedSession(Value):
    session_id: str
    timeout: float


class Opening(Config):
    """Begin at a task, which may be just a seed, or at a snapshot."""

    task: Task | int = 0
    snapshot: Snapshot | None = None


class OpenedEpisode(Value):
    id: str
    observation: Observation


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
