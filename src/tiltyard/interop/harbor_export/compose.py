"""The Compose files of a task's environment and of its verifier."""

from typing import Any

import yaml

from tiltyard.interop.harbor_export.plan import PART_VARIABLE, Part
from tiltyard.jobs.toolkit.setup import HOME
from tiltyard.sandbox.config import MIB, WORKSPACE, SandboxConfig
from tiltyard.sandbox.workspace import mount_points

PYTHON = "/opt/tiltyard/venv/bin/python"
USER = "agent"

_Service = dict[str, Any]
_SPARE_MB = 64  # so that the sandbox's own watch meets a full disk first


def environment_services(part: Part, config: SandboxConfig | None, own_sandboxes: bool) -> str:
    main: _Service = {
        "build": {"context": "./agent"},
        "depends_on": {"world": {"condition": "service_healthy"}},
        "volumes": [_mount("line", "/run/world", read_only=True)],
    }
    world: _Service = {
        "build": {"context": "./world"},
        "command": [PYTHON, "-m", "tiltyard.interop.harbor_export.world.sidecar"],
        "user": USER,
        "init": True,
        "environment": _literal({PART_VARIABLE: part.model_dump_json(), "HF_HUB_OFFLINE": "1"}),
        "healthcheck": {
            "test": ["CMD", "test", "-e", "/handover/ready"],
            "interval": "2s",
            "start_period": "15m",
        },
        "volumes": [_mount("line", "/run/main")],
        **_for_bubblewrap(own_sandboxes),
    }
    services, volumes = {"main": main, "world": world}, {"line": _in_memory(1)}
    if config:
        if variables := _agents_variables(config):
            main["environment"] = _literal(variables)
        main["volumes"].append(_mount("workspace", WORKSPACE))
        world["volumes"] += [_mount("workspace", WORKSPACE), _mount("shell-line", "/run/shell")]
        services["shell"] = _shell(config)
        size = config.limits.disk_mb + _mounted_mb(config) + _SPARE_MB
        volumes |= {"workspace": _in_memory(size), "shell-line": _in_memory(1)}
    return _text(services, volumes=volumes)


def verifier_services(own_sandboxes: bool) -> str:
    main = {"network_mode": "none", "init": True, **_for_bubblewrap(own_sandboxes)}
    return _text({"main": main})


def _shell(config: SandboxConfig) -> _Service:
    return {
        "build": {"context": "./agent"},
        "entrypoint": ["python3", "-IS", "/opt/setup/attend.py"],
        "command": [],
        "user": USER,
        "init": False,
        "cap_drop": ["ALL"],
        "security_opt": ["no-new-privileges"],
        "pids_limit": config.limits.processes,
        "volumes": [
            _mount("workspace", WORKSPACE),
            _mount("shell-line", "/run/world", read_only=True),
        ],
        **({} if config.network else {"network_mode": "none"}),
    }


def _for_bubblewrap(is_needed: bool) -> _Service:
    """An engine's defaults forbid a user namespace, and a /proc in it."""
    options = ["seccomp=unconfined", "apparmor=unconfined", "systempaths=unconfined"]
    return {"security_opt": options} if is_needed else {}


def _agents_variables(config: SandboxConfig) -> dict[str, str]:
    """Less the toolkit's paths. The image has it by other means, which outlast a login shell."""
    variables = {"LANG": "C.UTF-8", **config.env}
    for name in {"PATH", "PYTHONPATH"} & variables.keys():
        kept = [path for path in variables.pop(name).split(":") if not path.startswith(f"{HOME}/")]
        if kept:
            variables[name] = ":".join(kept)
    return variables


def _mounted_mb(config: SandboxConfig) -> int:
    files = (f for source in mount_points(config).values() for f in (source, *source.rglob("*")))
    return sum(file.stat().st_size + 4096 for file in files) // MIB


def _in_memory(megabytes: int) -> dict[str, Any]:
    options = f"size={megabytes}m,uid=1000,gid=1000,mode=0755"
    return {"driver_opts": {"type": "tmpfs", "device": "tmpfs", "o": options}}


def _mount(volume: str, target: str, read_only: bool = False) -> str:
    return f"{volume}:{target}:{'ro,' * read_only}nocopy"


def _literal(variables: dict[str, str]) -> dict[str, str]:
    return {name: value.replace("$", "$$") for name, value in variables.items()}


def _text(services: dict[str, _Service], **rest: object) -> str:
    quick = {name: {**service, "stop_grace_period": "0s"} for name, service in services.items()}
    return yaml.safe_dump({"services": quick, **rest}, sort_keys=False, width=1000)
