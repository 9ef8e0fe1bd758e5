"""Our environments as OpenEnv servers, and OpenEnv servers as ours."""

import os
from typing import TYPE_CHECKING

from tiltyard.interop.extras import needs_extra

if TYPE_CHECKING:
    from fastapi import FastAPI

__all__ = ["create_app"]


def create_app(
    env: str | os.PathLike[str], *, max_concurrent_envs: int = 16, **settings: object
) -> "FastAPI":
    """OpenEnv's own server, for uvicorn. Each WebSocket plays one episode at a time."""
    with needs_extra("openenv"):  # It takes seconds to import, and `openenv:URL` does without it.
        from tiltyard.interop.openenv.exported import serve

    return serve(env, max_concurrent_envs, settings)
