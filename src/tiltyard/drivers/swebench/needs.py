"""What `tiltyard doctor swebench` checks."""

import importlib.metadata
import os
import shutil
import subprocess
from pathlib import Path

import tiltyard
from tiltyard.drivers.swebench import pythons
from tiltyard.drivers.swebench.building import Build, is_built
from tiltyard.drivers.swebench.data_files import INSTALL, read_instances
from tiltyard.drivers.swebench.recipes import recipe_of, recipes_for


def grader() -> tiltyard.Need:
    try:
        version = importlib.metadata.version("swebench")
    except importlib.metadata.PackageNotFoundError:
        return tiltyard.Need("grader", False, f"The swebench package is missing. Run: {INSTALL}")
    if int(version.partition(".")[0]) < 5:
        return tiltyard.Need("grader", False, f"swebench {version} is too old. Run: {INSTALL}")
    return tiltyard.Need("grader", True, f"swebench {version} is installed.")


def needs(data: Path | None) -> list[tiltyard.Need]:
    if data is None:
        return [grader(), _engine("The hub's instances")]
    try:
        recipes = recipes_for(data)
        found = [(one.task, recipe_of(one.id, recipes)) for one in read_instances(data)]
    except tiltyard.UsageError as error:
        return [grader(), tiltyard.Need("data", False, str(error))]
    builds = [Build(instance, recipe) for instance, recipe in found if recipe]
    listed = [grader()]
    if rest := len(found) - len(builds):
        listed.append(_engine(f"{rest} of {len(found)} instances"))
    if builds:
        unbuilt = [build for build in builds if not is_built(build.folder())]
        advice = f" The first episode builds one, or run: tiltyard prepare swebench --data {data}"
        built = f"{len(builds) - len(unbuilt)} of {len(builds)} are built."
        listed.append(tiltyard.Need("recipes", True, built + advice * bool(unbuilt)))
        listed += [_program("bwrap", "bubblewrap"), _program("git", "git")]
        listed += map(_python, sorted({build.recipe.python for build in unbuilt}))
    return listed


def _program(name: str, package: str) -> tiltyard.Need:
    found = shutil.which(name, path=None if name == "bwrap" else "/usr/local/bin:/usr/bin:/bin")
    return tiltyard.Need(name, bool(found), found or f"Run: sudo apt-get install {package}")


def _python(wanted: str) -> tiltyard.Need:
    name = f"python {wanted}"
    if python := pythons.installed_python(wanted):
        return tiltyard.Need(name, True, str(python.program))
    if pythons.can_install(wanted):
        return tiltyard.Need(name, True, "micromamba will install it into the cache.")
    return tiltyard.Need(name, False, pythons.how_to_get(wanted))


def _engine(who: str) -> tiltyard.Need:
    use, engines = f"{who} run in the official images", ("docker", "podman")
    named = [engine for engine in engines if engine == os.environ.get("TILTYARD_SANDBOX")]
    program = next(filter(shutil.which, named or engines), "docker")
    try:
        subprocess.run([program, "ps"], capture_output=True, check=True, timeout=20)
    except (OSError, subprocess.SubprocessError):
        advice = "Install or start it, name the other engine with --sandbox, or write recipes."
        return tiltyard.Need("images", False, f"{use}, but {program} does not answer. {advice}")
    return tiltyard.Need("images", True, f"{use}, which {program} pulls at need.")
