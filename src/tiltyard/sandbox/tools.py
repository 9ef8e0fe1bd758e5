"""The shell and file tools that an agent has in a sandbox."""

import shlex
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import Field

from tiltyard.core.errors import ToolError, UsageError
from tiltyard.core.interaction import Image
from tiltyard.sandbox.config import MIB
from tiltyard.sandbox.protocol import Sandbox
from tiltyard.sandbox.supervised import SupervisedSandbox

_SHOWN_CHARACTERS = 16_000
_MAX_FILE_BYTES = 32 * MIB
_MAX_IMAGE_BYTES = 3 * MIB
_IMAGE_TYPES = {b"\x89PNG\r\n\x1a\n": "image/png", b"\xff\xd8\xff": "image/jpeg"}
_BASH_OR_SH = 'if [ -x /bin/bash ]; then exec /bin/bash -c "$0"; else exec /bin/sh -c "$0"; fi'


def clip(text: str, limit: int = _SHOWN_CHARACTERS) -> str:
    """`text`, less its middle if it is too long."""
    if len(text) <= limit:
        return text
    return f"{text[: limit // 2]}\n[... truncated ...]\n{text[-(limit // 2) :]}"


class ShellTools:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox

    def all(self) -> list[Callable[..., Any]]:
        return [self.bash, self.read_file, self.write_file, self.edit_file]

    async def bash(
        self, command: str, timeout_seconds: Annotated[float, Field(gt=0)] | None = None
    ) -> str:
        """Run a command in a new shell in /workspace. Files and background processes stay.

        Args:
            timeout_seconds: When to kill it, for a command that needs more than the default.
        """
        # Looking for bash takes one more program, which is a third of a short command's cost.
        has_bash = isinstance(self._sandbox, SupervisedSandbox) and self._sandbox.has_bash
        shell = ["/bin/bash", "-c"] if has_bash else ["/bin/sh", "-c", _BASH_OR_SH]
        try:
            result = await self._sandbox.run([*shell, command], timeout_seconds=timeout_seconds)
        except UsageError as error:
            raise ToolError(str(error)) from None
        lines = [clip(stream).rstrip("\n") for stream in (result.stdout, result.stderr) if stream]
        if result.timed_out:
            seconds = timeout_seconds or self._sandbox.config.limits.timeout_seconds
            lines.append(f"[timed out after {seconds:g} s]")
        elif result.exit_code:
            lines.append(f"[exit code {result.exit_code}]")
        return "\n".join(lines) or "[no output]"

    async def read_file(
        self, path: str, start_line: Annotated[int, Field(ge=1)] = 1
    ) -> str | Image:
        """Show a text file, or a PNG or JPEG image, from the workspace."""
        data = await self._sandbox.read_file(path, _MAX_FILE_BYTES)
        for magic, media_type in _IMAGE_TYPES.items():
            if data.startswith(magic):
                if len(data) > _MAX_IMAGE_BYTES:
                    raise ToolError(f"{path} is over {_MAX_IMAGE_BYTES:,} bytes; shrink it first.")
                return Image(data=data, media_type=media_type)
        lines = data.split(b"\n", min(start_line - 1, len(data)))
        if len(lines) < start_line:
            raise ToolError(f"{path} has only {len(lines)} lines.")
        text = lines[-1].decode(errors="replace")
        if len(text) <= _SHOWN_CHARACTERS:
            return text or "[empty]"
        shown = text[:_SHOWN_CHARACTERS].rpartition("\n")[0] or text[:_SHOWN_CHARACTERS]
        following = start_line + shown.count("\n") + 1
        return f"{shown}\n[truncated: go on with start_line={following}]"

    async def write_file(self, path: str, content: str) -> str:
        """Create or replace a file in the workspace."""
        await self._sandbox.write_file(path, content)
        return f"Wrote {shlex.quote(path)}."

    async def edit_file(self, path: str, old: Annotated[str, Field(min_length=1)], new: str) -> str:
        """Replace the one place in a file where `old` occurs with `new`."""
        data = await self._sandbox.read_file(path, _MAX_FILE_BYTES)
        if (count := data.count(old.encode())) != 1:
            raise ToolError(f"`old` occurs {count} times in {path}; it must occur exactly once.")
        await self._sandbox.write_file(path, data.replace(old.encode(), new.encode()))
        return f"Edited {shlex.quote(path)}."
