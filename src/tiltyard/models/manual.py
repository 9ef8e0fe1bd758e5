"""`manual:FOLDER`, a model whose prompts and replies are files."""

import asyncio
import hashlib
import logging
import os
import re
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from tiltyard.core.agent import Usage
from tiltyard.core.errors import UsageError
from tiltyard.core.interaction import ToolSpec
from tiltyard.models.calls import with_fresh_ids
from tiltyard.models.chat import Delay, Message, Reply
from tiltyard.models.faults import ModelError
from tiltyard.models.manual_prompt import images_of, write_prompt
from tiltyard.models.manual_reply import END, decode, finished_text, read_message
from tiltyard.models.tokens import estimate_tokens, message_tokens
from tiltyard.whole_files import write_whole

POLL_SECONDS = 0.1
PATIENCE_SECONDS = 3

_FILE = re.compile(r"(?P<name>(?P<number>[0-9]+)-(?P<digest>[0-9a-f]+))\.(prompt|reply)\.md")

logger = logging.getLogger(__name__)

# For the whole process, since each episode of a job opens a model of its own.
_taken: set[Path] = set()
_lock = threading.Lock()


class ManualModel:
    """A request is named by its number and a digest of what it asks, so a restart finds it."""

    def __init__(self, folder: Path, timeout_seconds: float | None = None) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except (OSError, ValueError) as error:
            raise UsageError(f"manual:{folder} must name a folder to write in: {error}") from None
        self._shown, self._folder = folder, folder.resolve()
        self._timeout_seconds = timeout_seconds

    async def chat(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec] = (),
        on_delay: Callable[[Delay], None] | None = None,
    ) -> Reply:
        try:
            name = self._post(messages, tools)
        except (OSError, UsageError) as error:
            raise ModelError(f"Cannot write a prompt in {self._shown}: {error}") from None
        try:
            text = finished_text(self._read(name)) or await self._wait(name, on_delay)
        except BaseException:
            _taken.discard(self._folder / name)  # asked again, it is the same request
            raise
        message = with_fresh_ids(read_message(text, may_call=bool(tools)), messages)
        for call in message.calls:
            if isinstance(call.arguments, str):
                logger.warning(
                    "%s.reply.md: what follows CALL %s is not one JSON object.",
                    self._shown / name,
                    call.name,
                )
        usage = Usage(
            input_tokens=estimate_tokens(messages, tools), output_tokens=message_tokens(message)
        )
        return Reply(message=message, usage=usage)

    async def close(self) -> None:
        pass

    def _post(self, messages: Sequence[Message], tools: Sequence[ToolSpec]) -> str:
        asked = "\n".join(item.model_dump_json() for item in (*messages, *tools))
        digest = hashlib.sha256(asked.encode()).hexdigest()[:10]
        with _lock:
            name = self._name(digest)
            prompt = self._folder / f"{name}.prompt.md"
            if not prompt.exists():
                for file, data in images_of(messages).items():
                    write_whole(self._folder / file, data)
                (self._folder / f"{name}.reply.md").touch()
                write_whole(prompt, write_prompt(messages, tools, f"{name}.reply.md").encode())
            _taken.add(self._folder / name)
        return name

    def _name(self, digest: str) -> str:
        """The first request of that digest which this process has not used, or a new one."""
        files = filter(None, map(_FILE.fullmatch, os.listdir(self._folder)))
        known = sorted((int(file["number"]), file["digest"], file["name"]) for file in files)
        for _, other, name in known:
            if other == digest and self._folder / name not in _taken:
                return name
        return f"{known[-1][0] + 1 if known else 1:03}-{digest}"

    async def _wait(self, name: str, on_delay: Callable[[Delay], None] | None) -> str:
        began, where = time.monotonic(), self._shown / name
        cause = f"{where}.prompt.md waits for a reply in {name}.reply.md"
        logger.warning("%s", cause)
        # As a delay, the wait is charged to no budget, and time that runs out in it is no zero.
        if on_delay:
            on_delay(Delay(cause=cause, seconds=0))
        draft, warn_at = "", float("inf")
        while not (text := finished_text(written := self._read(name))):
            now = time.monotonic()
            if self._timeout_seconds is not None and now - began > self._timeout_seconds:
                raise ModelError(f"{cause}, and none came in {self._timeout_seconds:g} s.")
            if written != draft:
                draft, warn_at = written, now + PATIENCE_SECONDS
            elif now > warn_at:
                warn_at = float("inf")
                logger.warning("%s.reply.md needs some text, then %s on a last line.", where, END)
            await asyncio.sleep(POLL_SECONDS)
        if on_delay:
            on_delay(Delay(cause=cause, seconds=time.monotonic() - began))
        return text

    def _read(self, name: str) -> str:
        try:
            return decode((self._folder / f"{name}.reply.md").read_bytes())
        except FileNotFoundError:  # some editors save by renaming
            return ""
        except OSError as error:
            raise ModelError(f"Cannot read a reply in {self._shown}: {error}") from None
