"""What the pages ask of a store, beyond its public methods."""

import base64
import contextlib
import hashlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tiltyard.core.errors import InfrastructureError, TiltyardError, UsageError
from tiltyard.core.grade import Grade
from tiltyard.runs.database import FILE_NAME, is_writable
from tiltyard.runs.episode import Episode, Step
from tiltyard.runs.store import Store

IN_RUNS = "run IN (SELECT value FROM json_each(?))"

_READ_WHOLE = 1000
_LIVE = "FROM steps WHERE episode = ? AND superseded = 0"


class Heading(NamedTuple):
    """A step in outline. `action` has the call's words, less long texts in a long episode."""

    number: int
    tool: str | None
    action: str
    is_error: bool
    new_shift: bool
    layered: bool


class Entry(NamedTuple):
    """A file of a workspace, before its content is read."""

    digest: str
    stored: dict[str, str]


class Workspace(NamedTuple):
    """`given` are the digests of the files that a job gave the agent."""

    files: dict[str, Entry]
    given: dict[str, str]


class Reader(Store):
    """`key` stands for the store in a route, and `name` is its path within what is shown."""

    def __init__(self, folder: Path, key: str, name: str) -> None:
        super().__init__(folder)
        self.key, self.name = key, name
        try:
            self._inode = (folder / FILE_NAME).stat().st_ino
            self.runs()
            self.catch_up()
        except (TiltyardError, sqlite3.Error, OSError, ValueError, KeyError) as error:
            self.close()
            raise UsageError(f"Cannot read the store {folder}: {error}") from None

    def is_replaced(self) -> bool:
        """As it is when its folder is deleted and a new run begins."""
        try:
            return (self.folder / FILE_NAME).stat().st_ino != self._inode
        except OSError:
            return True

    def catch_up(self) -> int:
        return self._figures.catch_up(is_writable(self.folder))

    def changes(self) -> tuple[int, int]:
        """Differs after any write by another process."""
        return self._inode, self._db.execute("PRAGMA data_version").fetchone()[0]

    def select(self, query: str, *values: object) -> sqlite3.Cursor:
        return self._db.execute(query, values)

    def named(self, query: str, *values: object) -> list[dict[str, Any]]:
        found = self.select(query, *values)
        names = [column[0] for column in found.description]
        return [dict(zip(names, row, strict=True)) for row in found]

    def without_steps(self, id: str) -> Episode:
        return self._episode(id)

    def outline(self, id: str) -> list[Heading]:
        paths = ("move.action", "observation.is_error", "observation.new_shift", "trace[0].kind")
        wanted = ", ".join(f"'$.{path}'" for path in paths)
        query = f"SELECT number, json_extract(document, {wanted}) {_LIVE} ORDER BY rowid"
        headings, rows = [], self._db.execute(query, (id,)).fetchall()
        for number, values in rows:
            action, is_error, new_shift, layered = json.loads(values)
            if len(rows) <= _READ_WHOLE and "$text" in values:
                with contextlib.suppress(InfrastructureError):  # The step's own part says so.
                    action = self._blobs.loads(values)[0]
            tool = action and str(action["name"])
            text = f"{tool} {_words_in(action['arguments'])[:4000]}" if action else ""
            headings.append(Heading(number, tool, text, is_error, new_shift, bool(layered)))
        return headings

    def steps_between(self, id: str, first: int, last: int) -> list[Step]:
        query = f"SELECT document {_LIVE} AND number BETWEEN ? AND ? ORDER BY rowid"
        return list(self._load(Step, query, id, first, last))

    def step_showing(self, id: str, text: str) -> int | None:
        query = f"SELECT min(number) {_LIVE} AND instr(document, ?)"
        number: int | None = self.select(query, id, json.dumps(text)[1:-1]).fetchone()[0]
        return number

    def checkpoints(self, id: str) -> list[tuple[int, int, float]]:
        """The number, steps and seconds of each."""
        query = "SELECT id, steps, seconds FROM checkpoints WHERE episode = ? ORDER BY id"
        return self.select(query, id).fetchall()

    def grades(self, id: str, details: bool) -> Iterator[tuple[int, Grade]]:
        """Of the checkpoints that have one, by number."""
        column = "grade" if details else "json_remove(grade, '$.details')"
        query = f"SELECT id, {column} FROM checkpoints WHERE episode = ? AND grade NOT NULL"
        for number, document in self.select(f"{query} ORDER BY id", id).fetchall():
            yield number, Grade.model_validate(self._blobs.loads(document))

    def workspace(self, checkpoint: int) -> Workspace:
        query = "SELECT json_extract(document, '$.snapshot') FROM checkpoints WHERE id = ?"
        snapshot = json.loads(self.select(query, checkpoint).fetchone()[0])
        listed, state = snapshot["files"], snapshot["state"]
        if isinstance(listed, dict):  # Unpacking it as JSON would read every file.
            listed = json.loads(self.content(Entry("", {"$bytes": listed["$json"]})))
        while isinstance(state, dict) and "inner" in state:  # each layer's envelope
            state = state["inner"]
        given = state.get("given") if isinstance(state, dict) else None
        files = {
            self.content(Entry("", file["path"])).decode(errors="replace"): _entry(file["data"])
            for file in listed
            if file["kind"] == "file"
        }
        return Workspace(files, given if isinstance(given, dict) else {})

    def content(self, entry: Entry) -> bytes:
        return bytes(self._blobs.loads(json.dumps(entry.stored)))


def _words_in(value: object) -> str:
    if isinstance(value, dict):
        return " ".join(_words_in(item) for key, item in value.items() if key != "$text")
    return " ".join(map(_words_in, value)) if isinstance(value, list) else str(value)


def _entry(stored: dict[str, str]) -> Entry:
    digest = stored.get("$bytes") or hashlib.sha256(base64.b64decode(stored["$base64"])).hexdigest()
    return Entry(digest, stored)
