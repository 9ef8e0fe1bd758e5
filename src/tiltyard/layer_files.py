"""Layer stacks in files: YAML, or a Python file with one rule."""

import importlib.util
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pydantic import JsonValue, ValidationError

from tiltyard.core.errors import UsageError
from tiltyard.core.registry import registered
from tiltyard.core.snapshot import Snapshot
from tiltyard.core.value import Config, explain
from tiltyard.layers import WrittenRule
from tiltyard.layers.layer import Layer, as_data, as_layer
from tiltyard.runs.restarts import restart_at
from tiltyard.whole_files import write_whole
from tiltyard.yaml_files import as_yaml, json_fault, read_yaml

FORMAT = 1


class _Stack(Config):
    """`about` is for the reader. A curriculum says in it where it came from."""

    format: int = FORMAT
    about: dict[str, Any] = {}
    layers: list[Any] | None


class _FromEpisode(Config):
    episode: str
    step: int
    store: Path = Path("runs")
    show: bool = True


def load_layers(path: str | os.PathLike[str]) -> list[Layer]:
    """The layers in a file, innermost first. Paths in it count from its folder."""
    file = Path(path).expanduser()
    if file.suffix.lower() == ".py":
        return [WrittenRule.parse({"code": _source(file)}, str(file))]
    return [as_layer(entry) for entry in _entries(_stack(file).layers or [], file)]


def about_layers(path: Path) -> dict[str, Any]:
    return {} if path.suffix.lower() == ".py" else _stack(path).about


def save_layers(layers: Iterable[object], path: str | os.PathLike[str]) -> None:
    """Write a file that stands alone: a rule's code and a Setup's snapshot are in it."""
    file = Path(path).expanduser()
    read_back = _entries(as_data(map(as_layer, layers)), file)  # or it could not be loaded
    write_whole(file, layers_as_yaml(read_back))


def layers_as_yaml(layers: Iterable[Layer], about: dict[str, JsonValue] | None = None) -> str:
    described = {"about": about} if about else {}
    return as_yaml({"format": FORMAT, **described, "layers": as_data(layers)})


def _stack(file: Path) -> _Stack:
    data = read_yaml(file)
    if isinstance(data, dict) and isinstance(found := data.get("format"), int) and found > FORMAT:
        raise UsageError(
            f"{file} has format {found}, and this Tiltyard reads {FORMAT}. Upgrade it."
        )
    if not isinstance(data, dict | list):
        raise UsageError(f"{file} must hold a list of layers under `layers:`.")
    return _Stack.parse({"layers": data} if isinstance(data, list) else data, str(file))


def _entries(entries: list[Any], file: Path) -> Iterator[Layer]:
    for number, entry in enumerate(entries, 1):
        try:
            yield from _resolved(entry, file.parent)
        except UsageError as error:
            raise UsageError(f"{file}, layer {number}: {error}") from None


def _resolved(entry: Any, folder: Path) -> list[Layer]:
    """An entry's layers, with the files that it names read."""
    match entry:
        case {"rule": str(name)} if len(entry) == 1:
            entry = {"rule": {"code": _source(folder / name)}}
        case {"rule": {"file": str(name), **rest}} if "code" not in rest:
            entry = {**entry, "rule": {"code": _source(folder / name), **rest}}
        case {"setup": {"episode": _} as settings} if len(entry) == 1:
            start = _FromEpisode.parse(settings, "setup")
            store = folder / start.store.expanduser()
            return restart_at(store, start.episode, start.step, start.show)
        case {"setup": {"snapshot": str(name), **rest}}:
            entry = {**entry, "setup": {"snapshot": _snapshot(folder / name), **rest}}
        case {"link": {"environment": str(name), **rest}}:
            path = folder / Path(name).expanduser()
            name = str(path.resolve()) if name not in registered() and path.exists() else name
            entry = {**entry, "link": {"environment": name, **_nested(rest, folder)}}
        case {"mix": {"choices": list(choices), **rest}}:
            entry = {**entry, "mix": {"choices": [_nested(c, folder) for c in choices], **rest}}
    return [as_layer(entry)]


def _nested(settings: Any, folder: Path) -> Any:
    if not (isinstance(settings, dict) and isinstance(settings.get("layers"), list)):
        return settings
    return {**settings, "layers": [x for e in settings["layers"] for x in _resolved(e, folder)]}


def _source(file: Path) -> str:
    data = _read(file)
    try:
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            return data.decode("utf-16").replace("\r\n", "\n")
        return importlib.util.decode_source(data)
    except (SyntaxError, UnicodeError):
        raise UsageError(f"{file} is not text. Save it as UTF-8.") from None


def _snapshot(file: Path) -> Snapshot:
    data = _read(file)
    try:
        return Snapshot.of_json(json.loads(data))
    except json.JSONDecodeError as error:
        why = json_fault(error)
    except (ValueError, RecursionError) as error:
        why = explain(error) if isinstance(error, ValidationError) else str(error)
    raise UsageError(f"{file} is not a snapshot, as `model_dump_json` writes one: {why}")


def _read(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
