"""A full-text index of the bulletins, in SQLite. It is built once and kept in the cache."""

import contextlib
import fcntl
import hashlib
import json
import re
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import tiltyard
from tiltyard.drivers.officeqa.corpus import Corpus, heading, is_row

_FORMAT = 1
_PASSAGE = 3000
_MOST_TERMS = 24
# The words are not stored a second time: a passage is a range of lines in its file.
_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE VIRTUAL TABLE words USING fts5(heading, body, content='', tokenize='porter unicode61');
CREATE TABLE passages (id INTEGER PRIMARY KEY, bulletin TEXT, start INTEGER, stop INTEGER);
CREATE INDEX by_bulletin ON passages (bulletin);
"""
_RANGE = """
SELECT min(id), max(id) FROM passages WHERE bulletin IN (SELECT value FROM json_each(?))
"""
_SEARCH = """
SELECT bulletin, start, stop FROM words CROSS JOIN passages ON id = words.rowid
WHERE words MATCH ? AND words.rowid BETWEEN ? AND ?
    AND bulletin IN (SELECT value FROM json_each(?))
ORDER BY bm25(words, 3, 1), id LIMIT ?
"""


class Passage(NamedTuple):
    bulletin: str
    start: int
    stop: int


def ungrouped(text: str) -> str:
    """The bulletins write both 2,896 and 2896."""
    return re.sub(r",(?<=\d,)(?=\d{3}\b)", "", text)


def terms_of(query: str) -> list[str]:
    """Its words and quoted phrases. Nothing else of FTS5's syntax gets through."""
    parts = re.findall(r'"[^"]*"|[^\s"]+', ungrouped(query).lower())
    terms = (" ".join(re.findall(r"[^\W_]+", part)[:_MOST_TERMS]) for part in parts)
    return list(dict.fromkeys(filter(None, terms)))[:_MOST_TERMS]


def has_fts5() -> bool:
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        return ("ENABLE_FTS5",) in database.execute("PRAGMA compile_options")


class Index:
    """Making one blocks until it is built, by this process or by another."""

    def __init__(self, corpus: Corpus) -> None:
        try:
            editions = [
                (n, (s := p.stat()).st_size, s.st_mtime_ns) for n, p in corpus.files.items()
            ]
            key = hashlib.sha256(repr((str(corpus.folder), editions)).encode()).hexdigest()[:16]
            self._file = tiltyard.cache_folder("officeqa") / f"index-{_FORMAT}-{key}.sqlite"
            if not self._file.exists():
                _build(corpus, self._file)
        except (OSError, sqlite3.Error) as error:
            raise tiltyard.InfrastructureError(f"Cannot index {corpus.folder}: {error}") from error

    def search(self, terms: Sequence[str], bulletins: Sequence[str], limit: int) -> list[Passage]:
        """The best passages with all of the terms, then the best with some of them."""
        quoted, names = [f'"{term}"' for term in terms], json.dumps(bulletins)
        found: dict[Passage, None] = {}
        try:
            uri = f"{self._file.as_uri()}?mode=ro&immutable=1"
            with contextlib.closing(sqlite3.connect(uri, uri=True)) as database:
                low, high = database.execute(_RANGE, [names]).fetchone()
                for query in dict.fromkeys((" AND ".join(quoted), " OR ".join(quoted))):
                    if len(found) < limit and low is not None:
                        rows = database.execute(_SEARCH, [query, low, high, names, limit])
                        found |= dict.fromkeys(map(Passage._make, rows))
        except sqlite3.Error as error:
            raise tiltyard.InfrastructureError(
                f"Cannot search {self._file}: {error}. Delete it, and it is built again."
            ) from error
        return list(found)[:limit]


def _build(corpus: Corpus, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if file.exists():
            return
        partial = file.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        with contextlib.closing(sqlite3.connect(partial)) as database, database:
            database.executescript(_SCHEMA)
            for name in corpus.files:
                _add(database, name, corpus.lines(name))
        partial.replace(file)


def _add(database: sqlite3.Connection, name: str, lines: Sequence[str]) -> None:
    for start, stop in _passages(lines):
        head = "\n".join(lines[at] for at in heading(lines, start))
        row = database.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?)", [name, start, stop])
        database.execute(
            "INSERT INTO words (rowid, heading, body) VALUES (?, ?, ?)",
            [row.lastrowid, ungrouped(head), ungrouped("\n".join(lines[start:stop]))],
        )


def _passages(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Ranges of lines, each a piece of one table or of the prose between two."""
    start = size = 0
    for at, line in enumerate(lines):
        if at > start and (size > _PASSAGE or is_row(line) != is_row(lines[start])):
            if size:
                yield start, at
            start, size = at, 0
        size += len(line)
    if size:
        yield start, len(lines)
