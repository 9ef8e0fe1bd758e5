"""Decide which fact, if any, answers each request of a message."""

import functools
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tiltyard.jobs.matching import grammar
from tiltyard.jobs.matching.embedder import Embedder
from tiltyard.jobs.matching.fact import Askable
from tiltyard.jobs.matching.reader import Reader
from tiltyard.jobs.matching.requests import Request, split
from tiltyard.jobs.matching.runtime import Floats
from tiltyard.jobs.matching.subjects import Subjects

WEIGHTS = Path(__file__).with_name("weights.json")
# The reader is the cost, so it reads only the nearest facts, and only those on the topic.
_MOST_READ, _LEAST_NEAR, _MOST_BEHIND = 3, 0.12, 0.18
_PART_MARGIN = 1.0
"""The extra log odds asked of one arm of an "and", which may be no question at all."""
_SURE = 1.5
"""The log odds at which a fact is released without reading those behind it."""
_NAMED = 0.1
"""How much nearer a twin is to a request that names its subject."""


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
                last = last or self._best(request, facts, subjects)
                released.update(last)
            released.update(twin for i in last for twin in subjects.twins(i) if twin in allowed)
        return sorted(released)

    def candidates(
        self, request: Request, facts: Sequence[Askable], subjects: Subjects
    ) -> Iterator[Candidate]:
        def embed(text: str) -> Floats:
            return self._embed(subjects.unmarked(text))

        context = " ".join(request.before[-2:])
        alone = query = embed(f"{request.text}?")
        if context:
            share = 0.55 if grammar.POINTS_BACK.search(request.text) else 0.3
            query = _unit((1 - share) * alone + share * embed(f"{context} {request.text}?"))
        allowed, singled_out = subjects.allowed(request), subjects.singled_out(request)
        near = [
            float(query @ _unit(np.sum([embed(t) for t in (f.about, f.line, *f.asks)], axis=0)))
            + _NAMED * (i in singled_out and i in allowed)
            for i, f in enumerate(facts)
        ]
        # A question about a stranger is not handed to the next best fact.
        field = range(len(facts)) if subjects.names_someone(request) else allowed
        if any(near[i] > max(near) - _NAMED for i in subjects.twins_of_a_stranger(request)):
            return
        for i in sorted(allowed, key=lambda i: -near[i])[:_MOST_READ]:
            # No rival counts as an unrelated one, so a person's number of facts matters little.
            rival = max([0.2, *(near[j] for j in field if j != i and j not in subjects.twins(i))])
            if near[i] < max(_LEAST_NEAR, rival - _MOST_BEHIND):
                continue
            fact = facts[i]
            asks = tuple(sorted(fact.asks, key=lambda ask: -float(alone @ embed(ask)))[:3])
            answers = self._answers(context, request.text, fact.about, asks, fact.line)
            yield Candidate(i, {"answers": answers, "lead": min(near[i] - rival, 0.2), "bias": 1.0})

    def _best(self, request: Request, facts: Sequence[Askable], subjects: Subjects) -> list[int]:
        scores = {}
        for found in self.candidates(request, facts, subjects):
            scores[found.fact] = sum(w * found.signals[name] for name, w in self.weights.items())
            if scores[found.fact] > _SURE:
                break
        least = _PART_MARGIN if request.part else 0.0
        return [i for i in sorted(scores, key=lambda i: -scores[i])[:1] if scores[i] > least]


def _unit(vector: Floats) -> Floats:
    return vector / np.linalg.norm(vector)


def _quotes(request: Request, fact: Askable) -> bool:
    return any(_plain(request.text) == _core(ask) for ask in fact.asks)


@functools.lru_cache(8192)
def _core(ask: str) -> str:
    requests = [request for request in split(ask) if not request.part]
    return _plain(requests[0].text if len(requests) == 1 else ask)


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))
