"""Split a message into the things that it asks for, by the grammar of English requests."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from tiltyard.jobs.matching import grammar

MAX_CHARACTERS = 8000
MAX_REQUESTS = 24
_LONGEST_WISH_LIST = 6


@dataclass(frozen=True)
class Request:
    text: str
    """One question, without its polite frame."""
    before: tuple[str, ...] = ()
    """The sentences that led up to it, which a pronoun in the question may point to."""
    part: bool = False
    """Whether it is one arm of an "and" or "or", and so only a guess at a question."""


_PLAIN = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"", "`")


def split(message: str) -> list[Request]:
    """The requests in a message, in order. Statements and keyword lists give none."""
    return list(itertools.islice(_requests(_tidy(message)), MAX_REQUESTS))


def shorten(message: str) -> str:
    """Drop the middle of a huge message: people ask at the start or at the end."""
    if len(message) <= MAX_CHARACTERS:
        return message
    half = MAX_CHARACTERS // 2
    return f"{message[: half - 1]}\n{message[-half:]}"


def _tidy(message: str) -> str:
    text = shorten(unicodedata.normalize("NFKC", shorten(message))).translate(_PLAIN)
    text = "".join(c for c in text if c.isspace() or unicodedata.category(c)[0] != "C")
    text = re.sub(r"[\u2013\u2014](?!\d)", " - ", text).replace("**", "")
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


def _requests(text: str) -> Iterator[Request]:
    lines = [line for line in text.splitlines() if line]
    # "Please confirm:" makes a request of each item in a list, even of a bare noun phrase.
    invited = any(_invites(line) for line in lines)
    wish_list = _is_wish_list(lines)
    if sum(_is_fragment(s) for line in lines for s in _sentences(line) if s.endswith("?")) > 2:
        lines = [" ".join(s for s in _sentences(line) if not _is_fragment(s)) for line in lines]
    before: list[str] = []
    for line in lines:
        item = bool(grammar.BULLET.match(line))
        sentences = _sentences(line)
        wanted = invited or (wish_list and not _tells(line))
        bare_item = item and wanted and not any(s.endswith("?") for s in sentences)
        told = before[:] if item else before  # an item's context is the list's heading
        for index, sentence in enumerate(sentences):
            yield from _in_sentence(sentence, tuple(told[-6:]), bare_item and not index)
            told.append(sentence)


def _sentences(line: str) -> list[str]:
    found = []
    for numbered in grammar.SENTENCE_END.split(grammar.BULLET.sub("", line)):
        sentence = (
            re.sub(r"(?:\(|(?<= ))[1-9a-h]\) (?=.)", "", numbered)
            if grammar.INLINE_LIST.search(numbered)
            else numbered
        )
        while lead_in := grammar.LEAD_IN.match(sentence):
            sentence = sentence[lead_in.end() :]
        if any(c.isalnum() for c in sentence):
            found.append(sentence[-500:])
    return found


def _invites(line: str) -> bool:
    for sentence in _sentences(line):
        frame = grammar.FRAME.search(sentence)
        if frame and (
            sentence.endswith(":") or grammar.POINTS_AT_LIST.match(sentence[frame.end() :])
        ):
            return True
        if sentence.endswith(":") and re.search(r"\bquestions\b|\bneed\b", sentence, re.I):
            return True
    return False


def _is_wish_list(lines: list[str]) -> bool:
    """A list that asks with no verb of asking: its heading names a use, or an item a question."""
    items = [grammar.BULLET.sub("", line) for line in lines if grammar.BULLET.match(line)]
    headings = [s for line in lines for s in _sentences(line) if s.endswith(":")]
    if not headings or not 1 < len(items) <= _LONGEST_WISH_LIST:
        return False
    asks = any(grammar.INDIRECT.match(item) and not _tells(item) for item in items)
    return asks or any(map(grammar.USE.match, headings))


def _tells(item: str) -> bool:
    item = grammar.BULLET.sub("", item)
    if grammar.INDIRECT.match(item):
        return bool(re.search(r"[:,] |\.$", item))  # "When: Friday", "When I arrive, I will ring."
    return bool(grammar.TELLING.search(item))


def _is_fragment(sentence: str) -> bool:
    return len(sentence.split()) <= 3 and not grammar.CLAUSE_WORD.search(sentence)


def _is_keyword_list(text: str, framed: bool) -> bool:
    """Whether content words follow each other for longer than in any sentence."""
    if framed and "," in text and grammar.CONJUNCTION.search(text):
        return False
    runs = [len(re.findall(r"[^\W\d][\w'-]*", run)) for run in grammar.FUNCTION_WORD.split(text)]
    if len(runs) > 1:
        return max(runs) >= 8
    return runs[0] >= (6 if framed else 5) or len(re.findall(r"[,;/|]", text)) >= 2 + framed


def _in_sentence(sentence: str, before: tuple[str, ...], invited: bool) -> Iterator[Request]:
    if grammar.NOT_ASKING.search(sentence):
        return
    frame = grammar.FRAME.search(sentence)
    opens = grammar.QUESTION_START.match(sentence)
    if sentence.endswith("?"):
        opens = opens or grammar.INVERSION.match(sentence)
    aside = grammar.ASIDE.search(sentence)
    if frame and not (opens and opens.start() < frame.start()):
        lead, body = sentence[: frame.start()], sentence[frame.end() :]
    elif aside and not opens and (sentence.endswith("?") or not sentence.endswith((".", "!"))):
        lead, body = sentence[: aside.start()], sentence[aside.end() :]
    elif (
        invited
        or "?" in sentence[-3:]
        or (opens and _is_question(sentence))
        or re.search(r"\b(?:please|pls)\W*$", sentence, re.I)
    ):
        lead, body = "", sentence
    else:
        return
    if grammar.POINTS_AT_LIST.match(body) or _is_keyword_list(body, bool(frame) or invited):
        return
    if lead := lead.strip(" ,:-"):
        before = (*before, f"{lead}.")
    for clause in grammar.NEXT_CLAUSE.split(body):
        if inner := grammar.FRAME.match(clause):
            clause = clause[inner.end() :]
        clause = grammar.PURPOSE.sub("", clause).strip(" .,;:?!")
        if any(c.isalnum() for c in clause) and not grammar.FISHING.search(clause):
            yield Request(clause, before)
            yield from (Request(arm, before, part=True) for arm in _arms(clause))
        before = (*before, f"{clause}?")


def _is_question(sentence: str) -> bool:
    """Whether a sentence that opens like a question, but has no question mark, is one."""
    if grammar.FALSE_START.match(sentence):
        return False
    return not sentence.endswith(("!", ":"))


def _arms(clause: str) -> list[str]:
    """Of "Who set the fee and the date", "Who set the fee" and "Who set the date"."""
    arms = [arm for arm in grammar.AND.split(clause) if arm]
    if not 1 < len(arms) <= 6 or not grammar.CONJUNCTION.search(clause):
        return []
    stem = grammar.STEM.match(arms[0])
    return [arms[0], *(f"{stem[0]} {arm}" if stem else arm for arm in arms[1:])]
