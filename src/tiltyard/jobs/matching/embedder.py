"""Sentence embeddings, which tell what a request is about."""

import numpy as np

from tiltyard.jobs.matching.files import EMBEDDER
from tiltyard.jobs.matching.runtime import Floats, open_session, open_tokenizer

_START, _END = 101, 102
_MAX_TOKENS = 80


class Embedder:
    def __init__(self) -> None:
        self._tokens = open_tokenizer(EMBEDDER.file("tokenizer.json"))
        self._session = open_session(EMBEDDER.file(EMBEDDER.weights))

    def embed(self, text: str) -> Floats:
        """A unit vector. Of a long text only the end counts, where the question is."""
        ids = np.array([[_START, *self._tokens(text)[-_MAX_TOKENS:], _END]], np.int64)
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector: Floats = self._session.run(None, feed)[0][0].mean(axis=0)
        return vector / np.linalg.norm(vector)
