"""JSON documents whose large parts live in files named by their content."""

import base64
import contextlib
import hashlib
import json
import os
import secrets
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from tiltyard.core.errors import InfrastructureError
from tiltyard.core.interaction import ToolSpec

_LARGE = 1024
_MOST_TOOLS = 256
_OUTLINED_KEYS = ("tools", "details", "files")
_PLAIN = {int, float, bool, type(None)}

_encode = json.JSONEncoder(separators=(",", ":")).encode


class Tools(NamedTuple):
    """Stands for the dump of tools, which are most of a step and seldom change."""

    specs: tuple[ToolSpec, ...]


class Blobs:
    """Large text becomes `{"$text": SHA256}` and large bytes `{"$bytes": SHA256}`.

    Small bytes are `{"$base64": ...}`. Values that are large or repeat from step to step are
    `{"$json": SHA256}`. A user's own object that looks like these is wrapped in `{"$object": ...}`.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = str(folder)
        self._tools: dict[int, tuple[ToolSpec, str]] = {}

    def dumps(self, value: object) -> str:
        return _encode(self._pack(value))

    def loads(self, text: str | bytes) -> Any:
        return self._unpack(json.loads(text))

    def _pack(self, value: object) -> object:
        if type(value) in _PLAIN:
            return value
        if isinstance(value, str):
            if len(value) > _LARGE:
                return {"$text": self._put(value.encode(errors="surrogatepass"))}
            return value
        if isinstance(value, dict):
            packed = {
                key: self._outline(item) if key in _OUTLINED_KEYS else self._pack(item)
                for key, item in value.items()
            }
            return {"$object": packed} if _is_reference(packed) else packed
        if isinstance(value, bytes):
            if len(value) > _LARGE:
                return {"$bytes": self._put(value)}
            return {"$base64": base64.b64encode(value).decode()}
        if isinstance(value, list | tuple):
            return [self._pack(item) for item in value]
        return value.isoformat() if isinstance(value, datetime) else value

    def _outline(self, value: object) -> object:
        if isinstance(value, Tools):
            text = f"[{','.join(map(self._dump_tool, value.specs))}]"
        else:
            text = self.dumps(value)
        return {"$json": self._put(text.encode())} if len(text) > _LARGE else json.loads(text)

    def _dump_tool(self, tool: ToolSpec) -> str:
        if (known := self._tools.get(id(tool))) is None:
            if len(self._tools) >= _MOST_TOOLS:
                self._tools.clear()
            # Holding the tool keeps its id from being used again.
            known = self._tools[id(tool)] = (tool, self.dumps(tool.model_dump()))
        return known[1]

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
        with contextlib.suppress(FileNotFoundError):
            if os.stat(path).st_size == len(data):
                return digest
        os.makedirs(os.path.dirname(path), exist_ok=True)
        try:
            _write_unnamed(path, data)
        except (OSError, AttributeError):  # a damaged file is there, or no system support
            _write_by_draft(path, data)
        return digest

    def _get(self, digest: str) -> bytes:
        path, data = self._path(digest), None
        if os.path.isfile(path):
            with open(path, "rb") as file:
                data = file.read()
        if data is None or hashlib.sha256(data).hexdigest() != digest:
            raise InfrastructureError(f"The store's file {path} is missing or damaged.")
        return data

    def _path(self, digest: str) -> str:
        # Not a Path, which is slow to make, and puts each name into Python's table of strings.
        return f"{self._folder}/{digest[:2]}/{digest[2:]}"


def _write_unnamed(path: str, data: bytes) -> None:
    """The file gets a name only when it is whole, so that a kill leaves nothing."""
    with open(os.open(os.path.dirname(path), os.O_TMPFILE | os.O_WRONLY, 0o666), "wb") as file:
        file.write(data)
        file.flush()
        # Only with a `src_dir_fd` does Python use the call that follows the link in /proc.
        os.link(f"/proc/self/fd/{file.fileno()}", path, src_dir_fd=file.fileno())


def _write_by_draft(path: str, data: bytes) -> None:
    draft = Path(f"{path}.{secrets.token_hex(4)}")
    try:
        draft.write_bytes(data)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _is_reference(value: dict[str, Any]) -> bool:
    return len(value) == 1 and str(next(iter(value))).startswith("$")
