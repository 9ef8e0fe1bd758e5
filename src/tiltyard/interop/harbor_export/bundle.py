"""Gathers what the world needs beside Tiltyard: the user's files, the data and the layers."""

import inspect
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from tiltyard.core.environment import Environment
from tiltyard.core.errors import UsageError
from tiltyard.core.registry import registered
from tiltyard.interop.harbor_export.plan import LAYERS_FILE, PLAN_FILE, Plan
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.layer_files import layers_as_yaml
from tiltyard.layers.environment import LayeredEnvironment
from tiltyard.lookup import Recipe, locate
from tiltyard.projects.environment import ProjectEnvironment
from tiltyard.projects.project import MAIN_FILES, Project

_MOST_BYTES = 2**30
_MARKS_OF_OTHER_FOLDERS = ("pyvenv.cfg", "task.toml")
_OPENS_SANDBOXES = (b"run_unseen", b"open_sandbox")


def gather(recipe: Recipe, bundle: Path, own_sandboxes: bool) -> Plan:
    name, file, data = None, None, None
    frozen = frozen_of(recipe.factory()())
    job = frozen.job if isinstance(frozen, JobEnvironment) else None
    if recipe.env in registered():
        name = recipe.env
        own_sandboxes |= job is not None and _opens_sandboxes(Path(inspect.getfile(job)).parent)
    else:
        main = Path(locate(recipe.env))
        home = Path("own", main.parent.name)  # a project is named after its folder
        for path in _own_paths(main, recipe):
            _copy(path, bundle / home / path.relative_to(main.parent))
        file = str(home / main.name)
        own_sandboxes |= _opens_sandboxes(bundle / home)
    if recipe.data:
        source = recipe.data.expanduser().resolve()
        data = f"data/{source.name}"
        _copy(source, bundle / data)
    bundle.mkdir(exist_ok=True)
    if recipe.layers:
        (bundle / LAYERS_FILE).write_text(layers_as_yaml(recipe.layers), encoding="utf-8")
    plan = Plan(
        name=name,
        file=file,
        data=data,
        has_layers=bool(recipe.layers),
        salt=recipe.settings.secret if frozen.spec.kind == "job" else "",
        own_sandboxes=own_sandboxes,
        has_service=bool(job and job.service_command),
    )
    (bundle / PLAN_FILE).write_text(plan.model_dump_json(indent=1), encoding="utf-8")
    return plan


def frozen_of(environment: Environment) -> Environment:
    return environment.frozen if isinstance(environment, LayeredEnvironment) else environment


def project_of(environment: Environment) -> Project | None:
    frozen = frozen_of(environment)
    return frozen.project if isinstance(frozen, ProjectEnvironment) else None


def _opens_sandboxes(folder: Path) -> bool:
    sources = b"".join(path.read_bytes() for path in folder.rglob("*.py"))
    return any(word in sources for word in _OPENS_SANDBOXES)


def _own_paths(main: Path, recipe: Recipe) -> set[Path]:
    """A folder goes whole. A lone file may lie among anything, so it takes only what it uses."""
    folder = main.parent
    if main.name in MAIN_FILES or Path(recipe.env).expanduser().is_dir():
        return {folder}
    paths = {main, folder / "requirements.txt", *_modules_under(folder)}
    if project := project_of(recipe.factory()()):
        mounts = (folder / mount.source for mount in project.settings.sandbox.mounts)
        named = (project.fixtures, project.starter, project.reference, folder / "request.md")
        paths |= {*filter(None, named), *mounts}
    inside = (path for path in paths if path.resolve().is_relative_to(folder))
    return {path for path in inside if path.exists()}


def _modules_under(folder: Path) -> Iterator[Path]:
    for name, module in list(sys.modules.items()):
        file = name.startswith("_tiltyard_environment_") and getattr(module, "__file__", None)
        if file and Path(file).is_relative_to(folder):
            yield Path(file)


def _copy(source: Path, target: Path) -> None:
    files = list(_files(source))
    if sum(file.stat().st_size for file in files) > _MOST_BYTES:
        raise UsageError(f"{source} holds over 1 GiB. Move out what the environment does not use.")
    for file in files:
        copy = target / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)


def _files(path: Path, is_top: bool = True) -> Iterator[Path]:
    """Less caches, virtual environments, earlier exports and, at the top, hidden names."""
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            is_other = any((child / mark).exists() for mark in _MARKS_OF_OTHER_FOLDERS)
            is_hidden = child.name in ("__pycache__", ".git") or (is_top and child.name[0] == ".")
            is_loop = child.is_symlink() and path.resolve().is_relative_to(child.resolve())
            if not (is_other or is_hidden or is_loop):
                yield from _files(child, False)
