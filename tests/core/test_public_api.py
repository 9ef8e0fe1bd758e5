import subprocess
import sys

import tiltyard


def test_every_public_name_exists_and_nothing_else_is_offered():
    assert sorted(" ".join(tiltyard._HOMES.values()).split()) == sorted(tiltyard.__all__)
    assert all(getattr(tiltyard, name) for name in tiltyard.__all__)


def test_importing_and_asking_for_help_load_nothing_heavy():
    code = "import sys, tiltyard.cli.main; print(*{'pydantic', 'httpx', 'openai'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"
