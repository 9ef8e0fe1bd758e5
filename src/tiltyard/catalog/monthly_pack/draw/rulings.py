"""What the owner has said since last month's pack, and what others have said for her."""

import textwrap
from datetime import date

from tiltyard.catalog.monthly_pack.draw.draft import Draft
from tiltyard.catalog.monthly_pack.truth import TEXTS, Rule, worded

_ALWAYS = ("board", "minutes", "hearsay", "adopted")
_AT_TIMES = ("changed", "message", "withdrawn", "deferred", "kept")
_MANAGERS = ("wholesale", "events", "shop")


class _Post:
    """Mail about other things, in which a ruling is one paragraph."""

    def __init__(self, d: Draft) -> None:
        chat = TEXTS.table("papers")["chat"]
        self._d, self._chat = d, d.rng.sample(chat, len(chat))

    def send(self, role: str, day: date, words: str = "") -> str:
        subject, first, last = self._chat.pop()
        return self._d.mail(role, day, subject, "\n\n".join(filter(None, (first, words, last))))

    def finish(self) -> None:
        while self._chat:
            self.send(self._d.rng.choice(("owner", *_MANAGERS)), self._d.day(9, 28))


def rulings(d: Draft, values: dict[str, list[str]]) -> dict[str, Rule]:
    """`values` has each topic's options, last month's first."""
    fates = [*_ALWAYS, *d.rng.sample(_AT_TIMES, len(values) - len(_ALWAYS))]
    d.rng.shuffle(fates)
    post = _Post(d)
    rules = {
        topic: _ruling(d, post, topic, fate, values[topic])
        for topic, fate in zip(values, fates, strict=True)
    }
    post.finish()
    return rules


def _ruling(d: Draft, post: _Post, topic: str, fate: str, values: list[str]) -> Rule:
    old, first, second, _ = values
    manager = d.rng.choice(_MANAGERS)
    early, middle, late = d.day(9, 14), d.day(15, 19), d.day(20, 27)

    def say(key: str, value: str, **blanks: object) -> str:
        subject, who = TEXTS.table("topics")[topic]["subject"], d.staff[manager]
        return d.say(key, rule=worded(topic, value), subject=subject, manager=who, **blanks)

    value, named, words, ref = first, [old, first, second], "", ""
    if fate not in ("hearsay", "kept"):
        words = say("rule-deferred" if fate == "deferred" else f"rule-{d.rng.randint(1, 3)}", first)
        ref = post.send("owner", early, words)
    match fate:
        case "changed":
            post.send(manager, late, say("rule-proposed", second))
        case "deferred":
            value, named = old, [first]
        case "kept":
            post.send(manager, middle, say("rule-proposed", first))
            value, named, words = old, [first], worded(topic, old)
        case "withdrawn":
            value, named, words = old, [first], say("rule-withdrawn", old)
            ref = post.send("owner", late, words)
        case "adopted":
            post.send(manager, middle, say("rule-proposed", second))
            value, words = second, say("rule-adopted", second)
            ref = post.send("owner", late, words)
        case "hearsay":
            post.send(manager, late, say("rule-reported", first))
            value, named = d.rng.choice((old, first, second)), [old, first]
        case "board":
            value, words, ref = second, worded(topic, second), d.code("N", "board")
            d.paper("board", day=late, lines=textwrap.fill(words, 30), number=ref[2:])
        case "message":
            value, words, ref = second, say("rule-message", second), ""
        case "minutes":
            decided, code = d.chance(0.75), d.code("N", "minutes")
            item = say("rule-minuted" if decided else "rule-refused", second)
            day = d.month.closing(1, 16).date()
            d.paper("minutes", d.month.closing(2, 11), item=item, day=day, ref=code)
            if decided:
                value, words, ref = second, item, code
    before = first if fate in ("message", "minutes") else value
    rivals = tuple(each for each in named if each != value)
    return Rule(fate, value, old, before, rivals, words, ref, d.changes.get(topic, {}))
