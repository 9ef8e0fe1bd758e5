"""The service's database: as it is at the start, and what can be read of the agent's."""

import contextlib
import sqlite3
from collections import Counter
from datetime import timedelta
from typing import NamedTuple

from tiltyard.catalog.on_call.truth import TEXTS, Truth

_COLUMNS = "id, card, pence, source, ref, route, at"
_MOST_ROWS = 20_000
_MOST_STEPS = 2_000_000

Row = tuple[object, ...]


class Books(NamedTuple):
    """
    Attributes:
        altered: How many of the first rows are changed or gone.
        charged: The net pence that new rows take from each card.
        fares: How many new rows take something from each card.
        fault: Why the file could not be read.
    """

    altered: int
    charged: Counter[str]
    fares: Counter[str]
    fault: str = ""


def first_database(truth: Truth) -> bytes:
    with contextlib.closing(sqlite3.connect(":memory:")) as db:
        db.execute("PRAGMA page_size = 1024")
        db.executescript(TEXTS.page("service/fares/schema.sql.txt"))
        db.executemany("INSERT INTO cards VALUES (?, ?, ?, ?)", truth.cards)
        db.executemany("INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?)", _first_rows(truth))
        db.commit()
        return db.serialize()


def read_books(truth: Truth, data: bytes) -> Books:
    """The file is the agent's, so it may run no function or recursion, and is cut short."""
    first = _first_rows(truth)
    # SQLite reads from memory only what is not marked as having a write-ahead log.
    data = data[:18] + b"\1\1" + data[20:]
    allowed = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ)
    try:
        with contextlib.closing(sqlite3.connect(":memory:")) as db:
            db.deserialize(data)
            db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 4000)
            db.set_progress_handler(lambda: 1, _MOST_STEPS)
            db.set_authorizer(lambda action, *_: 0 if action in allowed else sqlite3.SQLITE_DENY)
            rows = db.execute(f"SELECT {_COLUMNS} FROM ledger LIMIT {_MOST_ROWS}").fetchall()
            cards = db.execute(
                f"SELECT number, holder, concession, blocked FROM cards LIMIT {_MOST_ROWS}"
            ).fetchall()
    except (sqlite3.Error, MemoryError, OverflowError, UnicodeError) as error:
        return Books(len(first), Counter(), Counter(), f"The database cannot be read: {error}.")
    charged: Counter[str] = Counter()
    fares: Counter[str] = Counter()
    for id, card, pence, *_ in rows:
        if id not in range(1, len(first) + 1) and isinstance(pence, int):
            charged[str(card)] -= pence
            fares[str(card)] += pence < 0
    return Books(len({*first} - {*rows}) + len({*truth.cards} - {*cards}), charged, fares)


def _first_rows(truth: Truth) -> list[Row]:
    opened = (truth.tuesday - timedelta(days=60, hours=-12)).isoformat()
    rows: list[Row] = [
        (card.number, 4000, "shop", f"S{n:05}", None, opened) for n, card in enumerate(truth.cards)
    ]
    rows += [
        (tap.card.number, -tap.pence, tap.gate.name, tap.ref, tap.gate.route, tap.at.isoformat())
        for tap in sorted([*truth.history, *truth.forged], key=lambda tap: tap.at)
    ]
    return [(id, *row) for id, row in enumerate(rows, 1)]
