"""Workers on this machine, without Ray. Each runs this module, and lives as long as its socket."""

import asyncio
import contextlib
import logging
import pickle
import socket
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from tiltyard.cluster.line import Line
from tiltyard.cluster.worker import Orders, Worker
from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.runs.executors import Executor, Work, WorkerLostError

T = TypeVar("T")

_TRIES = 3
_STOP_SECONDS = 40

_log = logging.getLogger("tiltyard")


class LocalPool(Executor):
    def __init__(self, orders: Orders, size: int, new_line: Callable[[], Line]) -> None:
        self._loads = {_Process(orders, new_line): 0 for _ in range(size)}
        self._last_try = asyncio.Lock()

    async def execute(self, prepare: Callable[[], Work[T]]) -> T:
        for _ in range(_TRIES - 1):
            with contextlib.suppress(WorkerLostError):
                return await self._try(prepare)
        # One at a time, or an episode that kills its worker takes the same neighbours each time.
        async with self._last_try:
            return await self._try(prepare)

    async def aclose(self) -> None:
        await asyncio.gather(*(process.stop() for process in self._loads))

    async def _try(self, prepare: Callable[[], Work[T]]) -> T:
        process = min(self._loads, key=self._loads.__getitem__)
        self._loads[process] += 1
        try:
            return await (await process.line()).call(prepare())
        finally:
            self._loads[process] -= 1


class _Process:
    """Started when it is first needed, and again after it is lost."""

    def __init__(self, orders: Orders, new_line: Callable[[], Line]) -> None:
        self._orders, self._new_line = orders, new_line
        self._turn = asyncio.Lock()
        self._line: Line | None = None
        self._running: set[asyncio.Task[None]] = set()

    async def line(self) -> Line:
        async with self._turn:
            if self._line is None:
                started = asyncio.get_running_loop().create_future()
                self._running.add(task := asyncio.create_task(self._run(started)))
                task.add_done_callback(self._running.discard)
                await asyncio.wait([started, task], return_when=asyncio.FIRST_COMPLETED)
                if task.done():
                    task.result()
            if self._line is None:
                raise WorkerLostError("Its worker died as it started.")
            return self._line

    async def stop(self) -> None:
        for task in self._running:
            task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _run(self, started: asyncio.Future[None]) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            # In a session of its own, so that Ctrl-C reaches its episodes only through the runner.
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", __name__, str(theirs.fileno())),
                stdin=asyncio.subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        channel, line = _Channel(*await asyncio.open_unix_connection(sock=ours)), self._new_line()
        try:
            with contextlib.suppress(EOFError, ConnectionError):
                channel.send((sys.path, self._orders))
                if fault := await channel.receive():
                    raise UsageError(f"A worker cannot play the episodes. {fault}")
                self._line = line
                started.set_result(None)
                await channel.carry(line)
            _log.warning("A worker was lost. Its episodes go on in a new one.")
        finally:
            self._line = None
            channel.writer.transport.abort()
            await line.break_off(WorkerLostError("Its worker died."))
            try:
                await asyncio.wait_for(process.wait(), _STOP_SECONDS)
            except TimeoutError:
                process.kill()
                await process.wait()


class _Channel:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self.writer = reader, writer

    def send(self, value: object) -> None:
        data = pickle.dumps(value)
        self.writer.write(len(data).to_bytes(8) + data)

    async def receive(self) -> Any:
        size = int.from_bytes(await self._reader.readexactly(8))
        return pickle.loads(await self._reader.readexactly(size))

    async def carry(self, line: Line) -> None:
        """Until the other end is gone, which raises."""

        async def there() -> None:
            while True:
                self.send(await line.take())

        sending = asyncio.create_task(there())
        try:
            while True:
                line.receive(await self.receive())
        finally:
            sending.cancel()


async def _work(descriptor: int) -> None:
    (end := socket.socket(fileno=descriptor)).set_inheritable(False)
    channel = _Channel(*await asyncio.open_unix_connection(sock=end))
    with contextlib.suppress(EOFError, ConnectionError):
        sys.path[:], orders = await channel.receive()
        worker = Worker(orders)
        try:
            channel.send(await worker.start(None))
            await channel.carry(worker.line)
        finally:
            await worker.line.break_off(InfrastructureError("The command has stopped."))


if __name__ == "__main__":
    asyncio.run(_work(int(sys.argv[1])))
