"""Pictures of an agent's files. The agent may have written them, so only its sandbox opens them."""

import json
import secrets

from tiltyard.core.errors import ToolError
from tiltyard.core.interaction import Image
from tiltyard.core.value import Value, as_text
from tiltyard.jobs.toolkit.setup import HOME
from tiltyard.sandbox.config import MIB
from tiltyard.sandbox.protocol import RunResult, Sandbox

_MOST_BYTES = 3 * MIB
_PNG = b"\x89PNG\r\n\x1a\n"
_SECONDS = 60


class Rendered(Value):
    """One page as a picture, and how many pages its file has."""

    image: Image
    pages: int


async def render(sandbox: Sandbox, path: str, page: int = 1) -> Rendered:
    """A page (from 1) of a PDF, or a PNG or JPEG, as a PNG of at most 1,600 pixels a side."""
    room = sandbox.config.limits.output_bytes
    spill = f"/tmp/.picture-{secrets.token_hex(8)}"
    request = {"path": path, "page": page, "most": _MOST_BYTES, "room": room, "spill": spill}
    result = await _call(sandbox, "render", json.dumps(request).encode())
    shown = as_text(path)[:200]
    if result.timed_out:
        raise ToolError(f"Drawing {shown} took over {_SECONDS} s. Try `readdoc` on it instead.")
    if result.exit_code:
        reason = (
            result.stderr.strip().rpartition("\n")[2][:400] or "Drawing it took too much memory."
        )
        raise ToolError(f"{shown} cannot be shown. {reason}")
    head, _, data = result.stdout_bytes.partition(b"\n")
    try:
        pages, size = map(int, head.split())
    except ValueError:
        pages, size = 0, 0
    if len(data) < size <= _MOST_BYTES:
        data = await _fetch(sandbox, spill, size, room)
    if len(data) != size or not data.startswith(_PNG):
        raise ToolError(f"The picture of {shown} was disturbed while it was drawn. Try again.")
    return Rendered(image=Image(data=data), pages=pages)


async def text_in(sandbox: Sandbox, image: Image) -> str:
    """What OCR reads in `image`. It is empty if tesseract is absent or fails."""
    result = await _call(sandbox, "ocr", image.data)
    return "" if result.exit_code else result.stdout.strip()


async def _call(sandbox: Sandbox, module: str, stdin: bytes) -> RunResult:
    # With -I and -S, no module that the agent wrote is imported.
    code = f"import sys; sys.path.insert(0, '{HOME}/lib'); import readdoc.{module} as m; m.main()"
    argv = ["python3", "-I", "-S", "-c", code]
    return await sandbox.run(argv, stdin=stdin, timeout_seconds=_SECONDS)


async def _fetch(sandbox: Sandbox, file: str, size: int, room: int) -> bytes:
    """Take a file out of the sandbox's /tmp, in pieces that its output limit lets through."""
    data = b""
    for start in range(0, size, room):
        piece = f"tail -c +{start + 1} {file} | head -c {room}"
        result = await sandbox.run(piece, timeout_seconds=_SECONDS)
        if result.timed_out or not result.stdout_bytes:
            break
        data += result.stdout_bytes
    await sandbox.run(["rm", "-f", file])
    return data
