"""A socket of the host that a sandbox's commands can connect to."""

import os
import socket
from pathlib import Path


def listener_at(path: Path) -> socket.socket:
    """Show it to a sandbox with a `Mount`. Its folder must be private."""
    listener = socket.socket(socket.AF_UNIX)
    if len(os.fsencode(path)) < 100:
        listener.bind(str(path))
    else:
        folder = os.open(path.parent, os.O_RDONLY)  # a socket's own path must be short
        try:
            listener.bind(f"/proc/self/fd/{folder}/{path.name}")
        finally:
            os.close(folder)
    path.chmod(0o666)
    return listener
