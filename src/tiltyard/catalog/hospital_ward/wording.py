"""The job's prose, which is kept in text/."""

import functools
import tomllib
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent / "text"


@functools.cache
def page(name: str) -> str:
    return (_FOLDER / f"{name}.md").read_text(encoding="utf-8")


@functools.cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def line(key: str, /, **blanks: object) -> str:
    return str(table("lines")[key]).format(**blanks)
