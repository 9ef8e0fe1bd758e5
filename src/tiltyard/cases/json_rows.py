"""Reads cases from JSON: one object a line, objects over several lines, or one list of them."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from tiltyard.cases.case import Columns, Row, column_name
from tiltyard.core.errors import UsageError
from tiltyard.core.value import without_repeats
from tiltyard.yaml_files import json_fault

_BETWEEN = re.compile(r"(?:[\s,]|(?://|#)[^\n]*)*+")


def is_json(text: str) -> bool:
    return bool(re.match(_BETWEEN.pattern + r"""(\{\s*["'}]|\[\s*[{\]])""", text))


def json_rows(text: str, file: Path, expected: Collection[str]) -> list[Row]:
    found = list(_documents(text, file))
    if len(found) == 1:
        found = _unwrapped(*found[0], expected)
    rows = []
    for where, item in found:
        if not isinstance(item, dict):
            raise UsageError(
                f'{file}, {where}: a case is an object such as {{"input": "..."}}, '
                f"not {json.dumps(item):.60}."
            )
        columns = Columns({column_name(key): value for key, value in item.items()})
        if len(columns) < len(item):
            raise UsageError(f"{file}, {where}: two keys differ only in case or spacing.")
        rows.append(Row(where, columns))
    return rows


def _unwrapped(where: str, document: Any, expected: Collection[str]) -> list[tuple[str, Any]]:
    if isinstance(document, dict) and not any(column_name(key) in expected for key in document):
        lists = [value for value in document.values() if isinstance(value, list)]
        if len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]):
            document = lists[0]
    if isinstance(document, list):
        return [(f"item {number}", item) for number, item in enumerate(document, 1)]
    return [(where, document)]


def _documents(text: str, file: Path) -> Iterator[tuple[str, Any]]:
    # pandas writes NaN for an empty cell.
    decoder = json.JSONDecoder(
        object_pairs_hook=without_repeats,
        parse_constant=lambda name: None if name == "NaN" else float(name),
    )
    line, counted, end = 1, 0, 0
    while (gap := _BETWEEN.match(text, end)) and (start := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, start), start
        try:
            document, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise UsageError(
                f"{file}: what starts on line {line} is not valid JSON. {json_fault(error)}"
            ) from None
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{file}, line {line}: {error}.") from None
        yield f"line {line}", document
