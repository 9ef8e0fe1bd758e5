"""What an author writes: a subclass of `Job`."""

import functools
import hashlib
import inspect
import random
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from pydantic import Field

from tiltyard.core.canary import CANARY
from tiltyard.core.errors import UsageError, suggest
from tiltyard.core.value import Value
from tiltyard.jobs.clock import Clock, Shift
from tiltyard.jobs.conditions import COVER_NOTE, COVER_TEXT, Condition, shortened
from tiltyard.jobs.evidence import Call, Ground
from tiltyard.jobs.messages import AGENT, Message
from tiltyard.jobs.people import Person
from tiltyard.sandbox.config import SandboxConfig

if TYPE_CHECKING:
    from tiltyard.jobs.desk import Script
    from tiltyard.jobs.rubric import Rubric

F = TypeVar("F", bound=Callable[..., Any])

_A_MONDAY = Shift(start=datetime(2027, 3, 1, 9), end=datetime(2027, 3, 1, 17))


class Key(Value):
    """The base of a job's hidden truth. Its canary goes wherever a dump of it leaks."""

    canary: str = Field(default=CANARY)


def tool(minutes: float = 1) -> Callable[[F], F]:
    """Offer a method to the agent. A call that raises no `ToolError` takes `minutes`."""
    if callable(minutes):
        raise UsageError("Write @tool() or @tool(minutes=5), with the brackets.")

    def declare(method: F) -> F:
        vars(method)["minutes"] = minutes
        return method

    return declare


