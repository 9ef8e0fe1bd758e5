"""SWE-bench as an environment."""

import asyncio
import collections
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import tiltyard
from tiltyard.drivers.swebench import needs
from tiltyard.drivers.swebench.building import Build
from tiltyard.drivers.swebench.changes import changes_of, patch_of, with_changes
from tiltyard.drivers.swebench.data_files import SPLITS, read_instances
from tiltyard.drivers.swebench.eval_script import eval_script
from tiltyard.drivers.swebench.grading import (
    APPLY,
    NETWORK,
    Outcome,
    grade_of,
    has_network,
    run_tests,
)
from tiltyard.drivers.swebench.images import image_testbed
from tiltyard.drivers.swebench.instances import Instance
from tiltyard.drivers.swebench.recipes import recipe_of, recipes_for
from tiltyard.drivers.swebench.testbed import Testbed

_REQUEST = """\
Resolve the issue below. The repository, {repo}, is at /testbed, which is also /workspace. It is \
installed with its dependencies, and there is no network. Change its files, then call submit. \
Tests that you cannot see will be run on your changes.

<issue>
{issue}
</issue>"""

# A run's attempts at one instance follow each other, and a testbed can take hundreds of megabytes.
_recent: collections.deque[tuple[object, Testbed]] = collections.deque(maxlen=3)


class SWEBench(tiltyard.Driver[Instance]):
    spec = tiltyard.Spec(
        name="swebench",
        kind="driver",
        description="SWE-bench: resolve a real issue in a Python repository.",
        capabilities=("agentic-coding", "long-horizon"),
        splits=SPLITS,
        reference="full",
        restore="exact",
    )

    def __init__(self, data: Path | None = None) -> None:
        super().__init__(data)
        self._recipes = recipes_for(self.data)
        self._box: tiltyard.Sandbox | None = None
        self._testbed: Testbed | None = None
        self._final: tuple[tiltyard.File, ...] | None = None

    @classmethod
    def needs(cls, data: Path | None) -> Sequence[tiltyard.Need]:
        return needs.needs(data)

    @classmethod
    def read_tasks(cls, data: Path | None) -> Sequence[tiltyard.Listed[Instance]]:
        return read_instances(data)

    async def prepare(self, source: Path | None, report: Callable[[str], None]) -> None:
        _require_grader()
        listed = await asyncio.to_thread(read_instances, self.data)
        builds = [Build(one.task, r) for one in listed if (r := recipe_of(one.id, self._recipes))]
        if rest := len(listed) - len(builds):
            report(f"{rest} instances have no recipe. Their official images are pulled at need.")
        failures = []
        for build in builds:
            try:
                await build.ensure(await asyncio.to_thread(build.folder), source, report)
                report(f"{build.instance.instance_id}: ready")
            except tiltyard.TiltyardError as error:
                report(f"{build.instance.instance_id}: failed")
                failures.append(error)
        if failures:
            raise type(failures[0])("\n\n".join(map(str, failures)))

    async def begin(self, task: Instance, saved: tiltyard.Snapshot | None) -> tiltyard.Observation:
        _require_grader()
        self._testbed = testbed = await self._testbed_of(task)
        files = tiltyard.Snapshot(files=testbed.files)
        if saved:
            files = await asyncio.to_thread(with_changes, testbed, saved)
        config = testbed.for_agent()
        if self.data:  # It holds the answers, and may lie under /usr, which a sandbox shows.
            folder = self.data if self.data.is_dir() else self.data.parent
            config = config.model_copy(update={"hidden": (*config.hidden, folder)})
        self._box = await tiltyard.open_sandbox(config, snapshot=files, for_agent=True)
        self._tools = tiltyard.Toolbox([*tiltyard.ShellTools(self._box).all(), self.submit])
        request = _REQUEST.format(repo=task.repo, issue=task.problem_statement.strip())
        return tiltyard.Observation(parts=(tiltyard.Text(text=request),), tools=self._tools.specs)

    async def act(self, action: tiltyard.Action) -> tiltyard.Observation:
        return await self._tools.call(action)

    async def submit(self, note: str = "") -> tiltyard.Observation:
        """End the episode. The repository's files are graded as they are now.

        Args:
            note: What you changed.
        """
        assert self._box
        await self._box.kill_processes()
        return tiltyard.Observation(parts=(tiltyard.Text(text="Submitted."),), ending="submitted")

    async def score(self) -> tiltyard.Grade:
        instance, testbed = self.task, self._testbed
        assert self._box and testbed
        await self._box.kill_processes()
        try:
            self._final = await self._files()
            patch = await patch_of(self._final, testbed)
        except tiltyard.WorkspaceError as error:
            return grade_of(Outcome(fault=f"No patch can be made. {error}"), instance, testbed, b"")
        outcome = await run_tests(instance, testbed, patch)
        if not (outcome.resolved or testbed.proven):
            # The zero is the agent's only if the tests can pass in this sandbox at all.
            gold = await run_tests(instance, testbed, instance.patch.encode())
            if not gold.resolved:
                raise tiltyard.InfrastructureError(
                    f"Not even the gold patch resolves {instance.instance_id} here. If its tests "
                    f"need the network, set {NETWORK}=1. {gold.told}"
                )
            testbed.proven = not has_network()  # which may be gone by the next episode
        return grade_of(outcome, instance, testbed, patch)

    async def save(self) -> tiltyard.Snapshot:
        assert self._testbed
        return await asyncio.to_thread(changes_of, await self._files(), self._testbed)

    async def free(self) -> None:
        box, self._box, self._testbed, self._final = self._box, None, None, None
        if box:
            await box.close()

    def reference(self) -> tiltyard.Agent:
        return _Gold(self._gold_actions())

    def _gold_actions(self) -> Iterator[tiltyard.Action]:
        path = ".git/gold.patch"
        yield tiltyard.Action(
            name="write_file", arguments={"path": path, "content": self.task.patch}
        )
        yield tiltyard.Action(name="bash", arguments={"command": APPLY.format(path)})

    async def _files(self) -> tuple[tiltyard.File, ...]:
        assert self._box
        return (await self._box.snapshot()).files if self._final is None else self._final

    async def _testbed_of(self, instance: Instance) -> Testbed:
        recipe = recipe_of(instance.instance_id, self._recipes)
        eval_script(instance, recipe)  # An instance that cannot be graded is refused before play.
        build = Build(instance, recipe) if recipe else None
        folder = await asyncio.to_thread(build.folder) if build else None
        key = folder or instance
        for known, testbed in tuple(_recent):
            if known == key:
                return testbed
        if build and folder:
            await build.ensure(folder, None, lambda _: None)
            testbed = await asyncio.to_thread(build.load, folder)
        else:
            testbed = await image_testbed(instance)
        _recent.append((key, testbed))
        return testbed


class _Gold:
    def __init__(self, actions: Iterator[tiltyard.Action]) -> None:
        self._actions = actions

    async def act(self, observation: tiltyard.Observation) -> tiltyard.Action:
        return next(self._actions, tiltyard.Action(name="submit"))


def _require_grader() -> None:
    if not (grader := needs.grader()).ok:
        raise tiltyard.UsageError(grader.detail)
