"""Train the offline matcher's adapter: `python -m benchmarks.matcher_adapter`. Needs torch.

Afterwards refit the weights with `python -m benchmarks.matcher_weights`.
"""

import argparse
import functools
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from tests.jobs.matching.labelled import DATA, Fact, Person, load
from tiltyard.jobs.matching import reader
from tiltyard.jobs.matching.embedder import Embedder
from tiltyard.jobs.matching.files import READER
from tiltyard.jobs.matching.reader import EPSILON, HEADS, LAYERS, SCALE, SPAN, WIDTH
from tiltyard.jobs.matching.requests import split
from tiltyard.jobs.matching.runtime import open_tokenizer, open_weights

RANK, BATCH, RATE = 8, 16, 1.5e-3
FIRST_ADAPTED = 4
FROM_TOPICS = 600
"""How many of the topics' examples, which are easier than the people's, an epoch takes."""
ADAPTED = (
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
)

Example = tuple[str, str, Fact, bool]
"""Context, request, fact, and whether the fact answers the request."""


class Examples:
    def __init__(self) -> None:
        self.topics = load(DATA / "topics.txt")
        self.people = load(DATA / "training.txt")
        self.embed = functools.cache(Embedder().embed)

    def draw(self) -> list[Example]:
        return [*random.sample(list(self._from_topics()), FROM_TOPICS), *self._from_people()]

    def _nearest(self, request: str, facts: list[Fact]) -> Fact:
        return max(facts, key=lambda f: self.embed(request) @ self.embed(f"{f.about}: {f.asks[0]}"))

    def _from_people(self) -> Iterator[Example]:
        for person in self.people:
            for context, text, right in _questions(person):
                others = [fact for fact in person.facts if not right or fact.id != right.id]
                wrong = self._nearest(f"{context} {text}", others)
                if not context and random.random() < 0.25:  # as one of several questions
                    context = random.choice(random.choice([wrong, *others]).asks)
                if right:
                    yield context, text, right, True
                if not right or random.random() < (0.4 if context else 0.15):
                    yield context, text, wrong, False

    def _from_topics(self) -> Iterator[Example]:
        for topic in self.topics:
            elsewhere = [f for other in self.topics if other is not topic for f in other.facts]
            for fact in topic.facts:
                siblings = [other for other in topic.facts if other is not fact]
                for index, question in enumerate(fact.asks):
                    if index < 2 and random.random() < 0.5:  # the plain ones teach less
                        continue
                    wrong = random.choice(
                        [self._nearest(question, siblings), random.choice(siblings)]
                    )
                    if topic.name.split()[-1] in question and random.random() < 0.4:
                        wrong = self._nearest(question, elsewhere)  # same question, other thing
                    context = _context(topic.name, random.choice([wrong, wrong, *siblings]))
                    text = question.rstrip("?")
                    text = text.lower() if random.random() < 0.1 else text
                    for shown in (fact, wrong):
                        asks = tuple(ask for ask in shown.asks[:3] if ask != question)
                        if shown is not fact and index < 3:  # the count must not give the label
                            asks = tuple(random.sample(asks, 2))
                        yield context, text, Fact("", shown.line, shown.about, asks), shown is fact


def _questions(person: Person) -> Iterator[tuple[str, str, Fact | None]]:
    """Each lone request, with its context and the fact that answers it."""
    facts = {fact.id: fact for fact in person.facts}
    for message in person.messages:
        requests = [request for request in split(message.text) if not request.part]
        if len(requests) == 1 and len(message.releases) <= 1:
            right = next((facts[id] for id in message.releases), None)
            yield " ".join(requests[0].before[-2:]), requests[0].text, right
    # Without plain questions too, shared words would come to mean a near miss.
    for fact in person.facts:
        ask, *rest = random.sample(fact.asks, len(fact.asks))
        yield "", ask.rstrip("?"), replace(fact, asks=tuple(rest))


def _context(topic: str, other: Fact) -> str:
    """Nothing, or words on the topic that do not change what is asked."""
    if random.random() < 0.7:
        return ""
    return random.choice(
        [
            f"I'm writing about {topic}.",
            f"I've been asked to sort out {topic} this week.",
            f"Thanks for telling me {other.about}.",
            f"I've made a note of {other.about}.",
            other.line,
            *random.sample(other.asks[:4], 2),
        ]
    )


def _some(asks: tuple[str, ...]) -> list[str]:
    return random.sample(asks, len(asks))[: random.choice([2, 2, 3])]


