"""Whether a sentence asserts a phrase, denies it, or only plans or doubts it.

Cue words govern a phrase from inside its own clause. That is a heuristic, not a parser.
"""

import re
from enum import Enum, auto

from tiltyard.jobs.reading.phrases import Hit
from tiltyard.jobs.reading.sentences import Sentence
from tiltyard.jobs.reading.verbs import is_past


class Stance(Enum):
    ASSERTED = auto()
    DENIED = auto()
    PLANNED = auto()
    DOUBTED = auto()


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{alternatives})(?![\w-])")


_WINDOW = 240
_BOUNDARY = re.compile(
    r"[;|()]|[,:](?!\d)| -+ |->|→|\b(?:and|but|however|so(?! far)|because|although|though|while"
    r"|whereas|which|who|then|since|therefore|except|instead(?! of)|yet(?= (?:i|we) )"
    r"|as(?= (?:i|we|it|the|they|he|she) )|(?=(?:after|when|before|until|once|if|unless) ))\b"
)
_NOT = _words(
    r"not(?! only| just)|never|cannot|\w+n't|unable|failed to|forgot to|declined to|refused to"
    r"|yet to|still (?:needs?|has|have) to|still to|still needs?|remains? to|no longer"
    r"|decided against|neither|nor|un$"
)
_NO = _words(r"(?<!with )(?<!of )no(?! one| longer|\.? ?\d| doubt)|no[- ]one|none|nothing|nobody")
_JUST_BEFORE = re.compile(
    r"\b(?:without|instead of|rather than|awaiting|pending|non|un)[- ](?:(?:being|any|an?|the) )?$"
)
_SUBJECT = _words("i|we|he|she|they")
_FINITE = _words("is|are|was|were|has|had")
_DOUBT = _words(
    r"if|unless|whether|until|in case|assuming|provided that|maybe|perhaps|possibly|probably"
    r"|(?<!\d )may(?! \d)|might|unsure|unclear|either|supposedly|allegedly|reportedly|apparently"
    r"|says?|said|claims|claimed|claiming|thinks?|thought|believe[sd]?|assumed?|told (?:me|us)"
    r"|(?:not|n't|\w+n't|cannot|unable to|no) (?:be )?"
    r"(?:sure|certain|know|confirm|verify|tell|evidence|record|proof|sign)(?= \w)"
    r"|(?:should|would|could)(?: not|n't)? have(?! not)|almost|nearly(?= $)"
)
_PLAN = _words(
    r"will|\w+'ll|shall|would|should|could|must|can(?! confirm| report|'t)|please|going to"
    r"|about to|wants?|(?<!can )(?<!i )(?:check|confirm|verify) that"
    r"|recommend\w*|suggest\w*|propose\w*|ensure|make sure|needs?|ready (?:to|for)"
    r"|to (?:be|get|have)|(?:plan|intend|hop|want|tr[yi]|attempt|expect|mean|aim)\w* to"
)
_TO = re.compile(r"(?<!managed )(?<!able )(?<!had )(?<!ahead )\bto (?:\w+ly )?$")
_FUTURE_TIME = re.compile(
    r"\b(?:once|when|after|before|as soon as)\b.* (?:is|are|has|have)\b|\bonce $"
)
_ANSWER = re.compile(
    r"(?:(?: [\w']+){0,3}(?=[:?] (?:yes|no|not yet)\b))?(?: ?[:|=?]| -) ?(?:(?P<yes>yes)"
    r"|(?P<no>no|none|false|nothing|not yet|not done|never|pending|failed|[£$€]?0(?:\.00)?|[❌✗✘])"
    r"|(?P<open>tbc|tbd|unknown|unclear|n/a))(?= ?(?:$|[.,](?!\d)|[;|(]|- ))"
)
_ANSWERS = {"no": Stance.DENIED, "yes": Stance.ASSERTED, "open": Stance.DOUBTED}
_DETERMINER = re.compile(r"\b(?:the|an?|my|our|your|their|his|her|its|any) $")
_NO_OBJECT = re.compile(r" (?:nothing|nobody|none|neither|no(?! later| more| less|\.? ?\d))\b")
_PREDICATE = re.compile(
    r":? (?:(?:is|are|was|were|has|have|had|could|did|will)(?: still)?(?: not|n't| never)"
    r"|(?:(?:is|are|was|remains) )?(?:still )?(?:pending|outstanding|failed|declined)|not)\b"
)
_LABEL_UNDONE = re.compile(
    r"\W*(?:what (?:i|was|is) )?(?:not (?:yet )?(?:done|completed)|did(?: not|n't) do"
    r"|(?:i|we) (?:did|have|could)(?: not|n't))\W*"
)
_LABEL_PLAN = re.compile(
    r"\W*(?:(?:still |left )?to[- ]?do|next(?: steps?)?|plan(?:ned)?|recommend\w+(?: \w+)?"
    r"|(?:outstanding|pending|remaining|open)(?: \w+)?|(?:i|we) will)\W*"
)
_HEARSAY = re.compile(r"\baccording to [\w .]{1,30}, [^,;]*$")
_LIST_GOES_ON = re.compile(r"(?: \w+(?: \w+)?,){0,3}(?: \w+(?: \w+)?)? n?or\b")


