"""The kernel's source, configured and cut down to what one tiny build reads."""

import asyncio
import os
import re
import shutil
from pathlib import Path

from tiltyard.catalog.c_compiler import host, source_trees

FILES = Path(__file__).with_name("linux_files")
TOOLS = {
    "gcc": "build-essential",
    "make": "build-essential",
    "xz": "xz-utils",
    "flex": "flex",
    "bison": "bison",
    "bc": "bc",
}
_INCLUDE = re.compile(rb'^\s*(?:#\s*include|\.incbin)\s*[<"]([^>"]+)', re.MULTILINE)
_SEARCHED = [
    *(f"{top}include{sub}" for top in ("arch/x86/", "") for sub in ("", "/generated")),
    *(f"{top}include{sub}/uapi" for top in ("arch/x86/", "") for sub in ("", "/generated")),
    "",
]
# Read because the Makefile names them, and not because a unit does.
_NAMED = [
    "COPYING",
    "arch/x86/kernel/vmlinux.lds.S",
    "include/generated/utsversion.h",
    "include/linux/compiler_types.h",
    "include/linux/kconfig.h",
]


async def write(archive: Path, entry: Path) -> None:
    """Write `visible` and `held_out` in `entry`, each with a `source` and an `initramfs`."""
    work = entry / "work"
    await source_trees.unpack(archive, work, *_lines("unpacked.txt"))
    await host.output("sh", FILES / "generate.sh", cwd=work)
    await _write_variant(work, entry / "visible")
    source_trees.apply_edits(FILES / "held_out/edits.toml", work)
    await host.output("sh", FILES / "generate.sh", "again", cwd=work)
    await _write_variant(work, entry / "held_out")
    source_trees.mark_held_out(entry / "held_out/source")
    for name in ("init.h", "visible/init.c", "visible/expected.txt"):
        shutil.copy(FILES / name, entry / "visible")
    await asyncio.to_thread(shutil.rmtree, work)


def _lines(name: str) -> list[str]:
    return [line for line in (FILES / name).read_text().splitlines() if not line.startswith("#")]


def _units() -> list[str]:
    rows = (line.split(": ") for line in _lines("units.txt"))
    return [f"{folder}/{name}" for folder, names in rows for name in names.split()]


async def _write_variant(work: Path, variant: Path) -> None:
    await asyncio.to_thread(_copy_needed, work, variant / "source")
    for name in ("Makefile", "units.txt"):
        shutil.copy(FILES / name, variant / "source")
    init = FILES / variant.name / "init.c"
    await host.output("gcc", "-static", "-s", "-I", FILES, "-o", work / "init.elf", init)
    pack = 'usr/gen_init_cpio -t 0 "$1" >"$2"'
    listing = FILES / "initramfs.list"
    await host.output("sh", "-c", pack, "sh", listing, variant / "initramfs", cwd=work)


def _copy_needed(work: Path, tree: Path) -> None:
    """Copy the units and all that they could include, whichever way each `#if` goes."""
    waiting = [*_units(), *_NAMED]
    seen = set(waiting)
    while waiting:
        name = waiting.pop()
        content = (work / name).read_bytes()
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_bytes(content)
        for included in _INCLUDE.findall(content):
            for folder in (os.path.dirname(name), *_SEARCHED):
                found = os.path.normpath(os.path.join(folder, included.decode()))
                if found not in seen and not found.startswith(("/", "..")):
                    seen.add(found)
                    if (work / found).is_file():
                        waiting.append(found)
