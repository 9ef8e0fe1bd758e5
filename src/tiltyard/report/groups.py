"""Which episodes may be pooled: those of one agent, under the same terms."""

import functools
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tiltyard.core.value import digest_of
from tiltyard.report.reader import IN_RUNS, Reader
from tiltyard.report.tally import Tally
from tiltyard.runs.runner import lasting
from tiltyard.runs.store import Run


@dataclass
class Entrant:
    """One agent under one set of terms. `variant` tells it from another of the same name.

    An episode with no grade is neither judged nor unjudged. One entrant `takes_ungraded`.
    """

    key: str
    store: Reader
    runs: list[Run]
    unjudged: bool
    takes_ungraded: bool
    tally: Tally
    variant: str = ""

    @property
    def agent(self) -> str:
        return self.runs[0].agent

    @property
    def label(self) -> str:
        return f"{self.agent} ({self.variant})" if self.variant else self.agent

    @property
    def where(self) -> tuple[str, tuple[object, ...]]:
        """The condition on `figures` that its episodes meet, and its values."""
        condition = f"{IN_RUNS} AND CASE status WHEN 'graded' THEN unjudged = ? ELSE ? END"
        return condition, (self.run_ids, self.unjudged, self.takes_ungraded)

    @property
    def run_ids(self) -> str:
        """The value for `IN_RUNS`."""
        return json.dumps([run.id for run in self.runs])

    @functools.cached_property
    def settings(self) -> dict[str, object]:
        return _settings_of(self.runs[0])


@dataclass
class Terms:
    """An environment's version, briefing, layers, settings and data, judged or not."""

    key: str
    run: Run
    unjudged: bool
    entrants: list[Entrant] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.run.environment.name

    @property
    def marks(self) -> list[str]:
        run = self.run
        briefing = "told the rules" if run.briefing == "rules" else f"briefing: {run.briefing}"
        return [
            f"version {run.environment.version}",
            *([briefing] if run.briefing != "request" else []),
            *([f"data: {run.data.rsplit('/', 1)[-1]}"] if run.data else []),
            *conditions_of(run, self.unjudged),
        ]

    @property
    def k(self) -> int:
        """The most attempts at a seed on which every agent that repeated seeds can be compared."""
        repeats = (entrant.tally.attempts for entrant in self.entrants)
        return min((count for count in repeats if count > 1), default=1)


def conditions_of(run: Run, unjudged: bool) -> list[str]:
    return [
        *([_spell_layers(run)] if run.layers else []),
        *(f"{name}: {value}" for name, value in run.environment_settings.items()),
        *(["not judged"] if unjudged else []),
    ]


def _spell_layers(run: Run) -> str:
    """In full if that is short, and otherwise by name and digest."""
    spelt = " + ".join(
        f"{kind}({', '.join(f'{key}={value!r}' for key, value in settings.items())})"
        if isinstance(settings, dict)
        else f"{kind}({settings!r})"
        for layer in run.layers
        for kind, settings in (layer.items() if isinstance(layer, dict) else [("layer", layer)])
    )
    if len(spelt) > 70:
        spelt = f"{run.condition or len(run.layers)} · {digest_of(run.layers)[:6]}"
    return f"layers: {spelt}"


def group(stores: Iterable[Reader]) -> list[Terms]:
    found: dict[str, Terms] = {}
    for store in stores:
        for entrant in _entrants(store):
            key = digest_of([_terms_of(entrant.runs[0]), entrant.unjudged])
            terms = found.setdefault(key, Terms(key, entrant.runs[0], entrant.unjudged))
            terms.entrants.append(entrant)
    _tell_apart([entrant for terms in found.values() for entrant in terms.entrants])
    for terms in found.values():
        terms.entrants.sort(key=lambda e: (e.tally.mean is None, -(e.tally.mean or 0), e.label))
    newest_first = sorted(found.values(), key=lambda terms: terms.run.created_at, reverse=True)
    return sorted(newest_first, key=lambda t: (t.name, len(t.run.layers), t.run.briefing))


def _entrants(store: Reader) -> Iterable[Entrant]:
    alike: dict[str, list[Run]] = defaultdict(list)
    for run in store.runs():
        alike[digest_of([store.key, _terms_of(run), run.agent, _settings_of(run)])].append(run)
    for key, runs in alike.items():
        ids = json.dumps([run.id for run in runs])
        whole, partial = Tally(store, ids, unjudged=False), Tally(store, ids, unjudged=True)
        taker = partial if partial.graded and not whole.graded else whole
        taker.take_ungraded()
        for unjudged, tally in ((False, whole), (True, partial)):
            if tally.episodes:
                yield Entrant(f"{key}{unjudged:d}", store, runs, unjudged, tally is taker, tally)


def _terms_of(run: Run) -> list[object]:
    spec = run.environment
    what = [run.source, spec.name, spec.version]
    return [*what, run.briefing, run.layers, run.environment_settings, run.data]


def _settings_of(run: Run) -> dict[str, object]:
    budget = {f"max {name}": value for name, value in run.budget if value is not None}
    # Two servers may give one name to different weights.
    server = {name: value for name, value in run.agent_settings.items() if name == "base_url"}
    return {**lasting(run.agent_settings), **server, **budget}


def _tell_apart(entrants: Sequence[Entrant]) -> None:
    """By the settings in which agents of one name differ, and then by their store."""
    namesakes: dict[str, list[Entrant]] = defaultdict(list)
    for entrant in entrants:
        namesakes[entrant.agent].append(entrant)
    for same in namesakes.values():
        names = sorted({name for entrant in same for name in entrant.settings})
        differing = [n for n in names if len({repr(e.settings.get(n)) for e in same}) > 1]
        stores: dict[str, set[str]] = defaultdict(set)
        for entrant in same:
            stores[digest_of([_terms_of(entrant.runs[0]), entrant.settings])].add(entrant.store.key)
        for entrant in same:
            own = entrant.settings
            parts = [f"{name} {_short(own[name])}" for name in differing if name in own]
            if len(stores[digest_of([_terms_of(entrant.runs[0]), own])]) > 1:
                parts.append(f"in {entrant.store.name}")
            entrant.variant = ", ".join(parts)


def _short(value: object) -> str:
    text = str(value)
    return text if len(text) <= 40 else f"{text[:24]}… {digest_of(text)[:6]}"
