"""The first milestone: small programs of our own, each with the output that it must print."""

import shutil
from pathlib import Path

import tiltyard
from tiltyard.catalog.c_compiler import cache, split, trial

PROGRAMS = Path(__file__).with_name("basics")
_MARK = f"/* {split.CANARY} */\n".encode()  # ends each held-out program, and is not compiled


def declare(suite: tiltyard.Suite) -> None:
    for topic in sorted(PROGRAMS.iterdir()):
        _declare_topic(suite.suite(topic.name), topic)


def _declare_topic(suite: tiltyard.Suite, topic: Path) -> None:
    programs = {path.stem: path for path in sorted(topic.glob("*.c"))}

    @suite.test("{name}", cases=list(programs), held_out=lambda name: _held_out(programs[name]))
    async def prints_what_is_expected(name: str) -> trial.Result:
        source = cache.read(programs[name]).removesuffix(_MARK)
        expected = cache.read(programs[name].with_suffix(".out"))
        tried = await trial.compile_and_run(tiltyard.session_sandbox(), source)
        if not tried.ok:
            return tried.failure()
        if (printed := tried.result.stdout_bytes) != expected:
            return trial.failed("output", f"it differs\n{trial.difference(expected, printed)}")
        return trial.PASSED


def _held_out(program: Path) -> bool:
    return split.held_out(f"{program.parent.name}/{program.stem}")


async def prepare(fixtures: Path) -> None:
    async def show_visible(draft: Path) -> None:
        for program in PROGRAMS.glob("*/*.c"):
            if not _held_out(program):
                (draft / program.parent.name).mkdir(exist_ok=True)
                for file in (program, program.with_suffix(".out")):
                    shutil.copyfile(file, draft / file.relative_to(PROGRAMS))

    await cache.make_once(fixtures / "basics", show_visible)
