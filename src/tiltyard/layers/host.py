"""The host's end of a written rule: one sandbox and one process for an episode."""

import asyncio
import contextlib
import functools
import json
import pickle
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError
from pydantic_core import to_json

from tiltyard.core.errors import SandboxError
from tiltyard.core.interaction import Action, Observation, ToolSpec
from tiltyard.core.value import Value, explain
from tiltyard.layers.hooks import Blocked, State
from tiltyard.layers.line import Line, TooLongError
from tiltyard.layers.rule import RuleFaultError
from tiltyard.sandbox.backends import open_sandbox
from tiltyard.sandbox.config import MIB, Limits, Mount, SandboxConfig
from tiltyard.sandbox.folders import scratch_path
from tiltyard.sandbox.protocol import RunResult
from tiltyard.sandbox.sockets import listener_at
from tiltyard.sandbox.tools import clip

_ADDRESS = "/opt/host.sock"
_MOST_ANSWER_BYTES = 16 * MIB
_MOST_MEMORY_BYTES = MIB
_START_SECONDS = 120
_LIMITS = Limits(
    timeout_seconds=365 * 24 * 3600, output_bytes=2000, memory_mb=512, disk_mb=16, processes=8
)
# `tiltyard` in there is these three modules and no more.
_MODULES = {"hooks": "hooks.py", "guest.values": "guest/values.py", "guest.serve": "guest/serve.py"}
_START = """
import json, sys, types
def new(name):
    module = sys.modules[name] = types.ModuleType(name)
    module.__path__ = []
    parent, _, last = name.rpartition(".")
    if parent:
        setattr(sys.modules[parent], last, module)
    return vars(module)
for name in ("tiltyard", "tiltyard.layers", "tiltyard.layers.guest"):
    new(name)
for name, source in json.load(sys.stdin).items():
    names = new("tiltyard.layers." + name)
    exec(compile(source, name, "exec"), names)
names["serve"](sys.argv[1], float(sys.argv[2]))
"""


class _Answer(Value):
    fault: str | None = None
    hung: bool = False
    hooks: frozenset[str] = frozenset()
    action: Action | None = None
    blocked: tuple[str, bool] | None = None
    observation: Observation | None = None
    memory: dict[str, Any] = Field(default_factory=dict)
    draws: int = Field(default=0, ge=0)


