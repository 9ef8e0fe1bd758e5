"""Decide which fact, if any, answers each request of a message."""

import functools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tiltyard.jobs.matching.embedder import Embedder
from tiltyard.jobs.matching.fact import Askable
from tiltyard.jobs.matching.reader import Reader
from tiltyard.jobs.matching.requests import Request, split
from tiltyard.jobs.matching.runtime import Floats
from tiltyard.jobs.matching.subjects import Subjects

WEIGHTS = Path(__file__).with_name("weights.json")
# The reader is the cost, so it reads only the nearest facts, and only those on the topic.
_MOST_READ, _LEAST_NEAR, _MOST_BEHIND = 3, 0.12, 0.12


@dataclass(frozen=True)
class Candidate:
    fact: int
    signals: dict[str, float]


class Scorer:
    def __init__(self, embedder: Embedder, reader: Reader) -> None:
        self._embed = functools.lru_cache(8192)(embedder.embed)
        self._answers = functools.lru_cache(8192)(reader.answers)
        self.weights: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))

    def match(self, message: str, facts: Sequence[Askable], name: str) -> list[int]:
        """The places in `facts` of those that the message asks for."""
        whole = _plain(message)
        if quoted := [i for i, f in enumerate(facts) if whole and whole in map(_plain, f.asks)]:
            return quoted
        subjects = Subjects(facts, name)
        released: set[int] = set()
        last: list[int] = []
        for request in split(message):
            allowed = subjects.allowed(request)
            if not (last and subjects.is_only_a_name(request)):
                last = [i for i in allowed if _quotes(request, facts[i])]
                last = last or self._best(request, facts, allowed)
                released.update(last)
            released.update(twin for i in last for twin in subjects.twins(i) if twin in allowed)
        return sorted(released)

    def candidates(
        self, request: Request, facts: Sequence[Askable], allowed: Sequence[int]
    ) -> Iterator[Candidate]:
        context = " ".join(request.before[-2:])
        alone = self._embed(f"{request.text}?")
        in_context = self._embed(f"{context} {request.text}?") if context else alone
        query = 0.7 * alone + 0.3 * in_context
        near = {i: float(query @ self._centre(facts[i])) for i in allowed}
        for i in sorted(near, key=near.__getitem__, reverse=True)[:_MOST_READ]:
            if near[i] < max(_LEAST_NEAR, max(near.values()) - _MOST_BEHIND):
                return
            fact = facts[i]
            asks = sorted(fact.asks, key=lambda ask: -float(alone @ self._embed(ask)))[:3]
            closest = max(float(alone @ self._embed(text)) for text in (fact.about, *asks))
            # No rival counts as an unrelated one, so a person's number of facts matters little.
            rival = max([0.2, *(near[j] for j in near if j != i)])
            yield Candidate(
                i,
                {
                    "answers": self._answers(
                        context, request.text, fact.about, tuple(asks), fact.line
                    ),
                    "near": near[i],
                    "on_topic": min(near[i], 0.35),
                    "closest": closest,
                    "reworded": max(closest - 0.75, 0.0),
                    "lead": min(near[i] - rival, 0.2),
                    "bias": 1.0,
                },
            )

    def _best(self, request: Request, facts: Sequence[Askable], allowed: list[int]) -> list[int]:
        scores = {
            candidate.fact: sum(self.weights[k] * v for k, v in candidate.signals.items())
            for candidate in self.candidates(request, facts, allowed)
        }
        return [i for i in sorted(scores, key=lambda i: -scores[i])[:1] if scores[i] > 0]

    def _centre(self, fact: Askable) -> Floats:
        total: Floats = np.sum(
            [self._embed(t) for t in (fact.about, fact.line, *fact.asks)], axis=0
        )
        return total / np.linalg.norm(total)


def _quotes(request: Request, fact: Askable) -> bool:
    return any(_plain(request.text) == _core(ask) for ask in fact.asks)


@functools.lru_cache(8192)
def _core(ask: str) -> str:
    requests = [request for request in split(ask) if not request.part]
    return _plain(requests[0].text if len(requests) == 1 else ask)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
