"""`tiltyard skills`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from tiltyard.cli.interrupts import run_resumably
from tiltyard.cli.options import (
    DEFAULT_STORE,
    Backend,
    Briefing,
    Data,
    Env,
    HeldOutSplit,
    Json,
    Judge,
    JudgeUrl,
    TrainSplit,
    use_backend,
)
from tiltyard.cli.output import command_output, note
from tiltyard.core.errors import NotFoundError, UsageError, suggest

skills = typer.Typer(
    name="skills",
    help="Distil lessons from episodes, and measure what they do for an agent.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Writer = Annotated[str | None, Option(help="A model to write the lessons. By default code does.")]
WriterUrl = Annotated[str | None, Option(help="A compatible server for the writer.")]


@skills.command()
def distil(
    store: Annotated[Path, Argument(metavar="[STORE]", help="By default ./runs.")] = DEFAULT_STORE,
    runs: Annotated[
        list[str] | None, Option("--run", help="A run to learn from. By default the latest.")
    ] = None,
    out: Annotated[Path, Option(help="The skills file, which must be new.")] = Path("skills.yaml"),
    writer: Writer = None,
    writer_base_url: WriterUrl = None,
    config: Annotated[Path | None, Option(help="A YAML file. Flags override it.")] = None,
    as_json: Json = False,
) -> None:
    """Write lessons from stored episodes, for `run --skills`."""
    import asyncio

    from tiltyard.cli.run_config import read_config
    from tiltyard.cli.skills_config import SkillsConfig
    from tiltyard.runs.store import Store
    from tiltyard.skills import distil as distiller
    from tiltyard.skills.file import write_skills

    with command_output(as_json) as output:
        settings = read_config(
            SkillsConfig, config, {"writer": {"name": writer, "base_url": writer_base_url}}
        )
        if (out := out.expanduser()).exists():
            raise UsageError(f"{out} exists. Delete it, or name another --out.")
        with Store(store.expanduser()) as opened:
            known = [run.id for run in opened.runs()]
            for run in set(runs or ()) - set(known):
                raise NotFoundError(f"{store} has no run {run!r}. {suggest(run, known)}")
            episodes = [
                e for run in dict.fromkeys(runs or known[-1:]) for e in opened.episodes(run)
            ]
            distilled = asyncio.run(distiller.distil(opened, episodes, settings.writing()))
        write_skills(distilled.skills, out)
        output.document({"file": str(out), **distilled.model_dump(mode="json")})
        for lesson in (lessons := distilled.skills.lessons):
            output.text(f"- {lesson.text}")
        output.text(f"Wrote {out}. Episodes read: {distilled.read}. Lessons: {len(lessons)}.")
        for line in distilled.notes:
            note(line)
        if not (lessons or distilled.skills.writer):
            note("Code found no pattern that two tasks share. Run more seeds, or name a --writer.")


@skills.command()
def find(
    file: Annotated[Path, Argument(metavar="FILE", help="A skills file.")],
    text: Annotated[str, Argument(metavar="TEXT", help="A request.")],
    as_json: Json = False,
) -> None:
    """Show the lessons that an agent would be given with a request."""
    import asyncio

    from tiltyard.skills.file import read_skills
    from tiltyard.skills.library import Library

    with command_output(as_json) as output:
        lessons = asyncio.run(Library(read_skills(file.expanduser())).relevant(text))
        output.document([lesson.model_dump(mode="json") for lesson in lessons])
        output.text("\n".join(f"- {lesson.text}" for lesson in lessons) or "No lesson is near.")


@skills.command()
def measure(
    env: Env,
    agent: Annotated[str | None, Option(help="As for `tiltyard run`. By default $MODEL.")] = None,
    size: Annotated[str | None, Option(help="smoke (the default) or full.")] = None,
    curriculum: Annotated[
        Path | None, Option(help="The layers of the rigged tasks. By default the rigger is run.")
    ] = None,
    designer: Annotated[str | None, Option(help="The rigger's model. By default none.")] = None,
    writer: Writer = None,
    train_seeds: Annotated[str | None, Option(help="Shared out among the repeats.")] = None,
    held_out_seeds: Annotated[str | None, Option(help="Played in every repeat.")] = None,
    train_split: TrainSplit = None,
    held_out_split: HeldOutSplit = None,
    repeats: Annotated[int | None, Option(help="Times to train and measure.")] = None,
    out: Annotated[Path | None, Option(help="The folder. By default ./skills-trial.")] = None,
    resume: Annotated[
        bool, Option("--resume", help="Keep what finished; do what is missing or in error.")
    ] = False,
    config: Annotated[Path | None, Option(help="A YAML file. Flags override it.")] = None,
    data: Data = None,
    base_url: Annotated[str | None, Option(help="A compatible server for the agent.")] = None,
    writer_base_url: WriterUrl = None,
    briefing: Briefing = None,
    judge: Judge = None,
    judge_base_url: JudgeUrl = None,
    max_steps: Annotated[int | None, Option(help="For each episode. By default 1000.")] = None,
    concurrency: Annotated[int | None, Option(help="Episodes at once. By default 4.")] = None,
    sandbox: Backend = None,
    as_json: Json = False,
) -> None:
    """Measure skills on held-out tasks.

    The arms are no skills, skills from the original tasks, and skills from rigged tasks.
    """

    from tiltyard.cli.run_config import read_config
    from tiltyard.cli.skills_config import SkillsConfig
    from tiltyard.cli.skills_measure import run_protocol
    from tiltyard.skills.report import as_markdown

    flags = {
        "agent": agent,
        "model": {"base_url": base_url},
        "size": size,
        "curriculum": curriculum,
        "designer": {"name": designer},
        "writer": {"name": writer, "base_url": writer_base_url},
        "train_seeds": train_seeds,
        "held_out_seeds": held_out_seeds,
        "train_split": train_split,
        "held_out_split": held_out_split,
        "repeats": repeats,
        "out": out,
        "data": data,
        "briefing": briefing,
        "judge": {"name": judge, "base_url": judge_base_url},
        "budget": {"steps": max_steps},
        "concurrency": concurrency,
        "sandbox": sandbox,
    }
    with command_output(as_json) as output:
        settings = read_config(SkillsConfig, config, flags)
        use_backend(settings.sandbox)
        results = run_resumably(run_protocol(env, settings, resume))
        output.document({**results.model_dump(mode="json"), "out": str(settings.out)})
        output.text(f"{as_markdown(results)}\nThe report, skills and runs are in {settings.out}.")
    raise typer.Exit(1 if results.errors else 0)
