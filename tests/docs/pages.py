"""The fenced blocks of the README and the manual."""

import re
import shlex
from typing import NamedTuple

from markdown_it import MarkdownIt

from tests.processes import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SHELLS = ("sh", "console")


class Block(NamedTuple):
    """`title` names the suite in tests/extras that runs it."""

    page: str
    number: int
    language: str
    title: str
    text: str

    def __str__(self):
        return f"{self.page}-{self.number}"

    def commands(self):
        """Each on one line, and without its comment."""
        text = self.text.replace("\\\n", " ")
        lines = re.findall(r"^\$ (.*)", text, re.M) if self.language == "console" else None
        bare = (re.sub(r"(^|\s)#.*", "", line) for line in lines or text.splitlines())
        return [" ".join(line.split()) for line in bare if line.strip()]


def _blocks(file):
    page = str(file.relative_to(ROOT).with_suffix("")).removeprefix("docs/")
    tokens = MarkdownIt().disable("inline").parse(file.read_text())
    for number, fence in enumerate(token for token in tokens if token.type == "fence"):
        language, *rest = shlex.split(fence.info) or [""]
        yield Block(page, number, language, "".join(rest).removeprefix("title="), fence.content)


BLOCKS = [block for file in PAGES for block in _blocks(file)]


def untitled(*languages):
    return [block for block in BLOCKS if block.language in languages and not block.title]


def text_of(page, language):
    """Of the first such block."""
    return next(block.text for block in untitled(language) if block.page == page)
