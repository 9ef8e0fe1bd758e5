"""Reads the YAML that people type, and writes YAML that they can read."""

import io
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from tiltyard.core.errors import UsageError

_OCTAL_OR_TIME = re.compile(r"[-+]?0[0-9_]+$|.*:")
# Parsers report these as something else, and an editor may not show them at all.
_FENCE = {r"^ *```": "Delete the Markdown fence"}
_YAML_SLIPS = _FENCE | {
    r"^ *\t|[:-]\t": "Put spaces for the tab",
    r"(^ *|[:-])[\xa0\u202f]": "Put a plain space for the no-break space",
}
_JSON_SLIPS = _FENCE | {
    r"^\s*(//|#|/\*)|,\s+//": "JSON has no comments: delete the one",
    r",\s*[\]}]": "Delete the comma before the closing bracket",
}


class _Loader(yaml.SafeLoader):
    def resolve(self, kind: type[yaml.Node], value: str, implicit: tuple[bool, bool]) -> str:
        """YAML 1.1 reads 010 as 8, 14:30 as 870 and a date as what JSON lacks. They stay text."""
        tag: str = super().resolve(kind, value, implicit)  # type: ignore[no-untyped-call]
        is_odd = tag.endswith((":int", ":float")) and _OCTAL_OR_TIME.match(value)
        return self.DEFAULT_SCALAR_TAG if is_odd or tag.endswith(":timestamp") else tag

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        # Unless they are escaped, YAML reads these as line breaks.
        style = '"' if re.search("[\x85\u2028\u2029]", text) else "|" if "\n" in text else None
        return self.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(str, _Dumper.represent_text)
# PyYAML follows YAML 1.1, in which 1e6 is text.
for _kind in (_Loader, _Dumper):
    _kind.add_implicit_resolver(
        "tag:yaml.org,2002:float",
        re.compile(r"[-+]?[0-9]+(\.[0-9]*)?[eE][-+]?[0-9]+$"),
        "-+0123456789",
    )


def read_yaml(file: Path) -> object:
    try:
        stream = io.BytesIO(data := file.read_bytes())
        stream.name = str(file)  # which messages show
        return yaml.load(stream, _Loader)
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except yaml.reader.ReaderError as error:
        raise UsageError(
            f"{file} is not text, at byte {error.position}. Save it as UTF-8."
        ) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        said = " ".join(str(error).split())
        if mark := getattr(error, "problem_mark", None):
            said += "." + _slip(data.decode("utf-8-sig", "replace"), mark.line, _YAML_SLIPS)
        raise UsageError(f"{file} is not valid YAML: {said}") from None


def read_settings(file: Path) -> dict[str, Any]:
    settings = read_yaml(file)
    if not isinstance(settings, dict | None):
        raise UsageError(f"{file} must hold keys with values, such as `seeds: 0-9`.")
    return settings or {}


def json_fault(error: json.JSONDecodeError) -> str:
    slip = _slip(error.doc, error.lineno - 1, _JSON_SLIPS)
    return f"{error.msg} (line {error.lineno}, column {error.colno}).{slip}"


def _slip(text: str, line: int, slips: Mapping[str, str]) -> str:
    """Advice, if a known slip is on the line at which a parser gave up, or on the one before."""
    first = max(line - 1, 0)
    near = "\n".join(text.split("\n")[first : line + 1])
    for pattern, advice in slips.items():
        if found := re.search(pattern, near, re.MULTILINE):
            number = first + 1 + near.count("\n", 0, found.start())
            return f" {advice} on line {number}."
    return ""


def as_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
