"""A task's folder, read and checked, with all that a step inherits worked out."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from tiltyard.core.errors import UsageError
from tiltyard.interop.harbor_import import config, contents
from tiltyard.interop.harbor_import.config import MAIN, EnvironmentSection, StepSection, TaskConfig
from tiltyard.interop.harbor_import.machines.plan import COMPOSE_FILE, Plan
from tiltyard.interop.harbor_import.options import Options

T = TypeVar("T")

_PARTS = ("task.toml", "instruction.md", "environment", "tests", "solution", "steps")
_CANARY_LINES = re.compile(r"([ \t]*(<!--.*canary.*-->|#.*canary.*)[ \t]*(\n|\Z))*(\s*\n)?", re.I)


@dataclass(frozen=True)
class Verifier:
    """
    Attributes:
        machine: Its own, or None if it shares the agent's.
        tests: The folders that are laid over each other in /tests. None if its image has them.
    """

    machine: Plan | None
    tests: tuple[Path, ...]
    user: str | None
    env: dict[str, str]
    seconds: float
    online: bool


@dataclass(frozen=True)
class Step:
    """A task without `[[steps]]` is one step, whose name is empty."""

    name: str
    instruction: str
    user: str | None
    seconds: float | None
    online: bool
    files: Path | None
    healthcheck: config.Healthcheck | None
    collect: tuple[config.Collect, ...]
    artifacts: tuple[config.Artifact, ...]
    verifier: Verifier
    least_rewards: dict[str, float]
    solution: Path | None


class HarborTask:
    def __init__(self, folder: Path, options: Options) -> None:
        self.folder, self.options = folder, options
        try:
            self.config = TaskConfig.parse(tomllib.loads(self._text("task.toml")), "task.toml")
            self._check_files()
            self.digest = contents.digest(*(folder / part for part in _PARTS))
            self.steps = tuple(map(self._step, self.config.steps or [None]))
            self.machine = self._agents_machine()
            self.servers = tuple(
                server.model_copy(update={"headers": options.headers(server.headers)})
                for server in {s.name: s for s in self.config.environment.mcp_servers}.values()
            )
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{folder}: task.toml: {error}") from None
        except (UsageError, OSError) as error:
            raise UsageError(f"{folder}: {error}") from None

    def _text(self, name: Path | str) -> str:
        try:
            return (self.folder / name).read_text(encoding="utf-8")
        except FileNotFoundError:
            raise UsageError(f"it has no {name}.") from None
        except UnicodeDecodeError:
            raise UsageError(f"{name} is not UTF-8.") from None

    def _check_files(self) -> None:
        first = f"steps/{self.config.steps[0].name}/" if self.config.steps else ""
        if (self.folder / first / "trajectory.json").exists():
            raise UsageError(f"{first}trajectory.json, a conversation to load, is not supported.")
        for part in ("instruction.md", "tests", "solution", "steps"):
            for path in contents.paths_under(self.folder / part):
                name = path.relative_to(self.folder)
                if path.name == ".harborignore":
                    raise UsageError(f"{name} is not supported. Delete it and what it lists.")
                if path.is_symlink() and not path.resolve().is_relative_to(self.folder):
                    raise UsageError(f"{name} is a link that leaves the task.")

    def _step(self, section: StepSection | None) -> Step:
        task, own = self.config, section or StepSection(name="only")
        home = self.folder / "steps" / own.name if section else self.folder
        instruction = self._text((home / "instruction.md").relative_to(self.folder))
        solution = next(filter(Path.is_dir, (home / "solution", self.folder / "solution")), None)
        collect = (*task.verifier.collect, *own.verifier.collect)
        artifacts = (*task.artifacts, *own.artifacts)
        sidecars = {each.service for each in collect} | {each.service for each in artifacts}
        if sidecars - {MAIN} and not (self.folder / "environment" / COMPOSE_FILE).exists():
            raise UsageError(f"the service {min(sidecars - {MAIN})!r} needs a {COMPOSE_FILE}.")
        least = own.min_reward
        return Step(
            name=own.name if section else "",
            instruction=_CANARY_LINES.sub("", instruction, count=1),
            user=own.agent.user or task.agent.user,
            seconds=own.agent.timeout_sec or task.agent.timeout_sec,
            online=_first(own.agent.online, task.agent.online, task.environment.online, last=True),
            files=home / "workdir" if section and (home / "workdir").is_dir() else None,
            healthcheck=own.healthcheck,
            collect=collect,
            artifacts=artifacts,
            verifier=self._verifier(section.verifier if section else task.verifier, home),
            least_rewards={"reward": least} if isinstance(least, float) else least or {},
            solution=solution if solution and (solution / "solve.sh").is_file() else None,
        )

    def _verifier(self, own: config.VerifierSection, home: Path) -> Verifier:
        task, shared = self.config, self.config.verifier
        section = task.environment
        if separate := (own.mode or shared.mode) == "separate":
            section = own.environment or shared.environment or section
        user = own.user or shared.user
        online = _first(own.online, shared.online, section.online, last=True)
        tests = tuple(filter(Path.is_dir, dict.fromkeys([self.folder / "tests", home / "tests"])))
        machine = None
        if separate:
            folder, image = self.folder / "environment", task.environment.docker_image
            for given, place in ((own, home / "tests"), (shared, self.folder / "tests")):
                named = given.environment.docker_image if given.environment else None
                if named or _defines_an_image(place):
                    folder, image, tests = place, named, ()
                    break
            machine = self._plan(section, folder, image, [user], [online])
        has_its_own = machine and machine.folder.name == "tests"
        if not (has_its_own or any((folder / "test.sh").is_file() for folder in tests)):
            raise UsageError(f"it has no {(home / 'tests/test.sh').relative_to(self.folder)}.")
        env = self.options.variables({**shared.env, **own.env})
        # In Harbor too, a step never inherits the task's time-out for its verifier.
        return Verifier(machine, tests, user, env, own.timeout_sec, online)

    def _agents_machine(self) -> Plan:
        sharing = [step.verifier for step in self.steps if not step.verifier.machine]
        users = [step.user for step in self.steps] + [verifier.user for verifier in sharing]
        users += [hook.user for step in self.steps for hook in step.collect]
        phases = [step.online for step in self.steps] + [verifier.online for verifier in sharing]
        section = self.config.environment
        return self._plan(section, self.folder / "environment", section.docker_image, users, phases)

    def _plan(
        self,
        section: EnvironmentSection,
        folder: Path,
        image: str | None,
        users: list[str | None],
        phases: list[bool],
    ) -> Plan:
        if not (image or _defines_an_image(folder)):
            raise UsageError(f"it needs a docker_image, or a Dockerfile in {folder.name}/.")
        is_agents, online = folder.name == "environment", section.online is not False
        secret = ("tests", "solution", "steps") if is_agents else ()
        return Plan(
            folder=folder,
            image=image,
            section=section,
            env=self.options.variables(section.env),
            lent=self.options.lent,
            users=frozenset(filter(None, users)),
            online=online,
            phases=frozenset([online, *phases]),
            copies_folder=is_agents and folder.is_dir() and not _defines_an_image(folder),
            secret=tuple(self.folder / name for name in secret),
        )


def _defines_an_image(folder: Path) -> bool:
    return (folder / "Dockerfile").is_file() or (folder / COMPOSE_FILE).is_file()


def _first(*given: T | None, last: T) -> T:
    return next((each for each in given if each is not None), last)
