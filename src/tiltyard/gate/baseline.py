"""The file of accepted results. It has a line for each case, so that a diff shows what changed."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field

from tiltyard.core.errors import NotFoundError, UsageError
from tiltyard.core.value import Config, without_repeats
from tiltyard.gate.limits import Limits
from tiltyard.gate.results import Results
from tiltyard.gate.terms import Terms
from tiltyard.yaml_files import json_fault

FORMAT = 1


class Accepted(Config):
    """A case's attempts. Each list is sorted, since the order of attempts means nothing."""

    rewards: tuple[Annotated[float, Field(ge=0, le=1)], ...] = Field(min_length=1)
    steps: tuple[Annotated[int, Field(ge=0)], ...] = Field(min_length=1)
    digest: str | None = None


class Condition(Config):
    agent: str
    terms: Terms
    limits: Limits = Limits()
    cases: dict[str, Accepted] = Field(min_length=1)

    @classmethod
    def of(cls, results: Results, limits: Limits) -> Self:
        cases = {
            id: Accepted(rewards=sorted(one.rewards), steps=sorted(one.steps), digest=one.digest)
            for id, one in results.cases.items()
            if one.rewards
        }
        return cls(agent=results.run.agent, terms=results.terms, limits=limits, cases=cases)


class Baseline(Config):
    format: Literal[1] = 1
    conditions: dict[str, Condition] = Field(min_length=1)

    @property
    def environments(self) -> set[str]:
        return {condition.terms.environment for condition in self.conditions.values()}

    @classmethod
    def read(cls, file: Path) -> Self:
        try:
            data = file.read_bytes()
            document = json.loads(data, object_pairs_hook=without_repeats)
        except FileNotFoundError:
            raise NotFoundError(f"There is no baseline {file}. Write one with --update.") from None
        except OSError as error:
            raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
        except (ValueError, RecursionError) as error:
            if re.search(b"(?m)^<<<<<<< ", data):
                raise UsageError(f"{file} has a merge conflict. Resolve it first.") from None
            why = json_fault(error) if isinstance(error, json.JSONDecodeError) else f"{error}."
            why = why if data.strip() else "it is empty. Delete it, and write one with --update."
            raise UsageError(f"{file} is not a baseline: {why}") from None
        found = document.get("format") if isinstance(document, dict) else None
        if not isinstance(found, int):
            raise UsageError(f"{file} is not a baseline: it has no format that is a whole number.")
        if found > FORMAT:
            raise UsageError(
                f"{file} has format {found}, and this Tiltyard reads {FORMAT}. Upgrade it."
            )
        return cls.parse(document, str(file))

    def text(self) -> str:
        conditions = (
            (name, _spelt(self.conditions[name])) for name in in_order(self.conditions.keys())
        )
        return _block([("format", str(FORMAT)), ("conditions", _block(conditions, 1))], 0) + "\n"


def in_order(names: Iterable[str]) -> list[str]:
    """With numbers by their value, so that `seed 2` comes before `seed 10`."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(24), name), name))


def _spelt(condition: Condition) -> str:
    document = condition.model_dump(mode="json", exclude={"cases"})
    cases = (
        (id, _line(condition.cases[id].model_dump(exclude_none=True)))
        for id in in_order(condition.cases)
    )
    heading = ((key, _line(value)) for key, value in document.items())
    return _block([*heading, ("cases", _block(cases, 3))], 2)


def _block(entries: Iterable[tuple[str, str]], depth: int) -> str:
    indent = "  " * depth
    lines = ",\n".join(f"{indent}  {_line(key)}: {text}" for key, text in entries)
    return f"{{\n{lines}\n{indent}}}"


def _line(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
