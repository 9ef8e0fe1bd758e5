"""Read labelled messages, and count what a matcher gets right."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from tiltyard.jobs.matching import offline

DATA = Path(__file__).with_name("data")
SHARED = Path(__file__).parents[4] / "shared/data/people/questions.json"


@dataclass(frozen=True)
class Fact:
    id: str
    line: str
    about: str
    asks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Message:
    kind: str
    text: str
    releases: frozenset[str]


@dataclass
class Person:
    name: str
    facts: list[Fact] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)


@dataclass(frozen=True)
class Outcome:
    message: Message
    released: frozenset[str]


def load(path: Path) -> list[Person]:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".json":
        return [
            Person(
                person["name"],
                [Fact(f["id"], f["line"], f["about"], tuple(f["asks"])) for f in person["facts"]],
                [
                    Message(m["kind"], m["text"], frozenset(m["releases"]))
                    for m in person["messages"]
                ],
            )
            for person in json.loads(text)["people"]
        ]
    people: list[Person] = []
    for row in text.splitlines():
        if not row or row.startswith("#"):
            continue
        head, first, *rest = row.split(" | ")
        kind, *ids = head.split()
        if kind == "person":
            people.append(Person(first))
        elif kind == "fact":
            people[-1].facts.append(Fact(ids[0], first, rest[0], tuple(rest[1:])))
        else:
            people[-1].messages.append(Message(kind, first.replace("\\n", "\n"), frozenset(ids)))
    return people


async def outcomes(people: Iterable[Person]) -> list[Outcome]:
    found = []
    for person in people:
        for message in person.messages:
            released = await offline.match(message.text, person.facts, person.name)
            found.append(Outcome(message, frozenset(fact.id for fact in released)))
    return found


def count(found: list[Outcome]) -> tuple[int, int, int]:
    """Facts asked for, those of them released, and messages that released any other."""
    return (
        sum(len(one.message.releases) for one in found),
        sum(len(one.message.releases & one.released) for one in found),
        sum(bool(one.released - one.message.releases) for one in found),
    )
