import dataclasses
import shutil

import pytest

import tiltyard
from tests.drivers.swebench import tally
from tiltyard.drivers.swebench import testbed as testbeds
from tiltyard.drivers.swebench.changes import changes_of, patch_of, with_changes
from tiltyard.drivers.swebench.eval_script import eval_script
from tiltyard.drivers.swebench.instances import instance_of

EDITS = r"""
echo '# more' >> setup.py; chmod +x setup.py; printf '\0\1\377' > new.bin; : > 'empty file'
printf 'caf\351\n' > latin.txt; ln -s setup.py link; ln .gitignore zz-hard
rm NOTES; mkdir NOTES; echo in > NOTES/file; rm -r tests; echo now a file > tests
git init -q inner; echo nested > inner/file
"""
LIST = "find . -name .git -prune -o ! -type d -printf '%p %y %m %l ' -exec cksum {} ';' | sort"


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    folder = tmp_path_factory.mktemp("origin") / "tally"
    return folder, tally.repository(folder)


async def export(folder, commit):
    mount = tiltyard.Mount(source=folder, target="/testbed")
    async with tiltyard.open_sandbox(mounts=[mount]) as box:
        # Looking through the host's /usr for copies of the package would take long.
        await box.write_file("/workspace/find", "#!/bin/sh\n", executable=True)
        await box.run("mkdir /tmp/bin && mv find /tmp/bin")
        variables = {"COMMIT": commit, "PACKAGE": "tally", "PATH": "/tmp/bin:/usr/bin:/bin"}
        await testbeds.set_up(box, "export", variables, "Cannot export")
        return testbeds.Testbed(tiltyard.SandboxConfig(), (await box.snapshot()).files, ())


@pytest.fixture
async def bed(origin):
    return await export(origin[0], origin[1]["base_commit"])


def opened(bed):
    return tiltyard.open_sandbox(snapshot=tiltyard.Snapshot(files=bed.files))


async def test_earlier_history_stays_and_no_later_object_does(bed, origin):
    assert tally.FIX in tally.git(origin[0], "cat-file", "-p", "v2:src/tally/__init__.py")
    async with opened(bed) as box:
        everything = await box.run("git cat-file --batch-all-objects --batch; grep -ra '' .")
        assert "def mean" in everything.stdout
        assert not any(later in everything.stdout for later in (tally.FIX, "Fix mean", "hidden"))
        shown = await box.run(
            "git log --all --reflog --format=%s; git tag; git status -s; git fsck"
        )
    assert shown.stdout.splitlines() == ["Add mean", "Begin", "v1"]


async def test_a_repository_that_is_past_the_instance_s_commit_is_refused(origin, tmp_path):
    folder = shutil.copytree(origin[0], tmp_path / "later")
    tally.git(folder, "reset", "--quiet", "--hard", "v2")
    tally.git(folder, "commit", "--quiet", "--allow-empty", "--message", "Set up")
    with pytest.raises(tiltyard.InfrastructureError, match="base_commit"):
        await export(folder, origin[1]["base_commit"])


@pytest.mark.parametrize("then", ["git add -A; git commit -qm mine", "rm -rf .git"])
async def test_the_patch_carries_every_kind_of_change_whatever_became_of_git(bed, then):
    async with opened(bed) as box, opened(bed) as fresh:
        await box.run(EDITS + then)
        wanted = (await box.run(LIST)).stdout
        await box.run("mkdir build src/__pycache__; touch build/x a.log src/__pycache__/a.pyc")
        patch = await patch_of((await box.snapshot()).files, bed)
        assert (await fresh.run("git apply", stdin=patch)).exit_code == 0
        assert (await fresh.run(LIST)).stdout == wanted
    assert patch.isascii()
    assert "new.bin" in wanted


async def test_touching_files_and_running_git_make_no_patch(bed):
    async with opened(bed) as box:
        await box.run("touch setup.py a.log; git checkout -qb mine; git config diff.noprefix true")
        assert await patch_of((await box.snapshot()).files, bed) == b""


async def test_a_snapshot_holds_only_the_changes_and_restores_all(bed):
    async with opened(bed) as box:
        await box.run(EDITS + "git add setup.py; git commit -qm mine; touch $(printf 'a\\377')")
        files = (await box.snapshot()).files
    saved = tiltyard.Snapshot.model_validate_json(changes_of(files, bed).model_dump_json())
    assert b"src/tally/__init__.py" not in [file.path for file in saved.files]
    assert with_changes(bed, saved).files == files
    other = dataclasses.replace(bed, files=(*bed.files, tiltyard.File(path=b"more")))
    with pytest.raises(tiltyard.UsageError, match="another image or recipe"):
        with_changes(other, saved)


def test_the_script_resets_and_runs_the_files_of_the_test_patch():
    test_patch = (
        "diff --git a/tests/a/tests.py b/tests/a/tests.py\nindex 1..2\n--- a/x\n+++ b/x\n"
        "diff --git a/tests/a/none.txt b/tests/a/none.txt\nnew file mode 100644\n"
        "diff --git a/tests/b.py b/tests/c.py\nrename from tests/b.py\nrename to tests/c.py\n"
    )
    row = tally.row(repo="django/django", version="3.1", test_patch=test_patch)
    lines = eval_script(instance_of(row, ""), None).splitlines()
    assert f"git checkout {row['base_commit']} -- tests/a/tests.py tests/b.py" in lines
    assert "rm -rf -- tests/a/none.txt tests/c.py" in lines
    assert any(line.endswith("--parallel 1 a.tests c") for line in lines)


def test_an_unknown_repository_needs_a_script_or_a_recipe():
    with pytest.raises(tiltyard.UsageError, match="no eval_script"):
        eval_script(instance_of(tally.row(), ""), None)
