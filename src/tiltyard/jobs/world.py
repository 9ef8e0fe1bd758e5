"""A job under way: it takes calls, keeps the time, and can be rebuilt from its journal."""

import base64
import contextlib
import json
import zlib
from collections.abc import Awaitable, Callable
from datetime import datetime, time, timedelta
from typing import Annotated, Any

from pydantic import Field

from tiltyard.core.errors import InfrastructureError, ToolError
from tiltyard.core.interaction import Action, Observation, Text
from tiltyard.core.value import as_text
from tiltyard.jobs.arguments import JobTools
from tiltyard.jobs.clock import Shift, spell
from tiltyard.jobs.consultants import Consultants
from tiltyard.jobs.evidence import Call, words_of
from tiltyard.jobs.job import Job, tools_of
from tiltyard.jobs.journal import Deed, Journal
from tiltyard.jobs.messages import Message
from tiltyard.jobs.post_room import PostRoom

# A loop in the shell is one step, so the budget of steps does not bound these.
_MOST_CALLS = 20_000
_MOST_CHARACTERS = 50_000_000
_MESSAGE_MINUTES = 2


class World:
    def __init__(
        self,
        job: Job,
        journal: Journal,
        consultants: Consultants,
        read_file: Callable[[str], Awaitable[bytes]],
    ) -> None:
        self.job, self._journal, self._read_file = job, journal, read_file
        self.calls: list[Call] = []
        self._clock, self._post_room = job._clock, PostRoom(job, journal, consultants)
        self._first_of_shift = self._files_taken = self._characters = 0
        self._minutes = {**tools_of(type(job)), "send_message": _MESSAGE_MINUTES}
        tools: list[Callable[..., Any]] = [getattr(job, name) for name in tools_of(type(job))]
        tools += [self.send_message, self.inbox] if job.people else []
        tools += [] if job.tools_only and not job.people else [self.wait]
        tools += [self.end_shift] if len(job.shifts) > 1 else []
        self.functions, self.tools = tools, JobTools(tools)
        job.read = self._read
        self._clock.advance(self.shift.start)
        self.handover = job.handover()

    @property
    def shift_number(self) -> int:
        return self.job._shift_number

    @property
    def shift(self) -> Shift:
        return self.job._shift_under_layers

    @property
    def is_last_shift(self) -> bool:
        return self.shift_number == len(self.job.shifts) - 1

    async def act(self, action: Action, step: int) -> Observation:
        if len(self.calls) >= _MOST_CALLS or self._characters >= _MOST_CHARACTERS:
            return _refusal("the job's systems take no more calls. You can still submit.")
        began = self.job.now
        result = await self._apply(action, step)
        # As text, since JSON may be nested too deep or hold what is not Unicode. Text that is
        # already such is quoted once more, and so is refused again when it is replayed.
        text = action.arguments
        if not isinstance(text, str) or text != as_text(text):
            text = json.dumps(text)
        stored = Action(name=action.name, arguments=text)
        checksum = self._checksum(action, result)
        self._journal.deeds.append(Deed(step=step, time=began, action=stored, checksum=checksum))
        return result

    async def replay(self) -> None:
        for number, deed in enumerate(self._journal.deeds):
            self.job._layer_conditions += self._journal.conditions(number)
            self._clock.advance(deed.time)
            result = await self._apply(deed.action, deed.step)
            if self._checksum(deed.action, result) != deed.checksum:
                raise InfrastructureError(
                    f"{self._journal.environment} answered {deed.action.name} otherwise at step "
                    f"{deed.step} than when it was played. A job must draw only on its rng and "
                    "the agent's calls, and needs a new version when it changes."
                )
        self._clock.advance(self._journal.now)
        self.job._layer_conditions += self._journal.conditions(len(self._journal.deeds))

    def run_out(self) -> None:
        """What was set in motion still happens after the agent has left."""
        self._clock.advance(self.job.shifts[-1].end)

    def new_messages(self) -> list[Message]:
        fresh = self.job.received[self._journal.messages_delivered :]
        self._journal.messages_delivered = len(self.job.received)
        return fresh

    def new_files(self) -> list[tuple[str, bytes]]:
        fresh = self.job._delivered[self._files_taken :]
        self._files_taken += len(fresh)
        return fresh

    def time_line(self) -> str:
        now, end = self.job.now, self.shift.end
        if now < end:
            until = end.strftime("%H:%M") if end.date() == now.date() else spell(end)
            what = "Your time" if self.is_last_shift else "This shift"
            return f"[It is {spell(now)}. {what} ends at {until}.]"
        return f"[It is {spell(now)}. {self._what_is_left()}]"

    async def send_message(
        self,
        to: str | Annotated[list[str], Field(min_length=1)],
        text: Annotated[str, Field(min_length=1, max_length=4000)],
    ) -> str:
        """Write to a person. They reply in their own time, and only to what you ask.

        Args:
            to: A name, or a list of names who each get it separately.
        """
        people = await self._post_room.send([to] if isinstance(to, str) else to, text)
        return f"Sent to {', '.join(person.name for person in people)}."

    def inbox(self) -> str:
        """Show again the messages that you have had in this shift."""
        messages = self.job.received[self._first_of_shift :]
        return "\n\n".join(message.show() for message in messages) or "No messages."

    def wait(
        self,
        minutes: Annotated[float, Field(gt=0)] | None = None,
        until: str | None = None,
        wake: bool = True,
    ) -> str:
        """Let time pass, at most to the end of the shift.

        Args:
            until: In place of minutes, a time such as 14:30 or 2027-03-01 14:30.
            wake: By default you stop as soon as a message arrives. With false you wait on.
        """
        now, end = self.job.now, self.shift.end
        if minutes and until:
            raise ToolError("give minutes or until, not both.")
        if minutes and minutes < (end - now) / timedelta(minutes=1):
            end = now + timedelta(minutes=minutes)
        elif until:
            end = min(end, _moment(until, now, end))
        had = len(self.job.received)
        self._clock.advance(end, lambda: wake and len(self.job.received) > had)
        return f"Waited {(self.job.now - now) / timedelta(minutes=1):.0f} minutes."

    def end_shift(self) -> str:
        """Leave until the next shift. You will remember nothing: only /workspace is kept."""
        if self.is_last_shift:
            raise ToolError("this is the last shift. Call submit when you are done.")
        self.job._shift_number += 1
        self._first_of_shift = len(self.job.received)
        self._clock.advance(self.shift.start)
        self.handover = self.job.handover()
        return "The shift has ended."

    async def _apply(self, action: Action, step: int) -> Observation:
        job = self.job
        said = words_of(action.arguments)
        job.call = call = Call(action.name, job.now, step, len(self.calls), said=said)
        with contextlib.suppress(ToolError):
            call.arguments = self.tools.typed_arguments(action)
        if job.now >= self.shift.end and action.name in (*self._minutes, "wait"):
            result = _refusal(self._what_is_left())
        else:
            result = await self.tools.call(action)
        call.result, call.failed = result.text, result.is_error
        self.calls.append(call)
        self._characters += len(said) + len(call.result)
        job.spend(0 if call.failed else self._minutes.get(action.name, 0))
        return result

    async def _read(self, path: str) -> bytes:
        async def fetch() -> dict[str, str]:
            try:
                return {"data": base64.b64encode(await self._read_file(path)).decode()}
            except ToolError as error:
                return {"error": str(error)}

        found = await self._journal.once(f"read {self.job.call.number} {path}", fetch)
        if "error" in found:
            raise ToolError(found["error"])
        self._characters += len(found["data"])
        return base64.b64decode(found["data"])

    def _checksum(self, action: Action, result: Observation) -> int:
        # The wording of the kit's tools and of errors may change without a new version of the job.
        is_the_jobs = action.name in tools_of(type(self.job)) and not result.is_error
        return zlib.crc32(result.text.encode()) if is_the_jobs else 0

    def _what_is_left(self) -> str:
        if self.is_last_shift:
            return "Your time is up. You can finish your files, and then submit."
        return "The shift is over. You can write your notes, and then call end_shift."


def _moment(text: str, now: datetime, shift_end: datetime) -> datetime:
    try:
        if len(text := text.strip()) > len("14:30:00"):
            moment = datetime.fromisoformat(text).replace(tzinfo=None)
        else:
            moment = datetime.combine(now.date(), time.fromisoformat(text.zfill(5)), None)
            if moment < now and moment + timedelta(days=1) <= shift_end:
                moment += timedelta(days=1)
    except ValueError:
        raise ToolError(f"{text!r:.40} is no time. Write 14:30 or 2027-03-01 14:30.") from None
    if moment < now:
        raise ToolError(f"{spell(moment)} has passed.")
    return moment


def _refusal(why: str) -> Observation:
    return Observation(parts=(Text(text=f"Error: {why}"),), is_error=True)
