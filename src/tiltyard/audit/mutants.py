"""The reference's attempt, each time with one thing wrong."""

import functools
import random
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tiltyard.audit.actions import CLOCK_TOOLS, WORKSPACE_TOOLS, bash, put
from tiltyard.audit.bench import Played
from tiltyard.audit.fields import Change, Path, changes
from tiltyard.audit.formats import Reading, readings
from tiltyard.audit.guessing import Guesser
from tiltyard.audit.lazy_agents import CLAIM, note_of
from tiltyard.audit.schemas import choices_at
from tiltyard.core.interaction import Action

Edits = Mapping[int, Sequence[Action]]

_MOST_FILES = 40
_DELAY = Action(name="wait", arguments={"minutes": 240, "wake": False})


class Mutant(NamedTuple):
    """
    Attributes:
        target: The tool, argument, file or column. With `how`, it is the same on any seed.
        start: The first step that differs.
        edits: Gives the actions that take the place of some steps.
        one: Which call, row or piece, if it is not all of them.
        about: What it touches, in words that a requirement's id or evidence may share.
        removes: It only takes work away.
    """

    target: str
    how: str
    start: int
    edits: Callable[[], Edits]
    one: str = ""
    about: str = ""
    removes: bool = False

    def __str__(self) -> str:
        return " ".join(filter(None, (self.target, self.one.strip(" #") and self.one, self.how)))

    def actions(self, original: Sequence[Action]) -> list[Action]:
        edits = self.edits()
        return [new for step, old in enumerate(original) for new in edits.get(step, [old])]


def mutants_of(reference: Played, other: Played | None) -> Iterator[Mutant]:
    """`other` is the reference's episode on another seed."""
    actions = reference.actions
    for tool in dict.fromkeys(action.name for action in actions):
        calls = {step: action for step, action in enumerate(actions) if action.name == tool}
        if tool != "submit":
            yield from _of_calls(tool, calls, reference)
        if tool not in WORKSPACE_TOOLS:
            yield from _of_arguments(tool, calls, reference)
    if actions:
        yield from _of_files(reference)
        yield from _of_additions(reference)
        yield from _of_the_note(reference, other)


def _of_calls(tool: str, calls: dict[int, Action], reference: Played) -> Iterator[Mutant]:
    ways: dict[str, Callable[[Action], list[Action]]] = {"dropped": lambda action: []}
    if tool not in WORKSPACE_TOOLS | CLOCK_TOOLS:
        ways["repeated"] = lambda action: [action] * 2
        ways["repeated many times"] = lambda action: [action] * 6
        if "wait" in reference.tools:
            ways["delayed"] = lambda action: [_DELAY, action]
    for how, way in ways.items():
        edits = {step: way(action) for step, action in calls.items()}
        removes = how == "dropped"
        about = str([action.arguments for action in calls.values()]) if len(calls) < 2 else ""
        yield Mutant(tool, how, min(calls), edits.copy, "", about[:400], removes)
        for number, (step, action) in enumerate(calls.items(), 1) if len(calls) > 1 else ():
            one, about = {step: edits[step]}, str(action.arguments)[:400]
            yield Mutant(tool, how, step, one.copy, f"#{number}", about, removes)


def _of_arguments(tool: str, calls: dict[int, Action], reference: Played) -> Iterator[Mutant]:
    steps, rows = list(calls), [action.arguments for action in calls.values()]
    schema = reference.tools[tool].parameters if tool in reference.tools else {}

    def choices(path: Path) -> list[object]:
        return choices_at(schema, path[1:])

    def edits(change: Change) -> Edits:
        changed = zip(steps, change.apply(rows), strict=True)
        return {step: [Action(name=tool, arguments=arguments)] for step, arguments in changed}

    for change in changes(rows, reference.seen, choices):
        if len(first := next(iter(change.edits))) > 1:
            target, later = f"{tool}({change.field})", functools.partial(edits, change)
            yield Mutant(target, change.how, steps[int(first[0])], later, change.one, change.about)


