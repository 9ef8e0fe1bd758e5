"""Lets a script read facts out of prose that it was shown, by its template or a regex."""

import functools
import re
from collections.abc import Mapping
from string import Formatter

_WORDS = r"(?:(?!\. ).){1,60}?"


def find_in(pattern: str, text: str, *, last: bool = False, default: str | None = None) -> str:
    """The first or `last` match of a regex: its first group, if it has one.

    With no match and no `default`, it raises `LookupError`.
    """
    if matches := list(re.finditer(pattern, text)):
        found = matches[-1 if last else 0]
        return found.groups("")[0] if found.re.groups else found[0]
    if default is None:
        raise LookupError(f"Nothing matches {pattern!r} in {text!r:.300}.")
    return default


def read_back(template: str, text: str) -> list[dict[str, str]]:
    """The blanks of each place where `text` says `template`, however its lines were wrapped.

    A blank holds up to 60 characters of one sentence. At either end of the template, one word.
    """
    return [found.groupdict() for found in _pattern(template).finditer(" ".join(text.split()))]


def last_said(options: Mapping[str, str], text: str) -> tuple[str, dict[str, str]] | None:
    """Which of the named templates `text` says last, and its blanks."""
    flat = " ".join(text.split())
    said = [
        (found.end(), name, found.groupdict())
        for name, template in options.items()
        for found in _pattern(template).finditer(flat)
    ]
    return max(said, key=lambda each: each[0])[1:] if said else None


@functools.cache
def _pattern(template: str) -> re.Pattern[str]:
    parts = list(Formatter().parse(" ".join(template.split())))
    pattern, seen = "", set()
    for number, (words, blank, _, _) in enumerate(parts):
        pattern += re.escape(words)
        if blank in seen:
            pattern += f"(?P={blank})"
        elif blank:
            start = "" if pattern else r"(?<!\S)"
            inner = pattern and number < len(parts) - 1
            pattern += f"(?P<{blank}>{_WORDS})" if inner else rf"{start}(?P<{blank}>\S+)"
            seen.add(blank)
    return re.compile(pattern)
