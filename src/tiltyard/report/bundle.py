"""A report: as many pages as fit into one file, found by following their links."""

import base64
import gzip
import itertools
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from tiltyard.report import wording
from tiltyard.report.pages import Pages
from tiltyard.report.rendering import document

_SUMMARIES = ("models", "capabilities", "failures", "projects", "audits", "rigs", "training")
_MOST_LISTS = 300
_MOST_PARTS = 150
# Whatever anyone else wrote has its quotes escaped, so only our own links match.
_LINKS = re.compile(r'href="#/(episodes?/[^"?]+)')
_PARTS = re.compile(r'data-part="([^"]+)"')


class Bundled(NamedTuple):
    """`left_out` is a sentence, or empty if the report has everything."""

    html: str
    episodes: int
    included: int
    left_out: str


def bundle(pages: Pages, most_episodes: int, most_bytes: int) -> Bundled:
    """The summaries are always of every episode. The limits are on lists and on episodes' pages."""
    pages.refresh()
    packer = _Packer(pages, most_bytes)
    for route in _SUMMARIES:
        packer.add(route)
    lists = packer.add_lists()
    # Those that a rig or a project points at, and then one from each list in turn.
    cited = (route for name in ("projects", "rigs") for route in packer.linked(name, "episode/"))
    in_turn = _in_turn(packer.linked(route, "episode/") for route in (*lists, "models"))
    total = sum(entrant.tally.episodes for terms in pages.terms for entrant in terms.entrants)
    unlisted = _all_episodes(pages) if total <= most_episodes else ()
    included = 0
    for route in itertools.chain(cited, in_turn, unlisted):
        if included >= most_episodes or packer.size >= most_bytes:
            break
        if route not in packer.packed:
            packer.add_with_parts(route)
            included += 1
    left_out = _spell_left_out(total, included, packer)
    about = f"Written {datetime.now(UTC):%Y-%m-%d %H:%M} UTC. {left_out}"
    title = pages.folder.name_of(pages.folder.path)
    return Bundled(document(title, packer.packed, about), total, included, left_out)


class _Packer:
    def __init__(self, pages: Pages, most_bytes: int) -> None:
        self._pages, self._most_bytes = pages, most_bytes
        self._links: dict[str, list[str]] = {}
        self.packed: dict[str, str] = {}
        self.size = self.lists_left_out = self.cut_short = 0

    def add(self, route: str) -> list[str]:
        """Gives the parts that the page loads as it is read."""
        html = self._pages.page(route)
        self.packed[route] = base64.b64encode(gzip.compress(html.encode(), 6, mtime=0)).decode()
        self.size += len(self.packed[route]) + len(route)
        self._links[route] = list(dict.fromkeys(_LINKS.findall(html)))
        return _PARTS.findall(html)

    def linked(self, route: str, prefix: str) -> list[str]:
        return [link for link in self._links[route] if link.startswith(prefix)]

    def add_lists(self) -> list[str]:
        """Breadth first, so that every list's first page comes before any second one."""
        linked = _in_turn(self.linked(route, "episodes/") for route in _SUMMARIES)
        waiting = list(dict.fromkeys(["episodes/all/all/1", *linked]))
        seen, added = set(waiting), list[str]()
        for route in waiting:
            if len(added) >= _MOST_LISTS or self.size >= self._most_bytes / 4:
                break
            self.add(route)
            added.append(route)
            waiting += [link for link in self.linked(route, "episodes/") if link not in seen]
            seen.update(waiting)
        self.lists_left_out = len(waiting) - len(added)
        return added

    def add_with_parts(self, route: str) -> None:
        """Of a long episode, the beginning and the end."""
        limit = min(self._most_bytes, self.size + self._most_bytes // 4)
        waiting = _from_both_ends(self.add(route))
        for number, part in enumerate(waiting):
            if number >= _MOST_PARTS or self.size >= limit:
                self.cut_short += 1
                return
            waiting += _from_both_ends(self.add(part))


def _from_both_ends(parts: list[str]) -> list[str]:
    steps = [part for part in parts if part.startswith("steps/")]
    others = [part for part in parts if not part.startswith("steps/")]
    return list(dict.fromkeys(_in_turn([steps, steps[::-1], others, others[::-1]])))


def _in_turn(lists: Iterable[list[str]]) -> Iterator[str]:
    return filter(None, itertools.chain.from_iterable(itertools.zip_longest(*lists)))


def _all_episodes(pages: Pages) -> Iterator[str]:
    for key, store in pages.folder.stores.items():
        for (id,) in store.select("SELECT id FROM figures").fetchall():
            yield wording.route("episode", key, id)


def _spell_left_out(total: int, included: int, packer: _Packer) -> str:
    missing = [
        *([f"the pages of {total - included:,} of {total:,} episodes"] if included < total else []),
        *([f"parts of {wording.count(packer.cut_short, 'long episode')}"] * bool(packer.cut_short)),
        *(["some lists of episodes"] * bool(packer.lists_left_out)),
    ]
    if not missing:
        return ""
    return (
        f"Left out for size: {'; '.join(missing)}. "
        "The figures count every episode, and tiltyard view shows them all."
    )
