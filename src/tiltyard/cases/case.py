"""One row of a team's cases."""

import hashlib
import json
import re
import unicodedata
from typing import Any, NamedTuple

from tiltyard.core.errors import suggest


def column_name(written: str) -> str:
    """`Expected Answer`, `expected-answer` and `EXPECTED_ANSWER` are one column."""
    plain = unicodedata.normalize("NFKC", written).casefold().strip("\ufeff\u200b \t\n")
    return re.sub(r"[\s_-]+", "_", plain)


def digest_of(data: object) -> str:
    text = json.dumps(data, sort_keys=True, ensure_ascii=False)
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


class Columns(dict[str, Any]):
    """A case's values, found by any spelling of a column's name."""

    def __missing__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(f"The case has no column {key!r}. {suggest(str(key), self)}")
        return self[column_name(key)]

    def __contains__(self, key: object) -> bool:
        return super().__contains__(column_name(str(key)))

    def get(self, key: str, default: Any = None, /) -> Any:
        return super().get(column_name(key), default)


class Row(NamedTuple):
    """`where` is its line or its place in a list, for messages."""

    where: str
    columns: Columns


class Case(NamedTuple):
    """Only `request` reaches the agent. `digest` changes when one of the values does."""

    id: str
    request: str
    digest: str
    columns: Columns
