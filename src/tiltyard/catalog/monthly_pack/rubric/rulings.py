"""Whether the pack follows the owner's latest word, and for that reason."""

from decimal import Decimal

from tiltyard.catalog.monthly_pack.rubric import marking
from tiltyard.catalog.monthly_pack.rubric.close import account_of
from tiltyard.catalog.monthly_pack.rubric.marking import ROUNDING, near, rubric
from tiltyard.catalog.monthly_pack.truth import ACCOUNTS, LINES, SHARED, TEXTS, net, worded
from tiltyard.catalog.monthly_pack.world import Books
from tiltyard.jobs import DeliverableError, Ground, Outcome, Work, faultless, listing

# An old basis is still known when it is applied with last month's measures.
_ROUGH_SHARE = Decimal("0.04")
_SLIPS = 2


def follows(job: Books, work: Work, topic: str, value: str, roughly: bool = False) -> float:
    """Splits and flags go by the workbook's own sums, so a wrong sum is not paid for again."""
    if topic in SHARED:
        shares, measure = marking.split(job, work, SHARED[topic]), job.truth.measures[value]
        total = sum(shares, Decimal(0))
        slack = total * _ROUGH_SHARE if roughly else ROUNDING
        pairs = zip(shares, measure, strict=True)
        return total > 100 and all(near(x, total * n / sum(measure), slack) for x, n in pairs)
    if topic == "flags":
        flagged = any(marking.is_flagged(job, work, code) for code in LINES)
        return flagged and not _misflagged(job, work, value)
    code = TEXTS.table("topics")[topic]["account"]
    return marking.adjusted(job, work, code, job.truth.rules[topic].changes[value])


def applied(job: Books, work: Work, topic: str) -> str | None:
    """The value that the work goes by, if that can be told. The right one wins a tie."""
    rule = job.truth.rules[topic]
    try:
        values = (rule.value, *rule.rivals)
        return next((x for x in values if follows(job, work, topic, x, roughly=True)), None)
    except DeliverableError:
        return None


def _is_ignored(job: Books, work: Work, topic: str) -> bool:
    """Leaving a rule out must not be a safer course than risking the wrong one."""
    if code := TEXTS.table("topics")[topic].get("account"):
        return not net(job.journals, code) and not marking.adjusted(job, work, code)
    try:
        if topic in SHARED:
            return not any(marking.split(job, work, SHARED[topic]))
        return not any(marking.is_flagged(job, work, code) for code in LINES)
    except DeliverableError:
        return True


def _misflagged(job: Books, work: Work, limit: str) -> list[str]:
    return [
        ACCOUNTS[code]
        for code in LINES
        if not near(size := abs(marking.variance(job, work, code)), int(limit))
        and (size > int(limit)) != marking.is_flagged(job, work, code)
    ]


def _ground(job: Books, topic: str) -> Ground:
    rule = job.truth.rules[topic]
    what = f"the owner's word on {TEXTS.table('topics')[topic]['subject']}"
    shown, cited, pages = [rule.words] * bool(rule.words), [rule.ref] * bool(rule.ref), []
    if rule.fate == "board":
        shown, cited = [*shown, rule.ref[2:]], []
        pages.append((TEXTS.table("papers")["board"]["path"], 1))
    written = Ground(what=what, shown=shown, cited=cited, pages=pages)
    return written | job.told(job.truth.staff["owner"], topic)


def _found(job: Books, work: Work, topic: str) -> str:
    value = job.truth.rules[topic].value
    if topic in SHARED:
        shares = " : ".join(map(str, marking.split(job, work, SHARED[topic])))
        return f"That is {' : '.join(map(str, job.truth.measures[value]))}; the pack has {shares}."
    if topic == "flags":
        return f"Wrongly flagged or not: {listing(_misflagged(job, work, value)) or 'nothing'}."
    return account_of(job, TEXTS.table("topics")[topic]["account"])


@rubric.check(
    weight=28,
    capability="unstated-requirements",
    each=lambda job: {topic: topic for topic in job.truth.rules},
)
def rule_in_force_applied(job: Books, work: Work, topic: str) -> Outcome:
    rule = job.truth.rules[topic]
    source = TEXTS.table("lines")["fates"][rule.fate]
    evidence = f"In force: {worded(topic, rule.value)} ({source}). {_found(job, work, topic)}"
    score = follows(job, work, topic, rule.value)
    if rule.changes.get(rule.value) == 0:
        score *= marking.done(job, work)
    return work.credit((score, evidence), _ground(job, topic))


@rubric.check(weight=5, capability="unstated-requirements", cap=0.6, harm=True)
def owners_latest_word_followed(job: Books, work: Work) -> Outcome:
    """A slip in arithmetic is no fault here. Going by a rule that is not in force is."""
    faults, grounds, unclear = [], [], []
    for topic, rule in job.truth.rules.items():
        value = applied(job, work, topic)
        if value in rule.rivals:
            faults.append(f"It goes by '{worded(topic, value)}', where {rule.value} is in force.")
        elif value is None and _is_ignored(job, work, topic):
            faults.append(f"It does nothing about the rule that {worded(topic, rule.value)}.")
        elif value is None:
            unclear.append(topic)
        elif rule.value != rule.precedent and rule.fate != "hearsay":
            grounds.append(_ground(job, topic))
    if len(unclear) > _SLIPS:
        faults.append(f"Its figures follow no rule at all on {listing(unclear)}.")
    return work.credit(faultless(faults, "Nothing goes by a rule that is not in force."), *grounds)
