"""What a sandbox on a node must be kept from, beyond what its config says."""

import os
from pathlib import Path

from tiltyard.core.errors import SandboxError
from tiltyard.sandbox.bubblewrap import sources_around
from tiltyard.sandbox.config import SandboxConfig


def guarded(root: Path, working_folder: Path, config: SandboxConfig) -> SandboxConfig:
    """`config` hides the copies beneath `root`, but the node may hold the originals too."""
    if config.network:
        require_ray_token()
    root = root.resolve()
    copies = (path for path in map(Path.resolve, config.hidden) if path.is_relative_to(root))
    originals = ("/" / path.relative_to(root) for path in copies)
    hidden = (*config.hidden, *originals, working_folder, *sources_around(working_folder))
    return config.model_copy(update={"hidden": hidden})


def require_ray_token() -> None:
    if os.environ.get("RAY_AUTH_MODE", "").lower() != "token":
        raise SandboxError(
            "A sandbox with a network could reach Ray, and run code outside the sandbox. "
            "Start every node with RAY_AUTH_MODE=token and a secret RAY_AUTH_TOKEN."
        )
