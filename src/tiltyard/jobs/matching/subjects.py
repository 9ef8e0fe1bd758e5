"""Tell facts apart by the names and numbers in them, which a language model blurs."""

import re
from collections.abc import Sequence

from tiltyard.jobs.matching.fact import Askable
from tiltyard.jobs.matching.requests import Request

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_DIGITS = {word: str(value) for value, word in enumerate(_NUMBERS.split())}
_NAME = r"[^\W\d_a-z][^\W\d_A-Z]+"
_CALENDAR = re.compile(
    r"\w+days?|january|february|march|april|may|june|july|august|september|(?:octo|novem|decem)ber"
)
_FILLER = frozenset({"the", "a", "an", "of", "in", "for", "s", "and", "or", "what", "how", "about"})


class Subjects:
    """A fact's marks are the names and numbers in its `about`, such as "Anselm" or "3".

    Facts are twins when they are alike except for their marks.
    """

    def __init__(self, facts: Sequence[Askable], addressee: str) -> None:
        self._you = _words(addressee)
        self._abouts = [fact.about.lower() for fact in facts]
        self._words = [_words(fact.about) for fact in facts]
        self._all_words = [_words(" ".join([f.about, f.line, *f.asks])) for f in facts]
        self._marks = [_marks(fact) for fact in facts]
        self._known = frozenset[str]().union(*self._marks)
        places = range(len(facts))
        self._twins = [[j for j in places if self._alike(i, j, 0.5)] for i in places]
        self._twin_marks = [
            m if t else set() for m, t in zip(self._marks, self._twins, strict=True)
        ]
        marks = sorted(frozenset[str]().union(*self._twin_marks))
        self._twin_mark = re.compile(
            rf" ?\b(?:{'|'.join(marks)})(?:'s)?\b" if marks else "$^", re.I
        )

    def allowed(self, request: Request) -> list[int]:
        """The facts that are about someone or something that the request can mean."""
        named, strangers = self._named(request)
        return [i for i in range(len(self._marks)) if self._fits(i, request, named, strangers)]

    def singled_out(self, request: Request) -> set[int]:
        """The twins whose own mark the request names."""
        named = self._named(request)[0] - self._you
        return {i for i, marks in enumerate(self._twin_marks) if marks & named}

    def names_someone(self, request: Request) -> bool:
        return bool(_names(request.text) - self._you or re.search(r"\d", request.text))

    def twins_of_a_stranger(self, request: Request) -> list[int]:
        """All twins by name, if the request is about someone whom no fact names."""
        words = _words(request.text)
        if words & (self._known | {"you", "your"}) or not _names(request.text) - self._you:
            return []
        return [i for i, marks in enumerate(self._twin_marks) if any(map(str.isalpha, marks))]

    def unmarked(self, text: str) -> str:
        """Without the twins' marks, which would make all facts on one subject look alike."""
        return self._twin_mark.sub("", text)

    def twins(self, fact: int) -> list[int]:
        """The facts that say the very same of another subject."""
        return [twin for twin in self._twins[fact] if self._alike(fact, twin, 1.0)]

    def is_only_a_name(self, request: Request) -> bool:
        """Whether it repeats the question before for another subject, as "And Bryony?" does."""
        words = _words(request.text) - _FILLER
        marked = [own for own, marks in zip(self._words, self._marks, strict=True) if marks & words]
        return len(words) <= 2 and any(words <= own for own in marked)

    def _alike(self, i: int, j: int, least: float) -> bool:
        if not (self._marks[i] - self._marks[j] and self._marks[j] - self._marks[i]):
            return False
        one, other = (self._words[k] - self._marks[k] - _FILLER for k in (i, j))
        return len(one & other) >= least * len(one | other)

    def _named(self, request: Request) -> tuple[frozenset[str], frozenset[str]]:
        """The words that say who or what is meant, and the names among them that no fact has."""
        words = _words(request.text)
        strangers = _names(request.text) - self._known - self._you
        others = self._known - self._you
        if words & others:
            with_you = re.search(r"\b(?:you|yours?) (?:and|or)\b|\b(?:and|or) you", request.text)
            return (words | self._you if with_you else words - self._you), strangers
        if words & {"you", "your", "yours"} and self._you & self._known:
            return words | self._you, frozenset()
        for sentence in reversed(() if strangers else request.before):
            if earlier := _words(sentence) & others:
                return (words - self._you) | earlier, strangers
        return (words if strangers else words | self._you), strangers

    def _fits(
        self, i: int, request: Request, named: frozenset[str], strangers: frozenset[str]
    ) -> bool:
        if any(not named & (self._words[i] - self._words[j] - _FILLER) for j in self._twins[i]):
            return False
        marks, asked = self._marks[i], _words(request.text)
        if not marks or marks & (asked | (named & self._you)):
            return True
        for noun, number in re.findall(r"(\w+) \W?(\d+)", self._abouts[i]):
            other = re.search(rf"\b{noun}s? \W?(\d+)", request.text.lower())
            if other and other[1] != number:
                return False
        rivals = (strangers | (asked & (self._known - self._you))) - self._all_words[i]
        return not (any(map(str.isalpha, marks)) and any(map(str.isalpha, rivals)))


def _words(text: str) -> frozenset[str]:
    words = re.findall(r"[^\W\d_]+|\d+", text.lower())
    return frozenset(_DIGITS.get(word, word) for word in words)


def _names(text: str) -> frozenset[str]:
    """Words with a capital that the start of a sentence does not explain."""
    found = re.findall(rf"(?<=\w ){_NAME}\b|^{_NAME}(?='s )", text)
    lower = (name.lower() for name in found if name.istitle())
    return frozenset(
        name for name in lower if not _CALENDAR.fullmatch(name) and not _is_opener(name)
    )


def _is_opener(word: str) -> bool:
    return word in {"what", "when", "where", "who", "how", "why", "it", "there", "that"}


def _marks(fact: Askable) -> frozenset[str]:
    names = frozenset[str]().union(*map(_names, (fact.about, *fact.asks)))
    labels = re.findall(r"\d+|(?<=\w )[B-HJ-Z]\b|(?<=[a-z] )A\b", fact.about)
    return (names & _words(fact.about)) | {label.lower() for label in labels}
