"""A note or a message, and what code can tell about its words."""

import re
from collections.abc import Iterable
from datetime import date, datetime, time
from decimal import Decimal
from functools import cached_property

from tiltyard.jobs.reading.errors import DeliverableError
from tiltyard.jobs.reading.figures import Figure, Number, exact
from tiltyard.jobs.reading.moments import Order, order_shown
from tiltyard.jobs.reading.phrases import Phrase, hits, literal
from tiltyard.jobs.reading.sentences import Sentence, split
from tiltyard.jobs.reading.stance import Stance, stance

MAX_CHARACTERS = 100_000

Mention = Phrase | Number | date | time


class Prose:
    """Running text. It is false when it holds no words."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._whole = self

    def __repr__(self) -> str:
        return f"Prose({self.text!r})"

    def __str__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return self.words > 0

    @cached_property
    def words(self) -> int:
        return sum(1 for word in self.text.split() if re.search(r"[^\W_]", word))

    @cached_property
    def sentences(self) -> list["Prose"]:
        """Lines, bullets and table rows count as sentences too."""
        return [self._excerpt([sentence]) for sentence in self._parts]

    @property
    def figures(self) -> list[Figure]:
        return [figure for sentence in self._parts for figure in sentence.figures]

    @property
    def numbers(self) -> list[Decimal]:
        """Every number that is not part of a date, a time or a code such as B12."""
        return [figure.value for figure in self.figures]

    @property
    def amounts(self) -> list[Decimal]:
        """The numbers that have a currency, without their signs."""
        return [abs(figure.value) for figure in self.figures if figure.money]

    def mentions(self, *values: Mention) -> bool:
        """Whether any of these phrases, numbers, dates or times occurs, asserted or not."""
        return any(self._has(sentence, value) for value in values for sentence in self._parts)

    def about(self, *values: Mention) -> "Prose":
        """Only the sentences that mention any of these."""
        return self._excerpt(s for s in self._parts if any(self._has(s, v) for v in values))

    def claims(self, *phrases: Phrase) -> bool | None:
        """True if a clause asserts one of the phrases, False if they are only denied.

        None if they are not spoken of, or only as a plan, a condition, hearsay or a question.
        """
        stances = {
            stance(sentence, hit)
            for sentence in self._parts
            for phrase in phrases
            for hit in hits(phrase, sentence.folded)
        }
        if Stance.ASSERTED in stances:
            return True
        return False if Stance.DENIED in stances else None

    @cached_property
    def _parts(self) -> list[Sentence]:
        # Checked on use, so that a huge note fails only the requirements that read it.
        if len(self.text) > MAX_CHARACTERS:
            raise DeliverableError(f"The text has more than {MAX_CHARACTERS:,} characters.")
        return list(split(self.text))

    @cached_property
    def _order(self) -> Order | None:
        return order_shown([day for sentence in self._parts for day in sentence.moments.days])

    def _excerpt(self, sentences: Iterable[Sentence]) -> "Prose":
        excerpt = Prose("")
        excerpt._parts = list(sentences)
        excerpt._whole = self._whole
        excerpt.text = "\n".join(sentence.text for sentence in excerpt._parts)
        return excerpt

    def _has(self, sentence: Sentence, value: Mention) -> bool:
        if isinstance(value, str | re.Pattern):
            return bool(literal(value).search(sentence.folded))
        if isinstance(value, datetime):
            return self._has(sentence, value.date()) and self._has(sentence, value.time())
        if isinstance(value, date):
            return any(day.matches(value, self._whole._order) for day in sentence.moments.days)
        if isinstance(value, time):
            return any(hour.matches(value, loosely=True) for hour in sentence.moments.hours)
        return any(abs(figure.value) == abs(exact(value)) for figure in sentence.figures)
