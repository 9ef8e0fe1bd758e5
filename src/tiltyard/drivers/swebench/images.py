"""The testbed of an official image.

The image's own /testbed may hold the whole history. A copy without it is mounted on top.
"""

from pathlib import Path

import tiltyard
from tiltyard.drivers.swebench.eval_script import installs_a_copy
from tiltyard.drivers.swebench.instances import Instance
from tiltyard.drivers.swebench.testbed import LIMITS, ROOT, Testbed, set_up

_PROFILE = tiltyard.Mount(
    source=Path(__file__).with_name("scripts") / "profile.sh", target="/opt/profile.sh"
)


async def image_testbed(instance: Instance) -> Testbed:
    image = instance.official_image
    # Podman does not guess the registry of a short name.
    name = f"docker.io/{image}" if image.startswith("swebench/") else image
    config = tiltyard.SandboxConfig(image=name, limits=LIMITS)
    try:
        box = await tiltyard.open_sandbox(config)
    except tiltyard.InfrastructureError as error:
        raise type(error)(
            f"{instance.instance_id} needs the image {image}, or else a recipe "
            f"(see docs/drivers/swebench.md). {error}"
        ) from None
    try:
        variables = {"COMMIT": instance.base_commit, "PACKAGE": instance.package}
        copies = await set_up(box, "export", variables, f"Cannot use the image {image}")
        files = (await box.snapshot()).files
    except tiltyard.WorkspaceError as error:
        raise tiltyard.InfrastructureError(f"Cannot use the image {image}: {error}") from None
    finally:
        await box.close()
    env = {"BASH_ENV": _PROFILE.target, "USER": "agent"}
    if installs_a_copy(instance):
        env["PYTHONPATH"] = ROOT  # The copy is read-only here, and would stay as it was.
    settings = {"aliases": (ROOT,), "env": env, "mounts": (_PROFILE,)}
    return Testbed(config.model_copy(update=settings), files, tuple(copies))
