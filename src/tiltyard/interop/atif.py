"""An episode in Harbor's Agent Trajectory Interchange Format."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from pathlib import Path

from tiltyard.core.agent import Usage
from tiltyard.core.interaction import Image, Part, Text, ToolSpec
from tiltyard.models.calls import read_call, sendable_arguments
from tiltyard.models.chat import AssistantMessage, SystemMessage, ToolCall, ToolResult
from tiltyard.models.openai_messages import Json, write_tools
from tiltyard.models.transcript import Thread, threads
from tiltyard.runs.episode import Episode, Step
from tiltyard.runs.store import Run
from tiltyard.whole_files import write_whole

SCHEMA = "ATIF-v1.8"
FILE_NAME = "trajectory.json"

_SUFFIXES = {"image/png": "png", "image/jpeg": "jpg", "image/gif": "gif", "image/webp": "webp"}
_NEW_SHIFT = {
    "source": "system",
    "message": "The agent's conversation is dropped here. Its files stay.",
    "extra": {"context_management": {"type": "shift", "boundary": "replace"}},
}


def write_atif(run: Run, episode: Episode, steps: Iterable[Step], folder: Path) -> None:
    """Write `trajectory.json`, and beside it the images that it names."""
    document = _Writer(run, episode, folder).trajectory(steps)
    write_whole(folder / FILE_NAME, json.dumps(document, indent=1, ensure_ascii=False) + "\n")


class _Writer:
    def __init__(self, run: Run, episode: Episode, folder: Path) -> None:
        self._run, self._episode, self._folder = run, episode, folder
        self._tools: dict[str, ToolSpec] = {}
        self._programs: list[Json] = []

    def trajectory(self, steps: Iterable[Step]) -> Json:
        episode = self._episode
        written = [entry for number, step in enumerate(steps) for entry in self._step(number, step)]
        if not episode.grade:
            why = episode.error.message if episode.error else "The episode is unfinished."
            written.append({"source": "system", "message": f"No reward: {why}"})
        totals = {f"total_{name}": count for name, count in _metrics(episode.usage).items()}
        return {
            **self._frame(episode.id, written, list(self._tools.values())),
            "final_metrics": {**totals, "total_steps": len(written)},
            "extra": {"reward": episode.reward, "tiltyard": _facts(self._run, episode)},
            **({"subagent_trajectories": self._programs} if self._programs else {}),
        }

    def _frame(self, id: str, steps: Sequence[Json], tools: Sequence[ToolSpec]) -> Json:
        agent: Json = {"name": self._episode.agent, "version": f"tiltyard {version('tiltyard')}"}
        if model := self._run.agent_settings.get("name"):
            agent["model_name"] = model
        return {
            "schema_version": SCHEMA,
            "session_id": self._episode.id,
            "trajectory_id": id,
            "agent": {**agent, "tool_definitions": write_tools(tools)},
            "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
        }

    def _step(self, position: int, step: Step) -> Iterator[Json]:
        seen, move = step.observation, step.move
        self._tools.update({tool.name: tool for tool in seen.tools})
        extra: Json = {"step": step.number, "seconds": round(step.seconds, 3)}
        if step.trace:
            extra["layers"] = [
                t.model_dump(mode="json", exclude={"observation"}) for t in step.trace
            ]
        if seen.ending:
            extra["ending"] = seen.ending
        if move:
            action, id = move.action, f"call_{step.number}"
            result = self._result(id, () if seen.new_shift else seen.parts, seen.is_error)
            if references := [self._program(thread) for thread in threads(step.model_calls)]:
                result["subagent_trajectory_ref"] = references
            # A program's tokens are counted in its own trajectories.
            has_metrics = move.usage.tokens and not references
            yield {
                "source": "agent",
                "message": move.text,
                "tool_calls": [
                    _call(ToolCall(id=id, name=action.name, arguments=action.arguments))
                ],
                "observation": {"results": [result]},
                **({"metrics": _metrics(move.usage)} if has_metrics else {}),
                "extra": extra,
            }
        if seen.new_shift and position:
            yield _NEW_SHIFT
        if seen.new_shift or not move:
            source = "user" if seen.new_shift or not position else "system"
            yield {
                "source": source,
                "message": self._content(seen.parts),
                "extra": {} if move else extra,
            }

    def _program(self, thread: Thread) -> Json:
        steps: list[Json] = []
        for index, message in enumerate(thread.messages):
            if isinstance(message, SystemMessage):
                steps.append({"source": "system", "message": message.text})
            elif isinstance(message, AssistantMessage):
                made = thread.calls.get(index)
                step: Json = {"source": "agent", "message": message.text}
                step |= {"metrics": _metrics(made.reply.usage)} if made else {}
                step |= {"llm_call_count": 1} if made else {"is_copied_context": True}
                steps.append({**step, "tool_calls": [_call(call) for call in message.calls]})
            elif isinstance(message, ToolResult) and steps and _made(steps[-1], message.call_id):
                result = self._result(message.call_id, message.parts, message.is_error)
                steps[-1].setdefault("observation", {"results": []})["results"].append(result)
            else:
                steps.append({"source": "user", "message": self._content(message.parts)})
        id = f"{self._episode.id}.{len(self._programs)}"
        self._programs.append(self._frame(id, steps, thread.tools))
        return {"trajectory_id": id}

    def _result(self, id: str, parts: Sequence[Part], is_error: bool) -> Json:
        extra = {"extra": {"is_error": True}} if is_error else {}
        return {"source_call_id": id, "content": self._content(parts), **extra}

    def _content(self, parts: Sequence[Part]) -> str | list[Json]:
        if len(texts := [part.text for part in parts if isinstance(part, Text)]) == len(parts):
            return "\n".join(texts)
        return [
            {"type": "text", "text": part.text} if isinstance(part, Text) else self._image(part)
            for part in parts
        ]

    def _image(self, image: Image) -> Json:
        suffix = _SUFFIXES.get(image.media_type)
        path = f"images/{hashlib.sha256(image.data).hexdigest()[:16]}.{suffix or 'bin'}"
        write_whole(self._folder / path, image.data)
        if suffix is None:
            return {"type": "text", "text": f"[{path}: {image.media_type}, which ATIF cannot show]"}
        return {"type": "image", "source": {"media_type": image.media_type, "path": path}}


def _call(call: ToolCall) -> Json:
    if isinstance(call.arguments, str):
        call = read_call(call.id, call.name, call.arguments)
    arguments = sendable_arguments(call)
    return {"tool_call_id": call.id, "function_name": call.name, "arguments": arguments}


def _made(step: Json, id: str) -> bool:
    return any(call["tool_call_id"] == id for call in step.get("tool_calls", ()))


def _metrics(usage: Usage) -> Json:
    return {
        "prompt_tokens": usage.input_tokens,
        "completion_tokens": usage.output_tokens,
        "cached_tokens": usage.cached_tokens,
    }


def _facts(run: Run, episode: Episode) -> Json:
    """Without evidence and tracebacks, which may quote an answer key."""
    grade, shown = episode.grade, {"id", "weight", "earned", "decided_by"}
    copied = {"run", "task", "attempt", "budget", "started_at", "seconds", "ending", "canaries"}
    return {
        "format": 1,
        "environment": episode.environment.model_dump(include={"name", "version", "kind"}),
        **episode.model_dump(mode="json", include=copied),
        "condition": run.condition,
        "error": episode.error and episode.error.model_dump(exclude={"traceback"}),
        "requirements": [r.model_dump(include=shown) for r in grade.requirements] if grade else [],
        "unjudged": grade.unjudged if grade else {},
        "at_start": grade and grade.at_start,
    }
