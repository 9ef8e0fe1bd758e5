"""Lessons from what code can see: tool calls, their errors and the missed requirements."""

import itertools
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tiltyard.core.interaction import Observation
from tiltyard.runs.episode import Episode
from tiltyard.skills.drafts import Draft

_LEAST_TASKS = 2
_LEAST_SHARE = 0.3
_LONGEST_ROUTINE = 8
_MOST_OF_A_KIND = 5


class _Call(NamedTuple):
    tool: str
    error: str | None


class _Trace(NamedTuple):
    episode: Episode
    reward: float
    calls: tuple[_Call, ...]


def write_plainly(episodes: Iterable[Episode]) -> list[Draft]:
    """`episodes` are graded, with trajectories. A pattern must show in two tasks."""
    traces = [_trace(episode) for episode in episodes]
    drafts: list[Draft] = []
    for find in (_telling_tools, _errors, _routine, _misses, _overruns):
        found = (d for d in find(traces) if len({e.task.seed for e in d.episodes}) >= _LEAST_TASKS)
        drafts += sorted(found, key=lambda draft: -len(draft.episodes))[:_MOST_OF_A_KIND]
    return drafts


def _trace(episode: Episode) -> _Trace:
    calls = tuple(
        _Call(step.move.action.name, _error_in(step.observation))
        for step in episode.trajectory
        if step.move
    )
    return _Trace(episode.model_copy(update={"trajectory": ()}), episode.reward or 0, calls)


def _error_in(seen: Observation) -> str | None:
    return f"{' '.join(seen.text.split()):.160}" if seen.is_error else None


def _telling_tools(traces: Sequence[_Trace]) -> Iterator[Draft]:
    """Those that the better episodes used, and the worse ones did not."""
    mean = statistics.mean(trace.reward for trace in traces)
    better = [trace for trace in traces if trace.reward > mean]
    worse = [trace for trace in traces if trace.reward <= mean]
    for tool in sorted({c.tool for t in better for c in t.calls if c.error is None} - {"submit"}):
        good, bad = ([t for t in side if _Call(tool, None) in t.calls] for side in (better, worse))
        if len(good) / len(better) - len(bad) / len(worse) >= _LEAST_SHARE:
            counts = f"{len(good)} of {len(better)} better episodes did, and {len(bad)}"
            yield _draft(
                "Before you submit", f"Call `{tool}`.", good, f"{counts} of {len(worse)} worse."
            )


def _errors(traces: Sequence[_Trace]) -> Iterator[Draft]:
    met: dict[_Call, list[_Trace]] = defaultdict(list)
    for trace in traces:
        for call in dict.fromkeys(call for call in trace.calls if call.error is not None):
            met[call].append(trace)
    for call, having in met.items():
        cures = [cure for trace in having if (cure := _cure(trace.calls, call)) is not None]
        evidence = f"{len(having)} episodes met this error, and {len(cures)} got past it."
        if not cures:
            when, advice = f"Before you call `{call.tool}`", f'Avoid the error "{call.error}"'
        elif needed := sorted(set.intersection(*cures)):
            first = " and ".join(f"`{tool}`" for tool in needed)
            when = f"Before you call `{call.tool}`"
            advice = f'Call {first}. Without that it answered "{call.error}"'
        else:
            when = f'When `{call.tool}` answers "{call.error}"'
            advice = "Do not give up. Mend the call if need be, and call it again."
        yield _draft(when, advice, having, evidence)


def _cure(calls: Sequence[_Call], failed: _Call) -> set[str] | None:
    """The other tools that were used before the one that failed worked, if it ever did."""
    later = calls[calls.index(failed) :]
    if (worked := _Call(failed.tool, None)) not in later:
        return None
    return {call.tool for call in later[: later.index(worked)] if call.error is None}


def _routine(traces: Sequence[_Trace]) -> Iterator[Draft]:
    solved: dict[tuple[str, ...], list[_Trace]] = defaultdict(list)
    for trace in traces:
        if trace.reward == 1:
            worked = (call.tool for call in trace.calls if call.error is None)
            solved[tuple(tool for tool, _ in itertools.groupby(worked))].append(trace)
    total = sum(map(len, solved.values()))
    for tools, having in solved.items():
        if 2 * len(having) > total and 1 < len(tools) <= _LONGEST_ROUTINE:
            order = ", then ".join(f"`{tool}`" for tool in tools)
            evidence = f"{len(having)} of {total} full solves went so."
            yield _draft("When you plan the work", f"Call {order}.", having, evidence)


def _misses(traces: Sequence[_Trace]) -> Iterator[Draft]:
    asked: Counter[str] = Counter()
    missed: dict[str, list[_Trace]] = defaultdict(list)
    for trace in traces:
        rows = trace.episode.grade.requirements if trace.episode.grade else ()
        asked.update({row.kind or row.id for row in rows})
        for kind in dict.fromkeys(r.kind or r.id for r in rows if not (r.met or r.blocked)):
            missed[kind].append(trace)
    for kind, having in missed.items():
        if len(having) / asked[kind] >= _LEAST_SHARE:
            advice = f"Make sure of this, which is often missed: {re.sub('[-_]', ' ', kind)}."
            evidence = f"{len(having)} of {asked[kind]} episodes missed {kind}."
            yield _draft("When you review your work", advice, having, evidence)


def _overruns(traces: Sequence[_Trace]) -> Iterator[Draft]:
    having = [t for t in traces if t.episode.ending == "out_of_budget" and t.reward < 1]
    if len(having) / len(traces) >= _LEAST_SHARE:
        advice = "Leave a usable result early, then improve it. The budget often runs out."
        evidence = f"{len(having)} of {len(traces)} episodes ran out of budget."
        yield _draft("When you plan the work", advice, having, evidence)


def _draft(when: str, advice: str, traces: Sequence[_Trace], evidence: str) -> Draft:
    return Draft(when, advice, tuple(trace.episode for trace in traces), evidence)
