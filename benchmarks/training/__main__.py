"""Static against rigged training, at one budget of rollouts: python -m benchmarks.training

It needs the extra `train`. All arms begin from one warm start. The static arm takes as many more
steps as the rigger's whole allowance would pay for.
Everything is kept in --out, so a second run goes on where the first stopped.
"""

import argparse
import json
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import yaml

from benchmarks.training.shifted import OFFICES, UNLIKE_A_LAYER
from tiltyard.core.seeds import read_seeds
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.rigger.folder import RigFolder
from tiltyard.runs.statistics import Interval, mean_interval, paired_interval

MEANS = {"shifted, unlike any layer": UNLIKE_A_LAYER, "shifted, all four": OFFICES}


def arms_of(rigged: dict[str, Any]) -> dict[str, dict[str, Any]]:
    plain = {key: value for key, value in rigged.items() if key not in ("rounds", "rig")}
    more = -(-rigged["rig"]["allowance"]["rollouts"] // (rigged["tasks"] * rigged["group"]))
    return {"static": {**plain, "steps": rigged["steps"] + more}, "rigged": rigged}


def measure(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    kept, config = folder.with_suffix(".json"), folder.with_suffix(".yaml")
    if config.exists() and yaml.safe_load(config.read_text()) != settings:
        sys.exit(f"{config} holds other settings. Choose another --out.")
    if not kept.exists():
        config.write_text(yaml.safe_dump(settings))
        train = ["tiltyard", "train", "invoice-triage", "--config", config, "--out", folder]
        with folder.with_suffix(".log").open("a") as log:
            again = ["--resume"] * (folder / "train.json").exists()
            subprocess.run(
                [sys.executable, "-m", *train, *again], stdout=log, stderr=log, check=True
            )
            score = [sys.executable, "-m", "benchmarks.training.scores", folder]
            kept.write_bytes(subprocess.check_output(score, stderr=log))
    sets, record = (json.loads(path.read_text()) for path in (kept, folder / "train.json"))
    for mean, jobs in MEANS.items():
        parts = [sets[JobEnvironment(job).spec.name] for job in jobs]
        sets[mean] = {key: statistics.fmean(part[key] for part in parts) for key in parts[0]}
    spent = {key: sum(point[key] for point in record["curve"]) for key in ("episodes", "guided")}
    rig = RigFolder(folder / "rig").read()
    layers = [str(layer) for each in (rig.active if rig else ()) for layer in each.design.layers]
    return {"sets": sets, **spent, "rigger": record["rigger_rollouts"], "layers": layers}


def spell(interval: Interval | None, digits: int) -> str:
    assert interval, "an interval needs two seeds"
    return "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(
        interval.value, interval.low, interval.high, n=digits
    )


def report(start: dict[str, Any], results: dict[str, list[dict[str, Any]]]) -> None:
    for figure, digits in (("score", 0), ("steps", 1)):
        print(f"\n| {figure} | start | static | rigged | rigged less static |\n{'|---' * 5}|")
        for name, began in start["sets"].items():
            of = {arm: [r["sets"][name][figure] for r in runs] for arm, runs in results.items()}
            cells = [*map(mean_interval, of.values()), paired_interval(of["static"], of["rigged"])]
            spelt = " | ".join(spell(cell, digits) for cell in cells)
            print(f"| {name} | {began[figure]:.{digits}f} | {spelt} |")
    for arm, runs in results.items():
        for run in runs:
            print(
                f"{arm}: {run['episodes']} episodes in training, {run['rigger']} of the rigger's, "
                f"{run['guided']} of the reference's kept as a guide. Layers: {run['layers']}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, default=Path(__file__).with_name("rigged.yaml"))
    parser.add_argument("--seeds", type=read_seeds, default=(0, 1, 2))
    parser.add_argument("--at-once", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("static-and-rigged"))
    options = parser.parse_args()
    out, settings = options.out, yaml.safe_load(options.config.read_text())
    out.mkdir(parents=True, exist_ok=True)
    arms = arms_of({**settings, "model": str(out / "start" / "model"), "warm_start": 0})
    warm = {key: settings[key] for key in ("model", "warm_start")}
    start = measure({**arms["static"], **warm, "steps": 0}, out / "start")
    with ThreadPoolExecutor(options.at_once) as pool:
        running = {
            (arm, seed): pool.submit(measure, {**arms[arm], "seed": seed}, out / f"{arm}-{seed}")
            for seed in options.seeds
            for arm in arms
        }
        report(start, {arm: [running[arm, n].result() for n in options.seeds] for arm in arms})


if __name__ == "__main__":
    main()
