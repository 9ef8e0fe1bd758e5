"""Recipes: how to set up an instance's repository without its official image."""

import codecs
import difflib
import fnmatch
import functools
import os
import sys
from pathlib import Path
from typing import Any, Literal, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

import tiltyard
from tiltyard.drivers.swebench.instances import faults

FILE = "recipes.yaml"


class _Typed(BaseModel):
    model_config = ConfigDict(frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                [near] = difflib.get_close_matches(str(key), cls.model_fields, n=1, cutoff=0)
                raise ValueError(f"unknown key {key!r}. Did you mean {near!r}?")
            if key == "python" and isinstance(data[key], float):
                raise ValueError('put the version of python in quotes, as in "3.10"')
        return data


class Recipe(_Typed):
    """The keys are described in docs/drivers/swebench.md."""

    instances: tuple[str, ...] = Field(min_length=1)
    sdist: str | None = Field(default=None, pattern=r"^[\w.-]+==[\w.!+-]+$")
    sha256: str | None = Field(default=None, pattern=r"^[0-9a-f]{64}$")
    git: str | None = None
    path: Path | None = None
    python: str
    requirements: tuple[str, ...] = ()
    requirements_file: Path | None = None
    install: str = "python -m pip install --no-deps --no-build-isolation --editable ."
    rebuild: str | None = None
    test: str | None = None
    log_parser: str | None = None
    timeout_seconds: float = Field(default=1800, gt=0, allow_inf_nan=False)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if sum(source is not None for source in (self.sdist, self.git, self.path)) != 1:
            raise ValueError("give exactly one of sdist, git and path")
        if self.sha256 and not self.sdist:
            raise ValueError("sha256 goes with sdist")
        return self

    @property
    def local_source(self) -> Path | None:
        return Path(self.git) if self.git and "://" not in self.git else self.path

    def requirement_lines(self) -> str:
        data = self.requirements_file.read_bytes() if self.requirements_file else b""
        encoding = "utf-16" if data.startswith(codecs.BOM_UTF16) else "utf-8-sig"  # PowerShell's
        listed = data.decode(encoding, "replace").replace("\r\n", "\n")
        return "\n".join([*self.requirements, listed])


class _Recipes(_Typed):
    format: Literal[1]
    recipes: tuple[Recipe, ...]


def recipes_for(data: Path | None) -> tuple[Recipe, ...]:
    """Those beside the data, then ours. The hub's data and container backends get none."""
    wants_images = os.environ.get("TILTYARD_SANDBOX") in ("docker", "podman")
    if data is None or wants_images or sys.platform != "linux":
        return ()
    folder = data if data.is_dir() else data.parent
    below = sorted(folder.glob(f"*[Ss][Ww][Ee]*/{FILE}")) if data.is_dir() else []
    files = [file for file in (folder / FILE, *below) if file.exists()]
    return tuple(
        recipe
        for file in (*files, Path(__file__).with_name(FILE))
        for recipe in _read(file, file.stat().st_mtime_ns)
    )


def recipe_of(instance_id: str, recipes: tuple[Recipe, ...]) -> Recipe | None:
    fits = (r for r in recipes if any(fnmatch.fnmatchcase(instance_id, p) for p in r.instances))
    return next(fits, None)


@functools.cache
def _read(file: Path, edition: int) -> tuple[Recipe, ...]:
    try:
        recipes = _Recipes.model_validate(yaml.safe_load(file.read_bytes()) or {}).recipes
    except (OSError, yaml.YAMLError) as error:
        raise tiltyard.UsageError(f"Cannot read {file}: {error}") from None
    except ValidationError as error:
        raise tiltyard.UsageError(f"{file}: {faults(error)}") from None
    return tuple(_anchored(recipe, file) for recipe in recipes)


def _anchored(recipe: Recipe, file: Path) -> Recipe:
    """With its paths taken from the folder of its file."""

    def found(path: Path | str) -> Path:
        if not (whole := file.parent / Path(path).expanduser()).exists():
            raise tiltyard.UsageError(f"{file}: {whole} does not exist.")
        return whole.absolute()

    paths: dict[str, object] = {}
    if source := recipe.local_source:
        paths = {"git": str(found(source))} if recipe.git else {"path": found(source)}
    if recipe.requirements_file:
        paths["requirements_file"] = found(recipe.requirements_file)
    if "/" in recipe.python:
        paths["python"] = str(found(recipe.python))
    return recipe.model_copy(update=paths)
