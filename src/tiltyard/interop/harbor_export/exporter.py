"""Exports an environment as one Harbor task, or as a folder of them."""

import contextlib
import hashlib
import re
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tiltyard.core.environment import Environment, check_briefing
from tiltyard.core.errors import TiltyardError, UsageError
from tiltyard.core.interaction import Task
from tiltyard.interop.harbor_export import images, refusals
from tiltyard.interop.harbor_export.bundle import gather, project_of
from tiltyard.interop.harbor_export.plan import Plan
from tiltyard.interop.harbor_export.rehearsal import Rehearsal, rehearse
from tiltyard.interop.harbor_export.task_folder import Common, write_task
from tiltyard.layers.link import Link
from tiltyard.layers.written import WrittenRule
from tiltyard.lookup import Recipe, make
from tiltyard.sandbox.config import SandboxConfig

DEFAULT_IMAGE = f"python:{sys.version_info.major}.{sys.version_info.minor}-slim-bookworm"


class Order(NamedTuple):
    """With `is_data_set`, `out` is a folder of tasks. Otherwise it is the one seed's task."""

    recipe: Recipe
    seeds: Sequence[int]
    out: Path
    is_data_set: bool = False
    briefing: str = "request"
    base_image: str = DEFAULT_IMAGE


class Exported(NamedTuple):
    seed: int
    path: Path
    steps: int
    has_solution: bool
    reference_reward: float | None


async def export(order: Order, report: Callable[[Exported], None]) -> list[Exported]:
    """`out` appears whole or not at all."""
    sample = _checked(order)
    with _draft_of(order.out) as draft:
        bundle, tasks = draft / "bundle", draft / "tasks"
        plan = gather(order.recipe, bundle, _has_own_sandboxes(order.recipe, sample))
        rehearsals, done = {}, []
        for seed in order.seeds:
            task = Task(seed=seed, briefing=order.briefing)
            name = _name(sample, plan, task, order.recipe)
            rehearsals[name] = found = await _rehearse(order, plan, bundle, task)
            path = order.out / name if order.is_data_set else order.out
            done.append(Exported(seed, path, found.shifts, bool(found.solution), found.reward))
            report(done[-1])
        common = _common(order, sample, plan, draft, list(rehearsals.values()))
        for name, found in rehearsals.items():
            write_task(tasks / name if order.is_data_set else tasks, name, common, found)
        tasks.rename(order.out.resolve())
    return done


def _checked(order: Order) -> Environment:
    recipe = order.recipe
    if not re.fullmatch(r"\w[\w./:@-]*", order.base_image, re.ASCII):
        raise UsageError(f"{order.base_image!r} is not the name of an image.")
    refusals.check_source(recipe.env)
    refusals.check_layers(recipe.layers)
    sample = recipe.factory()()
    spec = sample.spec
    check_briefing(spec, order.briefing)
    refusals.check_sandboxes(sample, None)
    if spec.tasks and max(order.seeds) >= spec.tasks:
        raise UsageError(f"{spec.name} has the seeds 0-{spec.tasks - 1}, not {max(order.seeds)}.")
    return sample


def _has_own_sandboxes(recipe: Recipe, sample: Environment) -> bool:
    layers = list(refusals.every_layer(recipe.layers))
    for link in (layer for layer in layers if isinstance(layer, Link)):
        if make(link.environment).spec.kind != "game":
            why = "only a game can be linked. Export it instead, and link the other to it"
            raise refusals.refuse(f"The link to {link.environment}", why)
    return bool(project_of(sample)) or any(isinstance(layer, WrittenRule) for layer in layers)


async def _rehearse(order: Order, plan: Plan, bundle: Path, task: Task) -> Rehearsal:
    """From the copies that will travel, so that a file which was left behind is missed now."""

    def check(config: SandboxConfig) -> None:
        refusals.check_sandboxes(copy, config)
        refusals.check_layers_beside_a_shell(order.recipe.layers)
        images.check_reach(copy.spec.name, config, bundle)

    try:
        copy = plan.environment(bundle)
        return await rehearse(lambda: plan.environment(bundle), task, check)
    except Exception as error:
        message = str(error) if isinstance(error, TiltyardError) else repr(error)
        if str(bundle) in message:
            left = message.replace(f"{bundle}/own/", "")
            why = f"it needs a file that was not copied. Give it a folder of its own. {left}"
            raise refusals.refuse(order.recipe.env, why.rstrip(".")) from error
        if isinstance(error, TiltyardError):
            raise
        raise refusals.refuse(order.recipe.env, f"seed {task.seed} raised {message}") from error


def _common(
    order: Order, sample: Environment, plan: Plan, draft: Path, found: Sequence[Rehearsal]
) -> Common:
    name, base = sample.spec.name, order.base_image
    sandbox = next((each.sandbox for each in found if each.sandbox), None)
    warm = ["toolkit"] * images.has_toolkit(sandbox)
    warm += ["matcher"] * bool(warm and any("send_message" in each.tools for each in found))
    images.write_agent(draft / "agent", base, name, sandbox)
    images.write_world(draft / "world", base, name, plan, draft / "bundle", warm)
    return Common(sample.spec, plan, base, draft / "agent", draft / "world")


def _name(sample: Environment, plan: Plan, task: Task, recipe: Recipe) -> str:
    """Not the seed: a container's list of mounts shows the names of its task's folders."""
    layers = [layer.digest for layer in recipe.layers]
    which = repr((sample.spec.name, task.seed, task.briefing, plan.salt, layers)).encode()
    stem = re.sub(r"[^a-z0-9]+", "-", sample.spec.name.lower()).strip("-") or "task"
    return f"{stem}-{hashlib.sha256(which).hexdigest()[:12]}"


@contextlib.contextmanager
def _draft_of(out: Path) -> Iterator[Path]:
    try:
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise UsageError(f"{out} exists already. Choose another --out, or remove it.")
        (parent := out.resolve().parent).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=parent, prefix=".export-") as draft:
            Path(draft, "task.toml").touch()  # so that it is never gathered with the user's files
            yield Path(draft)
    except OSError as error:
        raise UsageError(f"Cannot export to {out}: {error}") from None
