"""One episode's gateway: it answers during the agent's steps, within its budget, on the record."""

import asyncio
import contextlib
import json
import logging
import secrets
import shutil
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from tiltyard.agents.fittings import OutOfTokens
from tiltyard.agents.gateway import door, routes
from tiltyard.agents.gateway.listener import Answer, Asked, Listener
from tiltyard.agents.gateway.request import Refusal, Request
from tiltyard.agents.gateway.upstream import Upstream
from tiltyard.agents.outage import OutageWatch
from tiltyard.core.errors import InfrastructureError
from tiltyard.models.calls import sendable_arguments
from tiltyard.models.chat import AssistantMessage, Delay, Message, Reply
from tiltyard.models.faults import ModelError
from tiltyard.models.transcript import ModelCall, Transcript
from tiltyard.sandbox.config import Mount
from tiltyard.sandbox.folders import scratch_path

_log = logging.getLogger("tiltyard")


@dataclass
class _Step:
    tokens_left: int | None
    on_delay: Callable[[float], None]
    stopper: asyncio.Timeout
    stopped_by: Exception | None = None

    def stop(self, why: Exception) -> None:
        if self.stopped_by is None:
            self.stopped_by = why
            self.stopper.reschedule(0)


class Gateway:
    """Calls are made one at a time, so that only one can cross the budget."""

    def __init__(self, upstream: Upstream) -> None:
        self._upstream, self._model = upstream, upstream.config.model
        self._key = f"sk-tiltyard-{secrets.token_hex(16)}"
        self._watch = OutageWatch(upstream.config.name)
        self._listener = Listener(self._answer)
        self._turn = asyncio.Lock()
        self._step: _Step | None = None
        self._transcript = Transcript()
        self._replies: dict[str, AssistantMessage] = {}
        self._was_asked = False
        self.outage: str | None = None

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[Mount]:
        folder = scratch_path()
        try:
            door.furnish(folder, self._key, self._model)
            await self._listener.open(folder / door.SOCKET)
            yield Mount(source=folder, target=door.FOLDER)
        finally:
            self._listener.close()
            shutil.rmtree(folder, ignore_errors=True)

    @contextlib.asynccontextmanager
    async def serving(
        self, tokens_left: int | None, on_delay: Callable[[float], None]
    ) -> AsyncIterator[None]:
        """Cuts the block short with `OutOfTokens`, or with the provider's failure.

        The program is never told of that failure: it might give up, and be graded for it.
        """
        step = _Step(tokens_left, on_delay, asyncio.timeout(None))
        try:
            async with step.stopper:
                self._step = step
                yield
            if self._watch.is_brief:  # The program ended of itself, with a request under way.
                self._watch.forget()
        except TimeoutError:
            if not step.stopper.expired():
                raise
        finally:
            self._step, self.outage = None, self._watch.outage
            self._watch.forget()
            self._listener.hang_up()
        if step.stopped_by:
            if isinstance(step.stopped_by, ModelError):
                self.outage = str(step.stopped_by)
            raise step.stopped_by
        if self.outage:
            raise InfrastructureError(f"The cmd: agent ended in an outage: {self.outage}")
        if not self._was_asked:
            _log.warning("The cmd: agent never called its model. Does it read OPENAI_BASE_URL?")

    @property
    def calls(self) -> tuple[ModelCall, ...]:
        return tuple(self._transcript.calls)

    def take_calls(self) -> tuple[ModelCall, ...]:
        calls, self._transcript, self._replies = self.calls, Transcript(), {}
        return calls

    async def _answer(self, asked: Asked) -> Answer:
        try:
            return await routes.answer(asked, self._key, self._model, self._ask)
        except Exception as error:
            if self._step:
                self._step.stop(error)
                await asyncio.Event().wait()  # until the step has stopped, and hangs up
            raise

    async def _ask(self, request: Request) -> Reply:
        async with self._turn:
            if (step := self._step) is None or step.stopped_by:
                raise Refusal("The model answers only while the agent's command runs.", 403)
            if step.tokens_left is not None and step.tokens_left <= 0:
                raise OutOfTokens
            messages = tuple(map(self._as_the_model_said, request.messages))
            request = request.model_copy(update={"messages": messages})
            self._was_asked = True
            self._watch.asking()
            try:
                reply = await self._upstream.ask(request, lambda delay: self._delayed(step, delay))
            except Refusal:
                self._watch.answered()
                raise
            self._watch.answered()
            self._transcript.add(messages, request.tools, reply)
            self._replies[_signature(reply.message)] = reply.message
            if step.tokens_left is not None:
                step.tokens_left -= reply.usage.tokens
            return reply

    def _delayed(self, step: _Step, delay: Delay) -> None:
        self._watch.delayed(delay)
        step.on_delay(delay.seconds)

    def _as_the_model_said(self, message: Message) -> Message:
        """With what the program was not shown and the provider wants back, like signed thinking."""
        if not isinstance(message, AssistantMessage):
            return message
        return self._replies.get(_signature(message), message)


def _signature(message: AssistantMessage) -> str:
    calls = [(call.id, call.name, sendable_arguments(call)) for call in message.calls]
    return json.dumps([message.text.strip(), calls], sort_keys=True)
