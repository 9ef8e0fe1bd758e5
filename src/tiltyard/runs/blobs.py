"""JSON documents whose large parts live in files named by their content."""

import base64
import hashlib
import json
import os
import secrets
from datetime import datetime
from pathlib import Path
from typing import Any

from tiltyard.core.errors import InfrastructureError

_LARGE = 1024
_OUTLINED_KEYS = ("tools", "details", "files")


class Blobs:
    """Large text becomes `{"$text": SHA256}` and large bytes `{"$bytes": SHA256}`.

    Small bytes are `{"$base64": ...}`. Values that are large or repeat from step to step are
    `{"$json": SHA256}`. A user's own object that looks like these is wrapped in `{"$object": ...}`.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def dumps(self, value: object) -> str:
        return json.dumps(self._pack(value), separators=(",", ":"))

    def loads(self, text: str | bytes) -> Any:
        return self._unpack(json.loads(text))

    def _pack(self, value: object) -> object:
        if isinstance(value, str) and len(value) > _LARGE:
            return {"$text": self._put(value.encode(errors="surrogatepass"))}
        if isinstance(value, bytes):
            if len(value) > _LARGE:
                return {"$bytes": self._put(value)}
            return {"$base64": base64.b64encode(value).decode()}
        if isinstance(value, list | tuple):
            return [self._pack(item) for item in value]
        if isinstance(value, dict):
            packed = {key: self._pack_field(key, item) for key, item in value.items()}
            return {"$object": packed} if _is_reference(packed) else packed
        return value.isoformat() if isinstance(value, datetime) else value

    def _pack_field(self, key: str, value: object) -> object:
        if key not in _OUTLINED_KEYS:
            return self._pack(value)
        text = self.dumps(value)
        return {"$json": self._put(text.encode())} if len(text) > _LARGE else json.loads(text)

    def _unpack(self, value: object) -> object:
        if isinstance(value, list):
            return [self._unpack(item) for item in value]
        if not isinstance(value, dict):
            return value
        if _is_reference(value):
            ((kind, value),) = value.items()
            match kind:
                case "$text":
                    return self._get(value).decode(errors="surrogatepass")
                case "$bytes":
                    return self._get(value)
                case "$base64":
                    return base64.b64decode(value)
                case "$json":
                    return self.loads(self._get(value))
        return {key: self._unpack(item) for key, item in value.items()}

    def _put(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        path = self._path(digest)
        if not (path.exists() and path.stat().st_size == len(data)):
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{secrets.token_hex(4)}")
            try:
                partial.write_bytes(data)
                os.replace(partial, path)
            finally:
                partial.unlink(missing_ok=True)
        return digest

    def _get(self, digest: str) -> bytes:
        path = self._path(digest)
        data = path.read_bytes() if path.is_file() else None
        if data is None or hashlib.sha256(data).hexdigest() != digest:
            raise InfrastructureError(f"The store's file {path} is missing or damaged.")
        return data

    def _path(self, digest: str) -> Path:
        return self._folder / digest[:2] / digest[2:]


def _is_reference(value: dict[str, Any]) -> bool:
    return len(value) == 1 and str(next(iter(value))).startswith("$")
