"""A task's services as a Compose project, of which many copies can run side by side."""

import copy
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tiltyard.core.errors import UsageError
from tiltyard.interop.harbor_import import contents
from tiltyard.interop.harbor_import.config import MAIN
from tiltyard.interop.harbor_import.machines import engine, roots
from tiltyard.interop.harbor_import.machines.plan import COMPOSE_FILE, Plan
from tiltyard.sandbox.config import Mount
from tiltyard.sandbox.folders import scratch_path

Model = dict[str, Any]

GATE = "tiltyard-gate"  # holds the network of the services that the task's policy applies to
OUTSIDE = "tiltyard-outside"
_IDLE = ["sh", "-c", "exec sleep infinity"]  # As the first process, no command can kill it.
_LOGS = {"verifier": "VERIFIER_LOGS", "agent": "AGENT_LOGS", "artifacts": "ARTIFACTS"}
_HOST_LOGS = "/tiltyard-logs-"  # stands for Harbor's folders on the host, and becomes a volume
# An internal network alone would still reach the host, at the bridge's address.
_CLOSED = {"internal": True, "driver_opts": {"com.docker.network.bridge.inhibit_ipv4": "true"}}
_FOR_THE_CLIENT = ("PATH", "HOME", "XDG_", "DOCKER_", "BUILDKIT_", "BUILDX_", "SSH_AUTH_SOCK")


def client_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.startswith(_FOR_THE_CLIENT)}


def written(model: Model) -> Path:
    file = scratch_path()
    file.write_text(json.dumps(model))
    return file


def build(plan: Plan) -> Model:
    """The project, with every image in the engine and named by its content."""
    main: Model = {"command": _IDLE}
    if plan.section.cpus:
        main["cpus"] = plan.section.cpus
    if plan.section.memory_mb:
        main["mem_limit"] = f"{plan.section.memory_mb}m"
    if not plan.has_compose:
        return {"services": {MAIN: {**main, "image": roots.image_of(plan).id}}}
    main |= {"image": plan.image} if plan.image else {"build": {"context": str(plan.folder)}}
    model = _merged(plan, main)
    _check(plan, model)
    seconds, services = plan.section.build_timeout_sec, model["services"]
    renamed = {}
    for name, service in services.items():
        service.pop("pull_policy", None)
        if recipe := service.pop("build", None):
            context = Path(recipe["context"])
            dockerfile = context / recipe.get("dockerfile", "Dockerfile")
            how = {**recipe, "context": "" if context.exists() else recipe["context"]}
            tag = engine.tag(
                contents.digest(context, dockerfile, also=(how, service.get("platform")))
            )
            alone = {key: service[key] for key in service.keys() & {"platform"}}
            secrets = {key: model[key] for key in model.keys() & {"secrets"}}
            file = written(
                {"services": {name: {**alone, "image": tag, "build": recipe}}, **secrets}
            )
            command = ("compose", "--project-name", "tiltyard", "--file", file, "build")
            what = f"build the service {name} of {plan.folder}"
            engine.obtain(tag, *command, what=what, seconds=seconds, env=client_variables())
            renamed[service.get("image")] = service["image"] = tag
    for service in services.values():
        image = service["image"] = renamed.get(service["image"], service["image"])
        roots.pulled(image, seconds, os.environ.get("DOCKER_HOST"))
    return model


def instance(model: Model, plan: Plan, project: str, mounts: Iterable[Mount]) -> Model:
    """One copy, which shares no name, port or volume with another."""
    model = copy.deepcopy(model)
    model.pop("name", None)
    services, main = model["services"], model["services"][MAIN]
    for kind in ("networks", "volumes"):
        parts = model[kind] = {name: part or {} for name, part in model.get(kind, {}).items()}
        for part in parts.values():
            if not part.get("external"):
                part.pop("name", None)
    for service in services.values():
        service.pop("ports", None)
        if name := service.pop("container_name", None):
            for network, settings in service.get("networks", {}).items():
                aliases = [*(settings or {}).get("aliases", ()), name]
                service["networks"][network] = {**(settings or {}), "aliases": aliases}
        for volume in service.get("volumes", ()):
            if volume.get("source", "").startswith(_HOST_LOGS):
                volume.pop("bind", None)
                volume.update(type="volume", source=volume["source"][1:])
                model["volumes"][volume["source"]] = {}
    shown: list[Model] = [
        {"type": "volume", "source": volume, "target": f"/logs/{name}"}
        for name in _LOGS
        if (volume := _HOST_LOGS[1:] + name) in model["volumes"]
    ]
    shown += [
        {"type": "bind", "source": str(m.source.absolute()), "target": m.target, "read_only": True}
        for m in mounts
    ]
    main["volumes"] = list({v["target"]: v for v in [*main.get("volumes", ()), *shown]}.values())
    given = {name: value.replace("$", "$$") for name, value in plan.env.items()}
    main["environment"] = {**main.get("environment", {}), **given}
    if False in plan.phases:
        _close_the_network(model, plan, project)
    return model


