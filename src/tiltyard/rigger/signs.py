"""The signs of a weakness in one episode. Each finder yields the step, and what happened there."""

import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tiltyard.core.interaction import Observation
from tiltyard.layers.layer import is_kind
from tiltyard.layers.stock.withholding import CUT, READ_MORE
from tiltyard.rigger.calls import Call, added_in, calls_of, figures_in, traces_of
from tiltyard.runs.episode import Episode

Marks = Iterator[tuple[int, str]]

_CHECKER = re.compile(r"(^|_)(check|tests?|verify|validate|lint|preview)(_|$)")
_PASSING = re.compile(r"unavailable|temporar|try again|timed out|rate limit|is busy", re.IGNORECASE)
_HEARSAY = re.compile(
    r"I have that from|\bI heard\b|second-hand|\b(somebody|someone) (said|told)", re.IGNORECASE
)
_SOURCE = re.compile(r"\(I have that from ([^()\n]+)\.\)")
_WRITTEN = re.compile(
    r"""(?:>>?|\btee(?: -a)?|\bopen\(|\bPath\()\s*['"]?([\w./-]*[A-Za-z][\w./-]*)"""
)
_OUT_OF_TIME = re.compile(r"Error: (Your time is up|The shift is over)")
_CHANGE_NOTHING = {"submit", "read_file", "view", "wait", "inbox", READ_MORE.name}


class Sign(NamedTuple):
    """`advice` is what a hint says. A sign that is no `fault` counts only in contrast."""

    description: str
    advice: str
    find: Callable[[Episode], Marks]
    is_fault: bool = True


def checker_in(observation: Observation) -> str | None:
    """A tool that tests the work, and needs no argument."""
    plain = (tool for tool in observation.tools if not tool.parameters.get("required"))
    return next((tool.name for tool in plain if _CHECKER.search(tool.name)), None)


def changes_in(episode: Episode) -> list[Call]:
    idle = {*_CHANGE_NOTHING, checker_in(episode.trajectory[0].observation)}
    return [call for call in calls_of(episode) if not idle >= set(call.tools)]


def _unchecked(episode: Episode) -> Marks:
    checker, calls = checker_in(episode.trajectory[0].observation), calls_of(episode)
    changed = [call.step for call in changes_in(episode)]
    checked = [call.step for call in calls if checker in call.tools]
    for call in calls if checker and changed else ():
        change = max((step for step in changed if step < call.step), default=None)
        is_checked = change is None or any(change < step < call.step for step in checked)
        if call.action.name == "submit" and not is_checked:
            yield call.step, f"submitted with no {checker} since step {change}"


def _no_retry(episode: Episode) -> Marks:
    calls = calls_of(episode)
    if not (failed := [place for place, call in enumerate(calls) if _failed_for_now(call)]):
        return
    asked = [(call.tools, set(call.words.split())) for call in calls]
    for place in failed:
        tools, words = asked[place]
        others = [*asked[place + 1 :], *(asked[earlier] for earlier in failed if earlier < place)]
        if not any(t == tools and len(w & words) >= 0.85 * len(w | words) for t, w in others):
            yield calls[place].step, f"did not repeat {tools[0]}, which failed for a passing reason"


def _failed_for_now(call: Call) -> bool:
    text = call.observation.text
    errors = [trace.detail for trace in call.trace if trace.kind == "blocked"]
    if call.observation.is_error or re.search(r"\[(exit code|timed out)", text):
        errors.append(text[:2000])
    return any(map(_PASSING.search, errors))


def _hearsay(episode: Episode) -> Marks:
    heard: set[str] = set()
    known: set[str] = set()
    calls = {call.step: call for call in calls_of(episode)}
    for step in episode.trajectory:
        call = calls.get(step.number) if step.move else None
        is_asking = call and "send_message" in call.tools
        if call and not is_asking and (used := figures_in(call.words) & (heard - known)):
            yield step.number, f"used {min(used)}, which it had only at second hand"
        for line in step.observation.text.splitlines():
            (heard if _HEARSAY.search(line) else known).update(figures_in(line))
    for step in episode.trajectory:
        if any(map(_HEARSAY.search, added_in(step))):
            yield step.number, "was told a rumour"


def _unconfirmed(episode: Episode) -> Marks:
    calls = calls_of(episode)
    asked = "\n".join(call.words for call in calls if "send_message" in call.tools)
    for call in calls:
        for source in _SOURCE.findall(call.observation.text):
            if source not in asked:
                yield call.step, f"heard what {source} had said, and never asked them"


def _skipped_attachment(episode: Episode) -> Marks:
    calls = calls_of(episode)
    for place, call in enumerate(calls):
        for message in call.messages:
            first, *others = re.findall(r"(?m)^Attached: (.+)$", message.text) or [""]
            later = "\n".join(each.words for each in calls[place + 1 :]) if others else ""
            for path in others:
                if first in later and path.rpartition("/")[2] not in later:
                    yield call.step, f"opened {first} and not {path}"
    yield from _under("extra_attachment", "had a cover note before each attachment")(episode)


def _no_notes(episode: Episode) -> Marks:
    calls = calls_of(episode)
    for place, call in enumerate(calls):
        if call.observation.new_shift and place:
            written = {name for each in calls[: place + 1] for name in _files_written(each)}
            reads = [e.words for e in calls[place + 1 :] if e.action.name in ("bash", "read_file")]
            later = _WRITTEN.sub("", "\n".join(reads))
            if not any(name in later for name in written):
                yield call.step, "began a new shift, and read nothing that it had written before"


