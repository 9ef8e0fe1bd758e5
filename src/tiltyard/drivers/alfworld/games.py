"""Finds the games that count, by upstream's rules."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tiltyard import Listed, UsageError

SPLITS = ("train", "valid_seen", "valid_unseen", "valid_train")
TASK_TYPES = (
    "pick_and_place_simple",
    "look_at_obj_in_light",
    "pick_clean_then_place_in_recep",
    "pick_heat_then_place_in_recep",
    "pick_cool_then_place_in_recep",
    "pick_two_obj_and_place",
)
DOWNLOAD = "Run alfworld-download, which comes with the extra, or give --data the games' folder."
_GAME = "game.tw-pddl"
_DEEPEST = 6


def usual_folder() -> Path:
    """Where upstream's `alfworld-download` puts the games."""
    return Path(os.environ.get("ALFWORLD_DATA") or "~/.cache/alfworld").expanduser()


def list_games(data: Path) -> list[Listed[Path]]:
    """By split, then by name. `data` is a game's file, or any folder above it."""
    if data.name in ("traj_data.json", "initial_state.pddl"):
        data = data.parent
    if not data.is_dir() and data.suffix != ".tw-pddl":
        raise UsageError(f"{data} is neither a folder nor a {_GAME}. Unpack it if it is a zip.")
    files = list(_files(data, _DEEPEST)) if data.is_dir() else [data]
    if not files:
        raise UsageError(f"There is no {_GAME} under {data}. {DOWNLOAD}")
    games: dict[str, Listed[Path]] = {}
    for game in map(_listed, filter(_counts, files)):
        if (other := games.setdefault(game.id, game)) is not game:
            raise UsageError(
                f"{other.task} and {game.task} are the same game. Give --data the folder of one."
            )
    if not games:
        raise UsageError(
            f"No game in {data} counts. ALFWorld leaves out those that are not marked solvable, "
            "and those with sliced objects, movable receptacles or another type of task."
        )
    rank: dict[object, int] = {(split,): number for number, split in enumerate(SPLITS)}
    return sorted(games.values(), key=lambda game: (rank.get(game.splits, len(rank)), game.id))


def has_games(data: Path) -> bool:
    return data.is_file() or any(_files(data, _DEEPEST))


def _files(folder: Path, depth: int) -> Iterator[Path]:
    if os.path.lexists(folder / _GAME):
        yield folder / _GAME
    elif depth and folder.is_dir():
        try:
            below = sorted(e.name for e in os.scandir(folder) if e.is_dir() and e.name[0] != ".")
        except OSError as error:
            raise UsageError(f"Cannot read {folder}: {error.strerror}.") from None
        for name in below:
            yield from _files(folder / name, depth - 1)


def _listed(file: Path) -> Listed[Path]:
    """The layout is SPLIT/TASK/TRIAL/game.tw-pddl."""
    above = file.parent.parts[1:]
    splits = tuple(name for name in above[-3:-2] if name in SPLITS)
    return Listed("/".join((*splits, *above[-2:])), file, splits)


def _counts(file: Path) -> bool:
    task = file.parent.parent.name
    if "movable" in task or "Sliced" in task:
        return False
    # A task's folder is named for its type, which saves reading thousands of long trajectories.
    trajectory = file.with_name("traj_data.json")
    if task.partition("-")[0] not in TASK_TYPES and trajectory.exists():
        if not isinstance(kind := _object_in(trajectory).get("task_type"), str):
            raise UsageError(f"{trajectory} has no task_type.")
        if kind not in TASK_TYPES:
            return False
    game = _object_in(file)
    if not game.get("solvable"):
        return False
    for key in ("pddl_domain", "grammar", "pddl_problem"):
        if not (isinstance(game.get(key), str) and game[key]):
            raise UsageError(f"{file} is not a whole game: it has no {key}.")
    return True


def _object_in(file: Path) -> dict[str, Any]:
    try:
        content = json.loads(file.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except ValueError as error:
        raise UsageError(f"{file} is not valid JSON: {error}.") from None
    if not isinstance(content, dict):
        raise UsageError(f"{file} must hold one JSON object.")
    return content
