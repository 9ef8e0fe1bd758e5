"""Decides one condition, by comparing a run with its baseline case by case."""

from collections.abc import Sequence
from statistics import fmean
from typing import get_args

from tiltyard.gate.baseline import Accepted, Condition, in_order
from tiltyard.gate.findings import CaseFinding, Change, Finding, Score
from tiltyard.gate.limits import Limits
from tiltyard.gate.results import Attempts, Results, pass_rate

_ROUNDING = 1e-9

Pair = tuple[Score, Score]


def check(name: str, accepted: Condition, results: Results, limits: Limits) -> Finding:
    cases = [
        _case(id, accepted.cases.get(id), results.cases.get(id), limits)
        for id in in_order({*accepted.cases, *results.cases})
    ]
    pairs = [(c.before, c.after) for c in cases if c.before and c.after and c.change != "edited"]
    doubts = results.doubts(limits.max_errors)
    if not results.whole and (unplayed := len(accepted.cases.keys() - results.cases.keys())):
        doubts.append(f"The run did not play {unplayed} of the baseline's cases. Play them too.")
    # A run with gaps fails only if no way of filling them could save it.
    deciding = _at_best(cases, results, limits) if doubts else pairs
    dropped = climbed = None
    if len(deciding) >= limits.min_cases:
        dropped, climbed = _breaches(*_means(deciding), limits, at_best=deciding != pairs)
    if len(pairs) < limits.min_cases:
        doubts.append(
            f"Only {len(pairs)} cases can be compared, and it takes {limits.min_cases}. "
            "Add cases, or lower --min-cases."
        )
    elif len(pairs) < len(accepted.cases) / 2:
        doubts.append(
            f"Only {len(pairs)} of the baseline's {len(accepted.cases)} cases can be compared. "
            "If the others were meant to change, renew it with --update."
        )
    before, after = _means(pairs) if pairs else (None, None)
    return Finding(
        condition=name,
        run=results.run.id,
        agent=results.run.agent,
        limits=limits,
        compared=len(pairs),
        errors=results.errors,
        before=before,
        after=after,
        dropped=dropped,
        climbed=climbed,
        doubts=doubts,
        cases=sorted(cases, key=lambda case: get_args(Change).index(case.change)),
    )


def _case(id: str, was: Accepted | None, now: Attempts | None, limits: Limits) -> CaseFinding:
    before = _score(was.rewards, was.steps, limits) if was else None
    if now is None:
        return CaseFinding(id=id, change="missing", before=before)
    after = _score(now.rewards, now.steps, limits) if now.rewards else None
    change: Change
    if after is None:
        change = "error"
    elif was is None or before is None:
        change = "new"
    elif was.digest != now.digest:
        change = "edited"
    elif after.pass_rate != before.pass_rate:
        change = "regressed" if after.pass_rate < before.pass_rate else "mended"
    elif now.lost:
        change = "error"
    else:
        change = "slower" if _climbs(before, after, limits) else "same"
    details = [now.evidence] if after and after.pass_rate < 1 else []
    detail = " ".join([*details, *now.lost[:1]])
    return CaseFinding(id=id, change=change, before=before, after=after, detail=detail)


def _at_best(cases: Sequence[CaseFinding], results: Results, limits: Limits) -> list[Pair]:
    """As if every attempt that is lost or unplayed had passed, in no steps at all."""
    pairs = []
    for case in cases:
        removed = case.change == "missing" and results.whole
        if case.before and case.change != "edited" and not removed:
            now = results.cases.get(case.id)
            rewards, steps, gaps = (now.rewards, now.steps, len(now.lost)) if now else ([], [], 1)
            pairs.append((case.before, _score(rewards + [1] * gaps, steps + [0] * gaps, limits)))
    return pairs


def _breaches(
    before: Score, after: Score, limits: Limits, at_best: bool
) -> tuple[str | None, str | None]:
    however = ", even if the episodes that are lacking had gone well" if at_best else ""
    dropped = climbed = None
    if (drop := before.pass_rate - after.pass_rate) > limits.max_drop + _ROUNDING:
        dropped = (
            f"The pass rate dropped by {drop * 100:.3g} points{however}. "
            f"The limit is {limits.max_drop * 100:.3g}."
        )
    if _climbs(before, after, limits):
        by = f"by {after.steps / before.steps - 1:.1%}" if before.steps else "from 0"
        climbed = f"Steps climbed {by}{however}. The limit is {limits.max_climb * 100:g}%."
    return dropped, climbed


def _climbs(before: Score, after: Score, limits: Limits) -> bool:
    return after.steps > before.steps * (1 + limits.max_climb) + _ROUNDING


def _score(rewards: Sequence[float], steps: Sequence[int], limits: Limits) -> Score:
    return Score(pass_rate=pass_rate(rewards, limits.pass_at), steps=fmean(steps))


def _means(pairs: Sequence[Pair]) -> Pair:
    before, after = (
        Score(pass_rate=fmean(s.pass_rate for s in side), steps=fmean(s.steps for s in side))
        for side in zip(*pairs, strict=True)
    )
    return before, after
