"""Which of the user's files the workers need."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tiltyard.cluster.parcel import Item, moved, paths_in
from tiltyard.core.errors import UsageError
from tiltyard.layers import Link, Mix
from tiltyard.layers.layer import Layer
from tiltyard.lookup import Recipe, driver_of, factory, locate
from tiltyard.projects.environment import ProjectEnvironment
from tiltyard.projects.project import Project


def needed_by(recipe: Recipe) -> Iterator[Item]:
    """Layers travel as data, but a Link names its environment."""
    if data := data_of(recipe):
        yield Item(data)
        if data.is_file() and driver_of(recipe.env):  # Most read what lies beside it.
            yield Item(data.parent)
    yield from _of_environment(recipe.env, recipe.data)
    for env in _linked(recipe.layers):
        yield from _of_environment(env, None)


def data_of(recipe: Recipe) -> Path | None:
    """A file keeps its name, which tells its format, even if it is a link."""
    if recipe.data is None:
        return None
    path = recipe.data.expanduser()
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def moved_environment(root: Path, env: str) -> str:
    """`env` is as `locate` gives it."""
    source, path = _split(env)
    return f"{source}{moved(root, path)}" if path else env


def _split(env: str) -> tuple[str, Path | None]:
    source = "harbor:" if env.startswith("harbor:") else ""
    path = Path(env.removeprefix(source))
    return source, path if path.is_absolute() else None


def _of_environment(env: str, data: Path | None) -> Iterator[Item]:
    source, path = _split(locate(env))
    if path is None:
        return
    yield Item(path if source else path.parent)
    if isinstance(sample := factory(env, data=data)(), ProjectEnvironment):
        yield from _of_project(sample.project)


def _of_project(project: Project) -> Iterator[Item]:
    settings = project.settings
    configs = (settings.sandbox, settings.test_sandbox, *(t.sandbox for t in project.templates))
    mounts = (mount.source for config in configs if config for mount in config.mounts)
    named = (settings.fixtures, settings.starter, settings.reference, *mounts)
    shown = _ours(project, (*named, project.fixtures, project.starter, project.reference))
    yield from (Item(path, as_it_is=True) for path in shown)
    for path in _ours(project, (settings.oracle, *settings.answer_keys)):
        yield Item(path, as_it_is=not path.is_relative_to(project.folder))
    yield from map(Item, _hidden_but_named(project.folder, shown))


def _ours(project: Project, named: Iterable[Path | None]) -> list[Path]:
    """An absolute path outside the project is the node's own."""
    paths = {
        Path(os.path.normpath(project.folder / each)): None
        for each in named
        if each and (not each.is_absolute() or each.is_relative_to(project.folder))
    }
    return [path for path in paths if path.exists()]


def _hidden_but_named(folder: Path, shown: list[Path]) -> Iterator[Path]:
    """Hidden entries may be secrets, and stay behind. But a test would fail for want of one."""
    code = b"\n".join(
        file.read_bytes()
        for file in paths_in(folder)
        if file.suffix == ".py" and file.is_file() and not any(map(file.is_relative_to, shown))
    )
    for path in sorted(folder.glob(".*")):
        name = re.escape(os.fsencode(path.name))
        if path.exists() and re.search(rb"""["'/]%b["'/]""" % name, code):
            if path.name.split(".")[1] == "env":
                raise UsageError(
                    f"The project names {path}, which may hold keys and is never sent. Move it "
                    "out of the folder or, if the tests need it, give it another name."
                )
            yield path


def _linked(layers: Iterable[Layer]) -> Iterator[str]:
    for layer in layers:
        if isinstance(layer, Link):
            yield layer.environment
            yield from _linked(layer.layers)
        elif isinstance(layer, Mix):
            yield from _linked(x for choice in layer.choices for x in choice.layers)
