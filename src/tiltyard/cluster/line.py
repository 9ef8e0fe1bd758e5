"""One end of the line between the command and a worker. Either end has the other do work."""

import asyncio
import contextlib
import functools
import inspect
import io
import itertools
import pickle
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeVar, cast

import cloudpickle

from tiltyard.core.errors import InfrastructureError
from tiltyard.runs.executors import Anchored, Work

T = TypeVar("T")
Token = tuple[Any, ...]

_WINDING_UP_SECONDS = 30
_HOST = -1


class Message(NamedTuple):
    """`number` is the caller's for its call. A `tell` is for an object that this call anchors."""

    kind: Literal["call", "cancel", "tell", "result", "error"]
    number: int
    data: bytes = b""


class _Call(NamedTuple):
    outcome: asyncio.Future[Any]
    anchored: list[object]


class Line:
    """Its owner carries what `take` gives to the other end's `receive`, in order.

    Args:
        describe: A token for an object that the other end makes anew, or else None.
        resolve: The object for one of the other end's tokens.
        host: Anchored for as long as the line lasts. The other end reaches it by `other_host`.
        anchors: The types that are anchored.
    """

    def __init__(
        self,
        describe: Callable[[object], Token | None] = lambda value: None,
        resolve: Callable[[Token], object] = lambda token: None,
        host: Anchored | None = None,
        anchors: tuple[type, ...] = (Anchored,),
    ) -> None:
        self._describe, self._resolve, self._host, self._anchors = describe, resolve, host, anchors
        self._outbox: list[Message] = []
        self._has_mail = asyncio.Event()
        self._numbers = itertools.count()
        self._calls: dict[int, _Call] = {}
        self._serving: dict[int, asyncio.Task[None]] = {}
        self._broken: Exception | None = None

    async def call(self, work: Work[T]) -> T:
        """A cancelled call waits for the work to wind up, as it would in one process."""
        if self._broken:
            raise self._broken
        number = next(self._numbers)
        call = self._calls[number] = _Call(asyncio.get_running_loop().create_future(), [])
        try:
            self._send(Message("call", number, self._dump(work, number)))
            await asyncio.wait([call.outcome])
        except asyncio.CancelledError:
            self._send(Message("cancel", number))
            await asyncio.wait([call.outcome], timeout=_WINDING_UP_SECONDS)
            if call.outcome.done():
                call.outcome.exception()  # or asyncio reports that nobody looked
            raise
        finally:
            del self._calls[number]
        result: T = call.outcome.result()
        return result

    def other_host(self, kind: type[T]) -> T:
        return cast(T, _StandIn(self, (_HOST, 0), kind))

    async def take(self) -> list[Message]:
        await self._has_mail.wait()
        self._has_mail.clear()
        messages, self._outbox = self._outbox, []
        return messages

    def receive(self, messages: Sequence[Message]) -> None:
        for kind, number, data in messages:
            if kind == "call":
                task = self._serving[number] = asyncio.create_task(self._serve(number, data))
                task.add_done_callback(functools.partial(self._served, number))
            elif kind == "cancel":
                if number in self._serving:
                    self._serving[number].cancel()
            elif (call := self._calls.get(number)) and not call.outcome.done():
                try:
                    value = self._load(data)
                    if kind == "tell":
                        value()
                    elif kind == "error":
                        call.outcome.set_exception(value)
                    else:
                        call.outcome.set_result(value)
                except Exception as error:  # Nothing more is heard, or a record would have a gap.
                    call.outcome.set_exception(error)
                    self._send(Message("cancel", number))

    async def break_off(self, why: Exception) -> None:
        self._broken = why
        for call in self._calls.values():
            if not call.outcome.done():
                call.outcome.set_exception(why)
        if serving := [task for task in self._serving.values() if task.cancel()]:
            await asyncio.wait(serving, timeout=_WINDING_UP_SECONDS)

    def tell(self, number: int, what: Callable[[], object]) -> None:
        self._send(Message("tell", number, self._dump(what)))

    async def _serve(self, number: int, data: bytes) -> None:
        try:
            self._send(Message("result", number, self._dump(await self._load(data)())))
        except asyncio.CancelledError:
            raise
        except BaseException as error:
            self._send(Message("error", number, _portable(error)))

    def _served(self, number: int, task: asyncio.Task[None]) -> None:
        del self._serving[number]
        if task.cancelled():
            self._send(Message("error", number, _portable(InfrastructureError("Cancelled."))))

    def _send(self, message: Message) -> None:
        self._outbox.append(message)
        self._has_mail.set()

    def _dump(self, value: object, number: int | None = None) -> bytes:
        def token_of(part: object) -> Token | None:
            if isinstance(part, _StandIn):
                return "yours", *part.place
            if isinstance(part, self._anchors) and number is not None:
                anchored = self._calls[number].anchored
                anchored.append(part)
                return "mine", (number, len(anchored) - 1), type(part)
            return self._describe(part)

        file = io.BytesIO()
        _Pickler(file, token_of).dump(value)
        return file.getvalue()

    def _load(self, data: bytes) -> Any:
        def object_of(token: Token) -> object:
            match token:
                case "yours", number, index:
                    return self._host if number == _HOST else self._calls[number].anchored[index]
                case "mine", place, kind:
                    return _StandIn(self, place, kind)
            return self._resolve(token)

        return _Unpickler(data, object_of).load()


class _StandIn:
    def __init__(self, line: Line, place: tuple[int, int], kind: type) -> None:
        self._line, self.place, self._kind = line, place, kind

    def __getattr__(self, name: str) -> Callable[..., Any]:
        method = getattr(self._kind, name)
        if inspect.iscoroutinefunction(method):
            return lambda *given: self._line.call(functools.partial(method, self, *given))
        return lambda *given: self._line.tell(
            self.place[0], functools.partial(method, self, *given)
        )


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, token_of: Callable[[object], Token | None]) -> None:
        self._token_of = token_of
        super().__init__(file)

    def persistent_id(self, value: object) -> Token | None:
        return self._token_of(value)


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, object_of: Callable[[Token], object]) -> None:
        super().__init__(io.BytesIO(data))
        self._object_of = object_of

    def persistent_load(self, token: Token) -> object:
        return self._object_of(token)


def _portable(error: BaseException) -> bytes:
    """The other end may not know a class that is not Python's or ours."""
    if type(error).__module__.partition(".")[0] in ("builtins", "tiltyard"):
        with contextlib.suppress(Exception):
            data = pickle.dumps(error)
            pickle.loads(data)
            return data
    return pickle.dumps(InfrastructureError(f"{type(error).__name__}: {error}"))
