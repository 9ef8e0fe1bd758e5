"""From a file's rows to cases, each with its id and the request that the agent gets."""

import copy
import json
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path

from tiltyard.cases.case import Case, Columns, Row, column_name, digest_of
from tiltyard.cases.csv_rows import csv_rows
from tiltyard.cases.json_rows import is_json, json_rows
from tiltyard.cases.text import read_text
from tiltyard.core.errors import UsageError, suggest
from tiltyard.core.value import as_text

Prompt = str | Callable[[Columns], object]

_INPUTS = ("input", "prompt", "question")
_IDS = ("id", "case_id")
_FIELD = re.compile(r"\{(\w[\w -]*)\}")


def read_cases(file: Path, prompt: Prompt | None = None, id: str | None = None) -> list[Case]:
    """`prompt` makes a case's request, and `id` is the column that names it."""
    text = read_text(file)
    ids = (column_name(id),) if id else _IDS
    expected = {*ids, *(columns_in(prompt) or _INPUTS)}
    as_json = is_json(text) or file.suffix.lower() in (".json", ".jsonl", ".ndjson")
    rows = (json_rows if as_json else csv_rows)(text, file, expected)
    if not rows:
        raise UsageError(f"{file} has no cases. CSV needs a header, and a row for each case.")
    names = list(dict.fromkeys(name for row in rows for name in row.columns))
    prompt = prompt or _plain_prompt(names, file)
    for needed in [*columns_in(prompt), *(ids if id else ())]:
        if needed not in names:
            raise UsageError(f"{file} has no column {needed!r}. {suggest(needed, names)}")
    id_column = next((name for name in ids if name in names), None)
    cases, places = [], dict[str, str]()
    for row in rows:
        case = _case(row, prompt, id_column, f"{file}, {row.where}")
        if case.id in places:
            same = f"the id {case.id!r}" if id_column else "the same input, and there is no id"
            raise UsageError(
                f"{file}: {places[case.id]} and {row.where} have {same}. "
                "Give each case an id of its own, or delete one."
            )
        places[case.id] = row.where
        cases.append(case)
    return cases


def _plain_prompt(names: list[str], file: Path) -> str:
    found = [name for name in _INPUTS if name in names]
    if len(found) != 1:
        raise UsageError(
            f"Which column of {file} is the agent to see? It has {', '.join(names):.300}. Call "
            "exactly one of them input, prompt or question, or write in the verifier's file "
            'PROMPT = "{column}".'
        )
    return f"{{{found[0]}}}"


def columns_in(prompt: Prompt | None) -> list[str]:
    return [column_name(name) for name in _FIELD.findall(prompt)] if isinstance(prompt, str) else []


def _case(row: Row, prompt: Prompt, id_column: str | None, where: str) -> Case:
    columns = row.columns
    shown = [_spelt(columns.get(name)) for name in sorted(set(columns_in(prompt)))]
    if shown and not "".join(shown).strip():
        raise UsageError(f"{where} has no {columns_in(prompt)[0]}. Fill it in, or delete the case.")
    digest = digest_of({name: value for name, value in columns.items() if value not in ("", None)})
    if id_column:
        id = _id(columns.get(id_column))
        if not id:
            raise UsageError(f"{where} has no {id_column}. Give it one, or delete the case.")
    elif shown:
        id = f"{_id(' '.join(shown))[:40].strip()} #{digest_of(shown)}"
    else:
        id = f"#{digest}"
    return Case(id, as_text(_request(prompt, columns, where)), digest, columns)


def _request(prompt: Prompt, columns: Columns, where: str) -> str:
    if isinstance(prompt, str):
        return _FIELD.sub(lambda field: _spelt(columns.get(field[1])), prompt)
    try:
        request = prompt(copy.deepcopy(columns))
    except Exception as error:
        raise UsageError(f"PROMPT failed on {where}: {type(error).__name__}: {error}") from error
    if not isinstance(request, str) or not request.strip():
        raise UsageError(f"PROMPT must return the request, but gave {request!r:.60} for {where}.")
    return request


def _id(value: object) -> str:
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    return " ".join(unicodedata.normalize("NFC", as_text(_spelt(whole))).split())


def _spelt(value: object) -> str:
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)
