"""What Ray starts. It is sent as code and imports nothing of ours until the command has seen that
the node's Tiltyard is its own."""

import hashlib
import importlib.metadata
import importlib.util
import pickle
from pathlib import Path
from typing import Any


def edition() -> str | None:
    """The version, and a digest of the code, since installs from git share a version."""
    spec = importlib.util.find_spec("tiltyard")
    if spec is None or spec.origin is None:
        return None
    package, digest = Path(spec.origin).parent, hashlib.sha256()
    for file in sorted(package.rglob("*.py")):
        digest.update(bytes(file.relative_to(package)) + file.read_bytes())
    return f"{importlib.metadata.version('tiltyard')} (code {digest.hexdigest()[:8]})"


class TiltyardWorker:
    async def identify(self) -> tuple[str, str | None]:
        import ray

        return ray.util.get_node_ip_address(), edition()

    async def start(self, orders: bytes, parcel: list[Any]) -> str | None:
        """Why it cannot work, if it cannot. In a list, the parcel is fetched only if needed."""
        from tiltyard.cluster.worker import Worker

        self._worker = Worker(pickle.loads(orders))
        return await self._worker.start(lambda: parcel[0])

    async def give(self, messages: list[Any]) -> None:
        self._worker.line.receive(messages)

    async def take(self) -> list[Any]:
        return await self._worker.line.take()

    async def stop(self) -> None:
        await self._worker.stop()
