"""The environments that installed packages offer, by name."""

from importlib.metadata import EntryPoint, entry_points

GROUP = "tiltyard.environments"
SOURCES = "tiltyard.sources"


def registered() -> dict[str, EntryPoint]:
    """Each points at a project's module, or at a callable that makes an environment."""
    return {entry.name: entry for entry in sorted(entry_points(group=GROUP), key=lambda e: e.name)}


def sources() -> dict[str, EntryPoint]:
    """For `NAME:REST` as an ENV. Each points at a function from REST to an `EnvironmentFactory`."""
    return {entry.name: entry for entry in entry_points(group=SOURCES)}
