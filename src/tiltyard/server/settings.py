"""A server's limits."""

from pydantic import Field

from tiltyard.core.value import Config
from tiltyard.sandbox.config import MIB


class ServerSettings(Config):
    """
    Attributes:
        max_upload_mb: The size of a request. An archive may unpack to four times as much.
        max_open: Sessions and episodes together.
        idle_seconds: How long an unused episode stays open, and the most that a session may ask.
    """

    token: str | None = Field(default=None, repr=False)
    max_upload_mb: int = Field(default=100, ge=1)
    max_open: int = Field(default=256, ge=1)
    idle_seconds: float = Field(default=3600, gt=0)

    @property
    def max_upload_bytes(self) -> int:
        return self.max_upload_mb * MIB
