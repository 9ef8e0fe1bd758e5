"""`tiltyard train`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from tiltyard.cli.interrupts import resumable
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
    Ray,
    TrainSplit,
    use_backend,
)
from tiltyard.cli.output import command_output, progress_bars


def train(
    env: Env,
    model: Annotated[
        str | None, Option(help="A name on the Hugging Face hub, or a folder.")
    ] = None,
    steps: Annotated[int | None, Option(help="Of GRPO. By default 100. 0 only evaluates.")] = None,
    out: Annotated[Path | None, Option(help="The folder. By default ./training.")] = None,
    resume: Annotated[bool, Option("--resume", help="Go on from the last checkpoint.")] = False,
    config: Annotated[Path | None, Option(help="A YAML file. Flags override it.")] = None,
    warm_start: Annotated[
        int | None, Option(help="Supervised steps on the reference's episodes, first.")
    ] = None,
    guide: Annotated[
        bool | None, Option(help="The reference joins a group in which no episode does as well.")
    ] = None,
    lora: Annotated[int | None, Option(help="An adapter's rank. By default full weights.")] = None,
    learning_rate: Annotated[float | None, Option(help="By default 2e-5; with LoRA 2e-4.")] = None,
    tasks: Annotated[int | None, Option(help="In one step. By default 8.")] = None,
    group: Annotated[int | None, Option(help="Episodes of each task. By default 8.")] = None,
    rounds: Annotated[int | None, Option(help="The rigger runs between two. By default 1.")] = None,
    seed: Annotated[int | None, Option(help="Of the sampling and the order of tasks.")] = None,
    seeds: Annotated[str | None, Option(help="To train on. By default 0-999.")] = None,
    held_out_seeds: Annotated[str | None, Option(help="By default the next 100.")] = None,
    train_split: TrainSplit = None,
    held_out_split: HeldOutSplit = None,
    layers: Layers = None,
    data: Data = None,
    briefing: Briefing = None,
    judge: Judge = None,
    judge_base_url: JudgeUrl = None,
    max_steps: Annotated[int | None, Option(help="For each episode. By default 50.")] = None,
    sandbox: Backend = None,
    ray: Ray = None,
    as_json: Json = False,
) -> None:
    """Train a model with GRPO, and evaluate it before and after on held-out tasks."""
    import asyncio

    from tiltyard.cli.run_cluster import plan_on_cluster
    from tiltyard.cli.run_config import read_config
    from tiltyard.cli.train_config import TrainConfig
    from tiltyard.cli.train_display import TrainDisplay, show_training
    from tiltyard.interop.extras import needs_extra
    from tiltyard.train.folder import TrainingFolder

    flags = {
        "model": model,
        "steps": steps,
        "out": out,
        "warm_start": warm_start,
        "guide": guide,
        "lora": lora,
        "learning_rate": learning_rate,
        "tasks": tasks,
        "group": group,
        "rounds": rounds,
        "seed": seed,
        "seeds": seeds,
        "held_out_seeds": held_out_seeds,
        "train_split": train_split,
        "held_out_split": held_out_split,
        "layers": layers or None,
        "data": data,
        "briefing": briefing,
        "judge": {"name": judge, "base_url": judge_base_url},
        "budget": {"steps": max_steps} if max_steps is not None else None,
        "sandbox": sandbox,
        "ray": ray,
    }
    with command_output(as_json) as output:
        settings = read_config(TrainConfig, config, flags)
        use_backend(settings.sandbox)
        plan, files = asyncio.run(settings.plan(env)), TrainingFolder(settings.out.expanduser())
        record = files.open(plan.new_record(), resume)
        with needs_extra("train"):
            from tiltyard.train import loop
        with (
            resumable(),
            plan_on_cluster(settings.ray, plan) as (plan, runner),
            progress_bars() as bars,
        ):
            record = loop.train(plan, files, record, TrainDisplay(bars, settings), runner)
        rewards = {each.stage: each.reward.value for each in record.evaluations}
        weights = str(files.model) if files.model.exists() else None
        output.document(
            {
                "before": rewards["before"],
                "warm_start": rewards.get("warm_start"),
                "after": record.evaluations[-1].reward.value,
                "steps": len(record.curve),
                "weights": weights,
                **record.model_dump(mode="json", include={"evaluations", "curve"}),
            }
        )
        show_training(output, record)
        if weights:
            output.text(f"\nThe weights are in {weights}.")
    raise typer.Exit(1 if any(each.errors for each in record.evaluations) else 0)
