"""Writes one task in Harbor's layout."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tiltyard.core.environment import Spec
from tiltyard.core.interaction import Action, Image
from tiltyard.core.value import as_text
from tiltyard.interop.harbor_export import compose
from tiltyard.interop.harbor_export.images import FILES, filled
from tiltyard.interop.harbor_export.plan import PORT, Part, Places, Plan, opening_digest
from tiltyard.interop.harbor_export.rehearsal import Rehearsal
from tiltyard.interop.harbor_export.world.seat import BRIEFING

_HOUR = 3600


class Common(NamedTuple):
    """What every task of an export has. `agent` and `world` are build contexts."""

    spec: Spec
    plan: Plan
    base_image: str
    agent: Path
    world: Path


def write_task(folder: Path, name: str, common: Common, found: Rehearsal) -> None:
    own_sandboxes = common.plan.own_sandboxes
    part = Part(task=found.task, steps=found.shifts, opening=opening_digest(found.opening))
    for target in ("environment/world", "tests"):
        shutil.copytree(common.world, folder / target, copy_function=_link)
    shutil.copytree(common.agent, folder / "environment/agent", copy_function=_link)
    services = compose.environment_services(part, found.sandbox, own_sandboxes)
    _write(folder / "environment/docker-compose.yaml", services)
    _write(folder / "tests/docker-compose.yaml", compose.verifier_services(own_sandboxes))
    steps = [f"shift-{n + 1}" for n in range(found.shifts)] if found.shifts > 1 else []
    _write(folder / "task.toml", "\n".join(_settings(name, common.spec, found, steps)))
    for number, home in enumerate([folder / "steps" / step for step in steps] or [folder]):
        _write(home / "instruction.md", _instruction(found, number, common.plan))
        if found.solution:
            actions = found.solution[number] if number < len(found.solution) else []
            _write_solution(home / "solution", [Action(name=BRIEFING.name), *actions])
        if number < found.shifts - 1:
            _write(home / "tests/Dockerfile", filled("shift.Dockerfile", base=common.base_image))
            _write(home / "tests/docker-compose.yaml", compose.verifier_services(False))
            _write(home / "tests/test.sh", (FILES / "shift_test.sh").read_text())


def _instruction(found: Rehearsal, step: int, plan: Plan) -> str:
    pieces = [filled("later_shift.md") if step else f"{found.opening.text}\n\n---"]
    pieces += [filled("tools.md"), filled("workspace.md") if found.sandbox else ""]
    if plan.has_service:
        pieces.append(filled("service.md"))
    if not step and any(isinstance(part, Image) for part in found.opening.parts):
        pieces.append(f"The task comes with pictures. Call `{BRIEFING.name}` to see them.")
    if step < found.shifts - 1:
        pieces.append("When your shift has ended, stop. The next begins with a new instruction.")
    return "\n\n".join(piece.strip() for piece in pieces if piece) + "\n"


def _settings(name: str, spec: Spec, found: Rehearsal, steps: Sequence[str]) -> Iterator[str]:
    hours = {"project": (24, 4), "job": (2, 0.5)}.get(spec.kind, (1, 0.5))
    top = {"schema_version": "1.4", "multi_step_reward_strategy": "final" if steps else None}
    about = {"name": f"tiltyard/{name}", "description": spec.description}
    origin = {"format": 1, "environment": spec.name, "version": spec.version}
    close = f"{compose.PYTHON} -IS /opt/tiltyard/close_step.py"
    server = {"name": "world", "transport": "streamable-http", "url": f"http://world:{PORT}/mcp"}
    verifier = {"environment_mode": "separate", "timeout_sec": hours[1] * _HOUR}
    tables: list[tuple[str, Mapping[str, object]]] = [
        ("", top),
        ("[task]", {**about, "keywords": [spec.kind, *spec.capabilities]}),
        ("[metadata.tiltyard]", {**origin, **found.task.model_dump()}),
        ("[agent]", {"user": compose.USER, "timeout_sec": hours[0] * _HOUR}),
        ("[environment]", {"build_timeout_sec": _HOUR}),
        ("[[environment.mcp_servers]]", server),
        ("[[artifacts]]", {"source": str(Places().state), "service": "world"}),
        ("[verifier]", {**verifier, "user": None if steps else compose.USER}),
        ("[[verifier.collect]]", {"service": "world", "command": close, "timeout_sec": _HOUR}),
        ("[verifier.environment]", {"build_timeout_sec": _HOUR}),
        *(("[[steps]]", {"name": step}) for step in steps),
        *([("[steps.verifier]", {"user": compose.USER})] if steps else []),  # the last step's
    ]
    for heading, values in tables:
        yield from filter(None, [heading])
        yield from (f"{key} = {_toml(value)}" for key, value in values.items() if value is not None)
        yield ""


def _toml(value: object) -> str:
    """Text, numbers and lists of them are written as in JSON."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _write_solution(folder: Path, actions: Sequence[Action]) -> None:
    calls = [{"name": action.name, "arguments": _arguments(action)} for action in actions]
    _write(folder / "calls.json", json.dumps({"format": 1, "calls": calls}, indent=1))
    for script in ("solve.sh", "replay.py"):
        _write(folder / script, (FILES / script).read_text())


def _arguments(action: Action) -> object:
    """MCP carries only an object."""
    if isinstance(action.arguments, dict):
        return action.arguments
    with contextlib.suppress(ValueError):
        if isinstance(parsed := json.loads(action.arguments or "{}"), dict):
            return parsed
    return {"": action.arguments}  # refused there, as it was here


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(as_text(text), encoding="utf-8")
    file.chmod(0o755 if file.suffix == ".sh" else 0o644)


def _link(source: str, target: str) -> None:
    """So that a data set holds each file once."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)
