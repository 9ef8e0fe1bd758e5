"""`tiltyard export harbor`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tiltyard.cli import options
from tiltyard.cli.output import command_output, note

if TYPE_CHECKING:
    from tiltyard.interop.harbor_export.exporter import Exported
    from tiltyard.lookup import Recipe


def harbor(
    env: options.Env,
    out: Annotated[Path, Option(help="The task's folder. With --seeds, a folder of tasks.")],
    seed: Annotated[int | None, Option(min=0, help="The one task. By default 0.")] = None,
    seeds: Annotated[str | None, Option(help="A data set, such as 0-99 or 1,4,7.")] = None,
    layer: options.Layers = None,
    data: options.Data = None,
    briefing: options.Briefing = None,
    base_image: Annotated[
        str | None, Option(help="What the images are built on. By default python:3.x-slim.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write an environment as a Harbor task, or as a data set of them."""
    import asyncio

    from tiltyard.interop.harbor_export.exporter import DEFAULT_IMAGE, Order, export
    from tiltyard.jobs.settings import JobSettings

    with command_output(as_json) as output:
        recipe = options.recipe_of(env, JobSettings(), data, layer)
        order = Order(
            recipe=recipe,
            seeds=_seeds(seed, seeds, recipe),
            out=out.expanduser(),
            is_data_set=seeds is not None,
            briefing=briefing or "request",
            base_image=base_image or DEFAULT_IMAGE,
        )
        tasks = asyncio.run(export(order, _report))
        listed = [{**task._asdict(), "path": str(task.path)} for task in tasks]
        output.document({"out": str(order.out), "base_image": order.base_image, "tasks": listed})
        agent = "oracle" if tasks[0].has_solution else "nop"
        output.text(f"Wrote {len(tasks)} task{'s' * (len(tasks) > 1)} to {order.out}.")
        output.text(f"Try it: harbor run -p {order.out} -a {agent}")


def _seeds(seed: int | None, seeds: str | None, recipe: "Recipe") -> tuple[int, ...]:
    from tiltyard.core.errors import UsageError
    from tiltyard.core.seeds import read_seeds

    if seeds is None:
        fixed = recipe.setup_seeds
        return (seed,) if seed is not None else tuple(fixed[:1] or [0])
    if seed is not None:
        raise UsageError("Give --seed for one task or --seeds for a data set, not both.")
    try:
        return read_seeds(seeds)
    except ValueError as error:
        raise UsageError(f"--seeds: {error}.") from None


def _report(task: "Exported") -> None:
    solution = "with a solution" if task.has_solution else "no reference, so no solution"
    if task.reference_reward is not None:
        solution = f"the solution earns {task.reference_reward:.3g}"
    note(f"Seed {task.seed}: {task.steps} step{'s' * (task.steps > 1)}, {solution}.")
