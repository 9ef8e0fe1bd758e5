"""A program that plays games on upstream's engine: one line of JSON in, one out.

The engine cannot share our process. It has global parsers, swaps sys.stdout and sys.argv, and its
planner prints and may exit.
"""

import functools
import json
import os
import signal
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

# A planner that never returns cannot be interrupted, but this timer's signal ends the process.
_CPU_SECONDS = 300


class _Games:
    def __init__(self) -> None:
        os.environ["ALFWORLD_DATA"] = tempfile.gettempdir()  # Importing alfworld would create it.
        import fast_downward  # type: ignore[import-not-found, unused-ignore]
        import textworld
        from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
        from textworld.envs.pddl import PddlEnv, textgen

        # The engine translates each game twice, and parses the same templates at every step.
        fast_downward.pddl2sas = functools.lru_cache(8)(fast_downward.pddl2sas)
        textgen._parse_and_convert = functools.lru_cache(4096)(textgen._parse_and_convert)
        infos = textworld.EnvInfos(won=True, admissible_commands=True)
        self._new: Callable[[], Any] = lambda: AlfredDemangler(PddlEnv(infos))
        self._open: dict[int, Any] = {}
        # Each engine loads its own 30 MB copy of the planner for good, so they are used again.
        self._idle: list[Any] = []

    def open(self, game: int, file: str) -> dict[str, Any]:
        engine = self._idle.pop() if self._idle else self._new()
        try:
            engine.load(json.loads(Path(file).read_bytes()))
            state = engine.reset()
        except (Exception, SystemExit) as error:
            return {"malformed": _told(error)}
        self._open[game] = engine
        return {"turn": _turn(state), "forms": state["command_templates"]}

    def step(self, game: int, command: str) -> dict[str, Any]:
        return {"turn": _turn(self._open[game].step(command)[0])}

    def plan(self, game: int, _: str) -> dict[str, Any]:
        engine = self._open[game].unwrapped
        return {"plan": engine._pddl_state.replan(engine._entity_infos)}

    def close(self, game: int, _: str) -> dict[str, Any]:
        if game in self._open:
            self._idle.append(self._open.pop(game))
        return {}


def _turn(state: Any) -> list[object]:
    return [state["feedback"], state["admissible_commands"], bool(state["won"])]


def _told(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:500]


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    games = _Games()
    for line in sys.stdin:
        verb, game, argument = json.loads(line)
        signal.setitimer(signal.ITIMER_PROF, _CPU_SECONDS)
        try:
            reply = getattr(games, verb)(game, argument)
        except Exception as error:
            reply = {"error": _told(error)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
