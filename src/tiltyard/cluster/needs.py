"""Which of the user's files the workers need."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from tiltyard.cluster.parcel import Item, moved
from tiltyard.layers import Link, Mix
from tiltyard.layers.layer import Layer
from tiltyard.lookup import Recipe, factory, locate
from tiltyard.projects.environment import ProjectEnvironment


def needed_by(recipe: Recipe) -> Iterator[Item]:
    """Layers travel as data, but a Link names its environment."""
    if recipe.data:
        yield Item(recipe.data.expanduser().resolve())
    yield from _of_environment(recipe.env, recipe.data)
    for env in _linked(recipe.layers):
        yield from _of_environment(env, None)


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
        project, settings = sample.project, sample.project.settings
        configs = (settings.sandbox, settings.test_sandbox, *(t.sandbox for t in project.templates))
        mounts = (mount.source for config in configs if config for mount in config.mounts)
        named = (settings.fixtures, settings.starter, settings.reference, settings.oracle)
        for each in (*named, *settings.answer_keys, *mounts):
            if each and not each.is_absolute() and (project.folder / each).exists():
                yield Item(Path(os.path.normpath(project.folder / each)), as_it_is=True)


def _linked(layers: Iterable[Layer]) -> Iterator[str]:
    for layer in layers:
        if isinstance(layer, Link):
            yield layer.environment
            yield from _linked(layer.layers)
        elif isinstance(layer, Mix):
            yield from _linked(x for choice in layer.choices for x in choice.layers)
