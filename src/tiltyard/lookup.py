"""Finds an environment by its registered name, its path or its server's URL."""

import functools
import importlib.util
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, Self, TypeGuard

from pydantic import JsonValue

from tiltyard.core.driver import Driver
from tiltyard.core.environment import Environment, EnvironmentFactory, check_briefing
from tiltyard.core.errors import NotFoundError, UsageError, suggest
from tiltyard.core.registry import registered, sources
from tiltyard.core.value import Value
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.jobs.job import Job
from tiltyard.jobs.settings import JobSettings
from tiltyard.layer_files import load_layers
from tiltyard.layers.environment import LayeredEnvironment
from tiltyard.layers.layer import Layer, as_data, as_layer
from tiltyard.layers.setup import Setup
from tiltyard.projects.environment import ProjectEnvironment
from tiltyard.projects.project import MAIN_FILES, Project
from tiltyard.projects.session import check_call
from tiltyard.projects.source import Source
from tiltyard.runs.episode import Budget
from tiltyard.runs.store import Run

_Path = str | os.PathLike[str]
_Found = EnvironmentFactory | ModuleType  # a module with a verifier, which still needs its cases


def make(
    env: _Path | Environment,
    *,
    layers: _Path | Iterable[object] = (),
    data: _Path | None = None,
    **settings: object,
) -> Environment:
    """A new environment, from a registered name, the path of a file or folder, or a URL.

    A job takes the settings `salt`, `judge`, `matcher` and `voice`.

    Args:
        env: With `layers`, it may also be an environment that you have made.
        layers: Innermost first: layers, objects of `Rules`, and paths of layer files.
        data: The file of tasks, for an environment that reads one.
    """
    job_settings = JobSettings.parse(settings, "make") if settings else None
    if isinstance(env, str | os.PathLike):
        env = factory(env, job_settings, None if data is None else Path(data))()
    elif settings or data:
        raise UsageError("An environment that is made already takes only layers.")
    stack = [
        layer
        for given in ([layers] if isinstance(layers, str | os.PathLike | Layer) else layers)
        for layer in (load_layers(given) if isinstance(given, str | os.PathLike) else [given])
    ]
    return in_layers(env, [as_layer(layer) for layer in stack], job_settings)


class Recipe(Value):
    """How a command makes its environments. `layer_files` lie within any further layers."""

    env: str
    settings: JobSettings = JobSettings()
    data: Path | None = None
    layer_files: tuple[Path, ...] = ()

    @functools.cached_property
    def layers(self) -> tuple[Layer, ...]:
        return tuple(layer for file in self.layer_files for layer in load_layers(file))

    @property
    def setup_seeds(self) -> list[int]:
        """Of the Setups that fit one task alone."""
        return [x.seed for x in self.layers if isinstance(x, Setup) and x.seed is not None]

    def untouched(self) -> Self:
        """Without its layer files."""
        bare = self.model_copy(update={"layer_files": ()})
        vars(bare).pop("layers", None)
        return bare

    def factory(self, layers: Iterable[Layer] = (), *, lenient: bool = False) -> EnvironmentFactory:
        """Refuses a project that is not prepared or, unless `lenient`, could not be graded."""
        make_one, stack = self._frozen, (*self.layers, *layers)
        if isinstance(sample := make_one(), ProjectEnvironment):
            sample.project.require_prepared()
            if not lenient:
                check_call(sample.project, "", {})
        if not stack:
            return make_one
        in_layers(sample, stack, self.settings)  # A layer that cannot fit is refused now.
        return lambda: in_layers(make_one(), stack, self.settings)

    def run(
        self,
        agent: str,
        agent_settings: Mapping[str, JsonValue],
        budget: Budget,
        briefing: str = "request",
        layers: Sequence[Layer] = (),
    ) -> Run:
        frozen = self._frozen()
        check_briefing(frozen.spec, briefing)
        return Run(
            source=locate(self.env),
            environment=self.factory(layers)().spec,
            agent=agent,
            agent_settings=dict(agent_settings),
            budget=budget,
            briefing=briefing,
            environment_settings=self.settings.record() if _is_job(frozen) else {},
            layers=tuple(as_data((*self.layers, *layers))),
            condition="+".join([*(f.stem for f in self.layer_files), *(x.kind for x in layers)]),
            data=str(self.data.expanduser().resolve()) if self.data else None,
        )

    @functools.cached_property
    def _frozen(self) -> EnvironmentFactory:
        return factory(self.env, self.settings, self.data)


def driver_of(env: _Path) -> type[Driver[Any]] | None:
    """It can tell its spec and its needs with no data at hand."""
    found = _open(env)
    return found if inspect.isclass(found) and issubclass(found, Driver) else None


