"""The script that puts the hidden tests in place and runs them.

Data from before `swebench` 5 has no such column, and that package no longer knows each
repository's commands. They are listed here as `swebench` 4.1 ran them.
"""

import re
import shlex

import tiltyard
from tiltyard.drivers.swebench.instances import Instance
from tiltyard.drivers.swebench.recipes import Recipe
from tiltyard.drivers.swebench.testbed import ROOT

_START, _END = ">>>>> Start Test Output", ">>>>> End Test Output"
_NOT_TESTS = ("csv", *(f".{e}" for e in "json png txt md jpg jpeg pkl yml yaml toml".split()))  # noqa: SIM905
_DJANGO = "./tests/runtests.py --verbosity 2"
_PYTEST = "pytest -rA"

# For each repository: what follows `pip install`, and the test command.
_COMMANDS = {
    "astropy/astropy": ("-e .[test] --verbose", _PYTEST),
    "django/django": ("-e .", f"{_DJANGO} --settings=test_sqlite --parallel 1"),
    "marshmallow-code/marshmallow": ("-e '.[dev]'", _PYTEST),
    "matplotlib/matplotlib": ("-e .", _PYTEST),
    "mwaskom/seaborn": ("-e .[dev]", "pytest --no-header -rA"),
    "pallets/flask": ("-e .", _PYTEST),
    "psf/requests": (".", _PYTEST),
    "pvlib/pvlib-python": ("-e .[all]", _PYTEST),
    "pydata/xarray": ("-e .", _PYTEST),
    "pydicom/pydicom": ("-e .", _PYTEST),
    "pylint-dev/astroid": ("-e .", _PYTEST),
    "pylint-dev/pylint": ("-e .", _PYTEST),
    "pytest-dev/pytest": ("-e .", _PYTEST),
    "pyvista/pyvista": ("-e .", _PYTEST),
    "scikit-learn/scikit-learn": ("-v --no-use-pep517 --no-build-isolation -e .", _PYTEST),
    "sphinx-doc/sphinx": ("-e .[test]", "tox --current-env -epy39 -v --"),
    "sqlfluff/sqlfluff": ("-e .", _PYTEST),
    "sympy/sympy": (
        "-e .",
        "PYTHONWARNINGS='ignore::UserWarning,ignore::SyntaxWarning' bin/test -C --verbose",
    ),
}


def eval_script(instance: Instance, recipe: Recipe | None) -> str:
    if recipe:
        # The source may be a release, which has no such commit.
        lines = [recipe.rebuild or ":", *_testing(instance, "HEAD", recipe.test)]
    elif instance.eval_script:
        lines = instance.eval_script.strip().split("\n")
    else:
        activation = ["source /opt/miniconda3/bin/activate", "conda activate testbed"]
        testing = _testing(instance, instance.base_commit, None)
        lines = [*activation, *_locale(instance), _install(instance), *testing]
    # With the command's status, the grader can catch a log of passes from a run that failed.
    if (end := next((n for n, line in enumerate(lines) if _END in line), None)) is not None:
        lines[end] = f'status=$?\n{lines[end]}\necho ">>>>> Test Exit Code: $status"'
    return "\n".join(["set -uxo pipefail", f"cd {ROOT}", *lines, ""])


def installs_a_copy(instance: Instance) -> bool:
    """Whether the image has a copy of the repository installed, and not a link to it."""
    is_old_django = instance.repo == "django/django" and _version(instance) < (3,)
    return is_old_django or instance.repo == "psf/requests"


def _testing(instance: Instance, commit: str, command: str | None) -> list[str]:
    old, new, tests = [], [], []
    headers = r"^diff --git a/(.*) b/(.*)\n((?:[a-z].*\n)*?)(?=diff|[^a-z]|\Z)"
    for before, after, header in re.findall(headers, instance.test_patch, re.M):
        is_new = "new file mode" in header
        old += [] if is_new else [before]
        new += [after] if is_new or before != after else []
        tests += [] if after.endswith(_NOT_TESTS) else [after]
    if instance.repo == "django/django":
        tests = [t.removeprefix("tests/").removesuffix(".py").replace("/", ".") for t in tests]
    published = re.search(f"{_START}.*\n((?s:.*?))\n.*{_END}", instance.eval_script or "")
    if published and not command:
        running = published[1]
    else:
        running = f"{command or _test_command(instance)} {shlex.join(tests)}"
    return [
        shlex.join(["git", "checkout", commit, "--", *old]) if old else ":",
        shlex.join(["rm", "-rf", "--", *new]),
        "git apply -v /tmp/test.patch",
        f": '{_START}'",
        running,
        f": '{_END}'",
    ]


def _test_command(instance: Instance) -> str:
    repo, version = instance.repo, _version(instance)
    if repo not in _COMMANDS:
        raise tiltyard.UsageError(
            f"{instance.instance_id} has no eval_script, and the tests of {repo} are not known. "
            "Add that column, or write a recipe with `test` and `log_parser`."
        )
    if repo == "astropy/astropy" and version < (2,):
        return f"{_PYTEST} -vv -o console_output_style=classic --tb=no"
    return _DJANGO if (repo, version) == ("django/django", (1, 9)) else _COMMANDS[repo][1]


def _install(instance: Instance) -> str:
    repo, version = instance.repo, _version(instance)
    arguments = _COMMANDS[repo][0]
    if repo == "django/django" and version < (3,):
        return ":"  # It would write to the image. PYTHONPATH does its work.
    if repo == "matplotlib/matplotlib" and version < (3,):
        raise tiltyard.UsageError(
            f"{instance.instance_id} needs a recipe: its image holds a compiled copy of "
            f"matplotlib {instance.version}, which a patch would not reach."
        )
    if repo == "matplotlib/matplotlib" and version >= (3, 8):
        arguments = '--no-build-isolation -e ".[dev]"'
    if repo == "mwaskom/seaborn" and version < (0, 12):
        arguments = "-e ."
    return f"python -m pip install {arguments}"


def _locale(instance: Instance) -> list[str]:
    version = _version(instance)
    if instance.repo != "django/django" or not (1, 7) <= version < (4,):
        return []
    encoding = " PYTHONIOENCODING=utf8" if version < (3,) else ""
    return [f"export LANG=en_US.UTF-8 LC_ALL=en_US.UTF-8 LANGUAGE=en_US:en{encoding}"]


def _version(instance: Instance) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", instance.version)))
