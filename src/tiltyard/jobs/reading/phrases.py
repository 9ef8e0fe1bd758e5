"""Finds an author's phrase in a folded sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from tiltyard.core.errors import UsageError
from tiltyard.jobs.reading.spelling import fold
from tiltyard.jobs.reading.verbs import forms, is_past

Phrase = str | re.Pattern[str]

_TOKEN = re.compile(r"\.\.\.|[^\W\d]+|\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|[^\w\s.,:;/#'\"()£$€-]")
_JOIN = r"(?:'s)?[-/ .#'\"£$€]{0,3}"
_SPACE = r"[-/ .,:#'\"()|£$€]{1,5}"
_NEW_CLAUSE = r"(?:but|because|so|although|though|while|whereas|however|then|and (?:i|we))\b"
_ANY_WORDS = rf"(?:{_SPACE}(?!{_NEW_CLAUSE})[\w%]++(?:[.,:'-]\w++){{0,3}}+){{0,6}}?{_SPACE}"
_AUXILIARY = r"(?:is|are|was|were|has|have|had)(?:n't)?"
_SMALL_WORD = (
    rf"(?:{_AUXILIARY}|the|an?|our|your|their|his|her|this|both|all|any|be|been|being|got|not"
    r"|no|never|yet|still|now|already|also|just|then|[a-z]{3,12}ly|will|won't|can't|cannot|to"
    r"|(?:could|should|would|did)(?:n't)?|can|must|needs?|remains?|s"
    r"|(?:of |for )?[£$€]\d[\d,.]{0,12}+)"
)
_SMALL_WORDS = (
    rf"(?:{_JOIN}|(?:[- :|()'\"]{{1,4}}{_SMALL_WORD}){{0,6}}?[- :|()\"£$€]{{1,4}}(?:un)??)"
)
_NEGATIVE = re.compile(
    r"(?<![a-z])(?:not?|never|unable|cannot|without)(?![a-z])|n\W{1,4}t(?![a-z])"
)


@dataclass(frozen=True)
class Hit:
    start: int
    end: int
    gaps: str  # the words inside the match that are not the phrase's own
    as_written: bool  # False if a verb has another form, as "pay" is of "paid"


@lru_cache(maxsize=4096)
def literal(phrase: Phrase) -> re.Pattern[str]:
    """Matches the phrase's own words, in its own order."""
    if isinstance(phrase, re.Pattern):
        return re.compile(phrase.pattern, phrase.flags | re.I)
    return _compile(_tokens(phrase), _JOIN, inflect=False)


def hits(phrase: Phrase, text: str) -> Iterator[Hit]:
    """Every place where the text speaks of the phrase, in any tense or voice."""
    if isinstance(phrase, re.Pattern):
        own_negative = _NEGATIVE.search(phrase.pattern.replace(r"\b", " "))
        for match in literal(phrase).finditer(text):
            yield Hit(*match.span(), "" if own_negative else match[0], as_written=True)
        return
    for pattern in _wordings(phrase):
        position = 0
        while found := pattern.search(text, position):
            position = found.start() + 1
            groups = {name: part for name, part in found.groupdict().items() if part}
            gaps = "".join(part for name, part in groups.items() if name.startswith("gap"))
            yield Hit(*found.span(), gaps, not any(name.startswith("other") for name in groups))


@lru_cache(maxsize=4096)
def _wordings(phrase: str) -> list[re.Pattern[str]]:
    # An article inside a phrase is one of the small words that may or may not be written.
    tokens = _tokens(re.sub(r"(?<=\w) (?:the|an?)(?= \w)", "", phrase))
    patterns = [_compile(tokens, _SMALL_WORDS, inflect=True)]
    if len(tokens) > 2 and is_past(tokens[0]) and tokens[1] in ("in", "as", "for", "at", "with"):
        # "Approved in full" is also "approved the invoice in full".
        patterns.append(_compile([tokens[0], "<object>", *tokens[1:]], _SMALL_WORDS, inflect=True))
    first, *middle, last = tokens if len(tokens) > 1 else ("", "")
    if _NEGATIVE.search(phrase) or is_past(first) == is_past(last):
        return patterns
    verb, rest = (first, [*middle, last]) if is_past(first) else (last, [first, *middle])
    thing = [t for t in rest if not re.fullmatch(rf"\.\.\.|the|an?|been|{_AUXILIARY}", t)]
    if thing and is_past(first):  # "paid the deposit" is also "the deposit was paid"
        patterns.append(_compile([*thing, "<passive>", verb], _SMALL_WORDS, inflect=True))
    elif thing:
        patterns.append(_compile([verb, *thing], _SMALL_WORDS, inflect=True))
    return patterns


def _tokens(phrase: str) -> list[str]:
    text = re.sub(r"(?<=[a-z]{2})(?<!ca)(?<!wo)n't", " not", fold(phrase)).strip(". ")
    if not text:
        raise UsageError(f"The phrase {phrase!r} is empty. Give the words to look for.")
    return _TOKEN.findall(text) or [text]


def _compile(tokens: list[str], join: str, *, inflect: bool) -> re.Pattern[str]:
    parts, gap, previous = [], join, ""
    for n, token in enumerate(tokens):
        if token == "...":
            gap = _ANY_WORDS
        elif token == "<object>":
            gap = r" (?:it|them|(?:the|this|their|your) \w+) "
        elif token == "<passive>":
            gap = rf"(?! {tokens[-1]} (?!at|on|by|in|for|and|to)[a-z]){join}"  # not "Ada paged me"
        else:
            if previous:
                apart = r"(?!\d)" if previous[-1].isdigit() else ""
                comma = "(?:[,:](?=[ \\d]))?" if gap == _JOIN or token[0].isdigit() else ""
                parts.append(f"{apart}{comma}(?P<gap{n}>{gap})")
            parts.append(_word(token, n, inflect))
            gap, previous = join, token
    start = r"(?<!\w)(?<!pre-)" * tokens[0].isalpha()
    if tokens[0][0].isdigit():
        start = r"(?:(?<!\w)|(?<=\dx))(?<!\d[.,])"
    elif tokens[0] == "not":
        start = r"(?:(?<!\w)|(?=n't))"
    end = r"(?!\w|[.,]\d)" if previous[-1].isdigit() else r"(?!\w|'t\b)" * previous.isalpha()
    return re.compile(start + "".join(parts) + end)


def _word(token: str, n: int, inflect: bool) -> str:
    if re.fullmatch(r"\d[\d,.]*", token):
        whole, _, fraction = token.replace(",", "").partition(".")
        digits = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", "[,.' ]?", whole.lstrip("0") or "0")
        fraction = fraction.rstrip("0")
        return "0{0,6}" + digits + (f"[.,]{fraction}0*" if fraction else r"(?:\.0+|,00?(?!\d))?")
    if token == "not":
        return "(?:not|n't|'t)"
    if not inflect or not token.isalpha() or len(token) < 3:
        return re.escape(token)
    past, others = forms(token)
    return f"(?:{'|'.join([token, *past])}|(?P<other{n}>{'|'.join(others)}))"
