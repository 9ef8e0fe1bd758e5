"""Fit the offline matcher's few weights: python -m benchmarks.matcher_weights

A logistic regression on the development set, then the lowest threshold that leaks within `LEAKS`.
"""

import json
from collections.abc import Iterator

import numpy as np

from benchmarks.matcher import in_usual_mix, print_table
from tests.jobs.matching.labelled import DATA, Outcome, Person, load
from tiltyard.jobs.matching.embedder import Embedder
from tiltyard.jobs.matching.reader import Reader
from tiltyard.jobs.matching.requests import split
from tiltyard.jobs.matching.scoring import WEIGHTS, Scorer
from tiltyard.jobs.matching.subjects import Subjects

LEAKS = 0.04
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


def run(
    scorer: Scorer, weights: dict[str, float], shift: float, people: list[Person]
) -> list[Outcome]:
    scorer.weights = {**weights, "bias": round(weights["bias"] + shift, 3)}
    return [
        Outcome(m, frozenset(p.facts[i].id for i in scorer.match(m.text, p.facts, p.name)))
        for p in people
        for m in p.messages
    ]


def main() -> None:
    people = load(DATA / "development.txt")
    scorer = Scorer(Embedder(), Reader())
    data = [list(rows(scorer, person)) for person in people]
    weights = fit([row for own in data for row in own])
    shift, too_far = -2.0, 2.0
    for _ in range(7):
        middle = (shift + too_far) / 2
        _, leaks = in_usual_mix(run(scorer, weights, middle, people))
        shift, too_far = (middle, too_far) if leaks <= LEAKS else (shift, middle)
    fitted = {**weights, "bias": round(weights["bias"] + shift, 3)}
    WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n")
    left_out = []
    for person, own in zip(people, data, strict=True):
        others = fit([row for theirs in data if theirs is not own for row in theirs])
        left_out += run(scorer, others, shift, [person])
    print_table("development, each person left out of the regression in turn", left_out)


if __name__ == "__main__":
    main()
