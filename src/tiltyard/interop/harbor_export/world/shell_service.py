"""The container in which the environment's own `bash` and `view` run."""

import asyncio
import socket
import sys
from pathlib import Path

from tiltyard.core.errors import SandboxError
from tiltyard.sandbox.config import Limits
from tiltyard.sandbox.sockets import listener_at
from tiltyard.sandbox.supervisor import Supervisor, perl_arguments

_PATIENCE_SECONDS = 600
# Its standard input is the supervisor's end of the connection, which it passes on.
_PASS_ON = (
    "import socket, sys; line = socket.socket(fileno=int(sys.argv[1])); line.setblocking(True); "
    "socket.send_fds(line, [b'.'], [0]); line.sendall(sys.argv[2].encode())"
)


class ShellService:
    """`files/attend.py` calls in from there, and becomes a sandbox's usual first process."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._supervisor: Supervisor | None = None
        self._relay: asyncio.Server | None = None
        self.tool_socket: Path | None = None

    async def supervisor(self, limits: Limits) -> Supervisor:
        """There is one for all sandboxes, since the container ends with it."""
        if self._supervisor is None:
            listener = listener_at(self._folder / "tools.sock")
            self._relay = await asyncio.start_unix_server(self._pass_call, sock=listener)
            with await self._caller() as line:
                perl = ["perl", *perl_arguments(limits, in_container=True)]
                words = ",".join(word.encode().hex() for word in perl) + "\n"
                self._supervisor = await Supervisor.start(
                    [sys.executable, "-IS", "-c", _PASS_ON, str(line.fileno()), words],
                    env=None,
                    pass_fds=[line.fileno()],
                    timeout_seconds=_PATIENCE_SECONDS,
                )
        return self._supervisor

    async def close(self) -> None:
        if self._relay:
            self._relay.close()
        if self._supervisor:
            await self._supervisor.close()

    async def _caller(self) -> socket.socket:
        path = self._folder / "attend.sock"
        try:
            with listener_at(path) as listener:
                listener.listen()
                listener.setblocking(False)
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    return (await asyncio.get_running_loop().sock_accept(listener))[0]
        except TimeoutError:
            raise SandboxError("The service `shell` did not start.") from None
        finally:
            path.unlink()

    async def _pass_call(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """`tool` in that container reaches the job's own socket, as it does in any sandbox."""
        ends = [writer]
        try:
            if self.tool_socket:
                answer, request = await asyncio.open_unix_connection(self.tool_socket)
                ends.append(request)
                await _copy(reader, request)
                request.write_eof()
                await _copy(answer, writer)
        except OSError:
            pass  # `tool` says that it got no answer
        finally:
            for end in ends:
                end.close()


async def _copy(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    while piece := await reader.read(1 << 16):
        writer.write(piece)
        await writer.drain()