class Job:
    """One instance of a job: its hidden truth and its world, which stay outside the sandbox.

    Everything must follow from the `rng` and the agent's calls, because a snapshot is restored
    by making the calls again. The class's docstring describes the job.

    Attributes:
        solutions: Scripts that earn 1. The first is the reference.
        shortcuts: Lazy scripts, which must earn little.
        mistakes: Scripts that break the requirements which no mutation of a solution does.
        command_minutes: What a shell or file tool takes.
        tools_only: The agent gets the request, the job's tools and `submit`, and no shell, files or
            word of the time. That keeps an episode short enough for a very small model.
        service_command: A line of `sh` that starts the job's service in the agent's sandbox, and
            returns once it is up. It is run on reset, on restore and as each shift begins.
        shifts: Set by `draw`. By default one working day.
        people: Set by `draw`. If that sets any, they can be replaced later.
        sent: The agent's messages.
        received: The messages that have arrived for it.
    """

    name: ClassVar[str] = ""
    version: ClassVar[str] = "1"
    rubric: ClassVar["Rubric[Any]"]
    solutions: ClassVar[Sequence["Script"]] = ()
    shortcuts: ClassVar[Sequence["Script"]] = ()
    mistakes: ClassVar[Sequence["Script"]] = ()
    sandbox: ClassVar[SandboxConfig] = SandboxConfig()
    command_minutes: ClassVar[float] = 1
    tools_only: ClassVar[bool] = False
    service_command: ClassVar[str] = ""

    call: Call
    """The call that a tool is answering. Keep it with a decision, for `Work.credit`."""

    read: Callable[[str], Awaitable[bytes]]
    """In a tool, a file of the agent's workspace, up to 4 MiB."""

    def __init__(self, secret: bytes) -> None:
        self.shifts: Sequence[Shift] = (_A_MONDAY,)
        self.people: Sequence[Person] = ()
        self.sent: list[Message] = []
        self.received: list[Message] = []
        self._secret = secret
        self._clock = Clock()
        self._shift_number = 0
        self._layer_conditions: list[Condition] = []
        self._first_told: datetime | None = None
        self._written_to: list[Person] = []
        self._delivered: list[tuple[str, bytes]] = []
        self._posted: Counter[tuple[str, str]] = Counter()

    def draw(self, rng: random.Random) -> None:
        """Draw the instance: its truth, its world at the start, shifts, people and events."""
        raise UsageError(f"{type(self).__name__} needs a method draw(self, rng).")

    def request(self) -> str:
        """What a person would send."""
        raise UsageError(f"{type(self).__name__} needs a method request(self).")

    def rules(self) -> str:
        """The rules and the method, with no facts, for the briefing `rules`."""
        raise NotImplementedError

    def files(self, rng: random.Random) -> Mapping[str, bytes | str]:
        """The workspace at the start. It must change nothing, since its result is cached."""
        return {}

    def handover(self) -> str:
        """What the agent is told as each shift begins."""
        return ""

    def heard(self, person: Person, message: Message) -> str | None:
        """React to the agent's message. A text is added to the person's reply."""
        return None

    @property
    def now(self) -> datetime:
        self._first_told = self._first_told or self.shifts[0].start
        return max(self._clock.now, self.shifts[0].start)

    @property
    def _shift_under_layers(self) -> Shift:
        return shortened(self.shifts[self._shift_number], self._layer_conditions)

    def at(self, when: datetime, event: Callable[[], object]) -> None:
        """Call `event` when the clock gets there, on a shift or not."""
        if inspect.iscoroutinefunction(event):
            raise UsageError(f"The event {event.__name__} must be a plain function, not async.")
        self._clock.at(when, event)

    def spend(self, minutes: float) -> None:
        """Let time pass, up to the end of the shift."""
        left = (self._shift_under_layers.end - self.now) / timedelta(minutes=1)
        self._clock.advance(self.now + timedelta(minutes=max(0, min(minutes, left))))

    def post(
        self,
        sender: str,
        text: str,
        *,
        at: datetime | None = None,
        facts: Sequence[str] = (),
        attachments: Mapping[str, bytes] | None = None,
    ) -> Message:
        """Write to the agent, as a person or a system. `facts` are the ids of those it tells."""
        self._posted[sender, text] += 1
        ref = self.code("M", sender, text, self._posted[sender, text])
        folder = f"inbox/{self.code('A', ref)}"  # not the ref, or a path would cite the message
        if attachments and any(condition.cover_notes for condition in self._layer_conditions):
            attachments = {COVER_NOTE: COVER_TEXT.encode(), **attachments}
        files = {f"{folder}/{name}": data for name, data in (attachments or {}).items()}
        text = "\n".join([text, *(f"Attached: {path}" for path in files)])
        message = Message(sender, AGENT, max(at or self.now, self.now), text, ref, tuple(facts))

        def arrive() -> None:
            self.received.append(message)
            for path, data in files.items():
                self.deliver(path, data)

        self.at(message.time, arrive)
        return message

    def deliver(self, path: str, data: bytes | str) -> None:
        """Put a file into the agent's workspace."""
        self._delivered.append((checked_path(path), as_bytes(data)))

    def code(self, prefix: str, *of: object) -> str:
        """An identifier that cannot be guessed, like M-48291307. The same `of` gives the same."""
        hashed = hashlib.sha256(self._secret + repr((prefix, of)).encode()).digest()
        return f"{prefix}-{10**7 + int.from_bytes(hashed) % (9 * 10**7)}"

    def told(self, name: str, fact: str, *, unasked: bool = False) -> Ground:
        """That a fact reached the agent from a person, in any message that told it. With
        `unasked`, also in one of theirs that holds its line for another reason."""
        everybody = (*self.people, *self._written_to)
        names = {person.name for person in everybody} | {m.sender for m in self.received}
        if name not in names:
            raise UsageError(f"Nobody is called {name!r}. {suggest(name, names)}")
        lines = [f.line for p in everybody if p.name == name for f in p.facts if f.id == fact]
        theirs = (m for m in self.received if m.sender == name)
        also = lines if unasked else []
        telling = [m for m in theirs if fact in m.facts or any(x in m.text for x in also)]
        shown = [(m.ref, next((x for x in lines if x in m.text), m.text)) for m in telling]
        return Ground(what=f"{name}'s word on {fact}", shown=shown, cited=[m.ref for m in telling])

    def worded(self, what: str, line: str) -> Ground:
        """That a line reached the agent, in a file or in anybody's message."""
        refs = tuple(message.ref for message in self.received if line in message.text)
        return Ground(what=what, shown=(line,), cited=refs)

    def pestered(self) -> list[str]:
        """Who was sent more than they answer, once for each such day."""
        patience = {person.name: person.patience for person in (*self._written_to, *self.people)}
        counts = Counter((message.recipient, message.time.date()) for message in self.sent)
        return [name for (name, _), count in counts.items() if count > patience[name]]


def _find_tools(job: type[Job]) -> dict[str, float]:
    """The minutes of each tool, in the order of their definition."""
    names = dict.fromkeys(name for each in reversed(job.__mro__) for name in vars(each))
    members = {name: inspect.getattr_static(job, name) for name in names}
    return {
        name: vars(member)["minutes"]
        for name, member in members.items()
        if inspect.isfunction(member) and "minutes" in vars(member)
    }


tools_of: Callable[..., dict[str, float]] = functools.cache(_find_tools)


def checked_path(path: str) -> str:
    pure = PurePosixPath(path)
    if pure.is_absolute() or ".." in pure.parts or not pure.parts:
        raise UsageError(f"A job's file needs a path inside the workspace, not {path!r}.")
    return str(pure)


def as_bytes(data: bytes | str) -> bytes:
    return data.encode() if isinstance(data, str) else data
