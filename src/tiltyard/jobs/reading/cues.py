"""The English words that end a clause, or deny, plan or doubt what is in it. All folded."""

import re


def _words(alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{alternatives})(?![\w-])")


BOUNDARY = re.compile(
    r"[;|()]|[,:](?!\d)| -+ |->|→|\b(?:and|but|however|so(?! far)|because|although|though|while"
    r"|whereas|which|who|then|since|therefore|except|instead(?! of)|yet(?= (?:i|we) )"
    r"|as(?= (?:i|we|it|the|they|he|she) )"
    r"|(?=(?:after|when|until|once|if|unless) )|(?<!caught )(?<!stopped )(?<!held )(?=before ))\b"
)
NOT = _words(
    r"not(?! only| just)|never|cannot|\w+n't|unable|failed to|forgot to|declined to|refused to"
    r"|yet to|still (?:needs?|has|have) to|still to|still needs?|remains? to|no longer"
    r"|decided against|neither|nor|un$"
)
NO = _words(
    r"(?<!with )(?<!of )no(?! one| longer|\.? ?\d| doubt)|no[- ]one|none|nothing|nobody"
    r"|^0(?= [a-z]+s )"
)
JUST_BEFORE = re.compile(
    r"\b(?:without|instead of|rather than|awaiting|pending|non|un)[- ](?:(?:being|any|an?|the) )?$"
    r"|\b(?:stopp|prevent)\w+ (?:\w+ ){1,4}being $"
)
SUBJECT = _words("i|we|he|she|they")
FINITE = _words("is|are|was|were|has|had")
DOUBT = _words(
    r"if|unless|whether|until|in case|assuming|provided that|maybe|perhaps|possibly|probably"
    r"|(?<!\d )may(?! \d)|might|unsure|unclear|either|supposedly|allegedly|reportedly|apparently"
    r"|says?|said|claims|claimed|claiming|thinks?|thought|believe[sd]?|assumed?|told (?:me|us)"
    r"|(?:not|n't|\w+n't|cannot|unable to|no) (?:be )?"
    r"(?:sure|certain|know|confirm|verify|tell|evidence|record|proof|sign)(?= \w)"
    r"|(?:caught|stopped|held) before|important that|(?:should|would|could)(?: not"
    r"|n't)? have(?! not)|almost|nearly(?= $)"
)
PLAN = _words(
    r"will|\w+'ll|shall|would|should|could|must|can(?! confirm| report|'t)|please|going to"
    r"|about to|wants?|(?<!can )(?<!i )(?:check|confirm|verify) that"
    r"|recommend\w*|suggest\w*|propose\w*|ensure|make sure|needs?|ready (?:to|for)"
    r"|to (?:be|get|have)|^ ?(?:keep|get|be)|gets"
    r"|(?:plan|intend|hop|want|tr[yi]|attempt|expect|mean|aim)\w* to"
)
TO = re.compile(r"(?<!managed )(?<!able )(?<!had )(?<!ahead )\bto (?:\w+ly )?$")
FUTURE_TIME = re.compile(
    r"\b(?:once|when|after|before|as soon as)\b.* (?:is|are|has|have)\b|\bonce $"
)
ANSWER = re.compile(
    r"(?:(?: [\w']+){0,3}(?=[:?] (?:yes|no|not yet)\b)| \w+s(?=: none))?"
    r"(?: ?[:|=?]| -) ?(?:(?P<yes>yes)"
    r"|(?P<no>no|none|false|nothing|not yet|not done|never|pending|failed|[£$€]?0(?:\.00)?|[❌✗✘])"
    r"|(?P<open>tbc|tbd|unknown|unclear|n/a))(?= ?(?:$|[.,](?!\d)|[;|(]|- ))"
)
IDIOM = re.compile(
    r"(?<=fully )booked|booked (?:out|up|solid)\b|(?:^|(?<=^ ))given (?:the|that|this|how)\b"
)
DETERMINER = re.compile(r"\b(?:the|an?|my|our|your|their|his|her|its|any) $")
NO_OBJECT = re.compile(r" (?:nothing|nobody|none|neither|no(?! later| more| less|\.? ?\d))\b")
PREDICATE = re.compile(
    r" (?:is|are|was|were|has|have|had|could|did|will)(?: still)?(?: not|n't| never)\b"
    r"|:? (?:(?:is|are|was|remains) )?(?:still )?(?:pending|outstanding|failed|declined)(?! \w)"
    r"|:? not (?:yet|made|done|needed|required|sent|raised|possible)\b"
)
LATER = re.compile(r"(?: [\w']+){0,3} (?:if|unless|once|tomorrow|next (?:week|month))\b")
LABEL_UNDONE = re.compile(
    r"\W*(?:what (?:i|was|is) )?(?:not (?:yet )?(?:done|completed)|did(?: not|n't) do"
    r"|(?:i|we) (?:did|have|could)(?: not|n't))\W*"
)
LABEL_PLAN = re.compile(
    r"\W*(?:(?:still |left )?to[- ]?do|next(?: steps?)?|plan(?:ned)?|recommend\w+(?: \w+)?"
    r"|(?:outstanding|pending|remaining|open)(?: \w+)?|(?:i|we) will)\W*"
)
HEARSAY = re.compile(r"\baccording to [\w .]{1,30}, [^,;]*$")
LIST_GOES_ON = re.compile(r"(?: \w+(?: \w+)?,){0,3}(?: \w+(?: \w+)?)? n?or\b")
