"""The environments that installed packages offer, by name."""

import functools
import sys
from importlib.metadata import EntryPoint, entry_points

GROUP = "tiltyard.environments"
SOURCES = "tiltyard.sources"


def registered() -> dict[str, EntryPoint]:
    """Each points at a project's module, or at a callable that makes an environment."""
    return {entry.name: entry for entry in _entries(GROUP, *sys.path)}


def sources() -> dict[str, EntryPoint]:
    """For `NAME:REST` as an ENV. Each points at a function from REST to an `EnvironmentFactory`."""
    return {entry.name: entry for entry in _entries(SOURCES, *sys.path)}


@functools.lru_cache(maxsize=8)
def _entries(group: str, *_path: str) -> list[EntryPoint]:
    """A search reads a file of every installed package."""
    return sorted(entry_points(group=group), key=lambda entry: entry.name)
