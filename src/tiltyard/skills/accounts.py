"""An episode in a bounded number of characters, for a model to read."""

import json
import re
from collections import defaultdict

from tiltyard.core.canary import PATTERN
from tiltyard.core.interaction import Image, Observation
from tiltyard.runs.episode import Episode, Step
from tiltyard.sandbox.tools import clip

_MOST_MISSES = 12
_DIFFERING = 8
_LEAST_STEP_CHARACTERS = 350


def account_of(
    episode: Episode,
    number: int,
    characters: int,
    beside: Episode | None = None,
    like: int | None = None,
) -> str:
    """It holds no id and no time, so the same play gives the same prompt.

    `beside` is another attempt at the task. What the two share is the first to be left out.
    `like` is the number of an earlier episode with the same request.
    """
    first, *steps = episode.trajectory
    ending = (episode.ending or "").replace("_", " ")
    shared = {_call(step) for step in beside.trajectory if step.move} if beside else set()
    blocks = [
        f"=== Episode {number}: task {episode.task.seed}, reward {episode.reward:.2f}, "
        f"{episode.steps} steps, {ending} ===",
        f"REQUEST as in episode {like}"
        if like
        else f"REQUEST\n{_seen(first.observation, characters // 6)}",
        *_steps([step for step in steps if step.move], shared, characters * 2 // 3),
        *_misses(episode, characters // 6),
    ]
    return re.sub(PATTERN, "[removed]", "\n\n".join(blocks))


def tools_of(episodes: list[Episode]) -> str:
    steps = (step for episode in episodes for step in episode.trajectory)
    tools = {spec.name: spec.description for step in steps for spec in step.observation.tools}
    return "\n".join(f"- {name}: {' '.join(text.split()):.200}" for name, text in tools.items())


def _steps(steps: list[Step], shared: set[str], characters: int) -> list[str]:
    """If not all fit: the ends, the errors, and then each tool's earliest and latest uses."""
    room = max(3, characters // _LEAST_STEP_CHARACTERS)
    uses: dict[str, list[int]] = defaultdict(list)
    for at, step in enumerate(steps):
        uses[_call(step).partition(" ")[0]].append(at)
    depth = {at: min(n, len(one) - 1 - n) for one in uses.values() for n, at in enumerate(one)}
    ends = [0, len(steps) - 1] if steps else []
    errors = [at for at, step in enumerate(steps) if step.observation.is_error][: room // 3]
    others = sorted(depth, key=lambda at: (_call(steps[at]) in shared, depth[at], at))
    kept = sorted(list(dict.fromkeys([*ends, *errors, *others]))[:room])
    # The fault lies where two attempts differ, so those steps get the room.
    weights = {at: 1 if _call(steps[at]) in shared else _DIFFERING for at in kept}
    blocks = []
    for before, at in zip([-1, *kept], kept, strict=False):
        if left_out := steps[before + 1 : at]:
            tools = dict.fromkeys(f"{s.move.action.name:.30}" for s in left_out if s.move)
            blocks.append(f"[Steps left out: {len(left_out)}, with {', '.join(tools):.200}]")
        blocks.append(_step(steps[at], characters * weights[at] // sum(weights.values())))
    return blocks


def _call(step: Step) -> str:
    assert step.move
    action = step.move.action
    return f"{action.name:.60} {json.dumps(action.arguments, ensure_ascii=False)}"


def _step(step: Step, characters: int) -> str:
    # A short result leaves its room to the call, which may be a whole message.
    room = max(characters // 2, characters - len(step.observation.text))
    lines = [f"STEP {step.number}: {clip(_call(step), room)}"]
    if step.move and step.move.text:
        lines.append(f"The agent said: {clip(step.move.text, characters // 5)}")
    seen = _seen(step.observation, characters - sum(map(len, lines)))
    is_error = step.observation.is_error
    lines.append(f"Error: {seen.removeprefix('Error: ')}" if is_error else f"Result: {seen}")
    if any(trace.kind == "blocked" for trace in step.trace):
        lines.append("[This call was kept from the task, for practice. The agent was not told so.]")
    if step.observation.new_shift:
        lines.append("[A new shift began: the agent kept its files, and forgot all else.]")
    return "\n".join(lines)


def _seen(observation: Observation, characters: int) -> str:
    images = sum(isinstance(part, Image) for part in observation.parts)
    return clip(observation.text, max(80, characters)) + " [an image]" * min(images, 3)


def _misses(episode: Episode, characters: int) -> list[str]:
    rows = episode.grade.requirements if episode.grade else ()
    missed = sorted((r for r in rows if not r.met), key=lambda r: (r.blocked, r.earned - r.weight))
    kinds = {row.kind or row.id: row for row in reversed(missed)}
    shown = [row for row in missed if kinds[row.kind or row.id] is row][:_MOST_MISSES]
    lines = [f"GRADE: {len(rows) - len(missed)} of {len(rows)} requirements were met."]
    # A project's evidence holds results of held-out tests, and a linked task may be a project.
    details = episode.grade and episode.grade.details
    is_linked = isinstance(details, dict) and "linked" in details
    for row in shown:
        evidence = "" if episode.environment.kind == "project" or is_linked else row.evidence
        alike = [r.id for r in missed if r is not row and (r.kind or r.id) == (row.kind or row.id)]
        also = f" (also {', '.join(alike):.300})" if alike else ""
        cap = "" if row.cap is None else f", which caps the reward at {row.cap:g}"
        lines.append(
            f"- Missed {row.id}{also}{cap}. {clip(evidence, max(80, characters // len(shown)))}"
        )
    return ["\n".join(lines)]
