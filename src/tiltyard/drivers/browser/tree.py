"""Reads back the tree that an observation shows, for scripted agents."""

import re
from typing import NamedTuple

_LINE = re.compile(
    r"""^ *- '?(\w+)(?: "(.*?)")?(?: \[[^\]]*\])*? \[ref=(\w+)\][^:\n]*:? ?(.*)""", re.M
)


class Element(NamedTuple):
    """`name` is its text, if it has no other."""

    role: str
    name: str
    ref: str


class Tree:
    def __init__(self, text: str = "") -> None:
        self.read(text)

    def read(self, text: str) -> None:
        self.elements = [
            Element(role, name or content.strip('"'), ref)
            for role, name, ref, content in _LINE.findall(text)
        ]

    def all(self, role: str, name: str | None = None) -> list[Element]:
        return [each for each in self.elements if each.role == role and name in (None, each.name)]

    def after(self, element: Element) -> list[Element]:
        return self.elements[self.elements.index(element) + 1 :]
