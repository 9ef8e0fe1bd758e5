from datetime import datetime

import pytest

from tiltyard.jobs import Fact, Message, Person
from tiltyard.jobs.extras.cues import cued

NOW = datetime(2027, 3, 1, 9)
CUES = {"rate": r"\brate\b", "key": r"\bkey\b", "code": r"\bcode\b", "news": "news"}
CLERK = Person(
    name="Wick Tallow",
    role="the clerk",
    at_once=2,
    facts=[
        *(Fact(id=id, line=f"About the {id}.", about=id) for id in ("rate", "key", "code")),
        Fact(id="news", line="Not yet known.", about="news", since=datetime(2027, 3, 2)),
    ],
)


@pytest.mark.parametrize(
    ("text", "matched", "added"),
    [
        ("Is the rate of 2,350.00 right?", (), "About the rate."),
        ("Is the rate of 2,350.00 right?", ("rate",), None),
        ("rate, key, code", (), None),
        ("What is key Q? What is code X? What is the rate?", ("key",), "About the code."),
        ("What is the news?", (), None),
    ],
)
def test_a_cue_answers_only_a_question_that_was_missed(text, matched, added):
    assert cued(CLERK, Message("you", CLERK.name, NOW, text, facts=matched), CUES) == added
