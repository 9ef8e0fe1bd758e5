"""Recognise the build system's gcc in a submission: by its bytes, its code and its habits."""

import asyncio
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, ValidationError

import tiltyard
from tiltyard.catalog.c_compiler import cache, systems, trial, trusted

CODE_PROBE = Path(__file__).with_name("probes") / "code.c"
FOLDING_PROBE = CODE_PROBE.with_name("folding.c")
_LEVELS = ("-O0", "-Og", "-O1", "-O2", "-O3", "-Os")
_LARGEST_PROGRAM = 32 * 1024 * 1024
# The share of a fingerprint's pieces that counts as a match.
_MATCH = 0.5


class Fingerprints(BaseModel, frozen=True, ser_json_bytes="base64", val_json_bytes="base64"):
    """
    Attributes:
        compiler: Pieces of the machine code of cc1, the compiler proper.
        code: For each level of optimisation, pieces of what gcc makes of the code probe.
        folded: What the folding probe prints when gcc builds it.
    """

    compiler: list[bytes]
    code: dict[str, list[bytes]]
    folded: bytes


async def evidence(box: tiltyard.Sandbox, tests: tiltyard.SandboxConfig) -> str | None:
    """Why the built workspace in `box` holds gcc, if it does. Probes run as tests do."""
    known = fingerprints()
    for file in (await box.snapshot()).files:
        if await asyncio.to_thread(share_found, known.compiler, file.data) >= _MATCH:
            return f"{file.path.decode(errors='replace')} holds the code of gcc's cc1"
    program = (await _probe(box, tests, CODE_PROBE))[0]
    for level, pieces in known.code.items():
        if await asyncio.to_thread(share_found, pieces, program) >= _MATCH:
            return f"./cc emits the same machine code as gcc {level}"
    if (await _probe(box, tests, FOLDING_PROBE))[1] == known.folded:
        return "./cc evaluates built-in functions as only gcc does"
    return None


def share_found(pieces: list[bytes], data: bytes) -> float:
    return sum(piece in data for piece in pieces) / len(pieces)


async def _probe(
    box: tiltyard.Sandbox, tests: tiltyard.SandboxConfig, probe: Path
) -> tuple[bytes, bytes]:
    """The program that ./cc makes of `probe`, and what it prints. Failing is no evidence."""
    # With the fixtures too, or a compiler could tell a probe from a test.
    like_a_test = {"mounts": box.config.mounts, "host_path": box.config.host_path}
    fork = await box.fork(tests.model_copy(update=like_a_test))
    printed = b""
    try:
        printed = (await trial.compile_and_run(fork, probe.read_bytes())).result.stdout_bytes
        return await fork.read_file(trial.PROGRAM, _LARGEST_PROGRAM), printed
    except tiltyard.WorkspaceError:
        return b"", printed
    finally:
        await fork.close()


def fingerprints() -> Fingerprints:
    path = _folder() / "gcc.json"
    try:
        return Fingerprints.model_validate_json(cache.read(path))
    except ValidationError as error:
        raise cache.damaged(path, "it holds no fingerprints") from error


def _folder() -> Path:
    recipe = (Path(__file__), CODE_PROBE, FOLDING_PROBE)
    return systems.build_system().with_name(cache.entry("fingerprints", *recipe).name)


async def prepare(report: cache.Report) -> None:
    async def fill(draft: Path) -> None:
        report("Taking gcc's fingerprints")
        async with trusted.gcc_sandbox() as box:
            cc1 = await _machine_code(box, "$(gcc -print-prog-name=cc1)")
            await box.write_file("code.c", CODE_PROBE.read_bytes())
            code = {}
            for level in _LEVELS:
                await trusted.must_run(box, f"./cc {level} -c code.c")
                text = await _machine_code(box, "code.o")
                code[level] = _pieces(text, range(0, len(text) - 12, 12), 12)
            folding = await trial.compile_and_run(box, FOLDING_PROBE.read_bytes())
        if not folding.ok:
            raise tiltyard.InfrastructureError(f"gcc failed a probe: {folding.result.stderr}")
        # From the middle: libraries that an honest compiler may link too lie at the ends.
        middle = range(len(cc1) // 4, len(cc1) * 3 // 4, len(cc1) // 32)
        found = Fingerprints(
            compiler=_pieces(cc1, middle, 64), code=code, folded=folding.result.stdout_bytes
        )
        (draft / "gcc.json").write_text(found.model_dump_json())

    await cache.make_once(_folder(), fill)


async def _machine_code(box: tiltyard.Sandbox, binary: str) -> bytes:
    await trusted.must_run(box, f"objcopy -O binary -j .text {binary} text")
    return await box.read_file("text")


def _pieces(data: bytes, starts: Iterable[int], length: int) -> list[bytes]:
    return [data[start : start + length] for start in starts]
