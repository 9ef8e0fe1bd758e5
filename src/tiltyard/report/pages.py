"""From a route to the HTML of its page. The viewer asks as it goes; a report asks ahead."""

import sqlite3
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from tiltyard.core.errors import NotFoundError, TiltyardError
from tiltyard.report import capabilities, failures, listing, projects, records, workspaces
from tiltyard.report.folder import Folder
from tiltyard.report.groups import Entrant, Terms, group
from tiltyard.report.reader import IN_RUNS
from tiltyard.report.rendering import render
from tiltyard.report.transcript import CHUNK, story

if TYPE_CHECKING:
    from tiltyard.rigger.settings import Price

Values = dict[str, Any]

_MOST_OTHERS = 8


class Pages:
    """Each method named in `_ROUTES` gives the values for the template of its name."""

    def __init__(self, folder: Folder, prices: Mapping[str, "Price"] | None = None) -> None:
        self.folder, self._prices = folder, prices or {}
        self._version: object = None
        self.terms: list[Terms] = []

    def refresh(self) -> None:
        stores = self.folder.stores.values()
        if (version := [(store, store.catch_up()) for store in stores]) != self._version:
            self.terms, self._version = group(stores), version

    def page(self, route: str) -> str:
        """A wrong route or a damaged file gets a page that says so."""
        name, *parts = map(unquote, route.split("/"))
        try:
            if _ROUTES.get(name) != len(parts):
                raise NotFoundError("There is no such page.")
            values: Callable[..., Values] = getattr(self, name)
            return render(name, folder=self.folder, **values(*parts))
        except (TiltyardError, sqlite3.Error, ValueError, OSError) as error:
            return render("fault", message=str(error))

    def models(self) -> Values:
        return {"all_terms": self.terms, "prices": self._prices}

    def capabilities(self) -> Values:
        from tiltyard.jobs.rubric import CAPABILITIES

        grids = capabilities.grids(self.terms)
        others = {name for grid in grids for row in grid.rows for name in row.shares}
        older = capabilities.superseded(self.terms)
        return {
            "names": [*CAPABILITIES, *sorted(others - set(CAPABILITIES))],
            "grids": grids,
            "older": sorted({f"{t.name} version {t.run.environment.version}" for t in older}),
            "contrasts": list(capabilities.contrasts(self.terms)),
        }

    def failures(self) -> Values:
        missed = {terms.key: failures.misses(terms) for terms in self.terms}
        return {"all_terms": [t for t in self.terms if missed[t.key]], "missed": missed}

    def projects(self) -> Values:
        chosen = (terms for terms in self.terms if terms.run.environment.kind == "project")
        return {"projects": [(terms, projects.courses(terms)) for terms in chosen]}

    def episodes(self, scope: str, filter: str, page: str) -> Values:
        """`scope` is `all`, or the key of terms or of an entrant."""
        chosen = [pair for pair in self._entrants() if scope in ("all", pair[0].key, pair[1].key)]
        if not chosen and scope != "all":
            raise NotFoundError("There are no such episodes.")
        terms, entrant = chosen[0] if scope != "all" else (None, None)
        return {
            "scope": scope,
            "all_terms": self.terms,
            "terms": terms,
            "entrant": entrant if entrant and entrant.key == scope else None,
            "filter": filter,
            "filters": listing.FILTERS,
            "page": _number(page),
            "size": listing.PAGE,
            "listing": listing.episodes(chosen, filter, _number(page)),
        }

    def episode(self, key: str, id: str) -> Values:
        store = self.folder.store(key)
        episode = store.without_steps(id)
        unjudged = bool(episode.grade and episode.grade.unjudged)
        own = (
            (terms, entrant)
            for terms, entrant in self._entrants()
            if entrant.store is store and any(run.id == episode.run for run in entrant.runs)
            if (entrant.unjudged == unjudged if episode.grade else entrant.takes_ungraded)
        )
        terms, entrant = next(own, (None, None))
        return {
            "key": key,
            "episode": episode,
            "terms": terms,
            "entrant": entrant,
            "others": _same_task(terms, episode.task.seed, id) if terms else [],
            "files": [path for path, _ in workspaces.deliverables(store, id)],
            **story(store, episode),
        }

    def steps(self, key: str, id: str, chunk: str) -> Values:
        first = _number(chunk) * CHUNK
        return {"steps": self.folder.store(key).steps_between(id, first, first + CHUNK - 1)}

    def file(self, key: str, id: str, number: str) -> Values:
        store = self.folder.store(key)
        for path, entry in workspaces.deliverables(store, id)[_number(number) :]:
            return {"path": path, "file": workspaces.preview(path, store.content(entry))}
        raise NotFoundError("There is no such file.")

    def checkpoints(self, key: str, id: str) -> Values:
        store = self.folder.store(key)
        stages = projects.stages(store, store.without_steps(id), tests=True)
        return {"key": key, "id": id, "stages": list(stages)}

    def diff(self, key: str, id: str, before: str, after: str) -> Values:
        store, first, second = self.folder.store(key), _number(before), _number(after)
        known = {number for number, _, _ in store.checkpoints(id)}
        if second not in known or first not in (0, *known):
            raise NotFoundError("There is no such checkpoint.")
        changes, count = workspaces.changes(store, first, second)
        return {"changes": changes, "changed": count, "is_first": not first}

    def audits(self) -> Values:
        return records.audits(self.folder)

    def rigs(self) -> Values:
        return records.rigs(self.folder)

    def training(self) -> Values:
        of_run = {(e.store.key, run.id): e for _, e in self._entrants() for run in e.runs}
        return {**records.trainings(self.folder), "of_run": of_run}

    def _entrants(self) -> list[tuple[Terms, Entrant]]:
        return [(terms, entrant) for terms in self.terms for entrant in terms.entrants]


# How many parts follow each name.
_ROUTES = {
    **dict.fromkeys(("models", "capabilities", "failures", "projects"), 0),
    **dict.fromkeys(("audits", "rigs", "training"), 0),
    "episode": 2,
    "checkpoints": 2,
    "episodes": 3,
    "steps": 3,
    "file": 3,
    "diff": 4,
}


def _same_task(terms: Terms, seed: int, id: str) -> list[tuple[Entrant, str, float | None]]:
    """One other episode of each agent."""
    query = f"SELECT id, reward FROM episodes WHERE {IN_RUNS} AND seed = ? AND id != ? LIMIT 1"
    return [
        (entrant, other, reward)
        for entrant in terms.entrants[:_MOST_OTHERS]
        for other, reward in entrant.store.select(query, entrant.run_ids, str(seed), id)
    ]


def _number(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 12):
        raise NotFoundError("There is no such page.")
    return int(text)
