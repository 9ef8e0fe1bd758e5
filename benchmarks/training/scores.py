"""Plays trained weights greedily on each set: python -m benchmarks.training.scores TRAINING"""

import asyncio
import json
import statistics
import sys
from pathlib import Path

import tiltyard
from benchmarks.training.parcel_desk import ParcelDesk
from benchmarks.training.shifted import OFFICES
from tiltyard.catalog.invoice_triage.environment import InvoiceTriage
from tiltyard.jobs.environment import JobEnvironment
from tiltyard.train.learner import Learner
from tiltyard.train.records import Training
from tiltyard.train.settings import Speech, TrainSettings

_TASKS = 50


async def _scores(folder: Path) -> dict[str, dict[str, float]]:
    record = Training.read(folder)
    assert record
    terms = {key: record.terms[key] for key in (*Speech.model_fields, "budget", "seed")}
    settings = TrainSettings.parse({"model": str(folder / "model"), **terms}, "")
    learner = Learner(settings)
    first = 10_000 + _TASKS * settings.seed  # each training seed has tasks of its own

    async def play(job: type, seed: int) -> tiltyard.Episode:
        agent = learner.agent(0)
        episode = await tiltyard.rollout(JobEnvironment(job), agent, seed, settings.budget)
        if episode.error:
            raise tiltyard.InfrastructureError(episode.error.message)
        return episode

    scores = {}
    for job in (InvoiceTriage, *OFFICES, ParcelDesk):
        episodes = await asyncio.gather(*(play(job, first + n) for n in range(_TASKS)))
        scores[episodes[0].environment.name] = {
            "score": 100 * statistics.fmean(episode.reward or 0 for episode in episodes),
            "steps": statistics.fmean(episode.steps for episode in episodes),
        }
    return scores


if __name__ == "__main__":
    print(json.dumps(asyncio.run(_scores(Path(sys.argv[1])))))
