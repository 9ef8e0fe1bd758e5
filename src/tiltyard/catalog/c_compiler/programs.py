"""The programs milestone: the submission compiles Lua, zlib and SQLite, which then do real work."""

import asyncio
import shutil
from dataclasses import dataclass
from pathlib import Path

import tiltyard
from tiltyard.catalog.c_compiler import cache, host, source_builds, source_trees, sources

FILES = Path(__file__).with_name("program_files")
BUILD_SECONDS = 600
RUN_SECONDS = 60


@dataclass(frozen=True)
class Program:
    """`wanted` matches the files to take from the unpacked archive."""

    name: str
    wanted: str
    command: str = "./program"

    @property
    def files(self) -> Path:
        return FILES / self.name

    def prepared(self) -> Path:
        pin = sources.pinned(self.name).model_dump_json()
        return cache.entry(self.name, pin, Path(__file__), *source_trees.data_files(self.files))

    def workloads(self, variant: str) -> list[Path]:
        """Each is the program's standard input. What it must print is in the `.out` beside it."""
        found = sorted((self.files / variant).iterdir())
        return [path for path in found if path.suffix not in (".out", ".toml")]


LUA = Program("lua", "src/*.[ch]", "./program -")
ZLIB = Program("zlib", "*.[ch]")
SQLITE = Program("sqlite", "sqlite3.[ch]")
PROGRAMS = (LUA, ZLIB, SQLITE)


async def prepare(folder: Path | None, report: cache.Report, fixtures: Path) -> None:
    for program in PROGRAMS:
        entry = await _prepare(program, folder, report)
        await source_trees.publish(entry / "visible", fixtures / "programs" / program.name)


async def _prepare(program: Program, folder: Path | None, report: cache.Report) -> Path:
    async def fill(draft: Path) -> None:
        archive = await sources.fetch(program.name, folder, report)
        report(f"Unpacking {program.name}")
        work = draft / "work"
        await source_trees.unpack(archive, work)
        if program is SQLITE:
            await _amalgamate(work)
        ours = [program.files / "Makefile", *program.files.glob("*.c")]
        for variant in ("visible", "held_out"):
            (tree := draft / variant / "source").mkdir(parents=True)
            for path in (*work.glob(program.wanted), *ours):
                shutil.copyfile(path, tree / path.name)
        source_trees.apply_edits(program.files / "held_out/edits.toml", draft / "held_out/source")
        source_trees.mark_held_out(draft / "held_out/source")
        shutil.copytree(program.files / "visible", draft / "visible/workloads")
        await asyncio.to_thread(shutil.rmtree, work)

    return await cache.make_once(program.prepared(), fill)


async def _amalgamate(work: Path) -> None:
    """Upstream's archive has sqlite3.c. Debian's has the files that it is made from."""
    if not (work / "sqlite3.c").exists():
        tools = {"gcc": "build-essential", "make": "build-essential", "tclsh": "tcl"}
        source_trees.require(tools, "Putting SQLite's source together")
        await host.output("make", "-f", "Makefile.linux-gcc", "TOP=.", "sqlite3.c", cwd=work)


def declare(suite: tiltyard.Suite, config: tiltyard.SandboxConfig) -> None:
    for program in PROGRAMS:
        _declare_build(suite, program.name, program, "visible", config)
        _declare_build(suite, f"{program.name}_edited", program, "held_out", config)


def _declare_build(
    suite: tiltyard.Suite,
    name: str,
    program: Program,
    variant: str,
    config: tiltyard.SandboxConfig,
) -> None:
    sandbox = source_builds.with_tree(config, program.prepared() / variant / "source")

    @suite.test(name, held_out=variant == "held_out", sandbox=sandbox)
    async def works() -> dict[str, object]:
        """Compile the program, and score the share of workloads on which it prints what it must."""
        if fault := await source_builds.make("program", BUILD_SECONDS):
            return {"passed": False, "score": 0.0, "message": fault}
        faults = [await _fault(program, workload) for workload in program.workloads(variant)]
        right = faults.count(None)
        summary = f"{right} of {len(faults)} workloads are right."
        message = "\n".join([summary, *filter(None, faults)])
        return {"passed": right == len(faults), "score": right / len(faults), "message": message}


async def _fault(program: Program, workload: Path) -> str | None:
    result = await tiltyard.session_sandbox().run(
        f"cd {source_builds.BUILD} && {program.command}",
        stdin=workload.read_bytes(),
        timeout_seconds=RUN_SECONDS,
    )
    expected = workload.with_suffix(".out").read_bytes()
    if result.exit_code == 0 and result.stdout_bytes == expected:
        return None
    parts = (
        f"run: on {workload.name}, {program.name} {source_builds.ending(result, RUN_SECONDS)}",
        source_builds.difference(expected, result.stdout_bytes),
        source_builds.tail(result.stderr),
    )
    return "\n".join(filter(None, parts))
