"""What the driver's sandboxes hold: Python with openpyxl, and LibreOffice."""

import os
import shutil
from pathlib import Path

import tiltyard

GET_LIBREOFFICE = "sudo apt-get install -y libreoffice-calc-nogui"
_GET_PYTHON = "sudo apt-get install -y python3"
_GET_PANDAS = "sudo apt-get install -y python3-pandas"
_SETTINGS = ("/etc/libreoffice", "/etc/fonts")  # Debian's LibreOffice does not start without them.
_LIMITS = tiltyard.Limits(memory_mb=4096)
_SURVEY = """
import importlib.util, shutil, sys
found = {
    "python3": sys.version_info >= (3, 9),
    "soffice": shutil.which("soffice"),
    "pandas": importlib.util.find_spec("pandas"),
}
print(*(name for name in found if found[name]))
"""


_surveyed: dict[tuple[str | None, ...], str] = {}


def sandbox_config(hidden: Path) -> tiltyard.SandboxConfig:
    """For the agent, its program and LibreOffice alike. The first call takes a few seconds."""
    from tiltyard.jobs import equip

    # numpy would start a thread for each core, and threads count as processes.
    env = {"OPENBLAS_NUM_THREADS": "1"}
    shown = []
    if _shows_the_host() and (home := _libreoffice()):
        shown = [path for path in map(Path, _SETTINGS) if path.is_dir()]
        shown += [] if home.is_relative_to("/usr") else [home]
        env["PATH"] = f"{home}/program:/usr/local/bin:/usr/bin:/bin"
    mounts = tuple(tiltyard.Mount(source=path, target=str(path)) for path in shown)
    return equip(tiltyard.SandboxConfig(env=env, mounts=mounts, hidden=(hidden,), limits=_LIMITS))


async def libraries(config: tiltyard.SandboxConfig) -> str:
    """Those that Python has in such a sandbox, in words. A missing program is raised."""
    key = (repr(config), *map(os.environ.get, ("TILTYARD_SANDBOX", "TILTYARD_IMAGE")))
    if key not in _surveyed:
        async with tiltyard.open_sandbox(config) as sandbox:
            found = (await sandbox.run(["python3", "-c", _SURVEY])).stdout.split()
        if "python3" not in found:
            raise _lacks("Python 3.9 or newer", _GET_PYTHON)
        if "soffice" not in found or (_shows_the_host() and not _libreoffice()):
            raise _lacks("LibreOffice Calc", GET_LIBREOFFICE)
        _surveyed[key] = "openpyxl and pandas" if "pandas" in found else "openpyxl"
    return _surveyed[key]


def needs() -> list[tiltyard.Need]:
    if not _shows_the_host():
        detail = "The image must hold python3 and LibreOffice Calc. Name it in TILTYARD_IMAGE."
        return [tiltyard.Need("image", bool(os.environ.get("TILTYARD_IMAGE")), detail)]
    python, home = shutil.which("python3", path="/usr/local/bin:/usr/bin"), _libreoffice()
    optional = f"Agents also get pandas if it has that: {_GET_PANDAS}"
    return [
        tiltyard.Need(
            "python3",
            python is not None,
            f"The sandbox uses {python}. {optional}" if python else f"Run: {_GET_PYTHON}",
        ),
        tiltyard.Need(
            "libreoffice",
            home is not None,
            f"It is in {home}." if home else f"It recalculates formulas. Run: {GET_LIBREOFFICE}",
        ),
    ]


def _shows_the_host() -> bool:
    """Bubblewrap does. A container has its image's programs."""
    named = os.environ.get("TILTYARD_SANDBOX")
    return named == "bubblewrap" if named else shutil.which("bwrap") is not None


def _libreoffice() -> Path | None:
    """The folder of the host's installation, if that includes Calc."""
    for program in filter(None, map(shutil.which, ("soffice", "libreoffice"))):
        folder = Path(program).resolve().parent
        if folder.name == "program" and (folder / "libsclo.so").exists():
            return folder.parent
    return None


def _lacks(program: str, install: str) -> tiltyard.InfrastructureError:
    remedy = f"Run: {install}" if _shows_the_host() else "Name an image with it in TILTYARD_IMAGE."
    return tiltyard.InfrastructureError(
        f"spreadsheetbench needs {program} in its sandbox. {remedy}"
    )
