"""A machine on Docker Compose, with the task's other services beside it."""

import asyncio
import contextlib
import json
import re
import secrets
import subprocess
from typing import Any, Self

from tiltyard.core.blocking import on_own_thread
from tiltyard.core.errors import SandboxError, UsageError
from tiltyard.core.snapshot import File
from tiltyard.interop.harbor_import.config import MAIN, Collect
from tiltyard.interop.harbor_import.machines import compose, engine, records
from tiltyard.interop.harbor_import.machines.compose import GATE, OUTSIDE
from tiltyard.interop.harbor_import.machines.engine import Image
from tiltyard.interop.harbor_import.machines.machine import Machine, supervisor_arguments
from tiltyard.interop.harbor_import.machines.plan import Plan
from tiltyard.sandbox.config import Limits, SandboxConfig
from tiltyard.sandbox.container import host_perl
from tiltyard.sandbox.supervisor import Reply, Supervisor

_LABEL = "com.docker.compose.project"
_ENGINES_LIMITS = Limits(memory_mb=1 << 30, disk_mb=1 << 30, processes=1 << 30)
# Its input ends when the machine is closed, or when this process dies. Then it clears the project
# away; an `up` that is still under way holds that input too.
_JANITOR = """
read line
for kind in "container ls --all:rm --force --volumes" "network ls:network rm" "volume ls:volume rm"
do
    found=$("$1" ${kind%:*} --quiet --filter "label=$2")
    [ -z "$found" ] || "$1" ${kind#*:} $found
done
"""


async def _docker(*arguments: object, **options: Any) -> bytes:
    return await on_own_thread(lambda: engine.docker(*arguments, **options))


class ComposeMachine(Machine):
    backend = "docker"
    _project: str
    _janitor: subprocess.Popen[bytes]
    _exec: list[str]
    _reconnecting: asyncio.Lock
    _online: bool
    _has_outside: bool
    _services: frozenset[str]

    @classmethod
    async def start(cls, config: SandboxConfig, plan: Plan, model: compose.Model) -> Self:
        project, lent = f"tiltyard-{secrets.token_hex(6)}", host_perl()
        model = compose.instance(
            model, plan, project, [*(lent[:1] if lent else ()), *config.mounts]
        )
        janitor = subprocess.Popen(
            ["sh", "-c", _JANITOR, "tiltyard-janitor", engine.program(), f"{_LABEL}={project}"],
            stdin=subprocess.PIPE,
            start_new_session=True,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            await _up(plan, project, model, janitor)
            main = f"{project}-{MAIN}-1"
            argv = [engine.program(), "exec", "--interactive", "--user", "0:0", "--workdir", "/"]
            argv += ["--env", "LD_PRELOAD=", "--env", "PERL5OPT=", "--env", "LC_ALL=C", main]
            argv += [*(lent[1] if lent else ["perl"]), *supervisor_arguments(_ENGINES_LIMITS)]
            inspected = await _docker("inspect", main, doing="look at the main container")
            machine = cls(config, plan, Image.of(json.loads(inspected)[0]), await _connect(argv))
        except BaseException:
            await asyncio.shield(on_own_thread(janitor.communicate))
            raise
        machine._project, machine._janitor, machine._exec = project, janitor, argv
        machine._reconnecting, machine._services = asyncio.Lock(), frozenset(model["services"])
        machine._online = machine._has_outside = plan.online
        machine.shares_logs = compose.shares_logs(model)
        return machine

    async def set_online(self, online: bool) -> None:
        if online == self._online:
            return
        network, doing = f"{self._project}-{OUTSIDE}", "change the task's network"
        if not self._has_outside:
            label = f"{_LABEL}={self._project}"
            await _docker("network", "create", "--label", label, network, doing=doing)
            self._has_outside = True
        verb = "connect" if online else "disconnect"
        await _docker("network", verb, network, self._container(GATE), doing=doing)
        self._online = online

    async def stop_main(self) -> None:
        await _docker("stop", "-t", 0, self._container(MAIN), doing="stop the main container")

    async def run_in_service(self, hook: Collect) -> str:
        """What went wrong with the command, if anything. A fault of the engine is raised."""
        user = ("--user", hook.user) if hook.user else ()
        command = ("exec", *user, self._container(hook.service), "sh", "-c", hook.command)
        try:
            await _docker(*command, doing="run it", seconds=hook.timeout_sec)
        except SandboxError as error:
            if re.search("Error response from daemon|connect to the Docker daemon", str(error)):
                raise
            return str(error)
        return ""

    async def take_from_service(self, service: str, path: str) -> tuple[File, ...]:
        source = f"{self._container(service)}:{path.rstrip('/')}"
        try:
            archive = await _docker("cp", "--follow-link", source, "-", doing=f"copy {path}")
        except SandboxError as error:
            if any(sign in str(error) for sign in ("Could not find the file", "container:path")):
                return ()
            raise
        return records.from_tar(archive)

    def _container(self, service: str) -> str:
        if service not in self._services:
            raise UsageError(f"task.toml names the service {service!r}, which is not defined.")
        return f"{self._project}-{service}-1"

    async def _send(self, request: bytes, stdin: bytes, seconds: float) -> Reply:
        """Here the supervisor is not the first process, so a command can kill it."""
        supervisor = self._supervisor
        if not supervisor.is_alive:
            supervisor = await self._reconnect(supervisor)
        try:
            return await supervisor.run(request, stdin, seconds)
        except SandboxError:
            await self._reconnect(supervisor)
            return Reply(137, False, False, b"", b"[sandbox: the shell was killed]\n")

    async def _hook(self, *words: object) -> str:
        supervisor = self._supervisor
        with contextlib.suppress(SandboxError):
            return await super()._hook(*words)
        await self._reconnect(supervisor)
        return await super()._hook(*words)

    async def _reconnect(self, lost: Supervisor) -> Supervisor:
        async with self._reconnecting:
            if self._closing:
                raise SandboxError("The sandbox is closed.")
            if self._supervisor is lost:
                self._supervisor, self._has_orphans = await _connect(self._exec), True
                await lost.close()
        return self._supervisor

    async def _free(self) -> None:
        await asyncio.gather(on_own_thread(self._janitor.communicate), self._supervisor.close())


async def _up(
    plan: Plan, project: str, model: compose.Model, janitor: subprocess.Popen[bytes]
) -> None:
    assert janitor.stdin
    file = compose.written(model)
    command = ("compose", "--project-name", project, "--file", file, "up", "--detach", "--wait")
    try:
        await _docker(
            *command,
            doing=f"start the services of {plan.folder}",
            seconds=plan.section.build_timeout_sec,
            env=compose.client_variables(),
            pass_fds=[janitor.stdin.fileno()],
        )
    finally:
        file.unlink()


async def _connect(argv: list[str]) -> Supervisor:
    try:
        return await Supervisor.start(argv, env=None, timeout_seconds=120)
    except SandboxError as error:
        raise SandboxError(f"The task's main container cannot be reached: {error}") from None
