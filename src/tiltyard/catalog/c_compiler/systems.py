"""The two stand-ins for /usr, assembled from this machine's files: with gcc and without."""

import os
import platform
import re
import shutil
import tomllib
from pathlib import Path

import tiltyard
from tiltyard.catalog.c_compiler import cache, host

CONTENTS = Path(__file__).with_name("systems.toml")
_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"
_HEADER_OR_LIBRARY = re.compile(r"/usr/include/.*|(/usr)?/(lib/x86_64-linux-gnu|lib64)/[^/]*")


def build_system() -> Path:
    """For the agent's shell and `build.sh`: the test system, and gcc."""
    return cache.entry("system", CONTENTS, Path(__file__)) / "build"


def test_system() -> Path:
    """For tests: binutils, libc and shell tools, and no part of any compiler."""
    return cache.entry("system", CONTENTS, Path(__file__)) / "test"


async def prepare(report: cache.Report) -> None:
    async def fill(draft: Path) -> None:
        report("Assembling the build and test systems")
        contents = tomllib.loads(CONTENTS.read_text())
        test, build = contents["test"], contents["build"]
        _check_machine([*test["programs"], *build["programs"]])
        common = await _package_files(test["packages"]) | await _programs(test["programs"])
        # Perl warns at every start if LANG names a locale that is missing.
        common |= {path for path in Path("/usr/lib/locale/C.utf8").rglob("*") if path.is_file()}
        compiler = await _programs(build["programs"])
        compiler |= await _gcc_files(build["gcc_programs"], build["gcc_files"])
        copies: dict[Path, Path] = {}
        _copy(common, draft / "test", copies)
        _copy(common | compiler, draft / "build", copies)
        (draft / "build/bin/cc").symlink_to("gcc")

    await cache.make_once(build_system().parent, fill)


def _check_machine(programs: list[str]) -> None:
    machine = f"{platform.system()} on {platform.machine()}"
    if machine != "Linux on x86_64" or not shutil.which("dpkg-query"):
        raise tiltyard.InfrastructureError(
            "c-compiler takes binutils, libc and gcc from the machine, which must be Debian, "
            f"Ubuntu or a relative on x86-64. This is {machine}. Use a virtual machine."
        )
    if missing := [name for name in programs if not shutil.which(name, path=_PATH)]:
        raise tiltyard.InfrastructureError(
            f"c-compiler needs {', '.join(missing)}. Run: sudo apt-get install build-essential bc"
        )


async def _package_files(packages: list[str]) -> set[Path]:
    listed = await host.output("dpkg-query", "--listfiles", *(f"{p}:amd64" for p in packages))
    paths = {Path(line) for line in listed.splitlines() if _HEADER_OR_LIBRARY.fullmatch(line)}
    return {path for path in paths if path.is_file()}


async def _programs(names: list[str]) -> set[Path]:
    """Programs, by name or path, and the libraries that they load."""
    programs = {Path(shutil.which(name, path=_PATH) or name) for name in names}
    # ldd fails on scripts, and still lists the rest.
    loaded = await host.output("env", "-i", "/usr/bin/ldd", *programs, check=False)
    return programs | set(map(Path, re.findall(r"(/\S+) \(0x", loaded)))


async def _gcc_files(programs: list[str], files: list[str]) -> set[Path]:
    async def where(option: str, name: str) -> str:
        return os.path.normpath((await host.output("/usr/bin/gcc", f"{option}={name}")).strip())

    found = await _programs([await where("-print-prog-name", name) for name in programs])
    for name in files:
        path = Path(await where("-print-file-name", name))
        found |= set(path.rglob("*.h")) if path.is_dir() else {path}
    return found


def _copy(files: set[Path], system: Path, copies: dict[Path, Path]) -> None:
    """Links become hard links: none can dangle, and the loader still sees one library."""
    for file in files:
        target = system / file.relative_to("/usr" if file.is_relative_to("/usr") else "/")
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            if (first := copies.setdefault(file.resolve(), target)) == target:
                shutil.copy(file, target)
            else:
                target.hardlink_to(first)