def shares_logs(model: Model) -> bool:
    return f"{_HOST_LOGS[1:]}verifier" in model["volumes"]


def _close_the_network(model: Model, plan: Plan, project: str) -> None:
    """As in Harbor, the services that say nothing of networks share one stack, and its policy."""
    services = model["services"]
    ruled = [name for name in services if name not in model.get("x-own-networks", ())]
    if len(services) == 1 and ruled and True not in plan.phases:
        services[MAIN].pop("networks", None)
        services[MAIN]["network_mode"] = "none"
        return
    aliases = list(ruled)
    for service in (services[name] for name in ruled):
        for settings in service.pop("networks", {}).values():
            aliases += (settings or {}).get("aliases", ())
        aliases += filter(None, [service.pop("hostname", None)])
        service.pop("expose", None)
        service["network_mode"] = f"service:{GATE}"
        service.setdefault("depends_on", {})[GATE] = {"condition": "service_started"}
    networks: Model = {"default": {"aliases": aliases}}
    model["networks"]["default"] = {**model["networks"].get("default", {}), **_CLOSED}
    if plan.online:
        networks[OUTSIDE] = {}
        model["networks"][OUTSIDE] = {"name": f"{project}-{OUTSIDE}"}
    idle = {"image": services[MAIN]["image"], "entrypoint": _IDLE, "healthcheck": {"disable": True}}
    services[GATE] = {**idle, "networks": networks}


def _merged(plan: Plan, main: Model) -> Model:
    """Compose itself reads the task's file, with the variables that Harbor would give it."""
    import yaml

    section, file = plan.section, plan.folder / COMPOSE_FILE
    variables = {
        "CONTEXT_DIR": plan.folder,
        "MAIN_IMAGE_NAME": "tiltyard-main",
        "PREBUILT_IMAGE_NAME": plan.image,
        "CPUS": section.cpus and f"{section.cpus:g}",
        "MEMORY": section.memory_mb and f"{section.memory_mb}M",
        **{f"ENV_{legacy}_PATH": f"/logs/{name}" for name, legacy in _LOGS.items()},
        **{f"HOST_{legacy}_PATH": _HOST_LOGS + name for name, legacy in _LOGS.items()},
    }
    env = {**plan.lent, **plan.env, **{k: str(v) for k, v in variables.items() if v}}
    project = ("--project-name", "tiltyard", "--project-directory", plan.folder)
    files = ("--file", written({"services": {MAIN: main}}), "--file", file)
    command = ("compose", *project, *files, "config", "--format", "json")
    model: Model = json.loads(
        engine.docker(*command, doing=f"read {file}", env=env | client_variables())
    )
    typed = (yaml.load(file.read_text(), yaml.BaseLoader) or {}).get("services") or {}
    model["x-own-networks"] = [
        name
        for name, service in model["services"].items()
        if "network_mode" in service
        or "networks" in (typed.get(name) or {})
        or set(service.get("networks", ())) - {"default"}
    ]
    return model


def _check(plan: Plan, model: Model) -> None:
    file = plan.folder / COMPOSE_FILE
    for name, service in model["services"].items():
        if service.get("scale", service.get("deploy", {}).get("replicas", 1)) != 1:
            raise UsageError(f"{file}: replicas of the service {name} are not supported.")
        for volume in service.get("volumes", ()):
            if volume["type"] != "bind":
                continue
            source = Path(volume["source"]).resolve()
            if name == MAIN and any(
                source.is_relative_to(secret) or secret.is_relative_to(source)
                for secret in plan.secret
            ):
                raise UsageError(f"{file}: the mount of {source} shows the agent tests or answers.")
            if source.is_relative_to(plan.folder.parent) and not volume.get("read_only"):
                raise UsageError(
                    f"{file}: through the mount of {source}, one episode could change the task "
                    "for the next. Make it read-only (:ro), or a volume."
                )
