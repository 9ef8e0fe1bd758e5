"""A made-up repository with one bug, whose history goes on to the fix, and its instance."""

import json
import subprocess

FIX = "return sum(values) / len(values) if values else None"
_BUG = "return sum(values) / len(values)"
_TESTS = "from {package} import mean\n\n\ndef test_mean():\n    assert mean([1, 3]) == 2\n"
_HIDDEN = "\n\ndef test_hidden_nothing():\n    assert mean([]) is None\n"
_NEW = "from {package} import mean\n\n\ndef test_hidden_tuple():\n    assert mean(()) is None\n"


def git(folder, *arguments):
    who = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    return subprocess.check_output(["git", *who, "-C", folder, *arguments], text=True)


def repository(folder, repo="example/tally"):
    """Gives the instance. The fix is in a later commit, a tag, the reflog, a pack and a stash."""
    package = repo.partition("/")[2]
    code = folder / "src" / package / "__init__.py"

    def commit(message, files):
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text.format(package=package))
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--message", message)
        return git(folder, "rev-parse", "HEAD").strip()

    folder.mkdir(parents=True)
    git(folder, "init", "--quiet")
    setup = (
        "from setuptools import setup\n"
        "setup(name='{package}', version='1', package_dir={{'': 'src'}}, packages=['{package}'])\n"
    )
    commit("Begin", {"setup.py": setup, ".gitignore": "build/\n*.log\n", "NOTES": "None yet.\n"})
    git(folder, "tag", "v1")
    base = commit(
        "Add mean", {code: f"def mean(values):\n    {_BUG}\n", "tests/test_old.py": _TESTS}
    )
    later = {
        code: f"def mean(values):\n    {FIX}\n",
        "tests/test_old.py": _TESTS + _HIDDEN,
        "tests/test_new.py": _NEW,
    }
    commit("Fix mean", later)
    git(folder, "tag", "--annotate", "--message", "Fixed", "v2")
    git(folder, "gc", "--quiet")
    code.write_text(f"def mean(values):\n    {FIX}  # stashed\n")
    git(folder, "stash", "--quiet")
    git(folder, "reset", "--quiet", "--hard", base)
    return row(
        f"{repo.replace('/', '__')}-1",
        repo=repo,
        base_commit=base,
        patch=git(folder, "diff", base, "v2", "--", "src"),
        test_patch=git(folder, "diff", base, "v2", "--", "tests"),
    )


def row(id="example__tally-1", **columns):
    fixed = ["tests/test_old.py::test_hidden_nothing", "tests/test_new.py::test_hidden_tuple"]
    return {
        "instance_id": id,
        "repo": "example/tally",
        "base_commit": "a" * 40,
        "problem_statement": "The mean of no values raises. It should be None.",
        "hints_text": "A hint from the discussion.",
        "patch": "diff --git a/a.py b/a.py\n",
        "test_patch": "diff --git a/tests/test_old.py b/tests/test_old.py\n",
        "version": "1.0",
        "FAIL_TO_PASS": json.dumps(fixed),
        "PASS_TO_PASS": json.dumps(["tests/test_old.py::test_mean"]),
        **columns,
    }


def write_rows(file, *rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(f"{json.dumps(each)}\n" for each in rows))
    return file
