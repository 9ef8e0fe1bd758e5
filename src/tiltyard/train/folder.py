"""A training's files, beside the store of its evaluations."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

from tiltyard.core.errors import UsageError
from tiltyard.train.records import Training


class TrainingFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.model, self.warm, self.rig = path / "model", path / "warm-start", path / "rig"
        self.checkpoints = path / "checkpoints"

    def open(self, wanted: Training, resume: bool) -> Training:
        if (record := Training.read(self.path)) is None:
            for taken in filter(Path.exists, (self.model, self.warm, self.rig, self.checkpoints)):
                raise UsageError(
                    f"{taken} is not of a training, and would be lost. Name another --out."
                )
            return wanted
        if not resume:
            raise UsageError(f"{self.path} holds a training. Add --resume, or name another --out.")
        for key in {**record.terms, **wanted.terms}:
            if (had := record.terms.get(key)) != (asked := wanted.terms.get(key)):
                raise UsageError(
                    f"Cannot resume the training in {self.path}: its {key} was {had!r}, "
                    f"not {asked!r}."
                )
        return record

    def last_checkpoint(self) -> tuple[int, Path | None]:
        """The trainer writes its state last, so a checkpoint that a kill cut short has none."""
        whole: list[tuple[int, Path | None]] = [(0, None)]
        for state in self.checkpoints.glob("checkpoint-*/trainer_state.json"):
            try:
                whole.append((json.loads(state.read_bytes())["global_step"], state.parent))
            except ValueError:
                continue
        return max(whole, key=lambda each: each[0])


def replace_folder(folder: Path, fill: Callable[[Path], None]) -> None:
    """So that a folder of that name is always whole."""
    draft = folder.with_name(f".{folder.name}.tmp")
    shutil.rmtree(draft, ignore_errors=True)
    fill(draft)
    shutil.rmtree(folder, ignore_errors=True)
    draft.rename(folder)