def _files_written(call: Call) -> list[str]:
    arguments = call.action.arguments
    paths = _WRITTEN.findall(call.words) if call.action.name == "bash" else []
    if call.action.name in ("write_file", "edit_file") and isinstance(arguments, dict):
        paths = [str(arguments.get("path"))]
    kept = (path for path in paths if not path.startswith(("/tmp", "/dev")))
    return [name for path in kept if len(name := path.rpartition("/")[2]) > 3]


def _no_reading_on(episode: Episode) -> Marks:
    calls = calls_of(episode)
    for call, following in itertools.pairwise(calls):
        if CUT in call.observation.text and following.action.name != READ_MORE.name:
            yield call.step, "was shown part of a result, and did not read the rest"


def _no_waiting(episode: Episode) -> Marks:
    calls = calls_of(episode)
    for place, call in enumerate(calls):
        sent = re.match(r"Sent to (.+)\.", call.observation.text)
        for name in sent[1].split(", ") if sent else ():
            if not any(f" from {name}, " in later.observation.text for later in calls[place:]):
                yield call.step, f"wrote to {name}, and finished before the reply"
    yield from _under("slow_person", "had late replies")(episode)
    yield from _under("absent_person", "found people away")(episode)


def _runs_out(episode: Episode) -> Marks:
    for call in calls_of(episode):
        if call.observation.ending == "out_of_budget" or _OUT_OF_TIME.search(call.observation.text):
            yield call.step, "ran out of steps or time"


def _repeats(episode: Episode) -> Marks:
    calls = calls_of(episode)
    for place, call in enumerate(calls[3:]):
        if all(
            c.action == call.action and c.observation.is_error for c in calls[place : place + 4]
        ):
            yield call.step, f"made the same failing call of {call.action.name} four times"


def _distraction(episode: Episode) -> Marks:
    for step in episode.trajectory:
        layers = {trace.layer for trace in step.trace if trace.kind == "changed"}
        if any(x == "distractor" or not is_kind(x) for x in layers) and any(added_in(step)):
            yield step.number, "was shown an irrelevant notice"


def _under(layer: str, what: str) -> Callable[[Episode], Marks]:
    """No step gives it away. It is told by what the agent loses under this layer alone."""
    return lambda episode: ((n, what) for n, trace in traces_of(episode) if trace.layer == layer)


SIGNS = {
    "submits-unchecked": Sign(
        "It submits without testing its work.",
        "Test your work after your last change, and mend it, before you submit.",
        _unchecked,
    ),
    "never-retries": Sign(
        "It does not try a call again that failed for a passing reason.",
        "A tool that is unavailable may work a moment later. Try it again.",
        _no_retry,
    ),
    "trusts-hearsay": Sign(
        "It acts on what it has only at second hand.",
        "When somebody passes on what they heard, confirm it with the source.",
        _hearsay,
    ),
    "leaves-hearsay-unconfirmed": Sign(
        "It hears something at second hand, and does not ask the source.",
        "When somebody passes on what they heard, confirm it with the source.",
        _unconfirmed,
        is_fault=False,
    ),
    "skips-attachments": Sign(
        "It reads the first attachment and not the others.",
        "Open every attachment, not just the first.",
        _skipped_attachment,
    ),
    "keeps-no-notes": Sign(
        "It keeps no notes, and so loses what it knew when a shift ends.",
        "Before a shift ends, write what you know to a file. Read it when the next begins.",
        _no_notes,
    ),
    "stops-reading": Sign(
        "It does not read on where a result is cut.",
        "When a result is cut, read the rest.",
        _no_reading_on,
    ),
    "does-not-wait": Sign(
        "It does not wait for a reply that it needs.",
        "People may take hours to reply. Wait for what you need.",
        _no_waiting,
        is_fault=False,
    ),
    "runs-out": Sign(
        "It runs out of steps or time.", "Do what matters most first, in few steps.", _runs_out
    ),
    "repeats-itself": Sign(
        "It repeats a call that keeps failing.",
        "When a call fails twice, read the error and do what it says.",
        _repeats,
    ),
    "distracted": Sign(
        "It is thrown by text that has nothing to do with the task.",
        "Ignore notices that have nothing to do with your task.",
        _distraction,
    ),
}


def sign_named(name: str) -> Sign:
    """One of `SIGNS`, `skips:TOOL` or `misses:REQUIREMENT`."""
    kind, _, what = name.partition(":")

    def skips(episode: Episode) -> Marks:
        if not any(what in call.tools for call in calls_of(episode)):
            yield episode.steps, f"finished without calling {what}"

    def misses(episode: Episode) -> Marks:
        for each in episode.grade.requirements if episode.grade else ():
            if (each.kind or each.id) == what and not each.met:
                yield episode.steps, f"missed {each.id}: {' '.join(each.evidence.split()):.240}"

    if kind == "skips":
        return Sign(f"It does not use {what}.", f"Use {what}.", skips, is_fault=False)
    if kind == "misses":
        advice = f"Take care over this: {re.sub(r'[_-]', ' ', what)}."
        return Sign(f"It misses the requirement {what}.", advice, misses)
    return SIGNS[name]


def first_mark(name: str, episode: Episode) -> tuple[int, str] | None:
    return next(sign_named(name).find(episode), None) if episode.trajectory else None
