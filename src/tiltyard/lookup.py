"""Finds an environment by its registered name, its path or its server's URL."""

import functools
import importlib.util
import inspect
import os
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import JsonValue

from tiltyard.core.environment import Environment, EnvironmentFactory
from tiltyard.core.errors import NotFoundError, UsageError, suggest
from tiltyard.core.registry import registered
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.jobs.job import Job
from tiltyard.jobs.settings import JobSettings
from tiltyard.projects.environment import ProjectEnvironment
from tiltyard.projects.project import MAIN_FILES, Project
from tiltyard.projects.session import check_call
from tiltyard.projects.source import Source


def make(env: str | os.PathLike[str], **settings: object) -> Environment:
    """A new environment, from a registered name, the path of a file or folder, or a URL.

    A job takes the settings `salt`, `judge`, `matcher` and `voice`.
    """
    return factory(env, JobSettings.parse(settings, "make") if settings else None)()


def is_url(env: str) -> bool:
    return env.startswith(("http://", "https://"))


def locate(env: str) -> str:
    """`env` in a form that holds from any folder."""
    if is_url(env) or env in _names():
        return env
    return str(_main_file(Path(env).expanduser().resolve()))


def ready_factory(
    env: str, settings: JobSettings | None = None, *, lenient: bool = False
) -> EnvironmentFactory:
    """Refuses a project that is not prepared or, unless `lenient`, could not be graded."""
    make_one = factory(env, settings)
    if isinstance(sample := make_one(), ProjectEnvironment):
        sample.project.require_prepared()
        if not lenient:
            check_call(sample.project, "", {})
    return make_one


def factory(env: str | os.PathLike[str], settings: JobSettings | None = None) -> EnvironmentFactory:
    make_one = _find(env)
    if settings is None or not (given := [name for name, value in settings if value]):
        return make_one
    if not isinstance(sample := make_one(), JobEnvironment):
        where = "Give it to `tiltyard serve`." if is_url(str(env)) else "Only a job does."
        raise UsageError(f"{env} takes no {given[0]} here. {where}")
    settings.check_models()
    return functools.partial(JobEnvironment, sample.job, settings)


def settings_of(environment: Environment) -> dict[str, JsonValue]:
    """What a run stores of the settings that its environment was made with."""
    return environment.settings.record() if isinstance(environment, JobEnvironment) else {}


def _find(env: str | os.PathLike[str]) -> EnvironmentFactory:
    if isinstance(env, str) and is_url(env):
        from tiltyard.server.remote import remote_factory

        return remote_factory(env)
    names = _names()
    if isinstance(env, str) and env in names:
        return _registered(env)
    path = Path(env).expanduser()
    if not path.exists():
        hint = suggest(str(env), names)
        raise NotFoundError(f"{str(env)!r} is neither an environment's name nor a path. {hint}")
    file = _main_file(path.resolve())
    status = file.stat()
    return _from_file(file, (status.st_mtime_ns, status.st_size))


@functools.cache
def _names() -> frozenset[str]:
    return frozenset(registered())


@functools.cache
def _registered(name: str) -> EnvironmentFactory:
    entry = registered()[name]
    try:
        if entry.attr:
            return _checked(entry.load(), entry.value)
        spec = importlib.util.find_spec(entry.module)
    except (ImportError, AttributeError) as error:
        raise UsageError(f"Cannot load {name} from {entry.value}: {error}") from error
    if spec is None or spec.origin is None:
        raise UsageError(f"Cannot load {name}: there is no module {entry.module}.")
    # An installed package may declare tests in modules that Python imports only once.
    return _load(Source(Path(spec.origin)), afresh_per_session=False)


@functools.cache
def _from_file(file: Path, edition: tuple[int, int]) -> EnvironmentFactory:
    return _load(Source(file), afresh_per_session=True)


def _load(source: Source, afresh_per_session: bool) -> EnvironmentFactory:
    module, declarations = source.execute()
    if not declarations.tests:
        return _environment_class(module)
    project = Project(module, declarations, source if afresh_per_session else None)
    return functools.partial(ProjectEnvironment, project)


def _main_file(path: Path) -> Path:
    if not path.is_dir():
        if path.suffix != ".py":
            raise UsageError(f"{path} is not a Python file or a folder.")
        return path
    usual = [path / name for name in MAIN_FILES if (path / name).is_file()]
    others = sorted(path.glob("*.py"))
    if not usual and len(others) != 1:
        raise UsageError(f"{path} has no {' or '.join(MAIN_FILES)}. Name the environment's file.")
    return (usual or others)[0]


def _environment_class(module: ModuleType) -> EnvironmentFactory:
    classes: list[type] = [
        value
        for value in vars(module).values()
        if inspect.isclass(value)
        and value.__module__ == module.__name__
        and (hasattr(value, "step") or issubclass(value, Job))
    ]
    leaves = [one for one in classes if not any(one in other.__mro__[1:] for other in classes)]
    if len(leaves) != 1:
        raise UsageError(
            f"{module.__file__} must declare at least one test, or define exactly one class "
            f"that is a Job or an Environment. It has no tests and {len(leaves)} such classes."
        )
    return _checked(leaves[0], str(module.__file__))


def _checked(found: Any, where: str) -> EnvironmentFactory:
    make_one: EnvironmentFactory = found
    if inspect.isclass(found) and issubclass(found, Job):
        make_one = functools.partial(JobEnvironment, found)
    try:
        sample = make_one()
    except TypeError as error:
        raise UsageError(f"The environment in {where} cannot be made: {error}") from error
    needed = ("spec", "reset", "step", "grade", "snapshot", "restore", "close")
    if missing := [name for name in needed if not hasattr(sample, name)]:
        raise UsageError(f"The environment in {where} lacks {', '.join(missing)}.")
    return make_one
