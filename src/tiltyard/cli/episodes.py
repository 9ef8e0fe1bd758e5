"""How the commands show an episode."""

import math
import re
import sysconfig
import textwrap
from collections import Counter
from pathlib import Path
from typing import Any

from tiltyard.cli.output import Output
from tiltyard.core.grade import Requirement
from tiltyard.runs.episode import Episode
from tiltyard.runs.store import Store

_STORY = 3000


def as_document(episode: Episode) -> dict[str, Any]:
    requirements = episode.grade.requirements if episode.grade else ()
    return {
        **episode.model_dump(
            mode="json",
            include={"id", "attempt", "error", "steps", "seconds", "usage", "ending", "canaries"},
        ),
        "seed": episode.task.seed,
        "briefing": episode.task.briefing,
        "reward": episode.reward,
        "unjudged": episode.grade.unjudged if episode.grade else {},
        "at_start": episode.grade.at_start if episode.grade else None,
        "faults": [fault.model_dump(include={"layer", "detail"}) for fault in episode.faults],
        "requirements": [requirement.model_dump() for requirement in requirements],
    }


def remarks(document: dict[str, Any]) -> list[str]:
    """What a list of requirements does not show about a reward."""
    lines = [
        f"Missing {r['id']} caps the reward at {r['cap']:g}."
        for r in document["requirements"]
        if r["cap"] is not None and r["earned"] < r["weight"]
    ]
    if document["at_start"]:
        lines.append(f"A Setup had earned {document['at_start']:.3f} before the agent began.")
    if document["unjudged"]:
        lines.append(f"Not judged, and no part of the reward: {', '.join(document['unjudged'])}.")
    if document["canaries"]:
        lines.append("A canary showed in this episode: a key may have leaked.")
    return lines


def progress_of(store: Store, episode: Episode) -> list[dict[str, Any]]:
    return [
        {
            "steps": point.steps,
            "seconds": point.seconds,
            "reward": point.grade.reward,
            "earned": {r.id: r.earned for r in point.grade.requirements},
        }
        for point in store.progress(episode.id)
    ]


def headline(episode: Episode) -> str:
    if episode.error:
        cause = f"{episode.error.message}{_authors_line(episode.error.traceback)}"
        return f"{episode.id}: no reward, error in {episode.error.stage}: {cause}"
    ending = str(episode.ending).replace("_", " ")
    return f"{episode.id}: reward {episode.reward:.3f}, {ending} at step {episode.steps}"


def show_story(output: Output, episode: Episode) -> None:
    """A job's request, what the agent did, and its note."""
    request = episode.trajectory[0].observation.text.partition("\n\n---\n")[0]
    actions = [step.move.action for step in episode.trajectory if step.move]
    counts = Counter(action.name for action in actions).items()
    last = actions[-1].arguments if actions and actions[-1].name == "submit" else None
    for heading, text in (
        ("The request", request),
        ("The agent's calls", ", ".join(f"{name:.40} ({count})" for name, count in counts)),
        ("Its note", str(last.get("note", "")) if isinstance(last, dict) else ""),
    ):
        lines = (textwrap.fill(line, 98) for line in (text[:_STORY] or "None.").splitlines())
        body = textwrap.indent("\n".join(lines), "  ")
        output.text(f"{heading}:\n{body}{' ...' if len(text) > _STORY else ''}\n")


def show_requirements(output: Output, episode: Episode) -> None:
    """One line for each kind of requirement, with the evidence of the first row that was missed."""
    kinds: dict[str, list[Requirement]] = {}
    for requirement in episode.grade.requirements if episode.grade else ():
        kinds.setdefault(requirement.kind or requirement.id, []).append(requirement)
    output.table(("requirement", "earned", "evidence"), map(_line, kinds, kinds.values()))
    for remark in remarks(as_document(episode)):
        output.text(remark)


def _authors_line(traceback: str) -> str:
    """The last place in a traceback that is in neither Tiltyard nor a library."""
    ours = (str(Path(__file__).parents[1]), *map(sysconfig.get_path, ("stdlib", "purelib")), "<")
    places = re.findall(r'File "(.+)", line (\d+)', traceback)
    theirs = [f" ({file}, line {line})" for file, line in places if not file.startswith(ours)]
    return theirs[-1] if theirs else ""


def _line(kind: str, rows: list[Requirement]) -> tuple[str, str, str]:
    earned, weight = math.fsum(r.earned for r in rows), math.fsum(r.weight for r in rows)
    shown = next((row for row in rows if not row.met), rows[0])
    name = f"{kind} ({sum(row.met for row in rows)} of {len(rows)})" if len(rows) > 1 else shown.id
    return name, f"{earned:.3g} of {weight:.6g}", _shortened(shown.evidence)


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 300 else f"{line[:297]}..."
