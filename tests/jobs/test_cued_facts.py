import pytest

from tiltyard.jobs import Fact, Person

CLERK = Person(
    name="Wick Tallow",
    role="the clerk",
    facts=[
        Fact(id="day", line="Friday.", about="which day suits him", cue=r"\bday\b"),
        *(Fact(id=id, line="Plums.", about="his orchard", cue=id) for id in ("qx-1", "zv-2")),
    ],
)


@pytest.mark.parametrize(
    ("text", "released"),
    [
        ("Is 2,350.00 right for QX-1?", ["qx-1"]),
        ("Is ZV-2 the same as QX-1?", ["zv-2"]),
        ("Which day suits you? Is ZV-2 paid?", ["day", "zv-2"]),
        ("QX-1 came. Which day suits you?", ["day"]),
        ("What date would suit you for ZV-2?", ["day", "zv-2"]),
        ("qx-1, zv-2, day", []),
    ],
)
async def test_a_cue_answers_only_a_question_that_was_missed(text, released):
    assert [fact.id for fact in await CLERK.facts_asked(text)] == released


def test_a_cue_that_is_no_regex_is_refused():
    with pytest.raises(ValueError, match="not a regular expression"):
        Fact(id="day", line="Friday.", about="the day", cue="(")
