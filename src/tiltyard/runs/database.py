"""The store's SQLite file and its format version."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from tiltyard.core.errors import InfrastructureError, NotFoundError, UsageError
from tiltyard.runs.stalls import stalling

FORMAT = 1
FILE_NAME = "tiltyard.db"

_APPLICATION_ID = 0x54494C54
_WAIT_SECONDS = 60
_TABLES = (
    "CREATE TABLE runs (id TEXT PRIMARY KEY, document TEXT NOT NULL)",
    """CREATE TABLE episodes (
        id TEXT PRIMARY KEY, run TEXT NOT NULL REFERENCES runs, seed TEXT NOT NULL,
        attempt INTEGER NOT NULL, status TEXT NOT NULL, reward REAL, document TEXT NOT NULL,
        UNIQUE (run, seed, attempt))""",
    """CREATE TABLE steps (
        episode TEXT NOT NULL REFERENCES episodes, number INTEGER NOT NULL,
        superseded INTEGER NOT NULL DEFAULT 0, document TEXT NOT NULL)""",
    """CREATE TABLE checkpoints (
        id INTEGER PRIMARY KEY, episode TEXT NOT NULL REFERENCES episodes, steps INTEGER NOT NULL,
        seconds REAL NOT NULL, document TEXT NOT NULL, grade TEXT)""",
    "CREATE TABLE errors (episode TEXT NOT NULL REFERENCES episodes, document TEXT NOT NULL)",
    "CREATE INDEX steps_by_episode ON steps (episode, superseded)",
    "CREATE INDEX checkpoints_by_episode ON checkpoints (episode)",
)


def open_database(folder: Path, create: bool) -> sqlite3.Connection:
    path = folder / FILE_NAME
    if not create and not path.is_file():
        raise NotFoundError(f"{folder} is not a store: it has no {FILE_NAME}.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Reading a file with a write-ahead log means making that log, which a read-only folder
        # does not allow. With no log there, nothing is writing, and the file is all there is.
        frozen = not (create or is_writable(folder) or (folder / f"{FILE_NAME}-wal").exists())
        db = sqlite3.connect(
            f"{path.absolute().as_uri()}{'?immutable=1' if frozen else ''}",
            timeout=_WAIT_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        try:
            _check_or_create(db, path, create)
        except BaseException:
            db.close()
            raise
    except (OSError, sqlite3.Error) as error:
        raise UsageError(f"Cannot open the store {folder}: {error}.") from error
    return db


def is_writable(folder: Path) -> bool:
    return os.access(folder, os.W_OK) and os.access(folder / FILE_NAME, os.W_OK)


@contextlib.contextmanager
def transaction(db: sqlite3.Connection, mode: str = "IMMEDIATE") -> Iterator[None]:
    try:
        with db:
            with stalling():
                db.execute(f"BEGIN {mode}")
            yield
    except (OSError, sqlite3.OperationalError) as error:
        raise InfrastructureError(f"Cannot write to the store: {error}.") from error


def _check_or_create(db: sqlite3.Connection, path: Path, create: bool) -> None:
    if create:
        with transaction(db):
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                for statement in _TABLES:
                    db.execute(statement)
                db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                db.execute(f"PRAGMA user_version = {FORMAT}")
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise UsageError(f"{path} is not a Tiltyard store.")
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise UsageError(
            f"{path} has format {found}, and this Tiltyard reads {FORMAT}. Upgrade it."
        )
    if create:
        _use_write_ahead_log(db)
        # A statement's own journal would go to the temporary folder, which may be full.
        db.execute("PRAGMA temp_store = MEMORY")
    db.execute("PRAGMA synchronous = NORMAL")


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    # This pragma does not wait for another process's lock, as other statements do.
    deadline = time.monotonic() + _WAIT_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
