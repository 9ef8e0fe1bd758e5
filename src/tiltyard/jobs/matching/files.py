"""Find the pretrained models' files: in a local folder, in the cache, or by download."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tiltyard.core.errors import InfrastructureError

FOLDER_VARIABLE = "TILTYARD_MATCHER_MODELS"


@dataclass(frozen=True)
class Model:
    repo: str
    revision: str
    weights: str
    megabytes: int

    def file(self, name: str, report: Callable[[str], None] = lambda _: None) -> Path:
        if folder := os.environ.get(FOLDER_VARIABLE):
            path = Path(folder, self.repo, name)
            if not path.is_file():
                raise InfrastructureError(
                    f"{FOLDER_VARIABLE} is set, but {path} is missing. Put {name} of {self.repo} "
                    f"(revision {self.revision}) there, or unset the variable to download it."
                )
            return path
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        cached = try_to_load_from_cache(self.repo, name, revision=self.revision)
        if isinstance(cached, str):
            return Path(cached)
        if name == self.weights:
            report(f"Downloading {self.repo} ({self.megabytes} MB) for the simulated people")
        try:
            return Path(hf_hub_download(self.repo, name, revision=self.revision))
        except Exception as error:  # the client raises its own, its HTTP library's and the OS's
            raise InfrastructureError(
                f"Could not download {name} of {self.repo}, which simulated people need to read "
                f"messages: {error}\nCheck the connection, or set {FOLDER_VARIABLE} to a folder "
                f"that holds {self.repo}/{name}."
            ) from error


EMBEDDER = Model(
    "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", "onnx/model.onnx", 90
)
READER = Model(
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0",
    "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8",
    "model.safetensors",
    370,
)
