"""docs/formats.md has a row for each version that the source declares."""

import re

from tests.processes import ROOT

SOURCE = ROOT / "src/tiltyard"
DECLARED = re.compile(r'format: Literal\[(\d+)\]|FORMAT(?:: \S+)? = (\d+)|"format": (\d+)')
ROWS = {
    "cases/environment.py": "A snapshot of cases",
    "core/driver.py": "A driver's snapshot",
    "core/snapshot.py": "`Snapshot`",
    "drivers/swebench/grading.py": "SWE-bench's `details`",
    "drivers/swebench/recipes.py": "SWE-bench's `recipes.yaml`",
    "gate/baseline.py": "A baseline",
    "gate/comparison.py": "`compare --json`",
    "gate/findings.py": "`gate --json`",
    "interop/atif.py": "An ATIF trajectory",
    "interop/chat.py": "Chat JSONL",
    "interop/foreign.py": "A snapshot of `gym:`",
    "interop/harbor_export/plan.py": "An exported Harbor task",
    "interop/harbor_export/task_folder.py": "An exported Harbor task",
    "jobs/journal.py": "A job's journal",
    "layer_files.py": "A layer stack",
    "layers/wrapping.py": "A layer's state",
    "report/audits.py": "A kept audit",
    "rigger/records.py": "A rig's `rig.json`",
    "runs/database.py": "A store",
    "skills/file.py": "A skills file",
    "skills/results.py": "`skills measure --json`",
    "skills/trial_folder.py": "A trial's",
    "train/records.py": "A training's",
}
CACHES = {
    "drivers/officeqa/index.py",
    "drivers/swebench/building.py",
    "interop/harbor_import/machines/engine.py",
}


def test_every_declared_version_is_in_the_table():
    page = (ROOT / "docs/formats.md").read_text()
    table = dict(re.findall(r"^\| (.+?) \| (\d+)\b", page, re.M))
    declared = {
        str(file.relative_to(SOURCE)): max(int("".join(groups)) for groups in found)
        for file in SOURCE.rglob("*.py")
        if (found := DECLARED.findall(file.read_text()))
    }
    assert declared.keys() == ROWS.keys() | CACHES
    for file, name in ROWS.items():
        assert [int(table[row]) for row in table if row.startswith(name)] == [declared[file]], file
