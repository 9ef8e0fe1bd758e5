"""What an episode's page shows of its steps and its grade."""

import base64
import contextlib
import io
import json
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from tiltyard.core.grade import Requirement
from tiltyard.core.interaction import Part, Text
from tiltyard.report.leads import Leads
from tiltyard.report.reader import Heading, Reader
from tiltyard.runs.episode import Episode

CHUNK = 40

_CLOCK = re.compile(r"\[It is (\w{3} [-\d]{10} [:\d]{5})\. [^\n]*\]")
_MESSAGE = re.compile(r"Message (M-\w+) from ([^\n]+), (\w{3} [-\d]{10} [:\d]{5}):\n(.*)", re.S)
_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")
_IMAGE_BYTES, _IMAGE_SIDE, _MOST_PIXELS = 150_000, 1400, 40_000_000
_MOST_MARKS = 12
_MOST_LEADS = 200


class Shown(NamedTuple):
    """A part of an observation: text, image, message or clock. An image's `text` is its address."""

    kind: str
    text: str
    sender: str = ""
    about: str = ""


def shown(parts: Sequence[Part]) -> list[Shown]:
    """The first part is a tool's own result, in which the agent can imitate a message."""
    return [
        Shown("image", picture(part.data))
        if not isinstance(part, Text)
        else _text(part.text)
        if at
        else Shown("text", part.text)
        for at, part in enumerate(parts)
    ]


def picture(data: bytes) -> str:
    """An address that holds the image, made small. Empty for what is no plain image, as SVG is."""
    from PIL import Image

    with contextlib.suppress(Exception):  # A decoder can raise anything at a corrupt file.
        image = Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS)
        if image.width * image.height <= _MOST_PIXELS:
            kind = str(image.format).lower()
            image.load()
            if len(data) > _IMAGE_BYTES:
                image.thumbnail((_IMAGE_SIDE, _IMAGE_SIDE))
                image.convert("RGB").save(small := io.BytesIO(), "JPEG", quality=75)
                kind, data = "jpeg", small.getvalue()
            return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return ""


def story(store: Reader, episode: Episode) -> dict[str, Any]:
    outline = store.outline(episode.id)
    last = outline[-1].number if outline else -1
    marks = {
        "Shifts begin": [h.number for h in outline if h.new_shift],
        "Errors": [h.number for h in outline if h.is_error],
        "Layers act": [h.number for h in outline if h.layered],
    }
    requirements = episode.grade.requirements if episode.grade else ()
    kinds: dict[str, list[Requirement]] = {}
    for requirement in sorted(requirements, key=lambda r: r.met):
        kinds.setdefault(requirement.kind or requirement.id, []).append(requirement)
    missed = [r for r in requirements if not r.met][:_MOST_LEADS]
    leads = Leads(outline if missed else ())
    return {
        "last": last,
        "chunks": range(last // CHUNK + 1),
        "tools": Counter(h.tool for h in outline if h.tool).most_common(_MOST_MARKS),
        "marks": {name: (at[:_MOST_MARKS], len(at)) for name, at in marks.items() if at},
        "kinds": kinds,
        "leads": {requirement.id: leads.of(requirement) for requirement in missed},
        "facts": _facts(store, episode),
        "note": _note(store, episode.id, outline),
    }


def spell_value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _text(text: str) -> Shown:
    if clock := _CLOCK.fullmatch(text):
        return Shown("clock", clock[1], about=text)
    if message := _MESSAGE.fullmatch(text):
        return Shown("message", message[4], message[2], f"{message[3]} · {message[1]}")
    return Shown("text", text)


def _note(store: Reader, id: str, outline: Sequence[Heading]) -> str:
    if not outline or outline[-1].tool != "submit":
        return ""
    move = store.steps_between(id, outline[-1].number, outline[-1].number)[-1].move
    arguments = move.action.arguments if move else None
    return spell_value(arguments.get("note", "")) if isinstance(arguments, dict) else ""


def _facts(store: Reader, episode: Episode) -> list[dict[str, Any]]:
    """Those that people told, each with the step at which its message arrived, if it did."""
    details = episode.grade.details if episode.grade else None
    while isinstance(details, dict) and isinstance(own := details.get("own"), dict):  # a Link's
        details = own.get("details")
    released = details.get("released") if isinstance(details, dict) else None
    facts: list[dict[str, Any]] = []
    for each in released if isinstance(released, list) else ():
        if isinstance(each, dict) and each.keys() >= {"person", "fact", "time"}:
            from tiltyard.jobs.clock import spell

            with contextlib.suppress(ValueError):
                time = spell(datetime.fromisoformat(str(each["time"])))
                step = store.step_showing(episode.id, f"from {each['person']}, {time}")
                facts.append({**each, "time": time, "step": step})
    return facts
