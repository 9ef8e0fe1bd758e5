"""Episodes as text for a designer to read, cut to a size."""

import json

from tiltyard.core.interaction import Observation
from tiltyard.runs.episode import Episode, Step
from tiltyard.sandbox.tools import clip

_CHARACTERS = 14_000
_MOST_STEPS = 60
_MOST_MISSED = 6


def tools_of(observation: Observation) -> str:
    lines = []
    for tool in observation.tools:
        parameters = tool.parameters.get("properties")
        names = ", ".join(parameters) if isinstance(parameters, dict) else ""
        lines.append(f"- {tool.name}({names}): {' '.join(tool.description.split()):.300}")
    return "\n".join(lines)


def excerpt(episode: Episode, around: int | None = None) -> str:
    """The steps nearest to `around`, the first and the last. The first observation is left out."""
    steps = [step for step in episode.trajectory if step.move]
    focus = (0, around or 0, episode.steps)
    near = sorted(steps, key=lambda step: min(abs(step.number - place) for place in focus))
    shown = sorted(near[:_MOST_STEPS], key=lambda step: step.number)
    room, lines, last = max(200, _CHARACTERS // max(1, len(shown))), [], 0
    for step in shown:
        if step.number > last + 1:
            lines.append(f"[steps {last + 1} to {step.number - 1} are left out]")
        lines.append(_spelt(step, min(room, 1500)))
        last = step.number
    return "\n".join([*lines, _outcome(episode)])


def _spelt(step: Step, room: int) -> str:
    assert step.move
    action, seen = step.move.action, step.observation
    arguments = json.dumps(action.arguments, ensure_ascii=False)
    lines = [f"Step {step.number}: {action.name} {clip(arguments, room // 2)}"]
    for trace in step.trace:
        if trace.action and trace.kind in ("blocked", "substituted"):
            lines.append(f"  ({trace.layer} {trace.kind} {trace.action.name})")
    flags = " (error)" * seen.is_error + " (new shift)" * seen.new_shift
    texts = [getattr(part, "text", "[an image]") for part in seen.parts]
    lines += [f"  part{flags}: {clip(text, room // min(len(texts), 3))!r}" for text in texts[:6]]
    return "\n".join(lines)


def _outcome(episode: Episode) -> str:
    if episode.grade is None:
        return f"It ended in error: {episode.error and episode.error.message:.500}"
    missed = sorted(
        (each for each in episode.grade.requirements if not each.met),
        key=lambda each: (each.cap is None, each.earned - each.weight),
    )
    lines = [f"Missed {each.id}: {' '.join(each.evidence.split()):.300}" for each in missed]
    more = [f"[and {len(lines) - _MOST_MISSED} more]"] * (len(lines) > _MOST_MISSED)
    return "\n".join([f"Reward {episode.grade.reward:.2f}.", *lines[:_MOST_MISSED], *more])
