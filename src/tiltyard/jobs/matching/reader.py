"""A cross-encoder that reads a request beside a fact and says whether the fact answers it.

It is a small DeBERTa-v3 entailment model plus a low-rank adapter of our own. The adapter changes
the weights, so the graph is built from them here instead of being downloaded.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np

from tiltyard.jobs.matching.files import READER
from tiltyard.jobs.matching.graph import Graph
from tiltyard.jobs.matching.runtime import Floats, open_session, open_tokenizer, open_weights

ADAPTER = Path(__file__).with_name("adapter.npz")
LAYERS, HEADS, WIDTH = 12, 6, 384
SPAN = 128
"""The longest input. Up to this distance the model's relative positions are not bucketed."""
SCALE = (3 * WIDTH // HEADS) ** -0.5
EPSILON = 1e-7
_START, _END = 1, 2


def encode(
    tokens: Callable[[str], list[int]],
    context: str,
    request: str,
    about: str,
    asks: Sequence[str],
    line: str,
) -> list[int]:
    """The model's input, the same in training and in use."""
    asked = tokens(context)[-28:] + tokens(f"{request}?")[-36:]
    fact = tokens(f"{about}: {' '.join(asks)}")[:42] + tokens(line)[:19]
    return [_START, *asked, _END, *fact, _END]


class Reader:
    def __init__(self, adapter: Path = ADAPTER) -> None:
        self._tokens = open_tokenizer(READER.file("tokenizer.json"))
        weights = open_weights(READER.file(READER.weights))
        self._words = weights["deberta.embeddings.word_embeddings.weight"]
        with np.load(adapter) as low_rank:
            for name in {key.rpartition(".")[0] for key in low_rank}:
                up, down = (low_rank[f"{name}.{end}"].astype(np.float32) for end in ("up", "down"))
                weights[f"{name}.weight"] = weights[f"{name}.weight"] + up @ down
        self._session = open_session(_Network(weights).build())

    def answers(
        self, context: str, request: str, about: str, asks: Sequence[str], line: str
    ) -> float:
        """The log odds that the fact answers the request."""
        ids = encode(self._tokens, context, request, about, asks, line)
        places = np.arange(len(ids), dtype=np.int64)
        distance = np.tile(places[:, None] - places + SPAN, (HEADS, 1, 1))
        feed = {"words": self._words[ids], "distance": distance}
        contradiction, entailment, _ = self._session.run(None, feed)[0][0]
        return float(entailment - contradiction) / 2


class _Network:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        self._weights = weights
        self._graph = Graph()
        self._op = self._graph.op

    def build(self) -> bytes:
        x = self._norm(self._graph.input("words", "float32"), "deberta.embeddings.LayerNorm")
        distance = self._graph.input("distance", "int64")
        table = self._weights["deberta.encoder.rel_embeddings.weight"]
        middle = len(table) // 2
        # The runtime folds all that follows from this constant when it loads the graph.
        places = self._op("Identity", table[middle - SPAN : middle + SPAN])
        places = self._norm(places, "deberta.encoder.LayerNorm")
        for index in range(LAYERS):
            layer = f"deberta.encoder.layer.{index}"
            attended = self._attend(x, places, distance, f"{layer}.attention.self")
            x = self._add_and_norm(x, attended, f"{layer}.attention.output")
            hidden = self._op("Gelu", self._linear(x, f"{layer}.intermediate.dense"))
            x = self._add_and_norm(x, hidden, f"{layer}.output")
        first = self._op("Gather", x, np.array([0], np.int64))
        pooled = self._op("Gelu", self._linear(first, "pooler.dense"))
        return self._graph.model(self._linear(pooled, "classifier"))

    def _attend(self, x: str, places: str, distance: str, name: str) -> str:
        op = self._op

        def heads(source: str, role: str, order: list[int]) -> str:
            shape = np.array([-1, HEADS, WIDTH // HEADS], np.int64)
            projected = self._linear(source, f"{name}.{role}_proj")
            return op("Transpose", op("Reshape", projected, shape), perm=order)

        rows, columns = [1, 0, 2], [1, 2, 0]
        query, key = heads(x, "query", rows), heads(x, "key", columns)
        to_place = op("MatMul", query, heads(places, "key", columns))
        from_place = op("MatMul", heads(places, "query", rows), key)
        scores = op(
            "Sum",
            op("MatMul", query, key),
            op("GatherElements", to_place, distance, axis=2),
            op("GatherElements", from_place, distance, axis=1),
        )
        shares = op("Softmax", op("Mul", scores, np.array(SCALE, np.float32)))
        mixed = op("Transpose", op("MatMul", shares, heads(x, "value", rows)), perm=rows)
        return op("Reshape", mixed, np.array([-1, WIDTH], np.int64))

    def _add_and_norm(self, x: str, branch: str, name: str) -> str:
        total = self._op("Add", x, self._linear(branch, f"{name}.dense"))
        return self._norm(total, f"{name}.LayerNorm")

    def _linear(self, x: str, name: str) -> str:
        return self._op("Gemm", x, *self._pair(name), transB=1)

    def _norm(self, x: str, name: str) -> str:
        return self._op("LayerNormalization", x, *self._pair(name), epsilon=EPSILON)

    def _pair(self, name: str) -> tuple[Floats, Floats]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
