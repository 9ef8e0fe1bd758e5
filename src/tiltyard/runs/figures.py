"""The table `figures`: one short row for each episode, derived from its document.

Triggers mark a row as stale whenever its episode is written, even by a release that knows nothing
of this table. This release's writer fills the row in at once, and a reader fills in the rest.
"""

import json
import logging
import math
import sqlite3
from typing import Any

from tiltyard.core.value import as_text
from tiltyard.runs.database import transaction

_COLUMNS = (
    *("id", "run", "seed", "attempt", "status", "reward", "unjudged", "steps", "seconds"),
    *("input_tokens", "output_tokens", "cached_tokens", "ending", "error", "canaries", "faults"),
    *("task", "split", "started_at", "met", "missed", "capabilities"),
)
_TABLE = (
    "figures (serial INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, "
    f"{', '.join(_COLUMNS[1:])})"
)
_INDEX = "CREATE INDEX figures_stale ON figures (serial) WHERE status IS NULL"
_FOR_SUMS = (
    "CREATE INDEX figures_for_sums ON figures "
    "(run, status, unjudged, seed, reward, steps, input_tokens, output_tokens, canaries, faults)"
)
_MARK = "BEGIN DELETE FROM figures WHERE id = NEW.id; INSERT INTO figures (id) VALUES (NEW.id); END"
_TRIGGERS = {"figures_on_insert": "INSERT", "figures_on_update": "UPDATE"}
_INSERT = f"INSERT INTO figures ({', '.join(_COLUMNS)}) VALUES ({', '.join('?' * len(_COLUMNS))})"
_BATCH = 500
_WORTH_A_WORD = 10_000

_log = logging.getLogger("tiltyard")


class Figures:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._is_private = False
        self._compared_at: int | None = None

    def install(self) -> None:
        """Within a transaction. If any part is missing, all are made anew."""
        if self._is_installed():
            return
        self._db.execute("DROP TABLE IF EXISTS figures")
        self._db.execute(f"CREATE TABLE {_TABLE}")
        self._db.execute(_INDEX)
        self._db.execute(_FOR_SUMS)
        for name, event in _TRIGGERS.items():
            self._db.execute(f"DROP TRIGGER IF EXISTS {name}")
            self._db.execute(f"CREATE TRIGGER {name} AFTER {event} ON episodes {_MARK}")
        self._db.execute("INSERT INTO figures (id) SELECT id FROM episodes ORDER BY rowid")

    def put(self, id: str, status: str, document: str) -> None:
        """Within the transaction that writes the episode."""
        self._db.execute("DELETE FROM figures WHERE id = ?", (id,))
        self._db.execute(_INSERT, _row(id, status, document))

    def catch_up(self, writable: bool) -> int:
        """Fill in the stale rows, and give a number that changes whenever any row does.

        If the store is not `writable`, they go into a table that lasts as long as the connection.
        """
        if self._is_private or not writable:
            self._catch_up_in_private()
        else:
            if not self._is_installed():
                with transaction(self._db):
                    self.install()
            self._fill_in("IMMEDIATE")
        return self._db.execute("SELECT max(serial) FROM figures").fetchone()[0] or 0

    def _catch_up_in_private(self) -> None:
        db = self._db
        if not self._is_private:
            is_there = self._is_installed()
            if is_there and not db.execute("SELECT 1 FROM figures WHERE status IS NULL").fetchone():
                return
            db.execute(f"CREATE TEMP TABLE {_TABLE}")
            db.execute(_INDEX)
            db.execute(_FOR_SUMS)
            self._is_private = True
        version = db.execute("PRAGMA data_version").fetchone()[0]
        if version != self._compared_at:
            db.execute(
                "INSERT OR REPLACE INTO figures (id) SELECT e.id FROM episodes e "
                "LEFT JOIN figures f USING (id) WHERE f.status IS NOT e.status ORDER BY e.rowid"
            )
            self._fill_in("DEFERRED")
            self._compared_at = version

    def _fill_in(self, mode: str) -> None:
        db, after = self._db, 0
        (stale,) = db.execute("SELECT count(*) FROM figures WHERE status IS NULL").fetchone()
        if stale >= _WORTH_A_WORD:
            _log.warning("Indexing %s episodes.", f"{stale:,}")
        query = (
            "SELECT serial, id, e.status, document FROM figures f JOIN episodes e USING (id) "
            f"WHERE f.status IS NULL AND serial > ? ORDER BY serial LIMIT {_BATCH}"
        )
        # Documents are parsed outside the transaction, so that a run is not kept waiting.
        while rows := [(serial, _row(*rest)) for serial, *rest in db.execute(query, (after,))]:
            with transaction(db, mode):
                for after, row in rows:
                    if db.execute("DELETE FROM figures WHERE serial = ?", (after,)).rowcount:
                        db.execute(_INSERT, row)

    def _is_installed(self) -> bool:
        names = ("figures", "figures_stale", "figures_for_sums", *_TRIGGERS)
        query = "SELECT count(*) FROM main.sqlite_master WHERE name IN (?, ?, ?, ?, ?)"
        return bool(self._db.execute(query, names).fetchone()[0] == len(names))


def _row(id: str, status: str, document: str) -> tuple[object, ...]:
    """From the document as it is stored, so that no blob is read."""
    episode = json.loads(document)
    task, usage, error = episode["task"], episode["usage"], episode["error"]
    grade = episode["grade"] or {}
    kinds: dict[str, bool] = {}
    for each in grade.get("requirements", ()):
        kind = _text(each.get("kind") or each["id"]) or ""
        kinds[kind] = kinds.get(kind, True) and each["earned"] == each["weight"]
    return (
        *(id, episode["run"], str(task["seed"]), episode["attempt"], status, grade.get("reward")),
        *(bool(grade.get("unjudged")), episode["steps"], episode["seconds"]),
        *(usage["input_tokens"], usage["output_tokens"], usage.get("cached_tokens", 0)),
        *(episode["ending"], error and _text(f"{error['type']} in {error['stage']}")),
        *(len(episode.get("canaries", ())), len(episode.get("faults", ()))),
        *(_text(task["id"]), _text(task["split"]), episode["started_at"]),
        json.dumps([kind for kind, met in kinds.items() if met]),
        json.dumps([kind for kind, met in kinds.items() if not met]),
        json.dumps(_capabilities(grade, episode["environment"]["capabilities"]) if grade else {}),
    )


def _capabilities(grade: dict[str, Any], declared: list[str]) -> dict[str, float]:
    """The share earned of each one's points. If no requirement names any, the whole reward."""
    named: dict[str, list[dict[str, Any]]] = {}
    for each in grade["requirements"]:
        if each.get("capability"):
            named.setdefault(str(each["capability"]), []).append(each)
    shares = {
        name: math.fsum(r["earned"] for r in rows) / math.fsum(r["weight"] for r in rows)
        for name, rows in named.items()
    }
    return shares or dict.fromkeys(map(str, declared), grade["reward"])


def _text(value: object) -> str | None:
    return None if value is None else as_text(str(value))
