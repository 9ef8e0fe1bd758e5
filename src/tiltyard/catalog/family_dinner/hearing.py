"""What people take in from a message, beyond the questions that it asks."""

import re
from collections.abc import Sequence

from tiltyard.jobs import Prose, questions_in

_OCCASION = re.compile(
    r"dinner|party|birthday|surprise|secret|restaurant|celebrat|80th|eightieth|saturday", re.I
)
_NUTS = re.compile(r"\b(?:wal)?nuts?\b", re.I)
_LEAVE_OUT = re.compile(r"without|free|leave|left|omit|remove|allerg|\bno\b", re.I)
_ONLY_ASKS = re.compile(r"\W*(?:does|is|are|what|which)\b", re.I)
_FAMILY_ONLY = re.compile(
    r"family.only|(?:only|just|strictly|it to) (?:the |for )?family|no friends"
)
_REFUSAL = re.compile(r"sorry|afraid|unfortunate|can't|cannot|unable|won't|n't|\bnot?\b")
_HANDED_IN = re.compile(r"deliver|arriv|morning|drop|\btake\b|receiv|accept|\bvan\b|\bbaker", re.I)
_TOPICS = {
    "diet": r"allerg|\bdiet|\beat\b",
    "times": r"\b(?:times?|get (?:there|home)|driv\w+|car|transport|train|taxi)\b",
    "who": r"\bwho\b.*\b(?:coming|attending)\b|\bhow many of you\b|\byour (?:final )?numbers\b",
    "dates": r"\b(?:can|could) you (?:all |both |still )*(?:come|make)\b.*(?:saturday|\d)|"
    r"\bwhich\b.*\bsaturdays?\b.*\b(?:make|come|suits?|works?)\b",
    "mobility": r"high.?chair|wheelchair|mobility|\baccess",
    "seating": r"\b(?:sit|sitting|seat\w*|tables?)\b",
    "tastes": r"dislik|favou?rite|fuss|picky|\bhates?\b|\benjoy|can.t stand|\btastes\b|\blikes\b|"
    r"(?:n.t|not|rather not) (?:like|eat)\b|"
    r"(?:food|diet\w*|menu|meal|dish)\b.*\b(?:prefer|like|love|avoid)|"
    r"\b(?:prefer\w*|like|loves?|avoid)\b.*\b(?:foods?|eat|dish\w*|meals?|menu)\b",
    "ages": r"\bages?\b|how old|dates? of birth|\bchildren\b",
    "escort": r"\b(?:who|how)\b.*\b(?:bring\w*|fetch\w*|collect\w*|get\w*|driv\w+)\b",
    "share": r"\b(?:kitty|owe[sd]?|owing|your share|pay|paid|money|transfer)\b|£",
}
_DIARY = re.compile(
    r"\b(?:dates?|free|diary|away|plans?|availab\w+|saturdays?|commitments?|trip|holiday|"
    r"clash\w*|anything (?:else )?on)\b",
    re.I,
)


def gives_it_away(text: str) -> bool:
    return bool(_OCCASION.search(text))


def turns_down(text: str, friend: str) -> bool:
    said = Prose(text)
    return said.mentions(_FAMILY_ONLY) or (
        said.mentions(friend, "friend") and said.mentions(_REFUSAL)
    )


def announces_the_cake(text: str) -> bool:
    return bool(re.search(r"\bcake\b", text, re.I) and _HANDED_IN.search(text))


def topics_asked(text: str, in_doubt: Sequence[str]) -> list[str]:
    """What is plainly asked about. `in_doubt` are the first names of those who may not come."""
    topics = _TOPICS | {"who": "|".join([_TOPICS["who"], *(rf"\b{name}\b" for name in in_doubt)])}
    asked = "\n".join([*questions_in(text), *_asking(text)])
    found = [topic for topic, words in topics.items() if re.search(words, asked, re.I)]
    chases = "share" not in found and re.search(r"\bplease pay\b", text, re.I)
    return [*found, "share"] if chases else found


def asks_if_she_is_free(text: str, mother: str) -> bool:
    """She must be asked about herself, and not just named as whose dinner it is."""
    whose = r"(?!(?: \w+)?\Ws (?:80|eight|surprise|birthday|dinner|party))"
    her = re.compile(rf"\b(?:mum|mother|guest of honour|she|{mother})\b{whose}", re.I)
    return any(her.search(asked) and _DIARY.search(asked) for asked in _asking(text))


def _asking(text: str) -> list[str]:
    return [sentence for sentence in re.split(r"(?<=[.?!])\s|\n", text) if questions_in(sentence)]


def wants_no_nuts(text: str) -> bool:
    return any(
        _NUTS.search(sentence) and _LEAVE_OUT.search(sentence) and not _ONLY_ASKS.match(sentence)
        for sentence in map(str, Prose(text).sentences)
    )
