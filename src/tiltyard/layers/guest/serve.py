"""Loads a rule and answers the host's calls of its hooks: each with a line of JSON.

The rule shares this process and can forge anything in it, so the host checks every answer.
"""

from __future__ import annotations

import json
import linecache
import pickle
import signal
import socket
import sys
import types
from typing import Any

from tiltyard.layers.guest import values
from tiltyard.layers.guest.values import made
from tiltyard.layers.hooks import HOOKS, Blocked, Rules, State, Turn

_FILE = "rule.py"
_encode = json.JSONEncoder(allow_nan=False, default=values.as_json).encode


class _Hang(BaseException):
    pass


class _Guest:
    rules: Any

    def __init__(self) -> None:
        self._state = State("")
        self._tools: tuple[values.ToolSpec, ...] = ()

    def load(self, call: dict[str, Any]) -> dict[str, Any]:
        code, self._state._key = call["code"], call["key"]
        linecache.cache[_FILE] = (len(code), None, code.splitlines(keepends=True), _FILE)
        module = sys.modules["rule"] = types.ModuleType("rule")
        exec(compile(code, _FILE, "exec"), vars(module))
        kind = getattr(module, call["class"])
        self.rules = kind()
        return {
            "hooks": [name for name in HOOKS if getattr(kind, name) is not getattr(Rules, name)]
        }

    def answer(self, call: tuple[Any, Any, Any, Any]) -> dict[str, Any]:
        state: Any = self._state
        turns, action, given, fields = call
        for done, shown, from_shell in turns:
            turn: Any = (done and made(values.Action, done), self._observation(shown), from_shell)
            state.history.append(Turn(*turn))
        state.steps, state.memory, state.opening, state.from_shell, state._draws = fields
        given = given and self._observation(given)
        action = action and made(values.Action, action)
        if "random" in sys.modules:  # so that its numbers, too, follow from the seed
            sys.modules["random"].seed(f"{state._key} {len(state.history)} {bool(given)}")
        answer = self._after(action, given) if given else self._before(action)
        return {**answer, "memory": state.memory, "draws": state._draws}

    def _before(self, action: values.Action) -> dict[str, Any]:
        asked = repr(vars(action))  # since its arguments can be changed in place
        chosen = self._call("filter_action", (values.Action, Blocked), action)
        if isinstance(chosen, Blocked):
            return {"blocked": chosen}
        return {} if repr(vars(chosen)) == asked else {"action": chosen}

    def _after(self, action: values.Action | None, given: values.Observation) -> dict[str, Any]:
        shown = given
        if action:
            shown = self._call("modify_transition", (values.Observation,), action, shown)
        if not self._state.from_shell:
            shown = self._call("filter_observation", (values.Observation,), shown)
        if shown is given:
            return {}
        if shown.tools is given.tools:
            shown = shown.model_copy(update={"tools": ()})
        return {"observation": shown}

    def _call(self, hook: str, kinds: tuple[type, ...], *arguments: object) -> Any:
        result = getattr(self.rules, hook)(*arguments, self._state)
        if result is not None and not isinstance(result, kinds):
            wanted = " or ".join(kind.__name__ for kind in kinds)
            raise TypeError(f"{hook} must return {wanted}, not {result!r:.80}")
        return arguments[-1] if result is None else result

    def _observation(self, sent: tuple[Any, Any]) -> values.Observation:
        data, tools = sent
        if tools is not None:
            self._tools = tuple(values.ToolSpec(**tool) for tool in tools)
        return values.observation_of(data, self._tools)


def serve(address: str, seconds: float) -> None:
    def interrupt(*_: object) -> None:
        raise _Hang(f"the rule ran for over {seconds:g} s")

    kinds = (values.Action, values.Text, values.Image, values.ToolSpec, values.Observation)
    public = {kind.__name__: kind for kind in (*kinds, Rules, Blocked, State, Turn)}
    for module in ("tiltyard", "tiltyard.layers"):
        vars(sys.modules[module]).update(public)
    signal.signal(signal.SIGALRM, interrupt)
    guest, line = _Guest(), socket.socket(socket.AF_UNIX)
    line.connect(address)
    requests = line.makefile("rb")
    while size := requests.read(4):
        call = pickle.loads(requests.read(int.from_bytes(size, "big")))
        try:
            signal.setitimer(signal.ITIMER_REAL, seconds)
            try:
                answer = guest.load(call) if isinstance(call, dict) else guest.answer(call)
                reply = _encode(answer)
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        except BaseException as error:
            reply = json.dumps({"fault": _account(error), "hung": isinstance(error, _Hang)})
        line.sendall(reply.encode() + b"\n")


def _account(error: BaseException) -> str:
    import traceback

    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == _FILE]
    name = "Hang" if isinstance(error, _Hang) else type(error).__name__
    return "".join([*traceback.format_list(frames[-8:]), f"{name}: {error}"])