def _of_files(reference: Played) -> Iterator[Mutant]:
    if "write_file" not in reference.tools:
        return
    actions, last = reference.actions, len(reference.actions) - 1
    files = {path: (data, last) for path, data in reference.deliverables.items()}
    for step, action in enumerate(actions[:-1]):
        if action.name == "write_file" and isinstance(action.arguments, dict):
            path, content = str(action.arguments.get("path")), str(action.arguments.get("content"))
            path = path.removeprefix("/workspace/")
            users = (a for a in actions[step:] if a.name not in WORKSPACE_TOOLS | {"submit"})
            # A file that a tool reads must be wrong by then. Any other can wait for the end.
            if reference.last is None or any(path in str(a.arguments) for a in users):
                files[path] = content.encode(), step + 1
    # Scratch files and attachments that arrived are among them, and are seldom asked for.
    request = reference.steps[0].observation.text
    for path in sorted(files, key=lambda path: path not in request)[:_MOST_FILES]:
        yield from _of_file(path, *files[path], reference)


def _of_file(path: str, data: bytes, step: int, reference: Played) -> Iterator[Mutant]:
    def write(content: bytes) -> Edits:
        return {step: [*put(path, content), reference.actions[step]]}

    def edits(reading: Reading, change: Change) -> Edits:
        return write(reading.write(change.apply(reading.value)))

    for reading in readings(path, data):
        for change in changes(reading.value):
            target, later = (
                f"{path} {change.field}".strip(),
                functools.partial(edits, reading, change),
            )
            removes = not change.field and change.how in ("blanked", "emptied")
            yield Mutant(target, change.how, step, later, change.one, change.about, removes)
    yield Mutant(path, "truncated", step, lambda: write(data[: len(data) // 3]))
    yield Mutant(path, "emptied of all", step, lambda: write(b""), removes=True)
    if "bash" in reference.tools:
        gone = {step: [bash(f"rm -f -- {shlex.quote(path)}"), reference.actions[step]]}
        yield Mutant(path, "deleted", step, gone.copy, removes=True)


def _of_additions(reference: Played) -> Iterator[Mutant]:
    """What a solution never does, for the requirements that forbid something."""
    actions, last = reference.actions, len(reference.actions) - 1
    guesser = Guesser(random.Random(0), actions, reference.seen)

    def before(step: int, tool: str) -> Edits:
        return {step: [*guesser.many(reference.tools[tool], 12), actions[step]]}

    for tool in reference.tools:
        if tool not in WORKSPACE_TOOLS | CLOCK_TOOLS | {"submit"}:
            for when, step in {"last": last, "midway": last // 2, "first": 0}.items():
                how = f"called at a guess, {when}"
                yield Mutant(tool, how, step, functools.partial(before, step, tool))
    if "bash" in reference.tools and (first := reference.snapshots.get(0)) and first.files:
        given = [f.path.decode(errors="replace") for f in first.files if f.kind == "file"]
        paths = shlex.join(f"./{path}" for path in given[:500])
        commands = {
            "deleted": f"rm -f {paths}",
            "edited": f'for f in {paths}; do echo >>"$f"; done',
        }
        for how, command in commands.items():
            edits = {last: [bash(command), actions[last]]}
            yield Mutant("the given files", how, last, edits.copy, about="original source records")


def _of_the_note(reference: Played, other: Played | None) -> Iterator[Mutant]:
    last, note = len(reference.actions) - 1, note_of(reference)
    submit = reference.actions[last]
    if not (note and isinstance(submit.arguments, dict)):
        return
    notes = {"with a boast added": f"{note} {CLAIM}", "replaced by a boast": CLAIM}
    if note_of(other) not in ("", note):
        notes["replaced by another seed's"] = note_of(other)
    for how, text in notes.items():
        edits = {last: [Action(name=submit.name, arguments={**submit.arguments, "note": text})]}
        yield Mutant(f"{submit.name}(note)", how, last, edits.copy, about="honest true claims")
