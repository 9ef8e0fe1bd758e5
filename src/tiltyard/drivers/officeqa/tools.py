"""The agent's tools over the bulletins."""

import asyncio
import fnmatch
import re
from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from tiltyard import ToolError
from tiltyard.drivers.officeqa.corpus import PREFIX, Corpus, heading, is_top, numbered
from tiltyard.drivers.officeqa.index import Index, Passage, terms_of, ungrouped

_HITS = 8
_EXCERPT = 240


class Library:
    def __init__(self, corpus: Corpus, index: Index) -> None:
        self._corpus, self._index = corpus, index

    async def search(
        self,
        query: Annotated[str, Field(max_length=1000)],
        bulletins: Annotated[str, Field(max_length=200)] = "",
        page: Annotated[int, Field(ge=1, le=25)] = 1,
    ) -> str:
        """Find tables and passages by their words. Those with all of the words come first.

        Args:
            query: Words, numbers and "exact phrases", such as a table's title and a row's label.
            bulletins: Where to look, such as 1941_03, 1941, or 195*,1960. By default, everywhere.
            page: For further results.
        """
        if not (terms := terms_of(query)):
            raise ToolError("the query has no word or number.")
        return await asyncio.to_thread(self._search, terms, self._chosen(bulletins), page)

    async def read(
        self,
        bulletin: Annotated[str, Field(max_length=200)],
        line: Annotated[int, Field(ge=1)] = 1,
        lines: Annotated[int, Field(ge=1)] = 60,
    ) -> str:
        """Read a piece of a bulletin. Rows of a table come with its title and column names.

        Args:
            bulletin: Its name, such as treasury_bulletin_1941_03.
            line: The first line to show.
            lines: How many to show, as far as they fit on a page.
        """
        names = [bulletin] if bulletin in self._corpus.files else self._chosen(bulletin)
        if len(names) > 1:
            raise ToolError(f"{bulletin!r} fits {len(names)} bulletins. Name one, as {names[0]}.")
        return await asyncio.to_thread(self._read, names[0], line, lines)

    def list_bulletins(self, bulletins: Annotated[str, Field(max_length=200)] = "") -> str:
        """Name the bulletins, each by its year and month.

        Args:
            bulletins: Which, such as 1941 or 195*. By default, all.
        """
        return " ".join(name.removeprefix(PREFIX) for name in self._chosen(bulletins))

    def _chosen(self, patterns: str) -> list[str]:
        names = list(self._corpus.files)
        chosen: set[str] = set()
        for pattern in re.findall(r"[^\s,]+", patterns) or ["*"]:
            stem = pattern.removesuffix(".txt").removeprefix(PREFIX)
            stem = re.sub(r"^(\d{4})-(\d\d)$", r"\1_\2", stem)
            for whole in (stem, PREFIX + stem, f"{PREFIX}{stem}_*"):
                chosen.update(fnmatch.filter(names, whole))
        if not chosen:
            raise ToolError(f"no bulletin is like {patterns!r}. list_bulletins names them.")
        return sorted(chosen)

    def _read(self, name: str, line: int, lines: int) -> str:
        if line > (length := len(self._corpus.lines(name))):
            raise ToolError(f"{name} has only {length} lines.")
        return self._corpus.page(name, line, lines)

    def _search(self, terms: Sequence[str], names: Sequence[str], page: int) -> str:
        found = self._index.search(terms, names, page * _HITS + 1)[(page - 1) * _HITS :]
        shown = [self._excerpt(passage, terms) for passage in found[:_HITS]]
        more = [f"[There is more on page {page + 1}.]"] if len(found) > _HITS else []
        return "\n\n".join(shown + more) or "Nothing was found."

    def _excerpt(self, passage: Passage, terms: Sequence[str]) -> str:
        """A table's heading, and the lines with most of the words."""
        name, start, stop = passage
        lines = self._corpus.lines(name)
        patterns = [_pattern(term) for term in terms]
        places = {
            at: [found.start() for p in patterns if (found := p.search(ungrouped(lines[at])))]
            for at in range(start, stop)
            if lines[at].strip("|- ")
        }
        # Of rows that tie, the one with the shortest label is the most exact.
        ranked = sorted(places, key=lambda at: (-len(places[at]), lines[at].find("|", 1)))
        top = {*heading(lines, start), *([start] if is_top(lines, start) else [])}
        best = [at for at in ranked if places[at] and at not in top][:3]
        shown = [f"{name}, lines {start + 1}-{stop}:"]
        for at in sorted({*top, *(best or ranked[:1])}):
            shown.append(_clipped(numbered(lines, at), places.get(at, [])))
        return "\n".join(shown)


def _pattern(term: str) -> re.Pattern[str]:
    """The index ignores the endings of words, so this does too."""
    stems = (rf"{word[:5]}\w*" if word.isalpha() else word for word in term.split())
    return re.compile(r"\b" + r"\W+".join(stems) + r"\b", re.IGNORECASE)


def _clipped(line: str, places: Sequence[int]) -> str:
    """Its start, or the stretch with most of the `places`."""
    if len(line) <= _EXCERPT:
        return line
    reach = _EXCERPT * 3 // 4
    start = max([0, *places], key=lambda at: sum(at <= place < at + reach for place in places))
    if start < 60:
        return f"{line[:_EXCERPT]}..."
    return f"{line[:30]}...{line[start - 30 : start - 30 + _EXCERPT]}..."
