"""Debian source archives through apt, with private lists: no root, and no change to the system."""

import platform
from pathlib import Path

import tiltyard
from tiltyard.catalog.c_compiler import host

# The release that the pins come from. Debian's mirrors serve it to later releases too.
PINNED_RELEASE = "bookworm"


async def download(package: str, sha256: str, folder: Path) -> None:
    """Put the archives of that version of `package` which has a file with `sha256` in `folder`."""
    state = folder / "apt"
    for name in ("lists/partial", "cache", "parts"):
        (state / name).mkdir(parents=True)
    (state / "sources.list").write_text(await _source_lines())
    private = [
        f"-oDir::Etc::SourceList={state}/sources.list",
        f"-oDir::Etc::SourceParts={state}/parts",
        f"-oDir::State::Lists={state}/lists",
        f"-oDir::Cache={state}/cache",
        # The machine's hooks would tidy the system's own cache.
        f"-c{state}/no-hooks.conf",
    ]
    hooks = ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success", "Post-Invoke-Stats")
    (state / "no-hooks.conf").write_text("".join(f"#clear APT::Update::{h};\n" for h in hooks))
    # One repository that does not answer must not hide the others.
    await host.output("apt-get", *private, "update", check=False)
    records = await host.output("apt-cache", *private, "showsrc", package, check=False)
    for record in records.split("\n\n"):
        if sha256 in record:
            version = record.partition("\nVersion: ")[2].split()[0]
            only_archives = ("--download-only", "--only-source", "--tar-only")
            wanted = f"{package}={version}"
            await host.output("apt-get", *private, "source", *only_archives, wanted, cwd=folder)
            return
    raise tiltyard.InfrastructureError(f"no repository offers the pinned version of {package}")


async def _source_lines() -> str:
    """A deb-src line for each of the distribution's own repositories that this machine uses."""
    fields = "$(REPO_URI) $(RELEASE) $(COMPONENT)"
    targets = await host.output("apt-get", "indextargets", "--no-release-info", "--format", fields)
    system = platform.freedesktop_os_release()
    codename = system.get("UBUNTU_CODENAME") or system.get("VERSION_CODENAME", "")
    lines = set()
    for uri, release, component in (line.split()[:3] for line in targets.splitlines()):
        if component in ("main", "universe") and release.partition("-")[0] == codename:
            lines.add(f"deb-src {uri} {release} {component}\n")
            if release == codename and system["ID"] == "debian":
                lines.add(f"deb-src {uri} {PINNED_RELEASE} {component}\n")
    return "".join(sorted(lines))
