"""The folder that shows the gateway to a sandbox, and the shell line that connects to it."""

import shlex
from pathlib import Path

FOLDER = "/opt/tiltyard-gateway"
SOCKET = "socket"
CONNECT = f". {FOLDER}/connect"
TRY = f"sh {FOLDER}/bridge try"

# An image with no Perl is lent the host's.
_BRIDGE = f"""\
set -- {FOLDER}/bridge.pl {FOLDER}/{SOCKET} "$@"
command -v perl > /dev/null && exec perl "$@"
exec /.tiltyard/ld-* --library-path /.tiltyard /.tiltyard/perl "$@"
"""
_CONNECT = """\
ANTHROPIC_BASE_URL=http://127.0.0.1:$(sh {folder}/bridge)
export ANTHROPIC_BASE_URL OPENAI_BASE_URL="$ANTHROPIC_BASE_URL/v1"
export OPENAI_API_BASE="$OPENAI_BASE_URL" OPENAI_API_KEY={key} ANTHROPIC_API_KEY={key}
export MODEL={model} OPENAI_MODEL={model} ANTHROPIC_MODEL={model}
"""


def furnish(folder: Path, key: str, model: str) -> None:
    """Make the folder, with all but the socket. The sandbox's user may be another than ours."""
    folder.mkdir()
    folder.chmod(0o755)
    for name, text in {
        "bridge.pl": Path(__file__).with_name("bridge.pl").read_text(),
        "bridge": _BRIDGE,
        "connect": _CONNECT.format(folder=FOLDER, key=key, model=shlex.quote(model)),
    }.items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o644)