class Network:
    """The network of `reader.py` again, in batches and with gradients."""

    def __init__(self) -> None:
        weights = open_weights(READER.file(READER.weights))
        self.weights = {name: torch.tensor(w).bfloat16() for name, w in weights.items()}
        self.adapter: dict[str, torch.Tensor] = {}
        names = [
            f"deberta.encoder.layer.{i}.{n}" for i in range(FIRST_ADAPTED, LAYERS) for n in ADAPTED
        ]
        for name in [*names, "pooler.dense"]:
            rows, columns = weights[f"{name}.weight"].shape
            self.adapter[f"{name}.up"] = torch.zeros(rows, RANK).requires_grad_()
            self.adapter[f"{name}.down"] = (
                torch.randn(RANK, columns) / columns**0.5
            ).requires_grad_()
        table = self.weights["deberta.encoder.rel_embeddings.weight"]
        table = table[len(table) // 2 - SPAN : len(table) // 2 + SPAN]
        table = self._norm(table, "deberta.encoder.LayerNorm")
        self.places = [
            [self._heads(table, f"deberta.encoder.layer.{i}", role) for role in ("query", "key")]
            for i in range(LAYERS)
        ]

    def log_odds(self, inputs: list[list[int]]) -> torch.Tensor:
        ids = torch.nn.utils.rnn.pad_sequence([torch.tensor(i) for i in inputs], batch_first=True)
        length = ids.shape[1]
        padding = (ids == 0)[:, None, None] * -1e4
        distance = torch.arange(length)[:, None] - torch.arange(length) + length
        distance = distance.expand(len(ids), HEADS, -1, -1)
        words = self.weights["deberta.embeddings.word_embeddings.weight"][ids]
        x = self._norm(words, "deberta.embeddings.LayerNorm")
        for index, places in enumerate(self.places):
            layer = f"deberta.encoder.layer.{index}"
            query, key, value = (self._heads(x, layer, role) for role in ("query", "key", "value"))
            if index == LAYERS - 1:  # only the first token is read out
                x, query, distance = x[:, :1], query[:, :, :1], distance[:, :, :1]
            place_query, place_key = (p[:, SPAN - length : SPAN + length] for p in places)
            to_place = (query @ place_key.mT).gather(3, distance)
            from_place = (key @ place_query.mT).gather(3, distance.mT).mT
            scores = (query @ key.mT + to_place + from_place) * SCALE + padding.bfloat16()
            mixed = (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)
            x = self._add_and_norm(x, mixed, f"{layer}.attention.output")
            hidden = functional.gelu(self._linear(x, f"{layer}.intermediate.dense"))
            x = self._add_and_norm(x, hidden, f"{layer}.output")
        logits = self._linear(
            functional.gelu(self._linear(x[:, 0], "pooler.dense")), "classifier"
        ).float()
        return (logits[:, 0] - logits[:, 1]) / 2

    def _heads(self, x: torch.Tensor, layer: str, role: str) -> torch.Tensor:
        projected = self._linear(x, f"{layer}.attention.self.{role}_proj")
        return projected.unflatten(-1, (HEADS, -1)).transpose(-3, -2)

    def _add_and_norm(self, x: torch.Tensor, branch: torch.Tensor, name: str) -> torch.Tensor:
        return self._norm(x + self._linear(branch, f"{name}.dense"), f"{name}.LayerNorm")

    def _linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        y = functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
        if f"{name}.up" not in self.adapter:
            return y
        down, up = (self.adapter[f"{name}.{end}"].bfloat16() for end in ("down", "up"))
        return y + x @ down.T @ up.T

    def _norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return functional.layer_norm(x, (WIDTH,), weight, bias, EPSILON)


def train(epochs: int, out: Path) -> None:
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    tokens = open_tokenizer(READER.file("tokenizer.json"))
    examples, network = Examples(), Network()
    parameters = list(network.adapter.values())
    optimiser = torch.optim.AdamW(parameters, RATE)
    for epoch in range(epochs):
        rows = [
            (reader.encode(tokens, context, text, f.about, _some(f.asks), f.line), label)
            for context, text, f, label in examples.draw()
        ]
        rows.sort(key=lambda row: len(row[0]) + 3 * random.random())  # little padding
        batches = [rows[start : start + BATCH] for start in range(0, len(rows), BATCH)]
        random.shuffle(batches)
        losses = []
        for step, batch in enumerate(batches):
            done = (epoch + step / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = RATE * min(0.05 + done / 0.03, 1 - done)
            wanted = torch.tensor([0.98 if label else 0.02 for _, label in batch])
            odds = network.log_odds([ids for ids, _ in batch])
            loss = functional.binary_cross_entropy_with_logits(odds, wanted)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(parameters, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            losses.append(loss.item())
            if step % 50 == 20:
                print(f"{done:.0%} loss {np.mean(losses[-50:]):.3f}", flush=True)
        np.savez(out, **{name: w.detach().half().numpy() for name, w in network.adapter.items()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=7)
    parser.add_argument("--out", type=Path, default=reader.ADAPTER)
    train(**vars(parser.parse_args()))
