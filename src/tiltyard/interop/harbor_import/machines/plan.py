"""What a task asks of one machine."""

from dataclasses import dataclass, field
from pathlib import Path

from tiltyard.interop.harbor_import.config import EnvironmentSection

COMPOSE_FILE = "docker-compose.yaml"


@dataclass(frozen=True, eq=False)
class Plan:
    """
    Attributes:
        folder: Holds the Dockerfile or the compose file.
        image: One that is built already.
        lent: The host's variables that the compose file may read.
        users: Whom commands run as, beside the image's own user.
        online: Whether it starts with the network. `phases` are all that it will be.
        copies_folder: Whether `folder` is copied into the working folder at the start.
        secret: Folders of the host that it must not be shown.
    """

    folder: Path
    image: str | None
    section: EnvironmentSection
    env: dict[str, str] = field(repr=False)
    lent: dict[str, str] = field(repr=False)
    users: frozenset[str]
    online: bool
    phases: frozenset[bool]
    copies_folder: bool
    secret: tuple[Path, ...]

    @property
    def has_compose(self) -> bool:
        return (self.folder / COMPOSE_FILE).is_file()
