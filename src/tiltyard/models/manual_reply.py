"""A reply as somebody saved it from an editor."""

import codecs
import re

from tiltyard.models.calls import read_call
from tiltyard.models.chat import AssistantMessage

END = "END"

_CALL = re.compile(r"^[ \t]*CALL\b:?[ \t]*`?([^\s{`]*)`?", re.MULTILINE)
_FENCE = re.compile(r"^[ \t]*```+\w*[ \t]*$", re.MULTILINE)
_OPEN_FENCE = re.compile(r"^[ \t]*```+\w*\s*\Z", re.MULTILINE)


def decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    elif b"\0" in data:  # UTF-16 with no mark, whose ASCII has a zero in every other byte
        little = data[1::2].count(0) > data[::2].count(0)
        text = data.decode("utf-16-le" if little else "utf-16-be", errors="replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return re.sub(r"\r\n?", "\n", text)


def finished_text(written: str) -> str:
    """All before the closing line. Empty until there is one, since editors save drafts."""
    text, _, last = written.rstrip().rpartition("\n")
    return text.strip() if last.strip() == END else ""


def read_message(text: str, may_call: bool) -> AssistantMessage:
    """Arguments that are no JSON object are passed on as text, as any provider's are."""
    said, *rest = _CALL.split(text) if may_call else [text]
    calls = tuple(
        read_call(None, name, _FENCE.sub("", arguments).strip())
        for name, arguments in zip(rest[::2], rest[1::2], strict=True)
    )
    if calls and len(_FENCE.findall(said)) % 2:  # the calls were put in a fence
        said = _OPEN_FENCE.sub("", said)
    return AssistantMessage(text=said.strip(), calls=calls)
