"""Finds the instances in the layouts that people keep them in, and names their splits."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import tiltyard
from tiltyard.drivers.hub import from_hub
from tiltyard.drivers.swebench.instances import Instance, instance_of

SPLITS = ("verified", "lite", "lite-dev", "test", "dev")
INSTALL = "pip install 'tiltyard[swebench]'"
_HUB = ("SWE-bench/SWE-bench_Verified", "SWE-bench/SWE-bench_Lite", "SWE-bench/SWE-bench")
_SUFFIXES = (".parquet", ".arrow", ".jsonl", ".json")
_PLACES = ("", "data/", "test/", "dev/", "snapshots/*/data/")
_NOT_INSTANCES = re.compile(r"^\.|^train\b|pred(s|ictions)|^(dataset_\w+|state)\.json$")


def read_instances(data: Path | None) -> list[tiltyard.Listed[Instance]]:
    """An instance that is in several sets is listed once, where it first comes."""
    if data is None:
        roots = [from_hub(repo, ["data/test-*", "data/dev-*"]) for repo in _HUB]
        files = [file for root in roots for file in _files_in(root)]
    else:
        files = [data] if data.is_file() else _files_in(data) or _files_below(data)
    if not files:
        raise tiltyard.UsageError(
            f"{data or _HUB[0]} holds no {', '.join(_SUFFIXES)} file of SWE-bench instances."
        )
    listed: dict[str, tiltyard.Listed[Instance]] = {}
    for file in files:
        seen = set()
        for where, row in _rows(file):
            instance = instance_of(row, where)
            if (id := instance.instance_id) in seen:
                raise tiltyard.UsageError(f"{where}: {id} is in this file twice.")
            seen.add(id)
            first = listed.get(id, tiltyard.Listed(id, instance))
            splits = {*first.splits, *_splits_of(file)}
            listed[id] = first._replace(splits=tuple(s for s in SPLITS if s in splits))
    return list(listed.values())


def _files_in(folder: Path) -> list[Path]:
    for suffix in _SUFFIXES:
        found = (file for place in _PLACES for file in folder.glob(f"{place}*{suffix}"))
        if files := [file for file in found if not _NOT_INSTANCES.search(file.name)]:
            return sorted(files, key=_rank)
    return []


def _files_below(parent: Path) -> list[Path]:
    folders = (f for f in parent.glob("*/") if re.search(r"swe.?bench", f.name, re.I))
    return sorted((file for folder in folders for file in _files_in(folder)), key=_rank)


def _rank(file: Path) -> tuple[list[int], Path]:
    return [SPLITS.index(split) for split in _splits_of(file)], file


def _splits_of(file: Path) -> tuple[str, ...]:
    """The rows do not say, so the names of the file and its folders must."""
    words = {*re.split(r"[^a-z]+", file.stem.lower()), file.parent.name}
    sets = re.findall(r"swe.?bench.?(verified|lite)\b", "/".join(file.parts[-5:]).lower())
    subset = next((name for name in ("verified", "lite", *sets[::-1]) if name in words), None)
    subset = subset or next(reversed(sets), None)
    if "dev" in words:
        return ("lite-dev", "dev") if subset == "lite" else ("dev",)
    return (subset, "test") if subset else ("test",) if "test" in words else ()


def _rows(file: Path) -> Iterator[tuple[str, object]]:
    try:
        if file.suffix in (".parquet", ".arrow"):
            yield from ((f"{file}, row {n}", row) for n, row in enumerate(_table(file), 1))
        else:
            yield from _json_rows(file, file.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise tiltyard.UsageError(f"{file} is not UTF-8 text: {error}.") from None
    except OSError as error:
        raise tiltyard.UsageError(f"Cannot read {file}: {error.strerror or error}.") from None


def _json_rows(file: Path, text: str) -> Iterator[tuple[str, object]]:
    if text.startswith("version https://git-lfs"):
        raise tiltyard.UsageError(f"{file} is a Git LFS pointer. Run: git lfs pull")
    try:
        whole = json.loads(text)
    except ValueError as error:
        if text.lstrip().startswith(("[", "{\n")):
            raise tiltyard.UsageError(f"{file} is not valid JSON: {error}.") from None
    else:
        by_id = isinstance(whole, dict) and all(isinstance(v, dict) for v in whole.values())
        rows = whole.values() if by_id else whole if isinstance(whole, list) else [whole]
        yield from ((f"{file}, row {n}", row) for n, row in enumerate(rows, 1))
        return
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield f"{file}, line {number}", json.loads(line)
        except json.JSONDecodeError as error:
            cause = f"{error.msg}, at column {error.colno}"
            raise tiltyard.UsageError(f"{file}, line {number} is not JSON: {cause}.") from None


def _table(file: Path) -> list[object]:
    try:
        import pyarrow.ipc
        import pyarrow.parquet
    except ImportError:
        raise tiltyard.UsageError(f"Reading {file} needs pyarrow. Run: {INSTALL}") from None
    try:
        if file.suffix == ".arrow":
            return list(pyarrow.ipc.open_stream(file.read_bytes()).read_all().to_pylist())
        return list(pyarrow.parquet.ParquetFile(file).read().to_pylist())
    except pyarrow.ArrowException as error:
        raise tiltyard.UsageError(f"{file} is not a whole {file.suffix} file: {error}") from None
