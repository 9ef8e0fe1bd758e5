"""Corrupts the fields of a JSON value: a table's rows, a document, or all the calls of a tool."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tiltyard.audit.corruption import wrong_pieces, wrong_values
from tiltyard.audit.guessing import is_prose

Path = tuple[str | int, ...]

_GONE = object()
_MOST_OF_A_FIELD = 200


class Change(NamedTuple):
    """
    Attributes:
        field: The keys that lead to it, the same in every row.
        about: What it touches, in words that a requirement's id or evidence may share.
        one: Which row or piece, if it is not all of them.
    """

    field: str
    how: str
    edits: Mapping[Path, Any]
    about: str = ""
    one: str = ""

    def apply(self, tree: Any) -> Any:
        holder = [copy.deepcopy(tree)]
        for path, value in reversed(list(self.edits.items())):
            parent: Any = holder
            last: str | int = 0
            for key in path:
                parent, last = parent[last], key
            if value is _GONE:
                del parent[last]
            else:
                parent[last] = value
        return holder[0]


def changes(
    tree: Any, seen: str = "", choices: Callable[[Path], Sequence[Any]] = lambda path: ()
) -> Iterator[Change]:
    """Each field in all rows at once, and in each row alone."""
    fields: dict[str, dict[Path, Any]] = {}
    for path, value in _walk(tree, ()):
        name = ".".join(key for key in path if isinstance(key, str))
        is_item = bool(path) and isinstance(path[-1], int)
        fields.setdefault(f"{name}[]" if is_item else name, {})[path] = value
    for name, values in fields.items():
        scalars = [value for value in values.values() if not isinstance(value, list | dict)]
        others = list(choices(next(iter(values))) or dict.fromkeys(scalars))
        ways: dict[str, dict[Path, Any]] = {}
        for path, value in values.items():
            gone = [("left out", _GONE)] if path else []
            for how, new in (*wrong_values(value, others, seen), *gone):
                if new != value:
                    ways.setdefault(how, {})[path] = new
        for how, edits in ways.items():
            yield Change(name, how, edits, _row(tree, next(iter(edits))) if len(edits) < 2 else "")
            for path in list(edits)[:_MOST_OF_A_FIELD] if len(edits) > 1 else ():
                yield Change(name, how, {path: edits[path]}, _row(tree, path), _number(path))
        for path, value in list(values.items())[:_MOST_OF_A_FIELD]:
            if isinstance(value, str) and is_prose(value):
                for how, piece, text in wrong_pieces(value):
                    yield Change(name, how, {path: text}, piece, f"{_number(path)} {piece!r:.60}")


def _walk(value: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    yield path, value
    if isinstance(value, list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _walk(item, (*path, key))


def _row(tree: Any, path: Path) -> str:
    """The innermost record that `path` lies in."""
    row = tree
    for key in path:
        tree = tree[key]
        row = tree if isinstance(tree, dict) or isinstance(key, int) else row
    return str(list(row.values()) if isinstance(row, dict) else row)[:400]


def _number(path: Path) -> str:
    return "#" + ".".join(str(key + 1) for key in path if isinstance(key, int))
