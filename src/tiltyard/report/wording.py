"""How the pages spell figures, names and addresses."""

import re
from urllib.parse import quote

from tiltyard.core.value import as_text
from tiltyard.runs.statistics import Interval

NOTHING = "\N{EN DASH}"

# Control characters, and those that reverse the direction of what follows them.
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    return _UNSEEN.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def route(*parts: object) -> str:
    return "/".join(quote(as_text(str(part)), safe="") for part in parts)


def to(*parts: object, step: int | None = None) -> str:
    return f"#/{route(*parts)}{'' if step is None else f'?step={step}'}"


def reward(value: float | None) -> str:
    """Only a full solve is 1.00, and only nothing is 0.00."""
    if value is None:
        return NOTHING
    text = f"{value:.2f}"
    return text if value in (0, 1) else {"0.00": "<0.01", "1.00": ">0.99"}.get(text, text)


def span(interval: Interval | None) -> str:
    return f"{interval.low:.2f} to {interval.high:.2f}" if interval else ""


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def amount(value: float | None) -> str:
    if value is None:
        return NOTHING
    for size, unit in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size * 0.9995:
            return f"{value / size:.3g}{unit}"
    return f"{value:.3g}"


def duration(seconds: float) -> str:
    for least, size, unit in ((172800, 86400, "days"), (3600, 3600, "h"), (60, 60, "min")):
        if seconds >= least:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds:.1f} s"


def agent(name: str) -> str:
    """A Python agent is known by its module and object. Where the module lies matters less."""
    if not name.startswith("py:") or name.count(":") < 2:
        return name
    module, _, target = name[3:].rpartition(":")
    return f"{re.split('[/.]', module.removesuffix('.py'))[-1]}:{target}"


def cut(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    left_out = f"\n[… {len(text) - most:,} characters are left out here. The store has them.]\n"
    return text[: most * 3 // 4] + left_out + text[-(most // 4) :]
