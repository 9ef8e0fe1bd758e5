"""A loaded project: its settings, its milestones and its tests."""

import collections
import functools
import inspect
import logging
from pathlib import Path
from types import ModuleType

from tiltyard.core.environment import Spec
from tiltyard.core.errors import GraderError, NotFoundError, UsageError, suggest
from tiltyard.projects.declare import Declarations
from tiltyard.projects.settings import ProjectSettings
from tiltyard.projects.source import Source, forget
from tiltyard.projects.template import Case
from tiltyard.sandbox.config import MIB, WORKSPACE, Mount, SandboxConfig

MAIN_FILES = ("environment.py", "main.py", "env.py")

_SESSION_OUTPUT_BYTES = 16 * MIB  # a test may compare a whole image
_warn_once = functools.cache(logging.getLogger("tiltyard").warning)


class Project:
    """
    Args:
        source: If given, each session with a setup executes it afresh, so that, as in Envoi,
            a module's globals belong to one session.
    """

    def __init__(
        self, module: ModuleType, declarations: Declarations, source: Source | None = None
    ) -> None:
        self.module, self.source = module, source
        self.settings = settings = declarations.settings or ProjectSettings()
        self.templates = tuple(declarations.tests.values())
        self.setup = declarations.hooks.get("setup")
        self.teardown = declarations.hooks.get("teardown")
        self._weights = declarations.weights
        file = Path(module.__file__ or "")
        self.folder = file.parent
        self.fixtures = self._folder(settings.fixtures, "fixtures")
        self.starter = self._folder(settings.starter, "starter")
        self.reference = self._folder(settings.reference, "reference")
        self.answer_keys = [self.folder / path for path in settings.answer_keys] or [file]
        self._doc = inspect.getdoc(module) or ""
        self.spec = Spec(
            name=settings.name or (self.folder.name if file.name in MAIN_FILES else file.stem),
            version=settings.version,
            kind="project",
            description=settings.description or self._doc.partition("\n")[0],
            capabilities=settings.capabilities,
            reference=settings.reference_kind if self.reference else "none",
            restore="exact",
        )
        listed = {template.milestone for template in self.templates if template.is_listed}
        self._unlisted_milestones = {template.milestone for template in self.templates} - listed
        if empty := sorted(self._weights.keys() - listed):
            raise UsageError(
                f"The milestone {empty[0]!r} of {file} has a weight but lists no tests."
            )

    @functools.cached_property
    def request(self) -> str:
        if self.settings.request is not None:
            return self.settings.request
        if (self.folder / "request.md").is_file():
            return (self.folder / "request.md").read_text(encoding="utf-8-sig").strip()
        return self._doc or "Make the tests pass."

    @functools.cached_property
    def cases(self) -> tuple[Case, ...]:
        self.require_prepared()
        cases = tuple(case for template in self.templates for case in template.cases)
        for path, count in collections.Counter(case.path for case in cases).items():
            if count > 1:
                raise GraderError(f"{self.spec.name} has {count} tests called {path!r}.")
        for name in sorted(self._unlisted_milestones):
            _warn_once(f"{name} lists no `cases=`, so it is no part of {self.spec.name}'s reward.")
        return cases

    @property
    def has_forks(self) -> bool:
        """Whether any test runs in a fork of the session."""
        forked = any(template.held_out or template.sandbox for template in self.templates)
        return forked or self.settings.test_sandbox is not None

    @property
    def has_network(self) -> bool:
        own = (template.sandbox for template in self.templates)
        configs = (self.settings.sandbox, self.settings.test_sandbox, *own)
        return any(config and config.network for config in configs)

    def for_one_session(self) -> "Project":
        """This project with globals of its own, if it has a setup that could write to them."""
        if not (self.setup and self.source):
            return self
        try:
            fresh = Project(*self.source.execute())
        except UsageError as error:
            raise GraderError(str(error)) from error
        if fresh._outline() == self._outline():
            return fresh
        forget(fresh.module)  # some tests are declared by a module that Python runs only once
        return self

    def _outline(self) -> object:
        return [t.path for t in self.templates], self._weights, not self.setup, not self.teardown

    def weight(self, milestone: str) -> float:
        return self._weights.get(milestone, 1.0)

    def require_prepared(self) -> None:
        if self.settings.prepared and not self.settings.prepared():
            name = self.spec.name
            raise UsageError(f"{name} is not prepared. Run: tiltyard prepare {name}")

    def select(self, path: str = "", visible_only: bool = False) -> tuple[Case, ...]:
        """The tests at or below `path`. With `visible_only`, held-out ones do not exist."""
        path = path.strip("/")
        known = [case for case in self.cases if not (visible_only and case.held_out)]
        chosen = [
            case
            for case in known
            if path in ("", case.path, case.template.path) or case.path.startswith(f"{path}/")
        ]
        if not chosen:
            matches = filter(None, (template.match(path) for template in self.templates))
            chosen = [case for case in matches if not (visible_only and case.held_out)][:1]
        if chosen:
            return tuple(chosen)
        unlisted = [
            template.path
            for template in self.templates
            if not template.is_listed and not (visible_only and template.held_out)
        ]
        if under := [name for name in unlisted if not path or name.startswith(f"{path}/")]:
            raise NotFoundError(f"{under[0]} lists no cases. Name one, or declare `cases=`.")
        names = {*unlisted, *(case.path for case in known)}
        names |= {name.rpartition("/")[0] for name in names if "/" in name}
        raise NotFoundError(f"No test matches {path!r}. {suggest(path, names)}")

    def sandbox_config(self, base: SandboxConfig, *, for_session: bool) -> SandboxConfig:
        """`base`, with the fixtures shown and the project's own folder hidden."""
        mounts = [Mount(source=self.folder / m.source, target=m.target) for m in base.mounts]
        if self.fixtures:
            mounts.append(Mount(source=self.fixtures, target=f"{WORKSPACE}/fixtures"))
            if for_session and self.settings.fixtures is None:
                # Tests written for Envoi name them by their path on the host.
                mounts.append(Mount(source=self.fixtures, target=str(self.fixtures)))
        limits = base.limits
        if for_session and "output_bytes" not in limits.model_fields_set:
            limits = limits.model_copy(update={"output_bytes": _SESSION_OUTPUT_BYTES})
        changes = {"mounts": tuple(mounts), "hidden": (*base.hidden, self.folder), "limits": limits}
        return base.model_copy(update={**changes, "host_path": for_session})

    def _folder(self, given: Path | None, usual: str) -> Path | None:
        if given is not None:
            return self.folder / given
        return self.folder / usual if (self.folder / usual).is_dir() else None
