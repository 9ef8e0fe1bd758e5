import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import tiltyard
from tiltyard import InfrastructureError, Mount, SandboxConfig
from tiltyard.jobs import office
from tiltyard.jobs.toolkit.setup import equip, require


async def test_the_sandboxs_python_has_the_libraries_and_not_tiltyard(box):
    await require(box)
    await box.write_file("a.pdf", office.pdf("Hello"))
    script = (
        "import importlib.util, openpyxl, os, pypdf, pypdfium2\n"
        "print(pypdf.PdfReader('a.pdf').pages[0].extract_text().strip())\n"
        "print(os.path.exists(openpyxl.__spec__.cached), importlib.util.find_spec('tiltyard'))"
    )
    assert (await box.run(["python3", "-c", script])).stdout == "Hello\nTrue None\n"
    assert "Read-only" in (await box.run("touch /opt/office/bin/x")).stderr


def test_equipping_keeps_what_the_config_had_and_happens_once(tmp_path):
    mount = Mount(source=tmp_path, target="/data")
    config = equip(SandboxConfig(env={"A": "1", "PATH": "/own"}, mounts=(mount,)))
    assert config.env == {"A": "1", "PATH": "/opt/office/bin:/own", "PYTHONPATH": "/opt/office/lib"}
    assert [mount.target for mount in config.mounts] == ["/data", "/opt/office"]
    assert equip(config) == config


def test_racing_builders_leave_one_folder_that_anyone_can_read(tmp_path, monkeypatch):
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path))
    umask = os.umask(0o077)
    try:
        with ThreadPoolExecutor() as pool:
            first, second = pool.map(equip, [SandboxConfig()] * 2)
    finally:
        os.umask(umask)
    [folder] = (tmp_path / "office").iterdir()
    assert first.mounts[0].source == second.mounts[0].source == folder
    assert all(path.stat().st_mode & 0o004 for path in (folder, *folder.rglob("*")))
    assert all(path.stat().st_mode & 0o001 for path in folder.glob("bin/*"))


def test_a_cache_that_cannot_be_written_is_our_failure(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TILTYARD_CACHE", str(tmp_path / "file"))
    with pytest.raises(InfrastructureError, match="Set TILTYARD_CACHE"):
        equip(SandboxConfig())


async def test_a_sandbox_without_python_is_our_failure(box):
    await require(box)
    async with tiltyard.open_sandbox(equip(SandboxConfig(env={"PATH": "/nowhere"}))) as bare:
        with pytest.raises(InfrastructureError, match="needs python3"):
            await require(bare)
