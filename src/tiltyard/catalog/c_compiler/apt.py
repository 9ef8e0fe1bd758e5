"""Debian source archives through apt, with private lists: no root, and no change to the system."""

import platform
from pathlib import Path

import tiltyard
from tiltyard.catalog.c_compiler import host

# The release that the pins come from. Debian's mirrors serve it to later releases too.
PINNED_RELEASE = "bookworm"
_HOOKS = ("Pre-Invoke", "Post-Invoke", "Post-Invoke-Success", "Post-Invoke-Stats")


async def download(package: str, sha256: str, folder: Path) -> None:
    """Put the archives of that version of `package` which has a file with `sha256` in `folder`."""
    state = folder / "apt"
    for name in ("lists/partial", "cache", "parts"):
        (state / name).mkdir(parents=True)
    # The machine's hooks would work on the system's own cache.
    (state / "no-hooks.conf").write_text("".join(f"#clear APT::Update::{h};\n" for h in _HOOKS))
    private = [
        f"-oDir::Etc::SourceList={state}/sources.list",
        f"-oDir::Etc::SourceParts={state}/parts",
        f"-oDir::State::Lists={state}/lists",
        f"-oDir::Cache={state}/cache",
        f"-c{state}/no-hooks.conf",
    ]
    failure = tiltyard.InfrastructureError(f"no repository has the pinned version of {package}")
    # One at a time, because a repository may list an archive that only another one holds.
    for line in await source_lines():
        (state / "sources.list").write_text(line + "\n")
        try:
            await host.output("apt-get", *private, "update", "--error-on=any")
            records = await host.output("apt-cache", *private, "showsrc", package, check=False)
            for record in records.split("\n\n"):
                if sha256 in record:
                    version = record.partition("\nVersion: ")[2].split()[0]
                    fetch = ("source", "--download-only", "--only-source", "--tar-only")
                    await host.output(
                        "apt-get", *private, *fetch, f"{package}={version}", cwd=folder
                    )
                    return
        except tiltyard.InfrastructureError as error:
            failure = error
    raise failure


async def source_lines() -> list[str]:
    """A deb-src line for each of the distribution's own repositories that this machine uses."""
    fields = "$(REPO_URI) $(RELEASE) $(COMPONENT)"
    targets = await host.output("apt-get", "indextargets", "--no-release-info", "--format", fields)
    system = platform.freedesktop_os_release()
    codename = system.get("UBUNTU_CODENAME") or system.get("VERSION_CODENAME", "")
    found = set()
    for uri, release, component in (line.split()[:3] for line in targets.splitlines()):
        if component in ("main", "universe") and release.partition("-")[0] == codename:
            found.add((release, uri, component))
            if release == codename and system["ID"] == "debian":
                found.add((PINNED_RELEASE, uri, component))
    return [f"deb-src {uri} {release} {component}" for release, uri, component in sorted(found)]
