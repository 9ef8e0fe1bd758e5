"""A cross-encoder that reads a request beside a fact and says whether the fact answers it.

It is a DeBERTa-v3 entailment model plus a low-rank adapter of our own. The adapter changes
the weights, so the graph is built from them here instead of being downloaded.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from tiltyard.jobs.matching.files import READER
from tiltyard.jobs.matching.graph import Graph
from tiltyard.jobs.matching.runtime import (
    Floats,
    Weights,
    open_session,
    open_tokenizer,
    open_weights,
)

ADAPTER = Path(__file__).with_name("adapter.npz")
LAYERS, HEADS, WIDTH = 12, 12, 768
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
    """The model's input, the same in training and in use. The fact is the premise."""
    asked = tokens(context)[-28:] + tokens(f"{request}?")[-36:]
    fact = tokens(f"{about}: {' '.join(asks)}")[:42] + tokens(line)[:19]
    return [_START, *fact, _END, *asked, _END]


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
        feed = {"words": self._words[ids].astype(np.float32), "distance": distance}
        entailed, not_entailed = self._session.run(None, feed)[0][0]
        return float(entailed - not_entailed) / 2


class _Network:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._graph = Graph()
        self._op = self._graph.op

    def build(self) -> bytes:
        x = self._norm(self._graph.input("words", "float32"), "deberta.embeddings.LayerNorm")
        distance = self._graph.input("distance", "int64")
        table = self._weights["deberta.encoder.rel_embeddings.weight"]
        middle = len(table) // 2
        # The runtime folds all that follows from this constant when it loads the graph.
        places = self._op("Identity", table[middle - SPAN : middle + SPAN].astype(np.float32))
        places = self._norm(places, "deberta.encoder.LayerNorm")
        for index in range(LAYERS):
            layer = f"deberta.encoder.layer.{index}"
            attended = self._attend(x, places, distance, f"{layer}.attention.self")
            if index == LAYERS - 1:  # only the first token is read out
                x, attended = (self._op("Gather", v, np.zeros(1, np.int64)) for v in (x, attended))
            attended = self._rounded_linear(attended, f"{layer}.attention.output.dense")
            x = self._norm(self._op("Add", x, attended), f"{layer}.attention.output.LayerNorm")
            hidden = self._op("Gelu", self._rounded_linear(x, f"{layer}.intermediate.dense"))
            # A few of these values are so large that rounding would erase the others.
            hidden = self._linear(hidden, f"{layer}.output.dense")
            x = self._norm(self._op("Add", x, hidden), f"{layer}.output.LayerNorm")
        pooled = self._op("Gelu", self._linear(x, "pooler.dense"))
        return self._graph.model(self._linear(pooled, "classifier"))

    def _attend(self, x: str, places: str, distance: str, name: str) -> str:
        op = self._op

        def heads(source: str, role: str, order: list[int]) -> str:
            shape = np.array([-1, HEADS, WIDTH // HEADS], np.int64)
            projected = self._rounded_linear(source, f"{name}.{role}_proj")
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

    def _linear(self, x: str, name: str) -> str:
        return self._op("Gemm", x, *self._pair(name), transB=1)

    def _rounded_linear(self, x: str, name: str) -> str:
        """The same in integers, which is faster. An eighth bit overflows on older CPUs."""
        weight, bias = self._pair(name)
        scales = np.abs(weight).max(axis=1) / 63
        codes, op = np.rint(weight.T / scales).astype(np.int8), self._op
        sizes = op("ReduceMax", op("Abs", x), np.ones(1, np.int64))  # a scale for each token
        product = op("com.microsoft.DynamicQuantizeMatMul", op("Div", x, sizes), codes, scales)
        return op("Add", op("Mul", product, sizes), bias)

    def _norm(self, x: str, name: str) -> str:
        return self._op("LayerNormalization", x, *self._pair(name), epsilon=EPSILON)

    def _pair(self, name: str) -> tuple[Floats, Floats]:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return weight.astype(np.float32), bias.astype(np.float32)
