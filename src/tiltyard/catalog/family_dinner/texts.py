"""The job's words, which are kept in `data/`."""

from pathlib import Path

from tiltyard.jobs import Texts

data = Texts(Path(__file__).parent / "data").table
