"""Fit the offline matcher's few weights: python -m benchmarks.matcher_weights

A logistic regression on the development set.
"""

import json
from collections.abc import Iterator

import numpy as np

from tests.jobs.matching.labelled import DATA, Person, load
from tiltyard.jobs.matching.embedder import Embedder
from tiltyard.jobs.matching.reader import Reader
from tiltyard.jobs.matching.requests import split
from tiltyard.jobs.matching.scoring import WEIGHTS, Scorer
from tiltyard.jobs.matching.subjects import Subjects

LEAN = 0.5
"""Log odds added in favour of releasing: the development set has more near misses than usual."""
Row = tuple[dict[str, float], bool]


def rows(scorer: Scorer, person: Person) -> Iterator[Row]:
    subjects = Subjects(person.facts, person.name)
    for message in person.messages:
        requests = [request for request in split(message.text) if not request.part]
        for request in requests:
            found = list(scorer.candidates(request, person.facts, subjects))
            # Labels are per message, so among several requests only the nearest fact's is known.
            for candidate in found[: 1 if len(requests) > 1 else None]:
                yield candidate.signals, person.facts[candidate.fact].id in message.releases


def fit(data: list[Row]) -> dict[str, float]:
    x = np.array([list(signals.values()) for signals, _ in data])
    y = np.array([label for _, label in data])
    ridge = np.diag(x.var(axis=0) + 1e-6)
    weights = np.zeros(x.shape[1])
    for _ in range(25):  # Newton's method
        p = 1 / (1 + np.exp(-x @ weights))
        weights -= np.linalg.solve(x.T * p * (1 - p) @ x + ridge, x.T @ (p - y) + ridge @ weights)
    return dict(zip(data[0][0], weights.round(3).tolist(), strict=True))


def main() -> None:
    scorer = Scorer(Embedder(), Reader())
    weights = fit(
        [row for person in load(DATA / "development.txt") for row in rows(scorer, person)]
    )
    weights["bias"] = round(weights["bias"] + LEAN, 3)
    WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n")


if __name__ == "__main__":
    main()