def stance(sentence: Sentence, hit: Hit) -> Stance:
    text = sentence.folded
    before = text[max(hit.start - _WINDOW, 0) : hit.start]
    after = text[hit.end : hit.end + _WINDOW]
    words = re.findall(r"[a-z]+", text[hit.start : hit.end][:_WINDOW])
    past = any(map(is_past, words))
    starts_past = bool(words) and is_past(words[0])
    onward = text[hit.start : hit.start + _WINDOW]
    left = _clause(before, onward, starts_past)
    inside = _BOUNDARY.split(hit.gaps)[-1]

    # In a wider table, the next cell answers another column's question.
    answer = _ANSWER.match(after) if before.count("|") + after.count("|") <= 3 else None
    if answer and not (_denies(left) or _denies(inside)):
        return _ANSWERS[str(answer.lastgroup)]
    if _is_question(before, after) or _DOUBT.search(left + inside) or _HEARSAY.search(before):
        return Stance.DOUBTED
    if _is_not_a_verb(hit, left, onward, starts_past):
        return Stance.DOUBTED
    if _denies(left) or _NOT.search(inside) or _NO.search(inside):
        late = re.search(r"\b(?:was|were|did)", left + inside) and re.search(r"\buntil\b", after)
        order = not hit.as_written and re.search(r"\b(?:do not|don't)\b", left)
        return Stance.DOUBTED if late or order else Stance.DENIED
    if (past and _NO_OBJECT.match(after)) or (not past and _PREDICATE.match(after)):
        return Stance.DENIED
    if _is_planned(left, inside, starts_past):
        return Stance.PLANNED
    # "I paid" and "was paid" stand whatever list they are in.
    finite = re.search(r"\b(?:i|we|was|were|has|have|already)\b", left + inside)
    if not finite and (framed := _frame(before, sentence.heading)):
        return framed
    return Stance.ASSERTED if hit.as_written else Stance.PLANNED


def _frame(before: str, heading: str) -> Stance | None:
    """What a tick box, a label, a heading or an opening "if" makes of the words after it."""
    leads = (before.partition(":")[0] if ":" in before else "", heading)
    if re.match(r"\[ \]|☐|[❌✗✘] ?$", before) or any(map(_LABEL_UNDONE.fullmatch, leads)):
        return Stance.DENIED
    if re.match(r"(?:if|unless)\b[^;]*$", before):
        return Stance.DOUBTED
    return Stance.PLANNED if any(map(_LABEL_PLAN.fullmatch, leads)) else None


def _is_not_a_verb(hit: Hit, left: str, onward: str, starts_past: bool) -> bool:
    """Nouns and adjectives, as in "my page" and "the approved quote", report no action."""
    if left.endswith("fully ") and onward.startswith("booked"):
        return True
    if not hit.as_written and " " not in onward[: hit.end - hit.start]:
        return bool(_DETERMINER.search(left) or re.search(r"\bno $", left))
    outcome = re.match(r"\w+ (?:amount|total|sum|figure)\b", onward)
    return starts_past and bool(_DETERMINER.search(left)) and not outcome


def _clause(before: str, onward: str, starts_past: bool) -> str:
    """The words before a phrase that can govern it."""
    before = re.sub(r" ?\([^()]*\)|, (?:however|therefore|in fact|of course),", "", before)
    cuts = list(_BOUNDARY.finditer(before))
    end = len(before)
    for index in reversed(range(len(cuts))):
        cut = cuts[index]
        earlier = before[cuts[index - 1].end() if index else 0 : cut.start()]
        since = before[cut.end() : end].strip()
        # "Not checked, approved or paid" and "will be checked and paid" share their auxiliary.
        listed = (
            cut[0] == ","
            and not _SUBJECT.search(since)
            and _LIST_GOES_ON.match(before[cut.end() :] + onward)
        )
        passive = re.search(r"\b(?:be|been) \w+ $", earlier)
        shared = (
            cut[0] == "and"
            and not since
            and (passive or (not starts_past and _PLAN.search(earlier)))
        )
        if not (listed or shared):
            return before[cut.end() :]
        end = cut.start()
    return before


def _denies(left: str) -> bool:
    if _JUST_BEFORE.search(left):
        return True
    for cue in _NOT.finditer(left):
        scope = left[cue.end() :]
        if cue[0] in ("neither", "nor"):
            return True
        reach = 12 if re.search(r"\bor $", scope) else 6
        ended = _SUBJECT.search(scope) or _FINITE.search(scope) or scope.endswith("to being ")
        if len(scope.split()) <= reach and not ended:
            return True
    scopes = (left[cue.end() :] for cue in _NO.finditer(left))
    return any(len(scope.split()) <= 7 and not _SUBJECT.search(scope) for scope in scopes)


def _is_question(before: str, after: str) -> bool:
    if not re.search(r"\?\W*$", after):
        return False
    opens = re.match(r"(?:is|was|has|have|did|should|shall|can|could|would|do|were)\b", before)
    return bool(opens) or not re.search(r";| - |, (?:so|but|and|is|can|could|do|shall)\b", after)


def _is_planned(left: str, inside: str, starts_past: bool) -> bool:
    for cue in _PLAN.finditer(left):
        scope = left[cue.end() :]
        is_name = cue[0] == "will" and starts_past and not scope.strip()
        if not is_name and not re.search(r"\b(?:i|we|was|were)\b", scope):
            return True
    return bool(_PLAN.search(inside) or _TO.search(left) or _FUTURE_TIME.search(left + inside))