def is_url(env: str) -> bool:
    return env.startswith(("http://", "https://"))


def locate(env: str) -> str:
    """`env` in a form that holds from any folder."""
    if is_url(env) or env in _names():
        return env
    if source := _source_of(env):
        return ":".join(source)
    return str(_main_file(Path(env).expanduser().resolve()))


def factory(
    env: _Path, settings: JobSettings | None = None, data: Path | None = None
) -> EnvironmentFactory:
    make_one = _find(env, data)
    if settings is None or not (given := [name for name, value in settings if value]):
        return make_one
    if not _is_job(sample := make_one()):
        where = "Give it to `tiltyard serve`." if is_url(str(env)) else "Only a job does."
        raise UsageError(f"{env} takes no {given[0]} here. {where}")
    settings.check_models()
    return functools.partial(JobEnvironment, sample.job, settings)


def _is_job(environment: Environment) -> TypeGuard[JobEnvironment]:
    return isinstance(environment, JobEnvironment)


def in_layers(
    environment: Environment,
    layers: Sequence[Layer],
    settings: JobSettings | None,
    place: Callable[[str], str] = str,
) -> Environment:
    """`place` tells where the environment that a Link names is to be found."""

    def linked(env: str) -> Environment:
        other = factory(place(env))()
        return JobEnvironment(other.job, settings) if _is_job(other) else other

    if not layers:
        return environment
    if isinstance(environment, LayeredEnvironment):
        return LayeredEnvironment(environment.frozen, (*environment.layers, *layers), linked)
    return LayeredEnvironment(environment, layers, linked)


def _find(env: _Path, data: Path | None) -> EnvironmentFactory:
    found = _open(env)
    if isinstance(found, ModuleType):
        from tiltyard.cases.environment import cases_factory

        return cases_factory(found, data)
    if _takes_data(found):
        return _checked(functools.partial(found, **({"data": data} if data else {})), str(env))
    if data:
        raise UsageError(f"{env} has its own tasks, and takes no data.")
    return found


def _takes_data(found: object) -> bool:
    return inspect.isclass(found) and "data" in inspect.signature(found).parameters


def _open(env: _Path) -> _Found:
    if isinstance(env, str) and is_url(env):
        from tiltyard.server.remote import remote_factory

        return remote_factory(env)
    names = _names()
    if isinstance(env, str) and env in names:
        return _registered(env)
    if source := _source_of(env):
        return _checked(sources()[source[0]].load()(source[1]), str(env))
    path = Path(env).expanduser()
    if not path.exists():
        hint = suggest(str(env), names)
        raise NotFoundError(f"{str(env)!r} is neither an environment's name nor a path. {hint}")
    file = _main_file(path.resolve())
    status = file.stat()
    return _from_file(file, (status.st_mtime_ns, status.st_size))


def _source_of(env: _Path) -> tuple[str, str] | None:
    """Whose format `env` is in, if not ours, and what that source is to open."""
    path = Path(env).expanduser()
    if os.path.exists(path):
        is_ours = not path.is_dir() or any((path / name).is_file() for name in MAIN_FILES)
        if not is_ours and ((path / "task.toml").exists() or any(path.glob("*/task.toml"))):
            return "harbor", str(path.resolve())
        return None
    name, colon, rest = str(env).partition(":")
    if name == "harbor" and rest and not os.path.isabs(rest := os.path.expanduser(rest)):
        rest = os.path.join(os.getcwd(), rest)
    return (name, rest) if colon and name in sources() else None


@functools.cache
def _names() -> frozenset[str]:
    return frozenset(registered())


@functools.cache
def _registered(name: str) -> _Found:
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
def _from_file(file: Path, edition: tuple[int, int]) -> _Found:
    return _load(Source(file), afresh_per_session=True)


def _load(source: Source, afresh_per_session: bool) -> _Found:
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


def _environment_class(module: ModuleType) -> _Found:
    classes: list[type] = [
        value
        for value in vars(module).values()
        if inspect.isclass(value)
        and value.__module__ == module.__name__
        and (hasattr(value, "step") or issubclass(value, Job))
    ]
    leaves = [one for one in classes if not any(one in other.__mro__[1:] for other in classes)]
    if not leaves and callable(getattr(module, "verify", None)):
        return module
    if len(leaves) != 1:
        raise UsageError(
            f"{module.__file__} must declare at least one test, or define exactly one class "
            "that is a Job or an Environment, or a function verify. "
            f"It has no tests and {len(leaves)} such classes."
        )
    return _checked(leaves[0], str(module.__file__))


def _checked(found: Any, where: str) -> EnvironmentFactory:
    make_one: EnvironmentFactory = found
    if _takes_data(found):
        return make_one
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
