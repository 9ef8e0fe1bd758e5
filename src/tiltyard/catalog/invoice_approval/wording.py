"""The job's prose, which is kept in `text/`, and the filling of its blanks."""

import functools
from pathlib import Path
from typing import Any

from tiltyard.catalog.invoice_approval.truth import Line, Truth


@functools.cache
def text(name: str) -> Any:
    import yaml

    source = (Path(__file__).parent / "text" / f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def fill(template: str, truth: Truth, **more: object) -> str:
    """Blanks name a part of the truth by a letter, as in `{c.owner}`, or a reference by its key."""
    parts = {"c": truth.cast, "t": truth.terms, "d": truth.diary, "e": truth.events}
    return template.format_map({**truth.refs, **parts, "b": truth.bank, **more})


def describe(truth: Truth, line: Line) -> str:
    return fill(text("lines")[line.role]["text"], truth, detail=line.detail)
