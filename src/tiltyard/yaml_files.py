"""Reads the YAML that people type, and writes YAML that they can read."""

import re
from pathlib import Path
from typing import Any

import yaml

from tiltyard.core.errors import UsageError


class _Loader(yaml.SafeLoader):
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
        with open(file, "rb") as stream:
            return yaml.load(stream, _Loader)
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except yaml.reader.ReaderError as error:
        raise UsageError(
            f"{file} is not text, at byte {error.position}. Save it as UTF-8."
        ) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not valid YAML: {' '.join(str(error).split())}") from None


def read_settings(file: Path) -> dict[str, Any]:
    settings = read_yaml(file)
    if not isinstance(settings, dict | None):
        raise UsageError(f"{file} must hold keys with values, such as `seeds: 0-9`.")
    return settings or {}


def as_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)
