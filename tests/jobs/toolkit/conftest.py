import shutil

import pytest

import tiltyard
from tests.engines import unavailable
from tiltyard.jobs.toolkit.setup import equip


@pytest.fixture
async def box():
    async with tiltyard.open_sandbox(equip(tiltyard.SandboxConfig())) as sandbox:
        yield sandbox


@pytest.fixture
def tesseract():
    if not shutil.which("tesseract"):
        unavailable("OCR needs tesseract.")


@pytest.fixture
async def box_without_tesseract():
    config = equip(tiltyard.SandboxConfig(env={"PATH": "/tmp/bin"}))
    async with tiltyard.open_sandbox(config) as sandbox:
        link = 'mkdir /tmp/bin && ln -s "$(command -v python3)" /tmp/bin'
        await sandbox.run(link, env={"PATH": "/usr/local/bin:/usr/bin:/bin"})
        yield sandbox
