"""The job's prose, which is kept in text/."""

from pathlib import Path

from tiltyard.jobs import Texts

_TEXTS = Texts(Path(__file__).parent / "text")
page, table, line, fact = _TEXTS.page, _TEXTS.table, _TEXTS.line, _TEXTS.fact
