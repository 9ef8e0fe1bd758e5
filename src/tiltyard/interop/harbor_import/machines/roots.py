"""A task's image, and its files unpacked in the cache. Once they are there, no engine is needed."""

import contextlib
import functools
import os
import subprocess
from pathlib import Path

from tiltyard.core.errors import SandboxError
from tiltyard.interop.harbor_import import contents
from tiltyard.interop.harbor_import.machines import engine, namespace
from tiltyard.interop.harbor_import.machines.engine import Image
from tiltyard.interop.harbor_import.machines.plan import Plan
from tiltyard.sandbox.folders import cache_folder
from tiltyard.whole_files import write_whole

_UNPACK = ("tar", "-xpf", "-", "--numeric-owner", "--same-owner", "--anchored", "--exclude=dev/*")


def image_of(plan: Plan) -> Image:
    """That of a plan without a compose file, pulled or built if need be."""
    seconds = plan.section.build_timeout_sec
    if plan.image:
        return pulled(plan.image, seconds, os.environ.get("DOCKER_HOST"))
    name = engine.tag(contents.digest(plan.folder))
    build = ("build", "--force-rm", "--tag", name, plan.folder)
    return engine.obtain(name, *build, what=f"build {plan.folder}", seconds=seconds)


@functools.cache
def pulled(name: str, seconds: float, host: str | None) -> Image:
    return engine.obtain(name, "pull", name, what=f"pull {name}", seconds=seconds)


def unpacked_before(plan: Plan) -> Image | None:
    """A Dockerfile's image. A name may have moved to another, which only the engine can tell."""
    with contextlib.suppress(OSError, ValueError):
        image = None if plan.image else Image.model_validate_json(_note(plan).read_bytes())
        if image and _root(image).is_dir():
            return image
    return None


def unpack(plan: Plan, image: Image) -> Path:
    root = _root(image)
    with engine.only_one(root.name):
        if not root.is_dir():
            draft = root.with_suffix(".draft")  # What a killed run left is written over.
            draft.mkdir(exist_ok=True)
            os.chown(draft, *namespace.root_on_host())
            _export(image, draft, plan.section.build_timeout_sec)
            draft.rename(root)
    if not (plan.image or unpacked_before(plan)):
        write_whole(_note(plan), image.model_dump_json())
    return root


def _export(image: Image, folder: Path, seconds: float) -> None:
    create = ("create", "--network", "none", "--label", "tiltyard", image.id, "true")
    container = engine.docker(*create, doing="unpack the image").decode().strip()
    try:
        export = [engine.program(), "export", container]
        with subprocess.Popen(export, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as source:
            tar = subprocess.run(
                namespace.within(_UNPACK),
                stdin=source.stdout,
                cwd=folder,
                capture_output=True,
                timeout=seconds,
            )
    except subprocess.TimeoutExpired:
        raise SandboxError(f"its image was not unpacked in {seconds:g} s") from None
    finally:
        engine.docker("rm", "--volumes", container, doing="remove a container")
    if tar.returncode or source.returncode:
        said = tar.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise SandboxError(f"its image could not be unpacked ({said or 'the export failed'})")


def _root(image: Image) -> Path:
    return cache_folder("harbor") / f"root-1-{namespace.root_on_host()[0]}-{image.id[:24]}"


def _note(plan: Plan) -> Path:
    return cache_folder("harbor") / f"{contents.digest(plan.folder)}.json"
