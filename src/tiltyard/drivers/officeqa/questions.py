"""Reads the questions from upstream's CSV files."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tiltyard import UsageError

FULL, PRO = "officeqa_full.csv", "officeqa_pro.csv"
_NEEDED = ("uid", "question", "answer")
_DIFFICULTIES = ("easy", "hard")


class Question(NamedTuple):
    """`sources` are the bulletins that hold the answer, without their suffix."""

    uid: str
    text: str
    answer: str
    sources: tuple[str, ...]
    splits: tuple[str, ...]


def question_files(data: Path) -> list[Path]:
    """`data` is a file, its folder or that folder's parent."""
    if not data.is_dir():
        return [data]
    for depth in ("", "*/"):
        found = sorted(p for p in data.glob(f"{depth}*.[cC][sS][vV]") if p.name[0] not in ".~")
        official = [path for path in found if path.name in (FULL, PRO)]
        found = official or [path for path in found if path.name == "officeqa.csv"] or found
        if len(found) == 1 or (official and len({path.parent for path in found}) == 1):
            return found
        if found:
            names = ", ".join(str(path.relative_to(data)) for path in found)
            raise UsageError(f"{data} has several files of questions: {names}. Give --data one.")
    raise UsageError(f"{data} has no {FULL}, {PRO} or other CSV file of questions.")


def read_questions(files: list[Path]) -> list[Question]:
    """Those that officeqa_pro.csv lists are in the split `pro`, if it lies beside the others."""
    questions = {question.uid: question for file in files for question in _read(file)}
    pro_file = files[0].with_name(PRO)
    if files[0].name in (FULL, PRO) and pro_file.is_file():
        for uid in questions.keys() & {question.uid for question in _read(pro_file)}:
            questions[uid] = questions[uid]._replace(splits=("pro", *questions[uid].splits))
    return list(questions.values())


def _read(file: Path) -> Iterator[Question]:
    lines: dict[str, int] = {}
    for line, row in _rows(file):
        where, difficulty = f"{file}, line {line}", row.get("difficulty", "").lower()
        for column in _NEEDED:
            if not row[column]:
                raise UsageError(f"{where}: the {column} is empty.")
        if difficulty not in ("", *_DIFFICULTIES):
            raise UsageError(f"{where}: the difficulty is {difficulty!r}, not easy or hard.")
        if (first := lines.setdefault(row["uid"], line)) != line:
            raise UsageError(f"{where}: the uid {row['uid']} is on line {first} too.")
        sources = re.findall(r"[\w.-]+(?![\w./-])", row.get("source_files", ""))
        stems = tuple(name.removesuffix(".txt") for name in sources)
        splits = (difficulty, "full") if difficulty else ("full",)
        yield Question(row["uid"], row["question"], row["answer"], stems, splits)
    if not lines:
        raise UsageError(f"{file} has a header and no question.")


def _rows(file: Path) -> Iterator[tuple[int, dict[str, str]]]:
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8 text. Save it as CSV in UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    skipped, delimiter, header = _header(file, lines := io.StringIO(text))
    reader, line = csv.reader(lines, delimiter=delimiter, strict=True), skipped + 1
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells[len(header) :]) or (any(cells) and len(cells) < len(header)):
                raise UsageError(
                    f"{file}, line {line}: it has {len(cells)} fields, and the header "
                    f"{len(header)}. A field that holds {delimiter!r} needs double quotes."
                )
            if any(cells):
                yield line, dict(zip(header, cells, strict=False))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{file}, line {line}: it is not valid CSV ({error}).") from None


def _header(file: Path, lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Reads on to the header, and gives its line's number, the delimiter and the columns."""
    for number, line in enumerate(lines, 1):
        for delimiter in ",;\t|":
            names = [re.sub(r"[ -]", "_", n.strip(' \n"').lower()) for n in line.split(delimiter)]
            if sum(name in names for name in _NEEDED) < 2:
                continue
            for name in _NEEDED:
                if (times := names.count(name)) != 1:
                    fault = "more than one" if times else "no"
                    raise UsageError(f"{file}, line {number}: there is {fault} column {name!r}.")
            while not names[-1]:
                names.pop()
            return number, delimiter, names
    raise UsageError(f"{file} has no header with the columns {', '.join(_NEEDED)}.")
