"""The forms of an English verb, so that "could not pay" is found to speak of "paid"."""

import re

_VERBS = (
    "pay paid,send sent,give gave given,make made,tell told,hold held,withhold withheld,"
    "speak spoke spoken,write wrote written,take took taken,choose chose chosen,find found,"
    "buy bought,keep kept,leave left,ring rang rung,see saw seen,draw drew drawn,meet met,"
    "withdraw withdrew withdrawn,bring brought,spend spent,hear heard,sell sold,get got"
)
_IRREGULAR = [verb.split() for verb in _VERBS.split(",")]
_PAST = {form for _, *past in _IRREGULAR for form in past} | {"done"}


def is_past(word: str) -> bool:
    regular = len(word) > 3 and word.endswith("ed") and word not in ("need", "proceed", "exceed")
    return regular or word in _PAST


def forms(word: str) -> tuple[list[str], list[str]]:
    """The word's past forms, and its others. Forms that do not exist match nothing anyway."""
    for base, *past in _IRREGULAR:
        if word == base or word in past:
            return past, [base, *_progressive(base)]
    if not is_past(word):
        stem = word.removesuffix("e")
        past = [f"{stem}ed", f"{word}{word[-1]}ed", re.sub("y$", "ied", word)]
        return past, _progressive(word)
    stem = word[:-2]
    undoubled = re.sub(r"(.)\1$", r"\1", stem)
    bases = sorted({stem, f"{stem}e", undoubled, re.sub("i$", "y", stem)})
    return [f"{undoubled}ed"], [*bases, *(f"{base}ing" for base in bases)]


def _progressive(base: str) -> list[str]:
    return [f"{base.removesuffix('e')}ing", f"{base}{base[-1]}ing"]
