"""The two build contexts: the agent's, which holds no secret, and the world's, which holds all."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from string import Template

from tiltyard.cases.text import read_text
from tiltyard.interop.harbor_export import archives, libraries
from tiltyard.interop.harbor_export.plan import Plan
from tiltyard.interop.harbor_export.refusals import refuse
from tiltyard.jobs.shell_line import SOCKET
from tiltyard.jobs.toolkit import setup as toolkit
from tiltyard.sandbox.config import WORKSPACE, SandboxConfig
from tiltyard.sandbox.folders import cache_folder

FILES = Path(__file__).with_name("files")

_TOOLKIT = Path(toolkit.__file__).parent
_OCR = "tesseract:tesseract-ocr"
# As PROGRAM:PACKAGE, for the agent and for the world. Its own stand-in for /usr serves the tests.
_PACKAGES = {
    "c-compiler": (
        ("gcc:gcc", "gencat:libc6-dev", "make:make", "patch:patch"),
        ("qemu-system-x86_64:qemu-system-x86",),
    )
}


def filled(template: str, **values: object) -> str:
    return Template((FILES / template).read_text(encoding="utf-8")).substitute(values)


def has_toolkit(config: SandboxConfig | None) -> bool:
    return config is not None and any(mount.target == toolkit.HOME for mount in config.mounts)


def check_reach(name: str, config: SandboxConfig, bundle: Path) -> None:
    """Whatever the sandbox shows must travel with the export."""
    if config.system and name not in _PACKAGES:
        raise refuse(name, "its sandbox has a `system`. Leave that out, and use --base-image")
    for mount in config.mounts:
        source = mount.source.resolve()
        is_taken = any(source.is_relative_to(f.resolve()) for f in (bundle, cache_folder(name)))
        if not (is_taken or mount.target in (toolkit.HOME, SOCKET)):
            raise refuse(name, f"its sandbox mounts {source}, which is outside its folder")


def write_agent(folder: Path, base: str, name: str, config: SandboxConfig | None) -> None:
    files = {"provide.sh": FILES / "provide.sh", "agent.sh": FILES / "agent.sh"}
    files["root/usr/local/bin/tool"] = _TOOLKIT / "bin/tool"
    packages = [*_PACKAGES.get(name, ((), ()))[0]]
    if config:
        files["attend.py"] = FILES / "attend.py"
        for mount in config.mounts:
            is_ours = mount.target in (toolkit.HOME, SOCKET)
            if not (is_ours or mount.target.startswith(f"{WORKSPACE}/")):
                under = f"root{mount.target}"
                files |= {under: mount.source, **dict(archives.tree(mount.source, under))}
    if has_toolkit(config):
        packages.append(_OCR)
        files["root/usr/local/bin/readdoc"] = FILES / "readdoc.py"
        files |= archives.tree(_TOOLKIT / "bin", f"root{toolkit.HOME}/bin")
        files |= archives.tree(_TOOLKIT / "readdoc", f"root{toolkit.HOME}/lib/readdoc")
    for path, source in files.items():
        if source.is_file():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, folder / path)
    if has_toolkit(config):
        _write_libraries(folder, libraries.OF_TOOLKIT)
    dockerfile = filled("agent.Dockerfile", base=base, packages=_words(packages))
    (folder / "Dockerfile").write_text(dockerfile)


def write_world(
    folder: Path, base: str, name: str, plan: Plan, bundle: Path, warm: Sequence[str]
) -> None:
    """`warm` names what is to be made ready as the image is built: toolkit, matcher."""
    (setup := folder / "setup").mkdir(parents=True)
    for script in ("provide.sh", "world.sh"):
        shutil.copy(FILES / script, setup)
    own = bundle / Path(plan.file).with_name("requirements.txt") if plan.file else None
    listed = read_text(own).splitlines() if own and own.is_file() else []
    _write_libraries(setup, [*libraries.of_tiltyard(), *_requirements(name, listed)])
    cache = cache_folder(name)
    entries = {
        **dict(archives.tree(bundle, "opt/tiltyard/bundle")),
        **{
            path: source
            for path, source in archives.tree(cache, f"opt/tiltyard/cache/{name}")
            if source.relative_to(cache).parts[0] != "sources"  # downloads, built already
        },
        "opt/tiltyard/close_step.py": FILES / "close_step.py",
    }
    archives.pack(archives.tiltyard_itself("opt/tiltyard/lib"), folder / "tiltyard.tar.gz")
    archives.pack(entries, folder / "world.tar.gz")
    packages = [*_PACKAGES.get(name, ((), ()))[1], *[_OCR] * ("toolkit" in warm)]
    packages += ["bwrap:bubblewrap", "perl:perl-base"] * plan.own_sandboxes
    values = {"base": base, "packages": _words(packages), "warm": _words(warm)}
    (folder / "Dockerfile").write_text(filled("world.Dockerfile", **values))
    shutil.copy(FILES / "test.sh", folder)
    (folder / "test.sh").chmod(0o755)


def _requirements(name: str, lines: Iterable[str]) -> list[str]:
    wanted = [text for line in lines if (text := line.partition("#")[0].strip())]
    if odd := [text for text in wanted if text[0] in "-./"]:
        raise refuse(name, f"its requirements.txt has {odd[0]!r}, which is no package's name")
    return [text for text in wanted if libraries.name_in(text) != "tiltyard"]


def _write_libraries(folder: Path, wanted: Sequence[str]) -> None:
    (folder / "requirements.txt").write_text("".join(f"{line}\n" for line in wanted))
    (folder / "versions.txt").write_text(libraries.versions(wanted))


def _words(words: Iterable[str]) -> str:
    return "".join(f" {word}" for word in words)
