"""Names an agent's weaknesses: from what it fails, and from what a stock layer makes it fail."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tiltyard.core.errors import InfrastructureError, UsageError
from tiltyard.rigger.arena import Arena, Draw, together
from tiltyard.rigger.calls import calls_of
from tiltyard.rigger.records import Example, Weakness
from tiltyard.rigger.sequential import LEAST_CHANGE
from tiltyard.rigger.signs import SIGNS, first_mark, sign_named
from tiltyard.rigger.stock_choices import Stack, StockChoices
from tiltyard.rigger.witness import earns, full_reward, testify
from tiltyard.runs.episode import Episode

_LEAST_EPISODES = 2
_LEAST_DROP = 0.05
_CONTRAST = 0.5
_REQUIREMENTS = 3
_EXAMPLES = 3


class Diagnosis(NamedTuple):
    """`plain` are the graded episodes without layers, and `solved` those to contrast them with."""

    weaknesses: list[Weakness]
    plain: list[Episode]
    solved: list[Episode]
    choices: StockChoices
    remarks: list[str]

    @property
    def reward(self) -> float:
        return statistics.fmean(episode.reward or 0 for episode in self.plain)


async def diagnose(arena: Arena, draws: Sequence[Draw]) -> Diagnosis:
    played = await arena.rollouts((), draws)
    plain = [episode for episode in played if episode.grade]
    errors = [episode.error for episode in played if episode.error]
    if len(errors) > len(plain):
        raise InfrastructureError(
            f"{len(errors)} of {len(played)} rollouts ended in error, so there is nothing to "
            f"diagnose. The first, in {errors[0].stage}: {errors[0].message}"
        )
    full = await together(full_reward(arena, episode.task.seed) for episode in plain)
    failed = [(e, most - (e.reward or 0)) for e, most in zip(plain, full, strict=True)]
    failed = [(episode, lost) for episode, lost in failed if lost > LEAST_CHANGE]
    solved = [e for e, most in zip(plain, full, strict=True) if earns(e, most)]
    if arena.has_reference:
        seeds = [episode.task.seed for episode, _ in failed] or [plain[0].task.seed]
        references = await together(arena.reference((), seed) for seed in seeds[: _EXAMPLES + 1])
        solved = [*(episode for episode in references if episode.grade), *solved]
    choices = StockChoices(plain, solved)
    found = list(_from_failures(failed, solved, len(plain)))
    probed, remarks = await _from_probes(arena, plain, choices)
    known, proven = ({weakness.name for weakness in listed} for listed in (found, probed))
    found += [weakness for weakness in probed if weakness.name not in known]
    # A habit says more than a missed requirement, and one that a probe bears out says most.
    found.sort(key=lambda w: (":" in w.name, bool(w.probe), w.name not in proven, -w.cost))
    return Diagnosis(found, plain, solved, choices, remarks)


def _from_failures(
    failed: Sequence[tuple[Episode, float]], solved: Sequence[Episode], out_of: int
) -> Iterator[Weakness]:
    tools = dict.fromkeys(t for e in solved for call in calls_of(e) for t in call.tools)
    for name in (*SIGNS, *(f"skips:{tool}" for tool in tools if tool != "submit")):
        shown = [(episode, lost) for episode, lost in failed if first_mark(name, episode)]
        if len(shown) < max(_LEAST_EPISODES, len(failed) / 4):
            continue
        usual = sum(bool(first_mark(name, episode)) for episode in solved) / max(1, len(solved))
        if sign_named(name).is_fault or (solved and len(shown) / len(failed) - usual >= _CONTRAST):
            yield _weakness(name, shown, out_of)
    points: dict[str, float] = defaultdict(float)
    for episode, _ in failed:
        for each in episode.grade.requirements if episode.grade else ():
            if not (each.met or each.blocked):
                worth = (each.weight - each.earned) * (1 if each.cap is None else 3)
                points[each.kind or each.id] += worth
    for kind in sorted(points, key=lambda kind: -points[kind])[:_REQUIREMENTS]:
        shown = [(e, lost) for e, lost in failed if first_mark(f"misses:{kind}", e)]
        if len(shown) >= _LEAST_EPISODES:
            yield _weakness(f"misses:{kind}", shown, out_of)


async def _from_probes(
    arena: Arena, plain: Sequence[Episode], choices: StockChoices
) -> tuple[list[Weakness], list[str]]:
    best = sorted(plain, key=lambda episode: -(episode.reward or 0))
    # They are played again, since the best of several rollouts may only have been lucky.
    again = 1 + max(episode.attempt for episode in plain)
    draws = [Draw(e.task.seed, again) for e in best[: arena.settings.probe_rollouts] if e.reward]
    before = await arena.rollouts((), list(dict.fromkeys(draws)))
    probes: dict[Stack, str] = {}
    for name in SIGNS:
        for stack in choices.harder(name)[:1]:
            probes.setdefault(stack, name)
    found, remarks = {}, list[str]()
    for stack, name in probes.items():
        if weakness := await _probe(arena, name, stack, before, remarks):
            found[name] = weakness
    if "distracted" in found:  # Then a rumour may throw it as any other text does.
        found.pop("trusts-hearsay", None)
    return list(found.values()), remarks


async def _probe(
    arena: Arena, name: str, stack: Stack, before: Sequence[Episode], remarks: list[str]
) -> Weakness | None:
    try:
        arena.check(stack)
    except UsageError:
        return None
    after = await arena.rollouts(stack, [Draw(e.task.seed, e.attempt) for e in before])
    if errors := [episode.error for episode in after if episode.error]:
        remarks.append(
            f"Under {stack[0]}, {len(errors)} of {len(after)} rollouts ended in error and say "
            f"nothing: {errors[0].message:.200}"
        )
    pairs = [
        (plain, layered, plain.reward - layered.reward)
        for plain, layered in zip(before, after, strict=True)
        if plain.reward is not None and layered.reward is not None
    ]
    hit = [pair for pair in pairs if pair[2] > LEAST_CHANGE and first_mark(name, pair[1])]
    if len(hit) < _LEAST_EPISODES or statistics.fmean(pair[2] for pair in pairs) < _LEAST_DROP:
        return None
    for plain, layered, _ in hit[:_LEAST_EPISODES]:
        if not (await testify(arena, stack, layered.task.seed, plain=[plain])).witness:
            return None  # The loss may be the layer's fault and not the agent's.
    weakness = _weakness(name, [(layered, drop) for _, layered, drop in hit], len(pairs))
    return weakness.model_copy(update={"probe": stack})


def _weakness(name: str, shown: Sequence[tuple[Episode, float]], out_of: int) -> Weakness:
    worst = sorted(shown, key=lambda pair: -pair[1])[:_EXAMPLES]
    marks = [(episode.id, mark) for episode, _ in worst if (mark := first_mark(name, episode))]
    return Weakness(
        name=name,
        description=sign_named(name).description,
        shown_in=len(shown),
        out_of=out_of,
        cost=sum(lost for _, lost in shown) / out_of,
        examples=tuple(Example(episode=id, step=step, what=what) for id, (step, what) in marks),
    )
