"""The `execute` tests of GCC's torture suite that gcc itself passes, each with its twin."""

import asyncio
import functools
import os
import re
import tarfile
import tomllib
from pathlib import Path
from typing import IO

from pydantic import BaseModel, ValidationError

import tiltyard
from tiltyard.catalog.c_compiler import (
    cache,
    sabotage,
    sources,
    split,
    systems,
    tokens,
    trial,
    trusted,
    twins,
)

SETTINGS = Path(__file__).with_name("torture_files") / "tests.toml"
_EXECUTE = re.compile(r".*/gcc/testsuite/gcc\.c-torture/execute/([^/]+\.[ch])")
_LOCAL_INCLUDE = re.compile(r'^#\s*include\s*"(.+)"', re.MULTILINE)
_OPTIONS = re.compile(r'dg-(?:additional-)?options[\s{]*"(.*?)"')


class Case(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    """`digest` is what `twin` prints last when gcc builds it."""

    source: bytes
    flags: list[str]
    held_out: bool
    twin: bytes = b""
    digest: str = ""


class Tests(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    canary: str = split.CANARY
    cases: dict[str, Case]
    sabotaged: list[bytes]


def flags() -> list[str]:
    """Every flag that a test may pass to ./cc."""
    return list(tomllib.loads(SETTINGS.read_text())["flags"])


def digest(tried: trial.Trial) -> str:
    return tried.result.stderr.strip().rpartition("\n")[2]


def cases() -> dict[str, Case]:
    return tests().cases


def tests() -> Tests:
    return _load(key())


def key() -> Path:
    return _folder() / "tests.json"


@functools.cache
def _load(path: Path) -> Tests:
    try:
        return Tests.model_validate_json(cache.read(path))
    except ValidationError as error:
        raise cache.damaged(path, "it is not a list of tests") from error


def _folder() -> Path:
    return cache.root() / _name()


@functools.cache
def _name() -> str:
    code = [Path(str(module.__file__)) for module in (sabotage, split, tokens, twins)]
    recipe = (Path(__file__), SETTINGS, twins.PRELUDE, *code)
    return cache.entry("torture", *recipe, sources.pinned("gcc").model_dump_json()).name


async def prepare(folder: Path | None, report: cache.Report, fixtures: Path) -> None:
    async def fill(draft: Path) -> None:
        candidates = await unpacked(folder, report)
        report(f"Running {len(candidates)} torture tests with gcc")
        passed = await _solved_by_gcc(candidates, report)
        # Any gcc passes nearly all. Less is a fault of the machine, which must not be cached.
        if len(passed) < 0.95 * len(candidates):
            raise tiltyard.InfrastructureError(
                f"gcc passed only {len(passed)} of {len(candidates)} torture tests in the sandbox. "
                f"Check that gcc works, delete {systems.build_system().parent} and prepare again."
            )
        plain = (case.source for case in passed.values() if case.held_out and not case.flags)
        made = Tests(cases=passed, sabotaged=await sabotage.draw(plain))
        (draft / "tests.json").write_text(made.model_dump_json())

    async def show_visible(draft: Path) -> None:
        (draft / "twins").mkdir()
        for name, case in cases().items():
            if not case.held_out:
                (draft / f"{name}.c").write_bytes(case.source)
                (draft / "twins" / f"{name}.c").write_bytes(case.twin)

    await cache.make_once(_folder(), fill)
    await cache.make_once(fixtures / "torture", show_visible)


async def unpacked(folder: Path | None, report: cache.Report) -> dict[str, Case]:
    """Every top-level test as one self-contained file, as yet without a twin."""

    async def fill(draft: Path) -> None:
        archive = await sources.fetch("gcc", folder, report)
        report("Unpacking the torture suite")
        with archive.open("rb") as file:
            await asyncio.to_thread(_extract, file, draft)

    tests = cache.entry("torture-source", sources.pinned("gcc").model_dump_json())
    await cache.make_once(tests, fill)
    # Latin-1 keeps every byte, and not every test is UTF-8.
    files = {path.name: path.read_bytes().decode("latin-1") for path in sorted(tests.iterdir())}
    allowed = flags()
    return {
        name.removesuffix(".c"): Case(
            source=_inlined(name, files).encode("latin-1"),
            flags=[flag for flag in " ".join(_OPTIONS.findall(text)).split() if flag in allowed],
            held_out=split.held_out(_family(name, files)),
        )
        for name, text in files.items()
        if name.endswith(".c")
    }


def _extract(file: IO[bytes], folder: Path) -> None:
    """Debian's archive holds another, which is laid out like upstream's."""
    with tarfile.open(fileobj=file) as archive:
        for member in archive:
            content = archive.extractfile(member) if member.isfile() else None
            if content and re.fullmatch(r"[^/]+/gcc-[^/]+\.tar\.xz", member.name):
                return _extract(content, folder)
            if content and (match := _EXECUTE.fullmatch(member.name)):
                (folder / match[1]).write_bytes(content.read())
    return None


def _inlined(name: str, files: dict[str, str], within: tuple[str, ...] = ()) -> str:
    """A test that includes itself does so under a guard, so once is as deep as it goes."""
    if within.count(name) == 2:
        return ""
    return _LOCAL_INCLUDE.sub(lambda match: _inlined(match[1], files, (*within, name)), files[name])


def _family(name: str, files: dict[str, str]) -> str:
    """A test that includes another is held out with it, or it would give that one away."""
    included = _LOCAL_INCLUDE.findall(files[name])
    return next((other for other in included if other.endswith(".c")), name)


async def _solved_by_gcc(candidates: dict[str, Case], report: cache.Report) -> dict[str, Case]:
    untraced = tomllib.loads(SETTINGS.read_text())["untraced"]
    waiting = iter(enumerate(candidates.items()))
    solved = {}

    async def work() -> None:
        async with trusted.gcc_sandbox() as box:
            for number, (name, case) in waiting:
                if number and number % 400 == 0:
                    report(f"Ran {number} of {len(candidates)} torture tests with gcc")
                twin = twins.twin(case.source, name, traced=name not in untraced)
                tried = await trial.compile_and_run(box, twin, case.flags)
                if tried.result.timed_out:
                    raise tiltyard.InfrastructureError(
                        f"gcc ran out of time on {name}. Prepare again on a quieter machine."
                    )
                if tried.ok and re.fullmatch(r"\d+ \d+ \d+ \d+", digest(tried)):
                    solved[name] = case.model_copy(update={"twin": twin, "digest": digest(tried)})

    workers = [asyncio.create_task(work()) for _ in range(min(os.cpu_count() or 1, 16) + 1)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
        await asyncio.wait(workers)
    return dict(sorted(solved.items()))
