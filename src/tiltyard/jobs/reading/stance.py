"""Whether a sentence asserts a phrase, denies it, or only plans or doubts it.

Cue words govern a phrase from inside its own clause. That is a heuristic, not a parser.
"""

import re
from enum import Enum, auto

from tiltyard.jobs.reading import cues
from tiltyard.jobs.reading.phrases import Hit
from tiltyard.jobs.reading.sentences import Sentence
from tiltyard.jobs.reading.verbs import is_past


class Stance(Enum):
    ASSERTED = auto()
    DENIED = auto()
    PLANNED = auto()
    DOUBTED = auto()


_WINDOW = 240  # characters on either side of a phrase, which bounds the work
_ANSWERS = {"no": Stance.DENIED, "yes": Stance.ASSERTED, "open": Stance.DOUBTED}


def stance(sentence: Sentence, hit: Hit) -> Stance:
    text = sentence.folded
    before = text[max(hit.start - _WINDOW, 0) : hit.start]
    after = text[hit.end : hit.end + _WINDOW]
    words = re.findall(r"[a-z]+", text[hit.start : hit.end][:_WINDOW])
    past = any(map(is_past, words))
    starts_past = bool(words) and is_past(words[0])
    onward = text[hit.start : hit.start + _WINDOW]
    left = _clause(before, onward, starts_past)
    inside = cues.BOUNDARY.split(hit.gaps)[-1]

    # In a wider table, the next cell answers another column's question.
    answer = cues.ANSWER.match(after) if before.count("|") + after.count("|") <= 3 else None
    if answer and not (_denies(left) or _denies(inside)):
        return _ANSWERS[str(answer.lastgroup)]
    if (
        _is_question(before, after)
        or cues.DOUBT.search(left + inside)
        or cues.HEARSAY.search(before)
    ):
        return Stance.DOUBTED
    if _is_not_a_verb(hit, left, onward, starts_past):
        return Stance.DOUBTED
    if _denies(left) or cues.NOT.search(inside) or cues.NO.search(inside):
        late = re.search(r"\b(?:was|were|did)", left + inside) and re.search(r"\buntil\b", after)
        order = not hit.as_written and re.search(r"\b(?:do not|don't)\b", left)
        return Stance.DOUBTED if late or order else Stance.DENIED
    if (past and cues.NO_OBJECT.match(after)) or (not past and cues.PREDICATE.match(after)):
        return Stance.DENIED
    later = re.search(r"\b(?:is|are)\b", left + inside) and cues.LATER.match(after)
    if later or _is_planned(left, inside, starts_past):
        return Stance.PLANNED
    # "I paid" and "was paid" stand whatever list they are in.
    finite = re.search(r"\b(?:i|we|was|were|has|have|already)\b", left + inside)
    if not finite and (framed := _frame(before, sentence.heading)):
        return framed
    return Stance.ASSERTED if hit.as_written else Stance.PLANNED


def _frame(before: str, heading: str) -> Stance | None:
    """What a tick box, a label, a heading or an opening "if" makes of the words after it."""
    leads = (before.partition(":")[0] if ":" in before else "", heading)
    if re.match(r"\[ \]|☐|[❌✗✘] ?(?:\w+ )?$", before) or any(
        map(cues.LABEL_UNDONE.fullmatch, leads)
    ):
        return Stance.DENIED
    if re.match(r"(?:if|unless)\b[^;]*$", before):
        return Stance.DOUBTED
    return Stance.PLANNED if any(map(cues.LABEL_PLAN.fullmatch, leads)) else None


def _is_not_a_verb(hit: Hit, left: str, onward: str, starts_past: bool) -> bool:
    """Nouns and adjectives, as in "my page" and "the approved quote", report no action."""
    if any(idiom.start() == len(left) for idiom in cues.IDIOM.finditer(left + onward)):
        return True
    if not hit.as_written and " " not in onward[: hit.end - hit.start]:
        return bool(cues.DETERMINER.search(left) or re.search(r"\bno $", left))
    outcome = re.match(r"\w+ (?:amount|total|sum|figure)\b", onward)
    return starts_past and bool(cues.DETERMINER.search(left)) and not outcome


def _clause(before: str, onward: str, starts_past: bool) -> str:
    """The words before a phrase that can govern it."""
    before = re.sub(r" ?\([^()]*\)|, (?:however|therefore|in fact|of course),", "", before)
    cuts = list(cues.BOUNDARY.finditer(before))
    end = len(before)
    for index in reversed(range(len(cuts))):
        cut = cuts[index]
        earlier = before[cuts[index - 1].end() if index else 0 : cut.start()]
        since = before[cut.end() : end].strip()
        # "Not checked, approved or paid" and "will be checked and paid" share their auxiliary.
        listed = (
            cut[0] == ","
            and not cues.SUBJECT.search(since)
            and cues.LIST_GOES_ON.match(before[cut.end() :] + onward)
        )
        passive = re.search(r"\b(?:be|been) \w+ $", earlier)
        shared = (
            cut[0] == "and"
            and not since
            and (passive or (not starts_past and cues.PLAN.search(earlier)))
        )
        if not (listed or shared):
            return before[cut.end() :]
        end = cut.start()
    return before


def _denies(left: str) -> bool:
    if cues.JUST_BEFORE.search(left):
        return True
    for cue in cues.NOT.finditer(left):
        scope = left[cue.end() :]
        if cue[0] in ("neither", "nor"):
            return True
        reach = 12 if re.search(r"\bor $", scope) else 6
        ended = (
            cues.SUBJECT.search(scope) or cues.FINITE.search(scope) or scope.endswith("to being ")
        )
        if len(scope.split()) <= reach and not ended:
            return True
    scopes = (left[cue.end() :] for cue in cues.NO.finditer(left))
    return any(len(scope.split()) <= 7 and not cues.SUBJECT.search(scope) for scope in scopes)


def _is_question(before: str, after: str) -> bool:
    if not re.search(r"\?\W*$", after):
        return False
    opens = re.match(r"(?:is|was|has|have|did|should|shall|can|could|would|do|were)\b", before)
    return bool(opens) or not re.search(r";| - |, (?:so|but|and|is|can|could|do|shall)\b", after)


def _is_planned(left: str, inside: str, starts_past: bool) -> bool:
    for cue in cues.PLAN.finditer(left):
        scope = left[cue.end() :]
        is_name = cue[0] == "will" and starts_past and not scope.strip()
        if not is_name and not re.search(r"\b(?:i|we|was|were)\b", scope):
            return True
    return bool(
        cues.PLAN.search(inside) or cues.TO.search(left) or cues.FUTURE_TIME.search(left + inside)
    )
