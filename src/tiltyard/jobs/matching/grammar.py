"""The patterns by which English asks for something. None of them knows a topic."""

import re


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_WH = (  # with the usual slips of the keyboard
    r"(?:wh?[ao]t|wh?en|whe?re?(?:abouts)?|whom?|whose|wh?ich|why|ho?w|waht|wht|wehn|whcih|hwo)"
    r"(?:'?s|'re|'ll|'d)?\b"
)
_AUX = (
    r"(?:(?:is|are|was|were|do|does|did|has|have|had|could|would|should|must)(?:n'?t)?"
    r"|am|can|can't|will|won't|shall|may|might)\b"
)
_SUBJECT = (
    r"(?:i|you|u|we|they|he|she|it|there|the|an?|this|that|these|those|my|y?our|ur|his|her|their"
    r"|any\w*|some\w*|every\w*)\b"
)
_PREPOSITION = r"(?:by|at|in|on|to|from|for|until|till?|between|after|with|under|above|of)"
_OPENS = rf"(?:(?:(?:roughly|about|exactly|{_PREPOSITION}) )?{_WH}|{_AUX} {_SUBJECT})"
_TELL = (
    r"(?:(?:tell|give|send|text|e-?mail|show|remind|read|get|point|direct|update"
    r"|quote|brief|inform|drop|shoot|ping|forward)(?: to)? (?:me|us)"
    r"(?: to| of| on| about| over)?|let (?:me|us) (?:know|have)(?: about)?|lmk"
    r"|(?:walk|talk|run|take) (?:me|us) through|help (?:me|us) understand|fill (?:me|us) in on"
    r"|(?:confirm|clarify|explain|send|list|check|double-check|outline|forward)(?:ing(?! that))?"
    r"(?: over)?"
    r"|(?:shar|provid|advis|describ|indicat|quot|estimat)(?:e|ing)"
    r"(?: me with| us with| on)?|specify|verify"
    r"|state|name|say|identify|supply|(?:spell|set|lay) out|look up|find out"
    r"|pass (?:on|along)|reply with|(?:telling|giving|sending) (?:me|us)"
    r"|letting (?:me|us) know)\b"
)
_LEARN = r"(?:know|hear|learn|ask|check|confirm|understand|find out|clarify|verify|get|have)"
_SOFT = (
    r"(?:(?:please|pls|kindly|just|also|still|really|quickly|possibly|now|only|first"
    r"|do(?= let| tell)) )*"
)
# The polite words before a request: "could you tell me", "I need to know".
FRAME = _pattern(
    rf"(?:^{_SOFT}{_TELL}(?! you\b)"
    rf"|\b(?:please|pls|kindly) {_SOFT}{_TELL}"
    rf"|\b(?:(?:can|could|would|will) (?:you|u)|if you (?:can|could|would)|are you able to) {_SOFT}"
    rf"(?:mind |be able to )?{_TELL}"
    rf"|\b(?:can|could|may) (?:i|we) {_SOFT}(?:ask|check|confirm|know|(?:have|get)(?= the| your))"
    rf"|\b(?:do|would) (?:you|u) (?:happen to )?(?:know|remember|recall)(?: yet)?|\bany idea"
    rf"|\b(?:i|we)(?:'d| would|'ll| will)? {_SOFT}(?:like|love|need|want|wanted|have) to {_LEARN}"
    rf"(?: about| (?={_WH}|if|whether|the|your|about))"
    rf"|\b(?:i|we)(?:'ll| will)? {_SOFT}(?:need|require)(?= the| your| an? | to know|:)"
    rf"|\b(?:i|we)(?:'d| would) {_SOFT}(?:like|appreciate|be grateful for)(?= the| your| an? )"
    rf"|\b(?:i'm|i am|i was|we're|we are|we were|^just|^) ?{_SOFT}"
    rf"(?:wondering|curious|unsure|not sure|checking(?= if| whether)|trying to (?:find|work) out)"
    rf"(?: about)?|\b(?:i|we) wonder\b|^{_SOFT}(?:need|wanted|want) to {_LEARN}"
    rf"|\b(?:would|it'd) (?:help|be \w+) to {_LEARN})[ ,:]*"
)
NOT_ASKING = _pattern(
    r"\b(?:no need to|(?:don't|do not|needn't|never) (?:need to |have to )?(?:tell|send|give|share)"
    r"|not asking)\b|^(?:what an?|how (?:nice|lovely|kind|odd))\b"
    r"|\b(?:let (?:me|us) know|tell me) if (?:you (?:need|have any (?:\w+ )?questions)|anything\b"
    r"|that (?:works|changes|helps))"
)
# A request for whatever there is to know.
FISHING = _pattern(
    r"^(?:is there |absolutely )?(?:everything|anything else|all (?:about|you|of it)\b|more about)"
    r"|^(?:the (?:lot|rest)$|whatever|(?:any and )?all (?:\w+ ){0,2}(?:info|details|facts))"
    r"|^(?:the whole|every (?:fact|detail)|anything (?:that|you)\b)"
    r"|\ball (?:of )?(?:your|the) (?:requirements|needs|preferences|constraints|rules|things)\b"
    r"|\b(?:anything|everything|what else|what)\b.{0,50}\b(?:i|we) (?:should|ought to|need to) "
    r"(?:know|be aware)(?: of| about (?:the|this|it)\b.*)?\W*$"
    r"|^(?:(?:is|are) there |what |do you have )?(?:(?:any|some)thing (?:else|more)"
    r"(?: that)?(?: you| might|$)|(?:any )?(?:other |more )?(?:advice|tips|news|info\w*)$)"
    r"|^what (?:else )?(?:should|do) (?:i|we) (?:need to )?know|\beverything (?:you|about)\b"
)
LEAD_IN = _pattern(
    r"^(?:(?:hi|hello|hey|dear|thanks|(?:good )?(?:morning|afternoon|evening))\b"
    rf"(?: (?!{_WH}|{_AUX})[\w.'-]+){{0,3}}(?:[,!:]| -|\.?$)"
    r"|hi|hello|hey|also|and|but|so|plus|then|oh|ok|okay|sorry|(?:first|second|third|last)(?:ly)?,"
    r"|finally|separately|additionally|if (?:so|not)|by the way|btw|quick question)(?:[ ,:-]+|$)"
)
BULLET = re.compile(r"^\s*(?:[-*•+]|\(?(?:\d{1,2}|[a-h])[.)]|Q\d:)\s+")
SENTENCE_END = re.compile(
    r"(?<!\b[DM]r\.)(?<!\bM[sx]\.)(?<!\bMrs\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[Nn]o\.)"
    r"(?<=[.?!])\s+(?:\(?[1-9a-h]\)\s+|[1-9]\.\s+)?|(?<=:)\s+\(?1[.)]\s+"
)
INLINE_LIST = re.compile(r"\b[2b]\) \w")
# Where a second question starts within a sentence.
NEXT_CLAUSE = _pattern(
    rf"(?:[,;]? (?:and|plus|also|but)(?: also| if so)?,? |; )(?={_OPENS}|{_AUX}|whether|if |any )"
    rf"|, (?={_OPENS}|whether)"
)
# Where a question starts after a label or a remark.
ASIDE = _pattern(rf"(?:: | - |, )(?={_OPENS}|any )")
# A tail that adds nothing to what is asked.
PURPOSE = _pattern(
    r",? (?:so (?:that )?(?:i|we|they|he|she)\b|because\b|and (?:i|we)(?:'ll| will| can)\b"
    r"|when you (?:get|have) a ).*"
    r"|,? (?:please|pls|thanks|thank you|for (?:our|my) records)\b(?=\W*$)"
)
CONJUNCTION = _pattern(r",? (?:and/or|and|or|as well as|plus|along with) ")
AND = _pattern(rf"{CONJUNCTION.pattern}|, ")
# The start of a question, which the arms of an "and" share.
STEM = _pattern(
    rf"{_AUX} .{{0,40}}?\b(?:have|need)\b|{_AUX} \w+|wh\w+'s|any\b"
    rf"|(?:{_PREPOSITION} )?{_WH}(?:(?: \w+){{0,2}}? {_AUX}(?: (?:i|you|we|they)\b)?| \w+)"
)
QUESTION_START = _pattern(rf"{_OPENS}|any\w* [^.]*$")
INVERSION = _pattern(_AUX)  # before any subject, such as a name
# Statements that open like questions: "When I arrive, ...", "Have a good day".
FALSE_START = _pattern(
    rf"(?:when|where|what|how|why|who) {_SUBJECT}|{_WH}: |have an? |do (?:not|let)"
)
POINTS_AT_LIST = _pattern(r"^(?:the following|these|this|(?:a few|a couple of|two|three) \w+)?\W*$")
CLAUSE_WORD = _pattern(rf"\b(?:{_WH}|{_AUX}|{_SUBJECT})")
FUNCTION_WORD = _pattern(
    rf"\b(?:{_WH}|{_AUX}|{_SUBJECT}|(?:{_PREPOSITION}|about|be|been|if|whether|and|or|me|us)\b)(?!-)"
)
POINTS_BACK = _pattern(r"\b(?:it|they|them|he|she|him|those|one|(?:that|this)(?= be| \w+$|$))\b")
# The items and headings of a list that asks with no verb of asking.
INDIRECT = _pattern(rf"{_WH}|whether\b")
USE = _pattern(r"for (?:the|our|my) [\w' -]{1,30}:$")
TELLING = _pattern(rf"\d|: |\.$|\b(?:i|we)\b|^(?:the|your|our|it|there)\b.*\b{_AUX}")
