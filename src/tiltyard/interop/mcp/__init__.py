"""An episode as a Model Context Protocol server."""

import importlib.metadata

from tiltyard.core.errors import UsageError

# The base install allows an older one, so that OpenEnv and verifiers can be installed beside it.
if tuple(map(int, (_found := importlib.metadata.version("mcp")).split(".")[:2])) < (2, 4):
    raise UsageError(f"This needs mcp 2.4 or newer, and {_found} is installed. Upgrade it.")
