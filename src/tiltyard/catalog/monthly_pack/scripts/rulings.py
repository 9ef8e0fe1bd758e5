"""Works out the owner's latest word on each rule."""

import difflib

from tiltyard.catalog.monthly_pack.scripts.reading import Papers
from tiltyard.catalog.monthly_pack.truth import TEXTS, worded

TOPICS = TEXTS.table("topics")
_RULES = {worded(topic, x): (topic, x) for topic in TOPICS for x in TOPICS[topic]["options"]}


def stated(text: str) -> dict[str, str]:
    return dict(rule for words, rule in _RULES.items() if words in text)


def precedent(papers: Papers) -> dict[str, str]:
    return stated(papers.text("pack.xlsx"))


def rumoured(papers: Papers) -> str:
    return next(iter(stated(papers.mail_with("said in the yard").text)))


def in_force(papers: Papers) -> dict[str, str]:
    old, owner = precedent(papers), papers.desk.person("owner")
    rules = dict(old)
    proposed: dict[str, str] = {}
    for mail in papers.mail:
        if mail.sender != owner:
            proposed |= stated(mail.text)
        elif "Starting with the figures for" not in mail.text:
            rules |= stated(mail.text)
        for topic, form in TOPICS.items():
            if f"Forget what I wrote about {form['subject']}" in mail.text:
                rules[topic] = old[topic]
            elif f"I have slept on {form['subject']}" in mail.text:
                rules[topic] = proposed[topic]
    if board := papers.text("board.jpg").lower().partition("after")[2]:
        # OCR may slip on a letter, so the nearest wording is taken.
        topic, value = _RULES[difflib.get_close_matches(board, _RULES, 1, 0)[0]]
        rules[topic] = value
    rules |= stated(papers.said.get("rules", ""))
    minutes = papers.text("meetings/")
    return rules | (stated(minutes) if "decided" in minutes else {})
