"""Open a tokenizer, an ONNX model or a weights file, for use on one thread."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Weights = dict[str, NDArray[np.floating[Any]]]


def open_tokenizer(path: Path) -> Callable[[str], list[int]]:
    """Text to token ids, with none added, and with a typed "[SEP]" read as plain text."""
    from tokenizers import Tokenizer

    # The file may ask for padding and truncation, and each version turns them off in its own way.
    settings = json.loads(path.read_text(encoding="utf-8")) | {"padding": None, "truncation": None}
    tokenizer: Any = Tokenizer.from_str(json.dumps(settings))
    if hasattr(tokenizer, "compile"):  # since 1.0; trainers often need an older version
        tokenizer = tokenizer.compile()

    def tokens(text: str) -> list[int]:
        plain = text.encode(errors="replace").decode().replace("[", "(").replace("]", ")")
        return list(tokenizer.encode(plain, add_special_tokens=False).ids)

    return tokens


def open_session(model: Path | bytes) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read at import
    import onnxruntime  # type: ignore[import-untyped]

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def open_weights(path: Path) -> Weights:
    """The 16-bit tensors of a safetensors file, mapped, so that unused rows take no memory."""
    with path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(min(size, 1 << 20)))
    data = np.memmap(path, np.uint8, "r", offset=8 + size)
    return {
        name: np.asarray(data[slice(*at["data_offsets"])]).view("<f2").reshape(at["shape"])
        for name, at in header.items()
        if at.get("dtype") == "F16"
    }
