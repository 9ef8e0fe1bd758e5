"""Prints the patches of a stored run as upstream's predictions, one JSON object a line."""

import argparse
import json
import sys

import tiltyard


def _predictions(folder: str, run: str | None, attempt: int) -> list[dict[str, object]]:
    with tiltyard.Store(folder) as store:
        runs = [each.id for each in store.runs() if each.environment.name == "swebench"]
        if not runs or (run and run not in runs):
            known = ", ".join(runs) or "none"
            raise tiltyard.UsageError(f"{folder} has no such run. Its runs of swebench: {known}.")
        episodes = [e for e in store.episodes(run or runs[-1]) if e.attempt == attempt]
    if not episodes:
        raise tiltyard.UsageError(f"The run has no attempt {attempt}. They count from 0.")
    rows: list[dict[str, object]] = []
    for episode in episodes:
        details = episode.grade.details if episode.grade else None
        while isinstance(details, dict) and isinstance(own := details.get("own"), dict):
            details = own["details"]  # under a Link
        if not isinstance(details, dict):
            print(f"{episode.task.id} has no grade, and is left out.", file=sys.stderr)
            continue
        row = {key: details[key] for key in ("instance_id", "model_patch")}
        rows.append({**row, "model_name_or_path": episode.agent})
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(f"python -m {__package__}.predictions", description=__doc__)
    parser.add_argument("folder", help="the --out of a run")
    parser.add_argument("--run", help="a run's id; by default the latest")
    parser.add_argument("--attempt", type=int, default=0)
    try:
        for prediction in _predictions(**vars(parser.parse_args())):
            print(json.dumps(prediction))
    except tiltyard.UsageError as error:
        parser.exit(2, f"{error}\n")
