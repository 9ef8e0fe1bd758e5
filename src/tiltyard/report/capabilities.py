"""Agents against capabilities, and the request alone beside being told the rules."""

import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tiltyard.core.value import digest_of
from tiltyard.report import counted
from tiltyard.report.groups import Entrant, Terms, conditions_of
from tiltyard.runs.statistics import Interval, paired_interval


class Cell(NamedTuple):
    median: float
    solves: int
    attempts: int


@dataclass
class Row:
    entrant: Entrant
    briefing: str
    environments: set[str] = field(default_factory=set)
    shares: dict[str, counted.Counted] = field(default_factory=lambda: defaultdict(Counter))

    def cell(self, capability: str) -> Cell | None:
        if not (shares := self.shares.get(capability)):
            return None
        return Cell(counted.median(shares), shares[1], shares.total())


class Grid(NamedTuple):
    marks: list[str]
    rows: list[Row]


class Contrast(NamedTuple):
    """`gain` is over the seeds that were played under both briefings."""

    terms: Terms
    request: Entrant
    rules: Entrant
    gain: Interval | None


def superseded(all_terms: Sequence[Terms]) -> list[Terms]:
    """Those of an environment's versions that were first run before its latest was."""
    by_age = sorted(all_terms, key=lambda terms: terms.run.created_at)
    versions: dict[str, list[str]] = defaultdict(list)
    for terms in by_age:
        if (version := terms.run.environment.version) not in versions[terms.name]:
            versions[terms.name].append(version)
    return [t for t in all_terms if t.run.environment.version != versions[t.name][-1]]


def grids(all_terms: Sequence[Terms]) -> list[Grid]:
    """Environments are pooled. Layers, settings and judging each get a grid of their own."""
    older = {terms.key for terms in superseded(all_terms)}
    found: dict[tuple[str, ...], dict[tuple[str, str], Row]] = defaultdict(dict)
    for terms in (terms for terms in all_terms if terms.key not in older):
        marks, briefing = tuple(conditions_of(terms.run, terms.unjudged)), terms.run.briefing
        for entrant in terms.entrants:
            where, values = entrant.where
            query = f"SELECT capabilities FROM figures WHERE {where} AND capabilities != '{{}}'"
            if not (outcomes := Counter(entrant.store.select(query, *values))):
                continue
            row = found[marks].setdefault((entrant.label, briefing), Row(entrant, briefing))
            row.environments.add(terms.name)
            for (shares,), count in outcomes.items():
                for capability, share in json.loads(shares).items():
                    row.shares[capability][share] += count
    made = [Grid(list(marks), _best_first(list(rows.values()))) for marks, rows in found.items()]
    return sorted(made, key=lambda grid: -sum(len(row.shares) for row in grid.rows))


def _best_first(rows: list[Row]) -> list[Row]:
    """An agent's briefings stay together."""
    rows = sorted(rows, key=lambda row: row.briefing != "request")
    means: dict[str, float] = {}
    for row in rows:
        mean = statistics.fmean(map(counted.mean, row.shares.values()))
        means.setdefault(row.entrant.label, mean)
    return sorted(rows, key=lambda row: (-means[row.entrant.label], row.entrant.label))


def contrasts(all_terms: Sequence[Terms]) -> Iterator[Contrast]:
    def rest(terms: Terms, entrant: Entrant) -> str:
        run = terms.run
        same = [terms.name, run.environment.version, run.data, entrant.agent, entrant.settings]
        return digest_of([same, run.layers, conditions_of(run, terms.unjudged)])

    def under(briefing: str) -> list[tuple[Terms, Entrant]]:
        chosen = (terms for terms in all_terms if terms.run.briefing == briefing)
        return [(t, entrant) for t in chosen for entrant in t.entrants if entrant.tally.graded]

    told: dict[str, list[Entrant]] = defaultdict(list)
    for terms, entrant in under("rules"):
        told[rest(terms, entrant)].append(entrant)
    for terms, request in under("request") if told else ():
        for rules in told[rest(terms, request)]:
            before, after = request.tally.seed_means(), rules.tally.seed_means()
            seeds = sorted(before.keys() & after.keys())
            first, second = ([means[seed] for seed in seeds] for means in (before, after))
            yield Contrast(terms, request, rules, paired_interval(first, second, bounds=(0, 1)))
