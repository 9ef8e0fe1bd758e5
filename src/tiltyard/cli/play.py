"""`tiltyard play`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from tiltyard.cli.options import (
    DEFAULT_STORE,
    Backend,
    Briefing,
    Data,
    Json,
    Judge,
    JudgeUrl,
    Layers,
    judge_settings,
    recipe_of,
)
from tiltyard.cli.output import command_output
from tiltyard.core.errors import UsageError

if TYPE_CHECKING:
    from tiltyard.cli.player import Seat

_FORMS = "ENV | start ENV | act ID TOOL [JSON] | finish ID"


def play(
    words: Annotated[list[str], typer.Argument(metavar=_FORMS, show_default=False)],
    seed: Annotated[int, Option(min=0, help="Which task.")] = 0,
    out: Annotated[Path, Option(help="The store that keeps the episode.")] = DEFAULT_STORE,
    player: Annotated[str, Option(help="Who is playing, for the record.")] = "player",
    layers: Layers = None,
    data: Data = None,
    briefing: Briefing = None,
    judge: Judge = None,
    judge_base_url: JudgeUrl = None,
    sandbox: Backend = None,
    as_json: Json = False,
) -> None:
    """Play an episode yourself.

    `play ENV` prompts for each action. Without a terminal, `play start ENV` prints an ID,
    `play act ID TOOL 'JSON'` takes one action, and `play finish ID` grades the episode.
    """
    from tiltyard.cli import play_client
    from tiltyard.cli.play_reply import show_reply

    def seat_at(env: str) -> "Seat":
        from tiltyard.cli.player import Seat
        from tiltyard.core.interaction import Task

        recipe = recipe_of(env, judge_settings(judge, judge_base_url), data, layers)
        task = Task(seed=seed, briefing=briefing or "request")
        return Seat(recipe=recipe, task=task, out=out, player=player)

    with command_output(as_json) as output:
        match words:
            case ["start", env]:
                reply = play_client.start(seat_at(env))
            case ["act", id, tool, *arguments] if len(arguments) <= 1:
                reply = play_client.ask(id, {"tool": tool, "arguments": "".join(arguments)})
            case ["finish", id]:
                reply = play_client.ask(id, {})
            case [env] if env not in ("start", "act", "finish"):
                import asyncio

                from tiltyard.cli.player import play_at_prompt

                reply = asyncio.run(play_at_prompt(seat_at(env)))
            case _:
                raise UsageError(f"Write: tiltyard play {_FORMS}. Put the JSON in quotes.")
        output.document(reply)
        output.text(show_reply(reply))
        if words[0] == "start" or reply.get("new_shift"):  # The next shift may have a new player.
            id = reply.get("id", words[1])
            output.text(
                f"\nNext: tiltyard play act {id} TOOL 'JSON', then tiltyard play finish {id}"
            )
    raise typer.Exit(1 if reply.get("error") else 0)
