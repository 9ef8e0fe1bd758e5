"""Reads the files of tasks, and finds each task's workbooks."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field, StrictInt, StrictStr, ValidationError

import tiltyard
from tiltyard.drivers.spreadsheetbench.positions import Area, areas_of
from tiltyard.drivers.spreadsheetbench.sets import find_sets

# The published names have slips, such as a wrong id or a space before the dot.
_WORKBOOK = re.compile(
    r"(?:([0-9]+)_.*?)?(?:(input|init|initial)|answer|golden)\s*\.xls[xm]", re.IGNORECASE
)


class Pair(NamedTuple):
    input: Path
    answer: Path


class Question(NamedTuple):
    """What is wrong with one question is raised when it is used, and spares the rest of its set."""

    id: str
    instruction: str
    kind: str
    position: str
    folder: Path
    source: Path

    def areas(self) -> tuple[Area, ...]:
        try:
            return areas_of(self.position)
        except ValueError as error:
            where = f"{self.source}, task {self.id}"
            raise tiltyard.UsageError(f"{where}: the answer_position {error}.") from None

    def pairs(self) -> list[Pair]:
        try:
            paths = sorted(self.folder.iterdir())
        except OSError as error:
            raise tiltyard.UsageError(
                f"Cannot list {self.folder}, the workbooks of task {self.id}: {error.strerror}."
            ) from None
        found: dict[tuple[int, str], list[Path]] = {}
        for path in paths:
            if name := _WORKBOOK.fullmatch(path.name):
                role = "input" if name[2] else "answer"
                found.setdefault((int(name[1] or 1), role), []).append(path)
        last = max([1, *(number for number, _ in found)])
        return [
            Pair(*(self._one(number, role, found.get((number, role), [])) for role in Pair._fields))
            for number in range(1, last + 1)
        ]

    def _one(self, number: int, role: str, paths: list[Path]) -> Path:
        usual = self.folder / f"{number}_{self.id}_{role}.xlsx"
        if usual in paths:
            return usual
        if not paths:
            raise tiltyard.UsageError(f"{usual} is missing, and no other file is that {role}.")
        if len(paths) > 1:
            names = " and ".join(path.name for path in paths)
            raise tiltyard.UsageError(f"{self.folder}: {names} could each be {role} {number}.")
        return paths[0]


class _Row(BaseModel):
    id: StrictStr | StrictInt
    instruction: str = Field(pattern=r"\S")
    instruction_type: str
    answer_position: str
    spreadsheet_path: str | None = None


def read_questions(data: Path | None) -> list[tiltyard.Listed[Question]]:
    """The sets share ids, so those of each set but the first get its name in front."""
    try:
        sets = {split: _read(file) for split, file in find_sets(data).items()}
    except OSError as error:
        raise tiltyard.UsageError(f"Cannot read {error.filename}: {error.strerror}.") from None
    verified = {question.id for question in sets.get("verified", ())}
    listed = []
    for index, (split, questions) in enumerate(sets.items()):
        for question in questions:
            id = f"{split}-{question.id}" if index else question.id
            splits: tuple[str, ...] = (split,) if split else ()
            if split == "full" and verified and question.id not in verified:
                splits = ("unverified", *splits)
            listed.append(tiltyard.Listed(id, question, splits))
    return listed


def _read(file: Path) -> list[Question]:
    questions = []
    for number, entry in enumerate(_entries(file), 1):
        if not isinstance(entry, dict):
            raise tiltyard.UsageError(f"{file}: entry {number} is not an object.")
        try:
            row = _Row.model_validate(entry)
        except ValidationError as error:
            fault = error.errors()[0]
            cause = "it is blank" if fault["type"] == "string_pattern_mismatch" else fault["msg"]
            where = ": ".join([f"{file}, entry {number}", *map(str, fault["loc"][:1])])
            raise tiltyard.UsageError(f"{where}: {cause}.") from None
        folder = file.parent / (row.spreadsheet_path or f"spreadsheet/{row.id}").replace("\\", "/")
        given = (row.instruction, row.instruction_type, row.answer_position)
        questions.append(Question(str(row.id), *given, folder, file))
    if questions and not any(question.folder.is_dir() for question in questions):
        raise tiltyard.UsageError(
            f"{file} has no workbooks beside it: there is no folder {questions[0].folder}."
        )
    return questions


def _entries(file: Path) -> list[object]:
    """A JSON list, as published, or JSON Lines, as upstream's manual says."""
    content = file.read_bytes()
    try:
        try:
            parsed = json.loads(content)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            parsed = [json.loads(line) for line in content.splitlines() if line.strip()]
    except (ValueError, RecursionError) as error:
        raise tiltyard.UsageError(f"{file} is not valid JSON: {error}.") from None
    return parsed if isinstance(parsed, list) else [parsed]
