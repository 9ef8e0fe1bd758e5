"""What the caller chooses about an audit."""

from pydantic import Field

from tiltyard.core.value import Config


class AuditSettings(Config):
    """
    Attributes:
        mutants: The most that are tried against any one requirement.
        thorough: On how many seeds to make the costly checks: the replay and the sandbox's search.
        oracle: Whether to play the trusted oracle, if there is one.
    """

    seeds: tuple[int, ...] = Field(default=tuple(range(10)), min_length=1)
    briefing: str = "request"
    concurrency: int = Field(default=4, ge=1)
    mutants: int = Field(default=300, ge=0)
    thorough: int = Field(default=3, ge=1)
    oracle: bool = False
