"""A cases file as text, in whichever encoding it was saved."""

import codecs
import logging
import re
from pathlib import Path

from tiltyard.core.errors import NotFoundError, UsageError

_log = logging.getLogger("tiltyard")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_text(file: Path) -> str:
    """Every line ends in a plain line feed."""
    try:
        data = file.read_bytes()
    except FileNotFoundError:
        raise NotFoundError(f"There is no cases file {file}.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    if data.startswith(_WORKBOOKS):
        raise UsageError(f"{file} is a workbook or an archive. Save the cases as CSV UTF-8.")
    text = _decode(data, file).rstrip("\0\x1a")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise UsageError(f"{file}, line {line}: a NUL is not text. Save it as UTF-8, without any.")
    if text.lstrip("\ufeff \r\n").startswith("```"):
        raise UsageError(f"{file} begins with a Markdown fence. Delete it, and the closing one.")
    # Files that were joined with `cat` have a mark at the start of each part.
    return re.sub("(?m)^\ufeff+", "", re.sub(r"\r+\n|\r", "\n", text))


def _decode(data: bytes, file: Path) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    even, odd = data[:200:2].count(0), data[1:200:2].count(0)
    if encoding == "utf-8" and max(even, odd) > len(data[:200]) / 4:
        encoding = "utf-16-le" if odd > even else "utf-16-be"
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
    if encoding == "utf-8" and data.decode(errors="ignore").isascii():
        text = data.decode("cp1252", "replace")
        if "\ufffd" not in text:
            sample = re.findall(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text)[0]
            _log.warning(
                "%s is not UTF-8, so it is read as Windows-1252. If %r on line %d looks wrong, "
                "save the file as UTF-8.",
                *(file, sample, line),
            )
            return text
    raise UsageError(f"{file}, line {line}: this is not {encoding.upper()}. Save it all as UTF-8.")