class SandboxedHooks:
    """The process is started when it is first needed, and again after one is lost."""

    _line: Line
    _running: "asyncio.Task[RunResult]"

    def __init__(self, code: str, class_name: str, seconds: float) -> None:
        self._code, self._class_name, self._seconds = code, class_name, seconds
        self._open = contextlib.AsyncExitStack()
        self._hooks: frozenset[str] | None = None
        self._turns_sent = 0
        self._tools_sent: tuple[ToolSpec, ...] | None = None

    async def before(self, action: Action, state: State) -> Action | Blocked:
        if "filter_action" not in (self._hooks or await self._ready(state)):
            return action
        answer = await self._call(action, None, state)
        return Blocked(*answer.blocked) if answer.blocked else answer.action or action

    async def after(self, taken: Action | None, given: Observation, state: State) -> Observation:
        hooks = self._hooks or await self._ready(state)
        filters = "filter_observation" in hooks and not state.from_shell
        if not (filters or (taken and "modify_transition" in hooks)):
            return given
        return (await self._call(taken, given, state)).observation or given

    async def close(self) -> None:
        self._hooks, self._turns_sent, self._tools_sent = None, 0, None
        await self._open.aclose()

    async def _ready(self, state: State) -> frozenset[str]:
        if self._hooks is None:
            await self.close()
            await self._start()
            call = {"code": self._code, "class": self._class_name, "key": state._key}
            self._hooks = (await self._exchange(call)).hooks
        return self._hooks

    async def _start(self) -> None:
        path, loop = scratch_path(), asyncio.get_running_loop()
        self._open.callback(path.unlink, missing_ok=True)
        with listener_at(path) as listener:
            listener.listen(1)
            listener.setblocking(False)
            config = SandboxConfig(limits=_LIMITS, mounts=(Mount(source=path, target=_ADDRESS),))
            sandbox = await self._open.enter_async_context(open_sandbox(config))
            command = ["python3", "-S", "-s", "-B", "-c", _START, _ADDRESS, str(self._seconds)]
            self._running = asyncio.create_task(
                sandbox.run(command, stdin=_sources(), env={"PYTHONHASHSEED": "0"})
            )
            self._open.push_async_callback(_stop, self._running)
            accepting = asyncio.ensure_future(loop.sock_accept(listener))
            try:
                both: list[asyncio.Future[Any]] = [accepting, self._running]
                await asyncio.wait(both, timeout=_START_SECONDS, return_when="FIRST_COMPLETED")
            finally:
                await _stop(accepting)
        if accepting.cancelled():
            raise SandboxError(
                "A written rule's sandbox needs python3, version 3.9 or newer, and none started "
                f"there. {await self._last_words()}"
            )
        self._line = Line(accepting.result()[0], _MOST_ANSWER_BYTES)
        self._open.callback(self._line.close)

    async def _call(
        self, action: Action | None, given: Observation | None, state: State
    ) -> _Answer:
        turns = state.history[self._turns_sent :]
        self._turns_sent += len(turns)
        call = (
            [(a and a.__dict__, self._to_send(shown), shell) for a, shown, shell in turns],
            action and action.__dict__,
            given and self._to_send(given),
            (state.steps, state.memory, state.opening, state.from_shell, state._draws),
        )
        answer = await self._exchange(call)
        state.memory, state._draws = answer.memory, answer.draws
        return answer

    def _to_send(self, observation: Observation) -> tuple[object, object]:
        """Tools are the bulk of most observations, so they are sent only when they change."""
        fields, tools = observation.__dict__, None
        if fields["tools"] != self._tools_sent:
            self._tools_sent = fields["tools"]
            tools = [tool.__dict__ for tool in observation.tools]
        return {**fields, "parts": [part.__dict__ for part in fields["parts"]], "tools": ()}, tools

    async def _exchange(self, call: object) -> _Answer:
        hooks, self._hooks = self._hooks, None  # If this is cut short, the process is not reused.
        # Only this way, to the side that is not trusted, may it be a pickle.
        request = pickle.dumps(call, protocol=4)
        line = await self._ask(len(request).to_bytes(4, "big") + request)
        try:
            answer = _Answer.model_validate_json(line)
        except ValidationError as error:
            fault = f"The rule's answer is not valid: {explain(error):.500}"
            raise RuleFaultError(fault, is_costly=True) from None
        self._hooks = hooks
        if answer.fault is not None:
            raise RuleFaultError(clip(answer.fault, 4000), answer.hung or hooks is None)
        if len(line) > _MOST_MEMORY_BYTES and len(to_json(answer.memory)) > _MOST_MEMORY_BYTES:
            raise RuleFaultError(f"state.memory may hold at most {_MOST_MEMORY_BYTES:,} bytes.")
        return answer

    async def _ask(self, request: bytes) -> bytes:
        try:
            # The rule interrupts itself first, if it can, and so tells where it hung.
            return await self._line.ask(request, 2 * self._seconds + 0.5)
        except TimeoutError:
            fault = f"Hang: the rule ran for over {self._seconds:g} s"
        except TooLongError:
            fault = f"The rule's answer is over {_MOST_ANSWER_BYTES:,} bytes."
        except (ConnectionError, BlockingIOError):
            fault = f"The rule's process ended. {await self._last_words()}"
        await self.close()
        raise RuleFaultError(fault, is_costly=True)

    async def _last_words(self) -> str:
        await asyncio.wait([self._running], timeout=1)
        if not self._running.done():
            return ""
        result = self._running.result()
        return f"Exit code {result.exit_code}. {result.stderr}".strip()


async def _stop(task: "asyncio.Future[Any]") -> None:
    task.cancel()
    await asyncio.wait([task])
    if not task.cancelled():
        task.exception()


@functools.cache
def _sources() -> bytes:
    here = Path(__file__).parent
    return json.dumps({name: (here / file).read_text() for name, file in _MODULES.items()}).encode()
