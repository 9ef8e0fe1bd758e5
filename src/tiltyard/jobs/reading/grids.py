"""Finds the grids of text in a file, by its content and not by its name."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, islice

from tiltyard.jobs.reading.decoding import check_size, decode, is_archive, parsing
from tiltyard.jobs.reading.errors import DeliverableError
from tiltyard.jobs.reading.workbooks import sheets

Grid = list[list[str]]

HEADER_WITHIN = 30
MAX_ROWS = 5_000
MAX_COLUMNS = 100
MAX_CELL = 5_000
MAX_CELLS = 50_000
MAX_TEXT = 1_000_000
_MAX_GRIDS = 50
_RULE = re.compile(r"[-=:|+ ]+")


def grids(data: bytes, path: str, fit: Callable[[list[str]], int]) -> list[Grid]:
    """Every sheet or section, without blank rows.

    `fit` counts the wanted columns in a row. The separator is the one that finds most of them.
    """
    check_size(data, path)
    if is_archive(data):
        with parsing(path, "a workbook"):
            return _bounded(sheets(data, path), path)
    text = decode(data, path).strip("\n")
    if not text.strip():
        raise DeliverableError(f"{path} is empty.")
    if len(text) > MAX_TEXT:
        raise DeliverableError(f"{path} has more than {MAX_TEXT:,} characters.")
    if re.match(r'\s*(?:\[\s*[\[{\]]|\{\s*")', text):
        with parsing(path, "JSON"):
            return _bounded(_json(text), path)
    if any("|" in line and "-" in line and _RULE.fullmatch(line) for line in text.split("\n")):
        return _bounded(_markdown(text), path)
    with parsing(path, "CSV"):
        return _bounded([_delimited(text, fit)], path)


def _bounded(found: Iterable[Iterable[list[str]]], path: str) -> list[Grid]:
    kept: list[Grid] = []
    rows = cells = characters = 0
    for grid in found:
        kept.append([])
        for raw in grid:
            row = [cell.strip() for cell in raw[:MAX_COLUMNS]]
            while row and not row[-1]:
                row.pop()
            if not row:
                continue
            rows, cells = rows + 1, cells + len(row)
            characters += sum(map(len, row))
            for count, limit, what in (
                (rows, MAX_ROWS, "rows"),
                (cells, MAX_CELLS, "cells"),
                (characters, MAX_TEXT, "characters"),
                (max(map(len, row)), MAX_CELL, "characters in one cell"),
                (len(kept), _MAX_GRIDS, "tables"),
            ):
                if count > limit:
                    raise DeliverableError(f"{path} has more than {limit:,} {what}.")
            kept[-1].append(row)
    return kept


def _delimited(text: str, fit: Callable[[list[str]], int]) -> Iterator[list[str]]:
    def read(delimiter: str, text: str) -> Iterator[list[str]]:
        stream = io.StringIO(text)
        return csv.reader(stream, delimiter=delimiter, skipinitialspace=True)

    def best_header(delimiter: str) -> tuple[int, int]:
        rows = islice(filter(any, read(delimiter, text[:100_000])), HEADER_WITHIN)
        return max(((fit(row[:MAX_COLUMNS]), len(row)) for row in rows), default=(0, 0))

    if declared := re.match(r'"?sep=(.)"?.*\n', text, re.I):
        return read(declared[1], text[declared.end() :])
    rows = read(max(",;\t|", key=best_header), text)
    return ([re.sub(r'^="(.*)"$', r"\1", cell) for cell in row] for row in rows)


def _markdown(text: str) -> Iterator[Grid]:
    lines = (line.strip() for line in text.split("\n") if not line.startswith("+-"))
    for is_table, block in groupby(lines, key=lambda line: "|" in line):
        if is_table:
            yield [
                [
                    re.sub(r"\*\*|`", "", cell).replace("\\|", "|").replace("<br>", "\n")
                    for cell in re.split(r"(?<!\\)\|", line.removeprefix("|"))
                ]
                for line in block
                if not _RULE.fullmatch(line)
            ]


def _json(text: str) -> Iterator[Iterable[list[str]]]:
    try:
        document = json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
        document = [json.loads(line, parse_int=str) for line in text.split("\n") if line.strip()]
    for items in document.values() if isinstance(document, dict) else [document]:
        if not isinstance(items, list) or not items:
            continue
        if all(isinstance(item, list) for item in items):
            yield ([_text(value) for value in item] for item in items)
        elif all(isinstance(item, dict) for item in items):
            yield _records(items)


def _records(items: list[dict[str, object]]) -> Iterator[list[str]]:
    names = list(dict.fromkeys(name for item in items for name in item))[:MAX_COLUMNS]
    yield [_text(name) for name in names]
    for item in filter(None, items):
        yield [_text(item.get(name)) for name in names]


def _text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(map(_text, value))
    # JSON can spell half of a surrogate pair, which no report could then be written with.
    return "" if value is None else str(value).encode(errors="replace").decode()
