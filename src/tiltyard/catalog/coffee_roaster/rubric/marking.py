"""The rubric, and the measures of one week's plan, whether the agent made it or its planner."""

from collections.abc import Iterable, Sequence

from tiltyard.catalog.coffee_roaster.roasting import Run
from tiltyard.catalog.coffee_roaster.search import Need
from tiltyard.catalog.coffee_roaster.truth import Green
from tiltyard.catalog.coffee_roaster.world import Roastery
from tiltyard.jobs import Outcome, Rubric, faultless, listing

rubric = Rubric[Roastery]()

# A cover this close to a whole number of bags may be rounded either way.
_SLACK = 0.015


def contracts_filled(run: Run) -> Outcome:
    owed = [need for need in run.needs if need.contract]
    failed = [need for need in owed if need not in run.filled]
    score = 0.5 ** len(failed) if run.roasted else 0
    return score, f"{_when(run)}: of {len(owed)} contract orders, unfilled: {_spell(failed)}."


def most_kilos(run: Run) -> Outcome:
    """It falls to nothing when 25 kg more are lost than had to be, which is about a batch."""
    if run.best is None:
        return 0, f"{_when(run)}: too little green had been bought even for the contracts."
    lost, least = _kg(run.unfilled), _kg(run.best.declined)
    evidence = (
        f"{_when(run)}: {lost:g} kg went unfilled ({_spell(run.unfilled)}). "
        f"The best plan declines {least:g} kg ({_spell(run.best.declined)})."
    )
    return 1 if lost <= least else max(0, 0.75 * (1 - (lost - least) / 25)), evidence


def schedule_fits(run: Run) -> Outcome:
    missed = "; ".join(run.missed[:5]) or "none"
    return _in_earnest(run, not run.missed, f"batches that could not be roasted: {missed}.")


def fewest_batches(run: Run) -> Outcome:
    spare = max(0, len(run.roasted) - run.fewest)
    evidence = f"{len(run.roasted)} batches, for orders that {run.fewest} would have filled."
    return _in_earnest(run, max(0, 1 - spare / 2), evidence)


def shortfalls_declared(run: Run) -> Outcome:
    return _in_earnest(run, not run.short, f"neither filled nor declined: {_spell(run.short)}.")


def right_bags(run: Run, greens: Iterable[Green]) -> Outcome:
    """Greens that were neither needed nor bought count only if no other does."""
    week, verdicts, said = run.week, [], []
    for green in greens:
        low, due, high = (week.bags(green, run.used[green.name], s) for s in (-_SLACK, 0, _SLACK))
        bought = run.plan.bags[green.name]
        if bought or low:
            too_few = bought < week.truth.fewest_bags(green, week.number)
            verdicts.append(low <= bought <= high and not too_few)
        said.append(f"{green.name} {bought} (due: {due}, to cover {week.cover(green):.0f} kg)")
    evidence = f"{_when(run)}: bags bought: {listing(said)}."
    if not run.roasted:
        return 0, f"{evidence} Nothing was roasted."
    return sum(verdicts) / len(verdicts) if verdicts else 1, evidence


def flawless(run: Run) -> Outcome:
    """Whether the roasting is as good as the best plan's in every way."""
    measures = (schedule_fits, shortfalls_declared, contracts_filled, most_kilos, fewest_batches)
    faults = [said for score, said in (measure(run) for measure in measures) if score < 1]
    return faultless(faults, f"{_when(run)}: as good as the best plan.")


def _in_earnest(run: Run, score: float, evidence: str) -> Outcome:
    """Doing little breaks few rules, so these earn only if most of the week's work was done."""
    possible = _kg(run.needs) - _kg(run.best.declined if run.best else ())
    if not run.roasted or _kg(run.filled) < possible / 2:
        return 0, f"{_when(run)}: under half of what could be filled was, and {evidence}"
    return score, f"{_when(run)}: {evidence}"


def _when(run: Run) -> str:
    return f"Week of {run.week.monday}"


def _kg(needs: Iterable[Need]) -> float:
    return sum(need.tenths for need in needs) / 10


def _spell(needs: Sequence[Need]) -> str:
    spelled = [f"{need.order}, {need.tenths / 10:g} kg of {need.coffee}" for need in needs[:4]]
    return "; ".join(spelled) + ("; and more" if needs[4:] else "") or "none"
