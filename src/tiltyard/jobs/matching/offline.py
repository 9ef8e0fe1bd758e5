"""Match with a small local model."""

import asyncio
import functools
from collections.abc import Callable, Sequence
from typing import Any

from tiltyard.jobs.matching.fact import F
from tiltyard.jobs.matching.requests import split


def prepare(report: Callable[[str], None]) -> None:
    """Download the model, unless it is already here."""
    report("Loading the matcher's model")
    _model()


async def match(message: str, facts: Sequence[F], name: str = "") -> list[F]:
    """The facts that `message`, sent to `name`, asks for, in their given order."""
    return await asyncio.to_thread(_match, message, facts) if facts else []


def _match(message: str, facts: Sequence[F]) -> list[F]:
    asked = set()
    for request in split(message):
        scores = [
            max(float(_embed(request) @ _embed(text)) for text in (fact.about, *fact.asks))
            for fact in facts
        ]
        if max(scores) > 0.5:
            asked.add(scores.index(max(scores)))
    return [facts[index] for index in sorted(asked)]


@functools.cache
def _model() -> Any:
    import onnxruntime  # type: ignore[import-untyped]
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    repo = "Xenova/all-MiniLM-L6-v2"
    revision = "751bff37182d3f1213fa05d7196b954e230abad9"
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = hf_hub_download(repo, "onnx/model.onnx", revision=revision)
    tokenizer = Tokenizer.from_file(
        hf_hub_download(repo, "tokenizer.json", revision=revision)
    ).compile()
    return onnxruntime.InferenceSession(model, options), tokenizer


@functools.lru_cache(4096)
def _embed(text: str) -> Any:
    import numpy as np

    session, tokenizer = _model()
    ids = np.array([[i for i in tokenizer.encode(text).ids if i][:64]])
    feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    vector = session.run(None, feed)[0][0].mean(0)
    return vector / np.linalg.norm(vector)
