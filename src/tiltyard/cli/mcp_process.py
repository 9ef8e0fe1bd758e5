"""Readies this process to be a client's child: one that must finish grading after it has left."""

import contextlib
import os
import signal
from typing import BinaryIO, NamedTuple, TextIO

STOPS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


class Pipes(NamedTuple):
    stdin: BinaryIO
    stdout: TextIO


def outlive_client() -> int:
    """Go on in a child with a session of its own. Gives a descriptor that ends with the parent.

    A client kills its server's process group within seconds of leaving, and grading can take
    minutes. The parent stays as what the client sees: it passes signals on, and the status back.
    """
    lifeline, held = os.pipe()
    if not (child := os.fork()):
        os.close(held)
        os.setsid()
        return lifeline

    def pass_on(number: int, _: object) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(child, number)

    for number in STOPS:
        signal.signal(number, pass_on)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os._exit(status if status >= 0 else 128 - status)


def take_stdio() -> Pipes:
    """Keep both for the protocol, whatever an environment reads or prints."""
    pipes = Pipes(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", encoding="utf-8"))
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes
