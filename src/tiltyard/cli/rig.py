"""`tiltyard rig`"""

import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from tiltyard.cli.interrupts import run_resumably
from tiltyard.cli.options import (
    Backend,
    Briefing,
    Data,
    Env,
    HeldOutSplit,
    Json,
    Judge,
    JudgeUrl,
    Layers,
    RateLimit,
    Ray,
    TrainSplit,
    recipe_of,
    use_backend,
)
from tiltyard.cli.output import Output, command_output, note
from tiltyard.core.errors import UsageError

if TYPE_CHECKING:
    from tiltyard.cli.rig_config import RigConfig
    from tiltyard.rigger.records import Rig

_PRICE = "A million tokens in and out, as in 0.4/1.6."


def rig(
    env: Env,
    agent: Annotated[
        list[str] | None, Option(help="As for `tiltyard run`. Repeat it to give one a round.")
    ] = None,
    designer: Annotated[
        str | None, Option(help="A model that writes rules. By default search, which needs none.")
    ] = None,
    rounds: Annotated[int | None, Option(help="In all. By default one for each agent.")] = None,
    band: Annotated[str | None, Option(help="For the mean reward. By default 0.2-0.8.")] = None,
    seeds: Annotated[str | None, Option(help="To rig on. By default 0-999.")] = None,
    held_out_seeds: Annotated[
        str | None, Option(help="To measure a kept layer on, or none. By default the next 20.")
    ] = None,
    train_split: TrainSplit = None,
    held_out_split: HeldOutSplit = None,
    weaknesses: Annotated[
        int | None, Option(help="To design for in a round. By default 3.")
    ] = None,
    out: Annotated[Path | None, Option(help="The folder. By default ./rig.")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Go on after a kill, or with more rounds or allowance.")
    ] = False,
    config: Annotated[Path | None, Option(help="A YAML file. Flags override it.")] = None,
    total_rollouts: Annotated[int | None, Option(help="For the whole rig.")] = None,
    total_tokens: Annotated[int | None, Option(help="The agent's and the designer's.")] = None,
    total_money: Annotated[float | None, Option(help="It needs a price.")] = None,
    agent_price: Annotated[str | None, Option(help=_PRICE)] = None,
    designer_price: Annotated[str | None, Option(help=_PRICE)] = None,
    base_url: Annotated[str | None, Option(help="A compatible server for the agent.")] = None,
    designer_base_url: Annotated[str | None, Option(help="One for the designer.")] = None,
    judge: Judge = None,
    judge_base_url: JudgeUrl = None,
    layers: Layers = None,
    data: Data = None,
    briefing: Briefing = None,
    max_steps: Annotated[int | None, Option(help="For each episode. By default 1000.")] = None,
    concurrency: Annotated[int | None, Option(help="Episodes at once. By default 4.")] = None,
    requests_per_minute: RateLimit = None,
    sandbox: Backend = None,
    ray: Ray = None,
    as_json: Json = False,
) -> None:
    """Find an agent's weaknesses, and leave a curriculum of layers that train them."""
    from tiltyard.cli.rig_config import RigConfig
    from tiltyard.cli.run_config import read_config

    flags = {
        "agent": agent or None,
        "model": {"base_url": base_url, "requests_per_minute": requests_per_minute},
        "designer": {"name": designer, "base_url": designer_base_url},
        "judge": {"name": judge, "base_url": judge_base_url},
        "rounds": rounds,
        "band": band,
        "seeds": seeds,
        "held_out_seeds": held_out_seeds,
        "train_split": train_split,
        "held_out_split": held_out_split,
        "weaknesses": weaknesses,
        "allowance": {"rollouts": total_rollouts, "tokens": total_tokens, "money": total_money},
        "agent_price": agent_price,
        "designer_price": designer_price,
        "layers": layers or None,
        "data": data,
        "briefing": briefing,
        "budget": {"steps": max_steps},
        "concurrency": concurrency,
        "sandbox": sandbox,
        "ray": ray,
        "out": out,
    }
    with command_output(as_json) as output:
        settings = read_config(RigConfig, config, flags)
        use_backend(settings.sandbox)
        record = run_resumably(_rig(env, settings, resume))
        _show(output, record, settings.out.expanduser())


async def _rig(env: str, settings: "RigConfig", resume: bool) -> "Rig":
    from tiltyard.agents.choice import open_agent
    from tiltyard.cli.run_cluster import on_cluster
    from tiltyard.rigger import loop
    from tiltyard.rigger.arena import Policy

    recipe = recipe_of(env, settings.job_settings(), settings.data, settings.layers)
    sample = recipe.factory()()
    names = settings.agents() or (settings.model.get("name") or os.environ.get("MODEL"),)
    if not all(names):
        raise UsageError("Name an agent with --agent, as for `tiltyard run`.")
    if "rounds" not in settings.model_fields_set:
        settings = settings.model_copy(update={"rounds": len(names)})
    settings = settings.within_splits(sample)
    async with contextlib.AsyncExitStack() as stack:
        policies = [
            Policy(name, await stack.enter_async_context(open_agent(name, sample, settings.model)))
            for name in map(str, names)
        ]
        folder, designer = settings.out.expanduser(), settings.designer_model()
        recipe, _ = await stack.enter_async_context(
            on_cluster(settings.ray, recipe, settings.concurrency, [p.name for p in policies])
        )
        return await loop.rig(
            recipe, policies, folder, settings, designer=designer, resume=resume, tell=note
        )


def _show(output: Output, record: "Rig", path: Path) -> None:
    from tiltyard.rigger.account import spell_spent
    from tiltyard.rigger.folder import RigFolder

    files, active = RigFolder(path), record.active
    paths = {"curriculum": str(files.curriculum), "account": str(files.account)}
    rounds = [
        each.model_dump(
            mode="json", include={"number", "agent", "reward", "reviews", "weaknesses", "attempts"}
        )
        for each in record.rounds
    ]
    spent = {"spent": record.spent.model_dump(), "stopped": record.stopped}
    output.document({"kept": [a.id for a in active], "rounds": rounds, **spent, **paths})
    rows = [
        (
            a.id,
            a.weakness,
            a.design,
            f"{figures.plain:.2f}",
            f"{figures.layered:.2f}",
            figures.seeds,
        )
        for a in active
        if (figures := a.held_out or a.verdict.figures)
    ]
    if rows:
        output.table(("id", "weakness", "layers", "reward without", "with", "seeds"), rows)
        output.text(f"\nTo play them: tiltyard run ENV --layer {files.curriculum}")
    else:
        output.text("No layer is kept.")
    output.text(f"{spell_spent(record.spent)}\nThe reasons are in {files.account}.")
    if record.stopped:
        note(f"{record.stopped} To go on, raise it and add --resume.")
