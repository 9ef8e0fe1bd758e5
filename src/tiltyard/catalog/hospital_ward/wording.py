"""The job's prose, which is kept in text/."""

from pathlib import Path

from tiltyard.jobs import Texts

_TEXTS = Texts(Path(__file__).parent / "text")
page, table, line = _TEXTS.page, _TEXTS.table, _TEXTS.line
